//! Reads attributes. It evaluates `cfg` and `cfg_attr`, finds the uses of attribute macros and
//! derives, and notices attributes such as `#[no_mangle]` that keep an item alive.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::visit::Visit;
use syn::{Attribute, Meta, Token};

use super::context::Context;
use super::{
    Builder, Def, MacroFlag, Namespace, NodeKind, Part, Path, ProcCall, ProcSite, Site, Used,
};
use crate::syntax::cfg::{Flag, Truth};
use crate::syntax::conditions::{self, Meta as Conditional};
use crate::syntax::lexer::lex_str;
use crate::syntax::platforms::Platforms;

/// The attributes that let an item have an effect though no code names it.
pub const ROOT_ATTRIBUTES: [&str; 6] =
    ["used", "no_mangle", "export_name", "link_section", "global_allocator", "panic_handler"];

/// The attributes that may apply to an item. `cfg_attr(…)` and `unsafe(…)` are replaced by their
/// contents, and `cfg`s and literal docs are left out.
#[derive(Default)]
pub struct Attributes {
    all: Vec<Meta>,
    /// Whether a `derive` is inside a `cfg_attr` that only the judge's compiler can decide.
    may_derive: bool,
}

/// An attribute or a derive, kept until imports are resolved and we can tell whether its path names
/// a procedural macro.
pub struct AttributeUse {
    cx: Context,
    path: Path,
    /// Where it is written, or `None` if a macro made it.
    site: Option<ProcSite>,
}

impl Attributes {
    pub fn get(&self, name: &str) -> Option<&Meta> {
        self.all.iter().find(|meta| meta.path().is_ident(name))
    }

    /// Returns whether one of the attributes is in [`ROOT_ATTRIBUTES`].
    pub fn has_root_attribute(&self) -> bool {
        ROOT_ATTRIBUTES.iter().any(|name| self.get(name).is_some())
    }
}

