//! Finds the macros whose result depends on the spacing or the doc comments in their arguments. The
//! bundler must leave the arguments of these macros as they are written.

use rustc_hash::FxHashSet;

use crate::syntax::cursor::{contains, cursors, walk, Cursor};
use crate::syntax::source::Source;
use crate::syntax::tokens::{Token, TokenKind};

/// The names of the token-sensitive macros, including their callers and their `as` aliases.
pub struct TokenSensitiveMacros {
    /// The macros that may pass tokens to `stringify!`, which shows their spacing.
    of_spacing: FxHashSet<String>,
    /// The macros that may pass tokens to `stringify!`, or whose rules match on doc comments.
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

    /// Returns whether `group` is the arguments of a macro that can observe their spacing.
    pub fn see_spacing(&self, group: Cursor) -> bool {
        may_reach(group, &self.of_spacing)
    }

    /// Returns whether `group` is the arguments of a macro that can observe their doc comments.
    pub fn see_docs(&self, group: Cursor) -> bool {
        may_reach(group, &self.of_docs)
    }
}

/// Returns whether `group` is the arguments of a call that may reach one of the macros in `names`.
fn may_reach(group: Cursor, names: &FxHashSet<String>) -> bool {
    let Some(call) = group.call_of_group() else { return false };
    // The macro may also be called indirectly: its name can be passed as an argument, and the name
    // in a call can be a `$variable`.
    let is_passed = |cursor: Cursor| {
        names.contains(cursor.text()) && !cursor.precedes("!") && !cursor.follows(".")
    };
    names.contains(call.name)
        || group.name_of_call().follows("$")
        || contains(&call.arguments.inner, &is_passed)
}

/// Adds the identifiers in `tokens` to `words`. `#[doc …]` attributes are skipped, since
/// `stringify!` is common and harmless there.
fn collect_words<'a>(tokens: &[Token<'a>], words: &mut FxHashSet<&'a str>) {
    for token in tokens.iter().filter(|token| !token.text.starts_with("[doc")) {
        words.extend((token.kind == TokenKind::Ident).then(|| token.name()));
        collect_words(&token.inner, words);
    }
}

/// Returns whether a matcher may behave differently when doc comments are removed. Any attribute or
/// doc comment in it counts, except the catch-all `$(#[$name:meta])*`.
fn needs_attribute(matcher: &[Token]) -> bool {
    cursors(matcher).any(|cursor| {
        let inner = &cursor.token().inner;
        let is_any_number = cursor.follows("$") && cursor.precedes("*");
        let is_passed_on = is_any_number && matches!(&inner[..], [hash, meta] if hash.text == "#" && meta.text.starts_with("[$"));
        cursor.attribute().is_some() || cursor.token().kind == TokenKind::Doc || !is_passed_on && needs_attribute(inner)
    })
}
