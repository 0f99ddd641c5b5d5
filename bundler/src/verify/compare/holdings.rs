//! Works out what dropping each type of a program may do, from what its values are made of.
//!
//! MIR shows each value that goes into a struct, a closure or a `dyn`, and each type that is given
//! to a generic item, after macros and aliases. Namesakes are not told apart, so each has the effect
//! of the worst.

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::{Action, Body, MirStep};
use super::harmless::{effect_in_std, Effect};
use super::listing::{Item, Listing, IMPL};
use super::names::{Names, FROM_MACRO};
use super::origin::Origins;
use super::paths::{Paths, SYSROOT};
use super::types::{first_length, name_of, parts, Part};
use super::words::{bracketed_length, is_name_part, path, place_read};
use crate::syntax::cursor::{cursors, walk};
use crate::syntax::source::Source;
use crate::syntax::tokens::TokenKind;

/// Something that has the effects of all that it holds.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
enum Holder<'a> {
    /// A struct, an enum, an alias or an associated type.
    Named(&'a str),
    Closure(&'a str),
    Object(&'a str),
    /// The type parameters of the functions and types with this name.
    Parameters(&'a str),
    /// Stands for a type that needs no working out.
    Known(Effect),
}

/// A type that is not known to be harmless.
const IN_DOUBT: Holder = Holder::Known(Effect::Acts);

pub struct Holdings<'a> {
    names: &'a Names<'a>,
    /// The names of the types from std and from the judge's crates.
    outside: FxHashSet<&'a str>,
    /// The type parameters that are in doubt, each after the name of a function that has it.
    hidden: FxHashSet<(&'a str, &'a str)>,
    /// Each holder with one thing that it holds.
    pairs: FxHashSet<(Holder<'a>, Holder<'a>)>,
    effects: FxHashMap<Holder<'a>, Effect>,
}

impl<'a> Holdings<'a> {
    pub fn find(
        bundle: &Listing<'a>,
        originals: &[&Listing<'a>],
        source: &'a Source,
        names: &'a Names<'a>,
        paths: &Paths<'a>,
        origins: &Origins<'a>,
    ) -> Self {
        let (outside, hidden, pairs, effects) = Default::default();
        let mut holdings = Holdings { names, outside, hidden, pairs, effects };
        for item in &bundle.items {
            let hidden =
                origins.impl_of(item).into_iter().flat_map(|it| names.hidden_parameters(it));
            holdings.hidden.extend(hidden.map(|parameter| (item.name(), parameter)));
        }
        let read = |item| Some((item, Body::read(item).ok()?));
        let bodies: Vec<_> = bundle.items.iter().filter_map(read).collect();
        for ty in FxHashSet::from_iter(bodies.iter().flat_map(|(_, body)| body.types())) {
            holdings.add_outside_types(ty, paths);
        }
        for (item, body) in &bodies {
            holdings.add_item(item, body);
        }
        // A closure is known by its place, which is another in the original.
        let functions: FxHashSet<_> = bundle.items.iter().map(Item::name).collect();
        let originals = originals.iter().flat_map(|it| &it.items);
        let has_closure =
            |it: &&Item| functions.contains(it.name()) && it.text.contains("closure@");
        for item in originals.filter(has_closure) {
            let Ok(body) = Body::read(item) else { continue };
            for step in body.steps().filter(|it| it.line.contains(" = {closure@")) {
                holdings.add_fields(step, &body, item.name());
            }
        }
        holdings.add_definitions(source);
        // std calls `from_iter` with the types that `collect` was given.
        holdings.pairs.insert((Holder::Parameters("from_iter"), Holder::Parameters("collect")));
        holdings.spread();
        holdings
    }

    /// Of dropping a value of this type in a function with this name.
    pub fn effect(&self, ty: &'a str, function: &'a str) -> Effect {
        let effects = self.holders(ty, function).into_iter().map(|it| self.effect_of(it));
        effects.max().unwrap_or_default()
    }

    fn effect_of(&self, holder: Holder<'a>) -> Effect {
        match (holder, self.effects.get(&holder)) {
            (Holder::Known(effect), _) | (_, Some(&effect)) => effect,
            // Code outside the bundle made it.
            (Holder::Object(_), None) => Effect::Acts,
            (_, None) => Effect::Nothing,
        }
    }

    fn holders(&self, ty: &'a str, function: &'a str) -> Vec<Holder<'a>> {
        let mut holders = Vec::new();
        for part in parts(ty) {
            let holder = match part {
                Part::Path(path) if is_in_std(&path) => Holder::Known(effect_in_std(&path)),
                Part::Path(path) if path.len() == 1 && self.is_in_doubt(path[0], function) => {
                    IN_DOUBT
                }
                Part::Path(path) => {
                    let name = path[path.len() - 1];
                    let is_parameter = path.len() == 1 && self.names.is_parameter(name);
                    holders.extend(is_parameter.then_some(Holder::Parameters(function)));
                    if is_parameter || self.names.is_written(name) || self.outside.contains(name) {
                        Holder::Named(name)
                    } else {
                        IN_DOUBT
                    }
                }
                Part::Closure(place) => Holder::Closure(place),
                Part::Object(name) => Holder::Object(name),
                Part::Opaque => Holder::Parameters(function),
                // An iterator's type need not show its items, which may come from a closure.
                Part::Associated("Item") => IN_DOUBT,
                Part::Associated(name) => Holder::Named(name),
                Part::Other => IN_DOUBT,
            };
            holders.push(holder);
        }
        holders
    }

    /// Whether a name with no path may be a type parameter whose types are not known.
    fn is_in_doubt(&self, name: &'a str, function: &'a str) -> bool {
        if self.names.is_parameter(name) {
            [name, FROM_MACRO].iter().any(|&it| self.hidden.contains(&(function, it)))
        } else {
            // A macro may have declared it as a parameter.
            !self.names.is_defined(name) && !self.outside.contains(name)
        }
    }

    fn add(&mut self, holder: Holder<'a>, ty: &'a str, function: &'a str) {
        let held = self.holders(ty, function).into_iter().filter(|&it| it != holder);
        self.pairs.extend(held.map(|it| (holder, it)));
    }

    /// A local's type has its paths in full. Elsewhere rustc may print only their last names.
    fn add_outside_types(&mut self, ty: &'a str, paths: &Paths<'a>) {
        for word in ty.split(|c| c != ':' && !is_name_part(c)) {
            let (path, _) = path(word);
            let name = path[path.len() - 1];
            let effect = if is_in_std(&path) {
                effect_in_std(&path)
            } else if path.len() > 1 && paths.is_outside(&path) {
                // Its fields are out of sight, and one may be a borrow.
                if paths.has_provided_destructor(name) {
                    Effect::Acts
                } else {
                    Effect::Releases
                }
            } else {
                continue;
            };
            self.outside.insert(name);
            self.pairs.insert((Holder::Named(name), Holder::Known(effect)));
        }
    }

    fn add_item(&mut self, item: &Item<'a>, body: &Body<'a>) {
        let function = item.name();
        let receiver = item.signature.strip_prefix("(_1: &mut ");
        if let Some(ty) = receiver.filter(|_| item.path.ends_with(&[IMPL, "drop"])) {
            self.pairs.insert((Holder::Named(name_of(ty)), Holder::Known(Effect::Acts)));
        }
        // A method has the parameters of its type, also where only std calls it.
        for word in item.signature.split(|c| !is_name_part(c)) {
            if self.is_own(word) && word.starts_with(char::is_uppercase) {
                self.pairs.insert((Holder::Parameters(function), Holder::Parameters(word)));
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

    fn is_own(&self, name: &str) -> bool {
        self.names.is_defined(name) || self.names.is_written(name) && !self.outside.contains(name)
    }

    /// In `Type::<A>::method::<B>`, the type is given `A`, and the method both.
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
                    self.add(Holder::Parameters(name), list, function);
                }
            }
        }
    }

    /// From a step such as `_1 = Pair { left: move _2, right: move _3 }`.
    fn add_fields(&mut self, step: &MirStep<'a>, body: &Body<'a>, function: &'a str) {
        let Some((place, value)) = step.line.split_once(" = ") else { return };
        let ty = body.type_of(place);
        if step.action != Action::Compute || ty.starts_with(['(', '[', '&', '*']) {
            return;
        }
        let holder = match parts(ty).first() {
            Some(Part::Closure(place)) => Holder::Closure(place),
            Some(Part::Path(path)) if !is_in_std(path) => Holder::Named(path[path.len() - 1]),
            _ => return,
        };
        if place_read(value).is_some() {
            return;
        }
        for (at, word) in value.match_indices("move ").chain(value.match_indices("copy ")) {
            let operand = &value[at + word.len()..];
            let held =
                self.holders(body.type_of(operand[..first_length(operand)].trim_end()), function);
            // A struct's type shows its own arguments, and a closure's does not.
            let is_shown =
                |it: &Holder| matches!((holder, it), (Holder::Named(_), Holder::Parameters(_)));
            self.pairs.extend(held.into_iter().filter(|it| !is_shown(it)).map(|it| (holder, it)));
        }
    }

    /// From a cast to a `dyn`, or a conversion such as the one in `?`.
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
            if let Part::Object(name) = part {
                self.add(Holder::Object(name), source, function);
                // Even a value with no parts, such as a `&str`, shows where the objects come from.
                if !parts(source).contains(&part) || is_conversion {
                    self.pairs.insert((Holder::Object(name), Holder::Known(Effect::Nothing)));
                }
            }
        }
    }

    /// MIR does not show an associated type, nor how a value of no size is made.
    fn add_definitions(&mut self, source: &'a Source) {
        walk(source.tokens(), &mut |keyword| {
            if !self.names.hidden_parameters(keyword).is_empty() {
                let members = keyword.item_end().map_or(&[][..], |body| &body.token().inner);
                let types = cursors(members).filter(|it| it.follows("type"));
                self.pairs.extend(types.map(|it| (Holder::Named(it.text()), IN_DOUBT)));
            }
            if !matches!(keyword.text(), "struct" | "enum" | "type") {
                return;
            }
            let end = keyword.item_end().map_or(keyword.at, |end| end.at);
            walk(&keyword.tokens[keyword.at..=end], &mut |held| {
                let is_borrowed =
                    held.follows("&") || held.previous().has_kind(TokenKind::Lifetime);
                if held.has_kind(TokenKind::Ident) && !is_borrowed {
                    let kind = if held.follows("dyn") { Holder::Object } else { Holder::Named };
                    let is_item = held.is("Item") && held.follows("::");
                    let held = if is_item { IN_DOUBT } else { kind(held.text()) };
                    self.pairs.insert((Holder::Named(keyword.next().text()), held));
                }
            });
        });
    }

    fn spread(&mut self) {
        self.effects = self.pairs.iter().map(|&(holder, _)| (holder, Effect::Nothing)).collect();
        let mut is_changed = true;
        while std::mem::take(&mut is_changed) {
            for &(holder, held) in &self.pairs {
                let effect = self.effect_of(held);
                if effect > self.effect_of(holder) {
                    self.effects.insert(holder, effect);
                    is_changed = true;
                }
            }
        }
    }
}

fn is_in_std(path: &[&str]) -> bool {
    path.len() > 1 && SYSROOT.contains(&path[0])
}
