//! Works out what dropping each type of a program may do, from the values that the type holds.
//!
//! The analysis builds a graph with an edge from each type to everything that it may hold. The
//! effect of a type is the strongest effect that can be reached from it. The edges come mostly from
//! MIR, where macros and aliases are resolved. MIR shows each value that goes into a struct, a
//! closure or a `dyn`, and each type that is passed to a generic item.
//!
//! # Example
//!
//! ```text
//! struct Loud;                  Named("Loud")      -> Known(Acts)      it has `impl Drop`
//! struct Pair(Vec<u8>, Loud);   Named("Pair")      -> Known(Nothing), Named("Loud")
//! struct Row(Vec<u8>);          Named("Row")       -> Known(Nothing)
//! keep::<Pair>(pair)            Parameters("keep") -> Named("Pair")
//! ```
//!
//! Dropping a `Row` only frees memory, so that drop may move. Dropping a `Pair` may do anything,
//! and so may dropping a `T` inside `fn keep<T>`.
//!
//! Types and functions are identified by name only. If two share a name, both get the stronger
//! effect.

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::{Action, Body, MirStep};
use super::drop_effects::{effect_in_std, Effect};
use super::listing::{Item, Listing, IMPL};
use super::names::{Names, FROM_MACRO};
use super::origin::Origins;
use super::paths::{Paths, SYSROOT};
use super::types::{first_length, name_of, parts, TypePart};
use super::words::{bracketed_length, is_name_part, path, place_read};
use crate::syntax::cursor::{cursors, walk};
use crate::syntax::source::Source;
use crate::syntax::tokens::TokenKind;

