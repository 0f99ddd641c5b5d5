//! Removes or changes the attributes that would mean something else once a crate is a module:
//! crate-level settings and lint levels.

use std::ops::Range;

use crate::syntax::conditions::Meta;
use crate::syntax::cursor::cursors;
use crate::syntax::edits::Edits;
use crate::syntax::shapes::Attribute;
use crate::syntax::tokens::{list, Token, TokenKind};

const LINT_LEVELS: [&str; 5] = ["allow", "expect", "warn", "deny", "forbid"];

/// Deletes a library's crate-level attributes, except those that matter on a module too, and its
/// lint levels.
pub fn of_library(tokens: &[Token], edits: &mut Edits) {
    for attribute in inner(tokens) {
        if !matches!(attribute.name(), "allow" | "cfg" | "no_implicit_prelude") {
            edits.delete(attribute.range);
        }
    }
    drop_lint_levels(tokens, edits);
}

/// Deletes lint levels, and attributes that serve only lints, tools or docs. Cargo caps the lints
/// of a dependency, but in a bundle the judge's compiler would enforce them.
pub fn drop_lint_levels(tokens: &[Token], edits: &mut Edits) {
    for cursor in cursors(tokens) {
        match cursor.attribute() {
            Some(Attribute { range, meta: [level, group], .. })
                if LINT_LEVELS.contains(&level.text) =>
            {
                // An `allow` must stay if its lint may be an error by default. These lints never
                // are.
                let is_mild = |lint: &[Token]| {
                    [
                        "clippy",
                        "unused",
                        "dead_code",
                        "non_",
                        "deprecated",
                        "missing_",
                        "unknown_lints",
                        "rustdoc",
                    ]
                    .iter()
                    .any(|it| lint[0].text.starts_with(it))
                };
                if !matches!(level.text, "allow" | "expect") || list(&group.inner).all(is_mild) {
                    edits.delete(range);
                }
            }
            Some(attribute) if is_for_docs(attribute.meta) => edits.delete(attribute.range),
            // A tool attribute such as `#[rustfmt::skip]` also does harm: rustc does not let a path
            // refer to an exported macro that is defined under one.
            Some(attribute)
                if matches!(
                    attribute.name(),
                    "must_use"
                        | "deprecated"
                        | "clippy"
                        | "rustfmt"
                        | "automatically_derived"
                        | "diagnostic"
                        | "non_exhaustive"
                ) && !attribute.meta.iter().any(|it| it.text.contains('$')) =>
            {
                edits.delete(attribute.range)
            }
            // A macro may count or match the attributes in its arguments.
            _ if cursor.call_of_group().is_some() => {}
            _ => cursor.code_inside().into_iter().for_each(|code| drop_lint_levels(code, edits)),
        }
    }
}

/// Returns whether the attribute is a `cfg_attr` that applies only `doc(…)` attributes.
fn is_for_docs(meta: &[Token]) -> bool {
    let is_doc = |inner: &Vec<&Token>| matches!(inner[..], [name, group] if name.text == "doc" && !group.text.contains('$'));
    matches!(Meta::read(meta), Meta::CfgAttr { attributes, .. } if attributes.iter().all(is_doc))
}

/// Turns `deny` and `forbid` into `warn`. Cargo has already enforced the solution's lints, and in a
/// bundle they would apply to the libraries too.
pub fn soften_lints(tokens: &[Token], edits: &mut Edits) {
    for cursor in cursors(tokens).filter(|it| it.call_of_group().is_none()) {
        match cursor.attribute().map(|attribute| attribute.meta) {
            Some([level, _]) if matches!(level.text, "deny" | "forbid") => {
                edits.replace(level.range(), "warn")
            }
            _ => cursor.code_inside().into_iter().for_each(|code| soften_lints(code, edits)),
        }
    }
}

/// Deletes the solution's `#![no_std]`, which would take std's prelude away from the libraries too.
pub fn drop_no_std(tokens: &[Token], edits: &mut Edits) {
    inner(tokens).filter(|it| it.name() == "no_std").for_each(|it| edits.delete(it.range));
}

/// A crate's `#![recursion_limit]` attribute.
pub struct RecursionLimit {
    pub value: usize,
    pub range: Range<usize>,
}

pub fn recursion_limit(tokens: &[Token]) -> Option<RecursionLimit> {
    let attribute = inner(tokens).find(|attribute| attribute.name() == "recursion_limit")?;
    Some(RecursionLimit {
        value: attribute.meta.last()?.string()?.parse().ok()?,
        range: attribute.range,
    })
}

/// Returns the offset at which a crate's inner attributes and `//!` comments end.
pub fn end_of_inner(tokens: &[Token]) -> usize {
    let docs = tokens
        .iter()
        .filter(|token| token.kind == TokenKind::Doc && token.text[2..].starts_with('!'));
    inner(tokens)
        .map(|attribute| attribute.range.end)
        .chain(docs.map(Token::end))
        .max()
        .unwrap_or(0)
}

fn inner<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = Attribute<'t, 'a>> {
    cursors(tokens).filter_map(|cursor| cursor.attribute()).filter(|attribute| attribute.is_inner)
}
