//! Evaluates `cfg` and `cfg_attr` attributes with the crate's flags.
//!
//! The judge does not know the crate's features, so every part of a predicate whose value is known
//! becomes `all()` (true) or `any()` (false). A part that only the judge's compiler can decide
//! stays as written, and its value is `Truth::Open`.

use super::flatten::{Context, Flattener, Region};
use crate::base::error::Result;
use crate::project::crates::Role;
use crate::syntax::cfg::Truth;
use crate::syntax::conditions::Meta;
use crate::syntax::cursor::{contains, Cursor};
use crate::syntax::edits::Edits;
use crate::syntax::shapes::Attribute;
use crate::syntax::tokens::{list, range_of, Token, TokenKind};

impl Flattener<'_, '_> {
    /// Evaluates an attribute, and simplifies or deletes it where possible. Returns whether the
    /// code that it applies to is compiled.
    pub fn attribute(
        &mut self,
        attribute: &Attribute,
        here: Context,
        edits: &mut Edits,
    ) -> Result<Truth> {
        // In a macro's arguments or body, attributes must stay, because a macro may count or match
        // them.
        let may_go = here.region == Region::Code;
        let whole = here.text.with_its_line(attribute.range.clone());
        if may_go && is_doc_from_macro(attribute.meta) {
            edits.delete(attribute.range.clone());
            return Ok(Truth::Yes);
        }
        self.inside_attribute(attribute.meta, here, edits)?;
        Ok(match Meta::read(attribute.meta) {
            Meta::Cfg { predicate } => {
                let truth = self.krate.flags.evaluate(predicate);
                if may_go && truth == Truth::Yes {
                    edits.delete(whole);
                }
                truth
            }
            Meta::CfgAttr { predicate, attributes } if may_go => {
                match self.krate.flags.evaluate(predicate) {
                    Truth::Open => Truth::Open,
                    Truth::Yes if !attributes.is_empty() => {
                        unwrap_cfg_attr(attribute, &attributes, here, edits);
                        // One of the unwrapped attributes may itself be a `cfg`.
                        Truth::Open
                    }
                    Truth::Yes | Truth::No => {
                        edits.delete(whole);
                        Truth::Yes
                    }
                }
            }
            Meta::CfgAttr { .. } => Truth::Open,
            Meta::Test => Truth::No,
            Meta::Unsafe { .. } | Meta::Other => Truth::Yes,
        })
    }

    /// Evaluates the predicates, and replaces the `include_str!` and `env!` calls, between an
    /// attribute's brackets.
    fn inside_attribute(&mut self, meta: &[Token], here: Context, edits: &mut Edits) -> Result<()> {
        match (Meta::read(meta), meta) {
            (Meta::Cfg { predicate }, _) => {
                self.krate.flags.settle(predicate, edits);
            }
            (Meta::CfgAttr { predicate, .. }, [_, group]) => {
                if self.krate.flags.settle(predicate, edits) != Truth::No {
                    for inner in list(&group.inner).skip(1) {
                        self.inside_attribute(inner, here.undecided(), edits)?;
                    }
                }
            }
            (_, [name, _, value @ ..]) if name.text == "doc" && self.is_included_doc(value) => {
                edits.replace(range_of(value), "\"\"");
            }
            _ => self.tokens(meta, here, edits)?,
        }
        Ok(())
    }

    /// Returns whether the value of `#[doc = value]` includes a file, and so should be emptied.
    ///
    /// In a procedural macro crate a nested `include_str!` counts too. That crate is copied to
    /// another folder to be built, where the file would not be found.
    fn is_included_doc(&self, value: &[Token]) -> bool {
        let is_include = |cursor: Cursor| cursor.is("include_str");
        is_include(Cursor::first(value))
            || self.krate.role == Role::ProcMacro && contains(value, &is_include)
    }
}

/// Returns whether the attribute has the form `#[doc = some_macro!(…)]`. Such docs are often a
/// whole README, and are of no use in a submission.
fn is_doc_from_macro(meta: &[Token]) -> bool {
    matches!(meta, [name, _, value, ..] if name.text == "doc" && value.kind == TokenKind::Ident)
}

/// Turns `#[cfg_attr(predicate, a, b)]` into `#[a] #[b]`.
fn unwrap_cfg_attr(attribute: &Attribute, inner: &[Vec<&Token>], here: Context, edits: &mut Edits) {
    let meta = range_of(attribute.meta);
    let opening = &here.text.as_str()[attribute.range.start..meta.start];
    let (mut done, mut joint) = (meta.start, String::new());
    for part in inner.iter().map(|part| range_of(part)) {
        edits.replace(done..part.start, joint);
        (done, joint) = (part.end, format!("] {opening}"));
    }
    edits.delete(done..meta.end);
}
