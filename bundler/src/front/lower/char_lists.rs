//! Lowers an array of `char`s that is used as a string pattern and searched from both ends.
//!
//! ```text
//! s.split([' ', ',']).rev()  =>  s.split(&[' ', ','][..]).rev()
//! ```
//!
//! An older std can search from both ends for a slice, but not for an array. Such arrays appear in
//! users' code because clippy suggests them in place of a closure.

use crate::syntax::cursor::Cursor;
use crate::syntax::edits::Edits;
use crate::syntax::tokens::{list, TokenKind};

/// The methods of `str` that take a pattern and return an iterator.
const SEARCHES: [&str; 8] = [
    "split",
    "rsplit",
    "split_inclusive",
    "split_terminator",
    "rsplit_terminator",
    "matches",
    "rmatches",
    "match_indices",
];
/// The iterator methods that require a double-ended iterator.
const FROM_THE_BACK: [&str; 5] = ["rev", "next_back", "nth_back", "rfind", "rfold"];

/// If `method` is the name in a call that searches from both ends for an array of `char`s, turns
/// the array into a slice.
pub fn to_slice(method: Cursor, edits: &mut Edits) {
    let arguments = method.next().of_kind(TokenKind::Parens).filter(|_| method.follows("."));
    let Some([array]) = arguments.map(|it| &it.inner[..]) else { return };
    let has_chars = array.kind == TokenKind::Brackets
        && list(&array.inner)
            .any(|it| it[0].kind == TokenKind::Literal && it[0].text.starts_with('\''));
    if has_chars
        && (method.is("trim_matches")
            || SEARCHES.contains(&method.text()) && is_iterated_from_back(method))
    {
        edits.insert(array.start, "&");
        edits.insert(array.end(), "[..]");
    }
}

/// Returns whether a later call in the same method chain is one of `FROM_THE_BACK`.
fn is_iterated_from_back(mut method: Cursor) -> bool {
    while let Some(arguments) = method.find(|it| it.kind == TokenKind::Parens) {
        if !arguments.precedes(".") {
            break;
        }
        method = arguments.next().next();
        if FROM_THE_BACK.contains(&method.text()) {
            return true;
        }
    }
    false
}
