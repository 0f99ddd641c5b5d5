//! Shortens lists for `--minify`: `[a, b,]` becomes `[a, b]`, and `use a::{b}` becomes `use a::b`.

use crate::base::error::Result;
use crate::syntax::cursor::cursors;
use crate::syntax::edits::Edits;
use crate::syntax::source::Source;
use crate::syntax::tokens::{list, Token, TokenKind};

/// Removes trailing commas, and the braces around a single import. Macros are left alone.
pub fn trim(source: &Source) -> Result<Source> {
    let mut edits = Edits::default();
    walk(source.tokens(), &mut edits);
    source.edited(&edits)
}

fn walk(tokens: &[Token], edits: &mut Edits) {
    for cursor in cursors(tokens).filter(|it| !it.is_macro_group()) {
        let token = cursor.token();
        let entries: Vec<_> = list(&token.inner).collect();
        // The tuple `(a,)` needs its comma. So does `(f::<A, B>(),)`, which only looks like two
        // entries.
        let has_generics = token.inner.iter().any(|it| matches!(it.text, "<" | "|"));
        let may_be_tuple = token.kind == TokenKind::Parens && (entries.len() == 1 || has_generics);
        if let Some(comma) = token.inner.last().filter(|last| last.text == "," && !may_be_tuple) {
            edits.delete(comma.range());
        }
        // Only an import has braces after `::`.
        if let (TokenKind::Braces, "::", [only]) =
            (token.kind, cursor.previous().text(), &entries[..])
        {
            if only[0].text != "self" {
                edits.delete(token.start..token.start + 1);
                edits.delete(token.end() - 1..token.end());
            }
        }
        walk(&token.inner, edits);
    }
}
