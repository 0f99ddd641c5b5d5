//! In 2015, imports and `::paths` start at the crate's root; later they start where they stand.

use rustc_hash::FxHashSet;

use crate::base::error::Result;
use crate::syntax::cfg::{Flags, Truth};
use crate::syntax::cursor::{cursors, walk, Cursor};
use crate::syntax::edits::Edits;
use crate::syntax::source::Source;
use crate::syntax::tokens::{list, Token, TokenKind};

const SAME_IN_BOTH: [&str; 6] = ["crate", "self", "super", "std", "core", "$"];
/// What a leading `::` becomes. A keyword may stand right before it.
const FROM_ROOT: &str = " crate::";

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

/// Rewrites the imports of linked libraries for a solution in 2015.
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

/// Calls `visit` with the tokens from the start of each path after a `use`.
fn imports(tree: &[Token], visit: &mut impl FnMut(&[Token])) {
    match tree.first() {
        Some(group) if group.kind == TokenKind::Braces => {
            list(&group.inner).for_each(|part| imports(part, visit))
        }
        Some(first) if first.text != "<" => visit(tree),
        _ => {}
    }
}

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
        // The end of a macro's repetition, such as `$($part)::*::name`.
        Some(before) if matches!(before.text, "*" | "+") => {
            !cursors(&cursor.tokens[cursor.at.saturating_sub(4)..cursor.at])
                .any(|it| it.is("$") && it.next().of_kind(TokenKind::Parens).is_some())
        }
        _ => !cursor.follows_path(),
    }
}
