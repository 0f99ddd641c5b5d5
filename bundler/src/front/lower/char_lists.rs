//! An older std cannot search for `[' ', ',']` from both ends, as it can for `&[' ', ','][..]`.
//! clippy suggests the array in place of a closure.

use crate::syntax::cursor::Cursor;
use crate::syntax::edits::Edits;
use crate::syntax::tokens::{list, TokenKind};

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
const FROM_THE_BACK: [&str; 5] = ["rev", "next_back", "nth_back", "rfind", "rfold"];

/// Makes a slice of the argument of the method that is here, if the call needs that.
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

/// Whether a later call in this method's chain starts from the back.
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
