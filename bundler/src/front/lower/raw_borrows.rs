//! Lowers raw borrows to std's macros.
//!
//! ```text
//! &raw const x  =>  ::std::ptr::addr_of!(x)
//! &raw mut X    =>  unsafe { ::std::ptr::addr_of_mut!(X) }
//! ```

use crate::syntax::cursor::{cursors, Cursor};
use crate::syntax::edits::Edits;
use crate::syntax::source::Source;
use crate::syntax::tokens::{Token, TokenKind};

/// Lowers a raw borrow, if the cursor `raw` is at its keyword.
pub fn to_macro(raw: Cursor, source: &Source, edits: &mut Edits) {
    if !raw.is("raw") || !matches!(raw.previous().text(), "&" | "&&") {
        return;
    }
    let name = match raw.next().text() {
        "const" => "addr_of",
        "mut" => "addr_of_mut",
        _ => return,
    };
    let first = raw.next().next();
    let Some(last) = end_of_place(first) else { return };
    let (start, text) = (raw.previous().token().end() - 1, source.as_str());

    // An older rustc requires `unsafe` to take the address of a `static mut`. Any operand but a
    // plain variable may be such a static.
    let is_variable = first.at == last.at && !first.text().contains(char::is_uppercase);
    let (open, close) = match last.next().text() {
        _ if is_variable || is_in_unsafe(source.tokens(), start) => ("", ""),
        ";" | "," | "" => ("unsafe { ", " }"),
        // At the start of a statement, a bare block would end the statement.
        _ => ("(unsafe { ", " })"),
    };
    let would_join = |it: char| it.is_alphanumeric() || it == ':';
    let space = if text[..start].ends_with(would_join) { " " } else { "" };
    edits.replace(start..first.token().start, format!("{space}{open}::std::ptr::{name}!("));
    edits.insert(last.token().end(), format!("){close}"));
}

/// Returns the last token of the place expression that starts at the cursor.
fn end_of_place<'t, 'a>(mut cursor: Cursor<'t, 'a>) -> Option<Cursor<'t, 'a>> {
    while matches!(cursor.text(), "*" | "&" | "mut" | "unsafe") {
        cursor = cursor.next();
    }
    let mut last = if cursor.get()?.is_group() { cursor } else { cursor.path_end()? };
    loop {
        let next = last.next();
        last = match next.text() {
            "." if next.next().has_kind(TokenKind::Literal) => next.next(),
            "." => next.next().path_end()?,
            "!" if next.next().get()?.is_group() => next.next(),
            "?" => next,
            _ if next.has_kind(TokenKind::Parens) || next.has_kind(TokenKind::Brackets) => next,
            _ => return Some(last),
        };
    }
}

/// Returns whether the offset `byte` is inside an `unsafe` block.
fn is_in_unsafe(tokens: &[Token], byte: usize) -> bool {
    let Some(group) = cursors(tokens).find(|it| it.token().range().contains(&byte)) else {
        return false;
    };
    group.has_kind(TokenKind::Braces) && group.follows("unsafe")
        || is_in_unsafe(&group.token().inner, byte)
}
