//! `c"text"` becomes a `CStr` that is made from `b"text\0"`, which works in a constant too.

use proc_macro2::Literal;

use crate::syntax::cursor::Cursor;
use crate::syntax::edits::Edits;
use crate::syntax::tokens::TokenKind;

/// Lowers the literal that is here, if one is.
pub fn from_bytes(cursor: Cursor, edits: &mut Edits) {
    let token = cursor.of_kind(TokenKind::Literal).filter(|it| it.text.starts_with('c'));
    let Some(token) = token else { return };
    let Ok(literal) = syn::parse_str::<syn::LitCStr>(token.text) else { return };
    let bytes = Literal::byte_string(literal.value().as_bytes_with_nul());
    let value = format!("(unsafe {{ ::std::ffi::CStr::from_bytes_with_nul_unchecked({bytes}) }})");
    edits.replace(token.range(), value);
}
