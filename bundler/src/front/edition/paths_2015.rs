//! Converts paths between edition 2015 and later editions.
//!
//! In 2015, an import and a path with a leading `::` start at the crate's root. Later, an import
//! starts in the current module, and `::` is followed by the name of a crate.

use rustc_hash::FxHashSet;

use crate::base::error::Result;
use crate::syntax::cfg::{Flags, Truth};
use crate::syntax::cursor::{cursors, walk, Cursor};
use crate::syntax::edits::Edits;
use crate::syntax::source::Source;
use crate::syntax::tokens::{list, Token, TokenKind};

/// The first segments with which a path means the same in every edition.
const SAME_IN_BOTH: [&str; 6] = ["crate", "self", "super", "std", "core", "$"];
/// The replacement for a leading `::`. It starts with a space, since a keyword may come right
/// before.
const FROM_ROOT: &str = " crate::";

/// Rewrites paths for 2018 and later: `use a::b;` becomes `use crate::a::b;`, and `::a::b` becomes
/// `crate::a::b`.
pub fn from_2015(source: &Source, flags: &Flags) -> Result<Source> {
    let tokens = source.tokens();
    let mut names_at_root = FxHashSet::default();
    walk(tokens, &mut |cursor| {
        if matches!(cursor.previous().text(), "mod" | "crate" | "as" | "struct" | "trait" | "enum")
        {
            names_at_root.insert(cursor.text());
        }
    });
    // A `no_std` crate may make its own `std`, as with `use core as std;` at its root.
    let has_own_std = cursors(tokens).any(|it| is_own_std(it) && !is_switched_off(it, flags));
    let is_same = |name: &str| SAME_IN_BOTH.contains(&name) && !(has_own_std && name == "std");
    let mut edits = Edits::default();
    walk(tokens, &mut |cursor| match cursor.text() {
        "use" => imports(&cursor.tokens[cursor.at + 1..], &mut |first| match first {
            [colons, name, ..] if colons.text == "::" && is_same(name.text) => {}
            [colons, ..] if colons.text == "::" => edits.replace(colons.range(), FROM_ROOT),
            [name, ..] if !is_same(name.text) => edits.insert(name.start, "crate::"),
            _ => {}
        }),
        "pub" => match cursor.next().of_kind(TokenKind::Parens).map(|group| &group.inner[..]) {
            Some([word, name, ..])
                if word.text == "in"
                    && name.kind == TokenKind::Ident
                    && !SAME_IN_BOTH.contains(&name.text) =>
            {
                edits.insert(name.start, "crate::");
            }
            _ => {}
        },
        "::" if starts_path(cursor, &names_at_root) => {
            edits.replace(cursor.token().range(), FROM_ROOT)
        }
        _ => {}
    });
    source.edited(&edits)
}

/// Whether this word starts `use … as std;` or `mod std`.
fn is_own_std(keyword: Cursor) -> bool {
    let end = keyword.is("use").then(|| keyword.find(|it| it.text == ";")).flatten();
    let is_renamed = end.is_some_and(|end| end.follows("std") && end.previous().follows("as"));
    is_renamed || keyword.is("mod") && keyword.precedes("std")
}

/// Whether the item that has this keyword is under a `cfg` that is known to be false.
fn is_switched_off(keyword: Cursor, flags: &Flags) -> bool {
    keyword.with_visibility().attributes_before().iter().any(|attribute| {
        let predicate = attribute.meta.last().filter(|_| attribute.name() == "cfg");
        predicate.is_some_and(|group| flags.evaluate(&group.inner) == Truth::No)
    })
}

/// Rewrites a linked library's imports for a bundle in edition 2015: `use a::b;` becomes
/// `use self::a::b;`.
pub fn to_2015(source: &Source) -> Result<Source> {
    let mut edits = Edits::default();
    walk(source.tokens(), &mut |cursor| {
        if cursor.is("use") {
            imports(&cursor.tokens[cursor.at + 1..], &mut |first| match first {
                [name, ..]
                    if name.kind == TokenKind::Ident && !SAME_IN_BOTH.contains(&name.text) =>
                {
                    edits.insert(name.start, "self::");
                }
                _ => {}
            });
        }
    });
    source.edited(&edits)
}

/// Calls `visit` for each top-level path of a `use` tree, with the tokens from the path's start.
fn imports(tree: &[Token], visit: &mut impl FnMut(&[Token])) {
    match tree.first() {
        Some(group) if group.kind == TokenKind::Braces => {
            list(&group.inner).for_each(|part| imports(part, visit))
        }
        Some(first) if first.text != "<" => visit(tree),
        _ => {}
    }
}

/// Returns whether the `::` at the cursor starts a path that must be rewritten.
fn starts_path(cursor: Cursor, names_at_root: &FxHashSet<&str>) -> bool {
    let Some(name) =
        cursor.next().of_kind(TokenKind::Ident).filter(|name| !SAME_IN_BOTH.contains(&name.text))
    else {
        return false;
    };
    match cursor.previous().get() {
        // `<T>::new` continues a path, and `impl<T> ::Trait` starts one.
        Some(before) if matches!(before.text, ">" | ">>") => {
            before.end() < cursor.token().start && names_at_root.contains(name.text)
        }
        Some(before) if before.text == "dyn" => true,
        // `*` or `+` may end a macro's repetition, as in `$($part)::*::name`, where the path
        // continues.
        Some(before) if matches!(before.text, "*" | "+") => {
            !cursors(&cursor.tokens[cursor.at.saturating_sub(4)..cursor.at])
                .any(|it| it.is("$") && it.next().of_kind(TokenKind::Parens).is_some())
        }
        _ => !cursor.follows_path(),
    }
}
