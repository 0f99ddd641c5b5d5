//! Lowers C string literals to a call that also works in a constant.
//!
//! ```text
//! c"text"  =>  (unsafe { ::std::ffi::CStr::from_bytes_with_nul_unchecked(b"text\0") })
//! ```

use proc_macro2::Literal;

use crate::syntax::cursor::Cursor;
use crate::syntax::edits::Edits;
use crate::syntax::tokens::TokenKind;

/// Lowers the token at the cursor if it is a C string literal.
pub fn from_bytes(cursor: Cursor, edits: &mut Edits) {
    let token = cursor.of_kind(TokenKind::Literal).filter(|it| it.text.starts_with('c'));
    let Some(token) = token else { return };
    let Ok(literal) = syn::parse_str::<syn::LitCStr>(token.text) else { return };
    let bytes = Literal::byte_string(literal.value().as_bytes_with_nul());
    let value = format!("(unsafe {{ ::std::ffi::CStr::from_bytes_with_nul_unchecked({bytes}) }})");
    edits.replace(token.range(), value);
}
