//! Finds the macros that can tell how their arguments are written, so that those stay as they are.

use rustc_hash::FxHashSet;

use crate::syntax::cursor::{contains, cursors, walk, Cursor};
use crate::syntax::source::Source;
use crate::syntax::tokens::{Token, TokenKind};

pub struct TokenSensitiveMacros {
    /// They pass tokens to `stringify!`.
    of_spacing: FxHashSet<String>,
    /// They do that, or match on doc comments.
    of_docs: FxHashSet<String>,
}

impl TokenSensitiveMacros {
    pub fn find<'a>(sources: impl Iterator<Item = &'a Source>) -> TokenSensitiveMacros {
        let mut mentions: Vec<(&str, FxHashSet<&str>)> = Vec::new();
        let mut of_docs = FxHashSet::from_iter(["stringify".to_owned()]);
        let mut visit = |cursor: Cursor<'a, 'a>| {
            if let Some(definition) = cursor.definition() {
                let mut words = FxHashSet::default();
                collect_words(&definition.arguments.inner, &mut words);
                mentions.push((definition.name, words));
                if definition.matchers().any(|matcher| needs_attribute(&matcher.inner)) {
                    of_docs.insert(definition.name.to_owned());
                }
            } else if cursor.precedes("as") && cursor.token().kind == TokenKind::Ident {
                let alias = cursor.next().next();
                mentions.push((alias.text(), FxHashSet::from_iter([cursor.text()])));
            }
        };
        sources.for_each(|source| walk(source.tokens(), &mut visit));
        let spread = |mut names: FxHashSet<String>| loop {
            let is_new = |(name, words): &&(&str, FxHashSet<&str>)| {
                !names.contains(*name) && words.iter().any(|word| names.contains(*word))
            };
            let new: Vec<String> =
                mentions.iter().filter(is_new).map(|(name, _)| name.to_string()).collect();
            if new.is_empty() {
                return names;
            }
            names.extend(new);
        };
        TokenSensitiveMacros {
            of_spacing: spread(FxHashSet::from_iter(["stringify".to_owned()])),
            of_docs: spread(of_docs),
        }
    }

    /// Whether the group here is the arguments of a macro that sees spacing.
    pub fn see_spacing(&self, group: Cursor) -> bool {
        is_watched(group, &self.of_spacing)
    }

    pub fn see_docs(&self, group: Cursor) -> bool {
        is_watched(group, &self.of_docs)
    }
}

fn is_watched(group: Cursor, names: &FxHashSet<String>) -> bool {
    let Some(call) = group.call_of_group() else { return false };
    // A macro's name can be an argument too, or a variable.
    let is_passed = |cursor: Cursor| {
        names.contains(cursor.text()) && !cursor.precedes("!") && !cursor.follows(".")
    };
    names.contains(call.name)
        || group.name_of_call().follows("$")
        || contains(&call.arguments.inner, &is_passed)
}

/// The words of a definition, except in docs, where `stringify!` is common and harmless.
fn collect_words<'a>(tokens: &[Token<'a>], words: &mut FxHashSet<&'a str>) {
    for token in tokens.iter().filter(|token| !token.text.starts_with("[doc")) {
        words.extend((token.kind == TokenKind::Ident).then(|| token.name()));
        collect_words(&token.inner, words);
    }
}

/// Whether a matcher tells docs from their absence: anything but `$(#[$name:meta])*` may.
fn needs_attribute(matcher: &[Token]) -> bool {
    cursors(matcher).any(|cursor| {
        let inner = &cursor.token().inner;
        let is_any_number = cursor.follows("$") && cursor.precedes("*");
        let is_passed_on = is_any_number && matches!(&inner[..], [hash, meta] if hash.text == "#" && meta.text.starts_with("[$"));
        cursor.attribute().is_some() || cursor.token().kind == TokenKind::Doc || !is_passed_on && needs_attribute(inner)
    })
}