/// A node of the graph. Dropping it has the effects of everything that it holds.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
enum TypeNode<'a> {
    /// A struct, an enum, an alias or an associated type.
    Named(&'a str),
    /// A closure, by its place in the source. It holds its captures.
    Closure(&'a str),
    /// A `dyn Trait`, by the trait's name. It holds every type that is converted to it.
    Object(&'a str),
    /// All the type parameters of the functions and types with this name, taken together.
    Parameters(&'a str),
    /// A type whose effect is known without analysis.
    Known(Effect),
}

/// The node for a type that is not known to be harmless.
const IN_DOUBT: TypeNode = TypeNode::Known(Effect::Acts);

/// The graph of a bundle's types, and the effect of dropping each.
pub struct DropAnalysis<'a> {
    names: &'a Names<'a>,
    /// The names of the types from std and from the judge's crates.
    outside: FxHashSet<&'a str>,
    /// The type parameters whose actual types MIR may not show, as (function, parameter) names.
    hidden: FxHashSet<(&'a str, &'a str)>,
    /// Each edge leads from a node to one thing that it holds.
    edges: FxHashSet<(TypeNode<'a>, TypeNode<'a>)>,
    /// The result: the effect of each node that has an edge.
    effects: FxHashMap<TypeNode<'a>, Effect>,
}

impl<'a> DropAnalysis<'a> {
    /// Builds the graph from the bundle's MIR and its `source`, and computes every node's effect.
    pub fn find(
        bundle: &Listing<'a>,
        originals: &[&Listing<'a>],
        source: &'a Source,
        names: &'a Names<'a>,
        paths: &Paths<'a>,
        origins: &Origins<'a>,
    ) -> Self {
        let (outside, hidden, edges, effects) = Default::default();
        let mut analysis = DropAnalysis { names, outside, hidden, edges, effects };
        for item in &bundle.items {
            let hidden =
                origins.impl_of(item).into_iter().flat_map(|it| names.hidden_parameters(it));
            analysis.hidden.extend(hidden.map(|parameter| (item.name(), parameter)));
        }
        let read = |item| Some((item, Body::read(item).ok()?));
        let bodies: Vec<_> = bundle.items.iter().filter_map(read).collect();
        for ty in FxHashSet::from_iter(bodies.iter().flat_map(|(_, body)| body.types())) {
            analysis.add_outside_types(ty, paths);
        }
        for (item, body) in &bodies {
            analysis.add_item(item, body);
        }
        // A closure is identified by its place, which differs in the original. So the closures of
        // the original crates are added too.
        let functions: FxHashSet<_> = bundle.items.iter().map(Item::name).collect();
        let originals = originals.iter().flat_map(|it| &it.items);
        let has_closure =
            |it: &&Item| functions.contains(it.name()) && it.text.contains("closure@");
        for item in originals.filter(has_closure) {
            let Ok(body) = Body::read(item) else { continue };
            for step in body.steps().filter(|it| it.line.contains(" = {closure@")) {
                analysis.add_fields(step, &body, item.name());
            }
        }
        analysis.add_definitions(source);
        // std calls `from_iter` with the types that `collect` was given.
        analysis.edges.insert((TypeNode::Parameters("from_iter"), TypeNode::Parameters("collect")));
        analysis.propagate();
        analysis
    }

    /// Returns the effect of dropping a value of type `ty` inside the function with this name.
    pub fn effect(&self, ty: &'a str, function: &'a str) -> Effect {
        let effects = self.nodes_of(ty, function).into_iter().map(|it| self.effect_of(it));
        effects.max().unwrap_or_default()
    }

    fn effect_of(&self, node: TypeNode<'a>) -> Effect {
        match (node, self.effects.get(&node)) {
            (TypeNode::Known(effect), _) | (_, Some(&effect)) => effect,
            // The bundle never makes an object of this trait, so outside code did, and it may hold
            // anything.
            (TypeNode::Object(_), None) => Effect::Acts,
            (_, None) => Effect::Nothing,
        }
    }

    /// Returns the nodes for everything that a value of type `ty` may own, inside `function`.
    fn nodes_of(&self, ty: &'a str, function: &'a str) -> Vec<TypeNode<'a>> {
        let mut nodes = Vec::new();
        for part in parts(ty) {
            let node = match part {
                TypePart::Path(path) if is_in_std(&path) => TypeNode::Known(effect_in_std(&path)),
                TypePart::Path(path) if path.len() == 1 && self.is_in_doubt(path[0], function) => {
                    IN_DOUBT
                }
                TypePart::Path(path) => {
                    let name = path[path.len() - 1];
                    let is_parameter = path.len() == 1 && self.names.is_parameter(name);
                    nodes.extend(is_parameter.then_some(TypeNode::Parameters(function)));
                    if is_parameter || self.names.is_written(name) || self.outside.contains(name) {
                        TypeNode::Named(name)
                    } else {
                        IN_DOUBT
                    }
                }
                TypePart::Closure(place) => TypeNode::Closure(place),
                TypePart::Object(name) => TypeNode::Object(name),
                TypePart::Opaque => TypeNode::Parameters(function),
                // An iterator's type need not show its items, which may come from a closure.
                TypePart::Associated("Item") => IN_DOUBT,
                TypePart::Associated(name) => TypeNode::Named(name),
                TypePart::Other => IN_DOUBT,
            };
            nodes.push(node);
        }
        nodes
    }

    /// Whether a name with no path may be a type parameter whose actual types are not known.
    fn is_in_doubt(&self, name: &'a str, function: &'a str) -> bool {
        if self.names.is_parameter(name) {
            [name, FROM_MACRO].iter().any(|&it| self.hidden.contains(&(function, it)))
        } else {
            // A macro may have declared it as a parameter.
            !self.names.is_defined(name) && !self.outside.contains(name)
        }
    }

    /// Adds edges from `node` to everything that a value of type `ty` may own, inside `function`.
    fn add(&mut self, node: TypeNode<'a>, ty: &'a str, function: &'a str) {
        let held = self.nodes_of(ty, function).into_iter().filter(|&it| it != node);
        self.edges.extend(held.map(|it| (node, it)));
    }

    /// Records, by last name, the types from std and from the judge's crates in a local's type. A
    /// local's type is printed with full paths, but elsewhere rustc may print only the last name.
    fn add_outside_types(&mut self, ty: &'a str, paths: &Paths<'a>) {
        for word in ty.split(|c| c != ':' && !is_name_part(c)) {
            let (path, _) = path(word);
            let name = path[path.len() - 1];
            let effect = if is_in_std(&path) {
                effect_in_std(&path)
            } else if path.len() > 1 && paths.is_outside(&path) {
                // The fields of a type from the judge's crates are unknown, and one may hold a
                // borrow.
                if paths.has_provided_destructor(name) {
                    Effect::Acts
                } else {
                    Effect::Releases
                }
            } else {
                continue;
            };
            self.outside.insert(name);
            self.edges.insert((TypeNode::Named(name), TypeNode::Known(effect)));
        }
    }

    /// Adds the edges that one item's MIR shows. A `Drop` impl gives its type the effect `Acts`.
    fn add_item(&mut self, item: &Item<'a>, body: &Body<'a>) {
        let function = item.name();
        let receiver = item.signature.strip_prefix("(_1: &mut ");
        if let Some(ty) = receiver.filter(|_| item.path.ends_with(&[IMPL, "drop"])) {
            self.edges.insert((TypeNode::Named(name_of(ty)), TypeNode::Known(Effect::Acts)));
        }
        // A method shares the type parameters of its type, even if only std calls the method.
        for word in item.signature.split(|c| !is_name_part(c)) {
            if self.is_own(word) && word.starts_with(char::is_uppercase) {
                self.edges.insert((TypeNode::Parameters(function), TypeNode::Parameters(word)));
            }
        }
        for text in body.types().chain(body.steps().map(|it| it.line)) {
            self.add_arguments(text, function);
        }
        for step in body.steps() {
            self.add_fields(step, body, function);
            self.add_objects(step, body, function);
        }
    }

    /// Whether the name may belong to an item of the bundle, and not to std or the judge's crates.
    fn is_own(&self, name: &str) -> bool {
        self.names.is_defined(name) || self.names.is_written(name) && !self.outside.contains(name)
    }

    /// Adds an edge for each generic argument in `text`. In `Type::<A>::method::<B>`, the type is
    /// given `A`, and the method is given both `A` and `B`.
    fn add_arguments(&mut self, text: &'a str, function: &'a str) {
        let code = text.split('"').next().unwrap_or(text);
        for (open, _) in code.match_indices('<') {
            let (list, after) = code[open..].split_at(bracketed_length(&code[open..]));
            let list =
                list.strip_prefix("<impl ").filter(|_| after.starts_with("::")).unwrap_or(list);
            let before = code[..open].trim_end_matches("::").rsplit(|c| !is_name_part(c)).next();
            let owner = before.filter(|it| !it.is_empty());
            if owner.is_none_or(|it| self.is_own(it)) {
                let member = after.strip_prefix("::").map(|it| path(it).0[0]);
                for name in owner.into_iter().chain(member) {
                    self.add(TypeNode::Parameters(name), list, function);
                }
            }
        }
    }

    /// Adds edges from a struct, an enum or a closure to the values that a step builds it from, as
    /// in `_1 = Pair { left: move _2, right: move _3 }`.
    fn add_fields(&mut self, step: &MirStep<'a>, body: &Body<'a>, function: &'a str) {
        let Some((place, value)) = step.line.split_once(" = ") else { return };
        let ty = body.type_of(place);
        if step.action != Action::Compute || ty.starts_with(['(', '[', '&', '*']) {
            return;
        }
        let node = match parts(ty).first() {
            Some(TypePart::Closure(place)) => TypeNode::Closure(place),
            Some(TypePart::Path(path)) if !is_in_std(path) => TypeNode::Named(path[path.len() - 1]),
            _ => return,
        };
        if place_read(value).is_some() {
            return;
        }
        for (at, word) in value.match_indices("move ").chain(value.match_indices("copy ")) {
            let operand = &value[at + word.len()..];
            let held =
                self.nodes_of(body.type_of(operand[..first_length(operand)].trim_end()), function);
            // A struct's type shows its generic arguments wherever it is dropped, so it needs no
            // edge to type parameters. A closure's type does not show them.
            let is_shown =
                |it: &TypeNode| matches!((node, it), (TypeNode::Named(_), TypeNode::Parameters(_)));
            self.edges.extend(held.into_iter().filter(|it| !is_shown(it)).map(|it| (node, it)));
        }
    }

    /// Adds edges from a `dyn Trait` to the type that a step converts to it, by an unsizing cast or
    /// by a conversion such as the one in `?`.
    fn add_objects(&mut self, step: &MirStep<'a>, body: &Body<'a>, function: &'a str) {
        let Some((place, value)) = step.line.split_once(" = ") else { return };
        let is_conversion =
            [">::from(", ">::into(", ">::from_residual("].iter().any(|it| value.contains(it));
        let source = if value.contains("(Unsize") {
            let operand = value.split(" as ").next().unwrap_or(value);
            body.type_of(place_read(operand).unwrap_or(operand))
        } else if is_conversion && value.starts_with('<') {
            &value[..bracketed_length(value)]
        } else {
            return;
        };
        for part in parts(body.type_of(place)) {
            if let TypePart::Object(name) = part {
                self.add(TypeNode::Object(name), source, function);
                // A source that owns nothing, such as a `&str`, adds no edge above. This edge still
                // records that the bundle makes the object.
                if !parts(source).contains(&part) || is_conversion {
                    self.edges.insert((TypeNode::Object(name), TypeNode::Known(Effect::Nothing)));
                }
            }
        }
    }

    /// Adds edges from each `struct`, `enum` and `type` in the source to the names in its
    /// definition. MIR does not show what an associated type is, nor how a zero-sized value is
    /// built.
    fn add_definitions(&mut self, source: &'a Source) {
        walk(source.tokens(), &mut |keyword| {
            if !self.names.hidden_parameters(keyword).is_empty() {
                let members = keyword.item_end().map_or(&[][..], |body| &body.token().inner);
                let types = cursors(members).filter(|it| it.follows("type"));
                self.edges.extend(types.map(|it| (TypeNode::Named(it.text()), IN_DOUBT)));
            }
            if !matches!(keyword.text(), "struct" | "enum" | "type") {
                return;
            }
            let end = keyword.item_end().map_or(keyword.at, |end| end.at);
            walk(&keyword.tokens[keyword.at..=end], &mut |held| {
                let is_borrowed =
                    held.follows("&") || held.previous().has_kind(TokenKind::Lifetime);
                if held.has_kind(TokenKind::Ident) && !is_borrowed {
                    let kind = if held.follows("dyn") { TypeNode::Object } else { TypeNode::Named };
                    let is_item = held.is("Item") && held.follows("::");
                    let held = if is_item { IN_DOUBT } else { kind(held.text()) };
                    self.edges.insert((TypeNode::Named(keyword.next().text()), held));
                }
            });
        });
    }

    /// Raises each node's effect to the strongest effect of what it holds, until nothing changes.
    fn propagate(&mut self) {
        self.effects = self.edges.iter().map(|&(node, _)| (node, Effect::Nothing)).collect();
        let mut is_changed = true;
        while std::mem::take(&mut is_changed) {
            for &(node, held) in &self.edges {
                let effect = self.effect_of(held);
                if effect > self.effect_of(node) {
                    self.effects.insert(node, effect);
                    is_changed = true;
                }
            }
        }
    }
}

fn is_in_std(path: &[&str]) -> bool {
    path.len() > 1 && SYSROOT.contains(&path[0])
}