impl Builder<'_> {
    /// Runs `walk` with the `cfg`s among `attributes` added to the context. If they switch `node`
    /// off, records its text for deletion instead.
    pub fn attributed(
        &mut self,
        attributes: &[Attribute],
        node: &impl ToTokens,
        walk: impl FnOnce(&mut Self, &Attributes),
    ) {
        let (condition, is_conditional) = (self.cx.condition.clone(), self.cx.is_conditional);
        match self.enter_attributes(attributes) {
            Some(attributes) => walk(self, &attributes),
            None => self.index.switched_off.extend(self.written(node)),
        }
        (self.cx.condition, self.cx.is_conditional) = (condition, is_conditional);
    }

    /// Adds the `cfg`s among `attributes` to the context, and returns the other attributes. Returns
    /// `None` if the code is never compiled, because of a false `cfg` or a `#[test]`.
    pub fn enter_attributes(&mut self, attributes: &[Attribute]) -> Option<Attributes> {
        let mut found = Attributes::default();
        for attribute in attributes {
            let before = self.cx.condition.clone();
            self.meta(&attribute.meta, &[], &mut found)?;
            if self.cx.condition != before && self.cx.part == Part::Body {
                self.index.undecided.push(self.cx.node);
            }
            // A `cfg` that adds nothing to the enclosing condition always holds, and can be
            // deleted.
            if attribute.path().is_ident("cfg")
                && self.cx.condition == before
                && self.cx.outer_call.is_none()
            {
                self.index.switched_off.extend(self.written(attribute));
            }
        }
        Some(found)
    }

    /// Handles one attribute for `enter_attributes`, and returns `None` if it switches the code
    /// off. `open` has the predicates of the enclosing `cfg_attr`s that only the judge can decide.
    fn meta(&mut self, meta: &Meta, open: &[String], found: &mut Attributes) -> Option<()> {
        if matches!(meta, Meta::NameValue(it) if it.path.is_ident("doc") && matches!(it.value, syn::Expr::Lit(_)))
        {
            return Some(());
        }
        let applies = if open.is_empty() { Truth::Yes } else { Truth::Open };
        let mut open = open.to_vec();
        let inner = match Conditional::read(meta.to_token_stream()) {
            Conditional::Test if applies == Truth::Yes => return None,
            Conditional::Cfg { predicate } => {
                let predicate = TokenStream::from_iter(predicate);
                match (self.predicate(&predicate), applies) {
                    (Truth::Yes, _) => {}
                    (Truth::No, Truth::Yes) => return None,
                    (_, Truth::Yes) => self.cx.require(&predicate.to_string()),
                    _ => {
                        self.cx.require(&format!("any(not(all({})), {predicate})", open.join(", ")))
                    }
                }
                return Some(());
            }
            Conditional::CfgAttr { predicate, attributes } => {
                let predicate = TokenStream::from_iter(predicate);
                match self.predicate(&predicate) {
                    Truth::Yes => {}
                    Truth::No => return Some(()),
                    Truth::Open => open.push(predicate.to_string()),
                }
                attributes
            }
            Conditional::Unsafe { attribute } => vec![attribute],
            Conditional::Test | Conditional::Other => {
                found.may_derive |= applies == Truth::Open && meta.path().is_ident("derive");
                found.all.push(meta.clone());
                return Some(());
            }
        };
        for meta in inner.into_iter().map(TokenStream::from_iter).flat_map(syn::parse2) {
            self.meta(&meta, &open, found)?;
        }
        Some(())
    }

    /// Evaluates the contents of a `cfg(…)`. Inside an expansion, also records the flags it tests.
    pub fn predicate(&mut self, tokens: &TokenStream) -> Truth {
        self.note_flags(tokens.clone());
        let text = tokens.to_string();
        let Ok(tokens) = lex_str(&text) else { return Truth::Open };
        let flags = &self.crates[self.cx.krate].flags;
        let narrowed = match (&flags.platforms, &self.cx.condition) {
            (Platforms::Listed(_), Some(around)) => Some(flags.assuming(around)),
            _ => None,
        };
        let flags = narrowed.as_ref().unwrap_or(flags);
        let first = crate::syntax::tokens::list(&tokens).next();
        first.map_or(Truth::Open, |predicate| flags.evaluate(predicate))
    }

    /// Records the flags that a predicate tests, if a macro made it. Loading has already *settled*
    /// the flags written directly in `cfg`s, that is, replaced those that Cargo decides by `all()`
    /// or `any()`. It cannot do so for flags in a macro's output.
    fn note_flags(&mut self, predicates: TokenStream) {
        let Some(call) = self.cx.expansion.as_ref().map(|it| it.call.clone()) else { return };
        for part in split(predicates) {
            let text = part.to_string();
            let Some(flag) = lex_str(&text).ok().and_then(|tokens| Flag::parse(&tokens)) else {
                for tree in part {
                    if let proc_macro2::TokenTree::Group(group) = tree {
                        self.note_flags(group.stream());
                    }
                }
                continue;
            };
            let is_written = |site: &Site| {
                let source = site.text(self.crates);
                source.and_then(|it| Flag::parse(&lex_str(it).ok()?)).is_some_and(|it| it == flag)
            };
            let site = self.index.layout.of_node(&part).filter(is_written);
            let is_on = self.crates[self.cx.krate].flags.on.contains(&flag);
            self.index.macro_flags.push(MacroFlag { site, is_on, call: call.clone() });
        }
    }

    /// Records what the attributes of `item` refer to.
    pub fn use_attributes(&mut self, attributes: &Attributes, item: &impl ToTokens) {
        if attributes.may_derive {
            self.index.undecided.push(self.cx.node);
        }
        for meta in &attributes.all {
            match meta {
                Meta::NameValue(pair) => self.nested(|this| {
                    this.cx.is_in_message = true;
                    this.visit_expr(&pair.value);
                }),
                Meta::List(list) if list.path.is_ident("derive") => {
                    for path in list
                        .parse_args_with(Punctuated::<syn::Path, Token![,]>::parse_terminated)
                        .iter()
                        .flatten()
                    {
                        self.use_attribute(path, |layout| {
                            Some(ProcSite::Derive {
                                item: layout.of_node(item)?,
                                path: layout.of_node(path)?,
                            })
                        });
                    }
                }
                _ => self.use_attribute(meta.path(), |layout| {
                    Some(ProcSite::Attribute {
                        item: layout.of_node(item)?,
                        attribute: layout.of_node(meta)?,
                    })
                }),
            }
        }
    }

    /// Records a use of the macro that an attribute or derive may name, and remembers it for
    /// `find_proc_attributes`.
    fn use_attribute(
        &mut self,
        path: &syn::Path,
        site: impl FnOnce(&super::Layout) -> Option<ProcSite>,
    ) {
        let path = Path::from(path);
        if self.has_proc_macros {
            let site = site(&self.index.layout).filter(|_| self.cx.is_written());
            self.attribute_uses.push(AttributeUse {
                cx: self.cx.clone(),
                path: path.clone(),
                site,
            });
        }
        self.add_use(Used::Path(path, Namespace::Macro));
    }

    /// Records the attributes and derives that resolve to procedural macros. If a `macro_rules`
    /// call made one, requests unfolding of that call instead.
    pub fn find_proc_attributes(&mut self) {
        for AttributeUse { cx, path, site } in std::mem::take(&mut self.attribute_uses) {
            self.cx = cx;
            let defs = self.index.resolve(self.cx.scope, &path, Namespace::Macro).defs;
            match (self.proc_macro(&defs), site) {
                (Some(target), Some(site)) => self.index.proc_calls.push(ProcCall { target, site }),
                (Some(_), None) => self.request_unfolding(),
                (None, _) => {}
            }
        }
    }

    /// Returns the first procedural macro among `defs`.
    pub fn proc_macro(&self, defs: &[Def]) -> Option<super::NodeId> {
        defs.iter().find_map(|def| match def {
            Def::Node(node) if matches!(self.index.nodes[*node].kind, NodeKind::ProcMacro) => {
                Some(*node)
            }
            _ => None,
        })
    }
}

/// Splits a comma-separated list into its elements.
pub fn split(tokens: TokenStream) -> Vec<TokenStream> {
    let parts = conditions::parts(&Vec::from_iter(tokens));
    parts.into_iter().map(TokenStream::from_iter).collect()
}
