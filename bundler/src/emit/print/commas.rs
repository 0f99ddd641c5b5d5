//! Drops the commas and braces that lists no longer need.

use crate::base::error::Result;
use crate::base::text::Text;
use crate::syntax::edits::Edits;
use crate::syntax::lexer::lex;
use crate::syntax::tokens::{cursors, list, Kind, Token};

pub fn trim(text: &Text) -> Result<Text> {
    let mut edits = Edits::default();
    walk(&lex(text)?, &mut edits);
    Ok(edits.apply(text))
}

fn walk(tokens: &[Token], edits: &mut Edits) {
    for cursor in cursors(tokens).filter(|it| !it.is_macro_group()) {
        let token = cursor.token();
        let entries: Vec<_> = list(&token.inner).collect();
        // `(a,)` is a tuple, and in `(f::<A, B>(),)` the other comma is no separator.
        let has_generics = token.inner.iter().any(|it| matches!(it.text, "<" | "|"));
        let may_be_tuple = token.kind == Kind::Parens && (entries.len() == 1 || has_generics);
        if let Some(comma) = token.inner.last().filter(|last| last.text == "," && !may_be_tuple) {
            edits.delete(comma.range());
        }
        // Only an import has braces after `::`.
        if let (Kind::Braces, "::", [only]) = (token.kind, cursor.text(-1), &entries[..]) {
            if only[0].text != "self" {
                edits.delete(token.start..token.start + 1);
                edits.delete(token.end() - 1..token.end());
            }
        }
        walk(&token.inner, edits);
    }
}
