//! Prints tokens with only the whitespace that is needed to keep them apart.

use crate::base::error::{Error, Result};
use crate::syntax::cursor::cursors;
use crate::syntax::lexer::{first_length, lex_str};
use crate::syntax::source::Source;
use crate::syntax::token_sensitive::TokenSensitiveMacros;
use crate::syntax::tokens::{Token, TokenKind};

/// Once a line is this long, the next space that is needed becomes a newline. rustc quotes the
/// whole line for each span in each message, which for a one-line bundle can come to gigabytes.
const LINE_LENGTH: usize = 1000;

/// Returns the minified text. As a safeguard it lexes the result again, and fails if the tokens
/// differ.
pub fn minify(source: &Source, sensitive_macros: &TokenSensitiveMacros) -> Result<String> {
    let tokens = source.tokens();
    let mut minifier = Minifier { sensitive_macros, out: String::new(), line_start: 0, last: None };
    minifier.tokens(tokens, Spacing::Least);
    match lex_str(&minifier.out) {
        Ok(again) if are_same(tokens, &again) => Ok(minifier.out),
        _ => {
            Err(Error::new("minifying would change the program's tokens")
                .help("leave out `--minify`"))
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Spacing {
    /// A space only where two tokens would otherwise merge.
    Least,
    /// A space wherever the source had whitespace, because `stringify!` can see it.
    AsWritten,
}

/// A token, or one bracket of a group.
#[derive(Clone, Copy)]
struct Piece<'a> {
    kind: TokenKind,
    start: usize,
    text: &'a str,
}

struct Minifier<'a> {
    sensitive_macros: &'a TokenSensitiveMacros,
    out: String,
    line_start: usize,
    last: Option<Piece<'a>>,
}

impl<'a> Minifier<'a> {
    fn tokens(&mut self, tokens: &[Token<'a>], spacing: Spacing) {
        for cursor in cursors(tokens) {
            let &Token { kind, start, text, ref inner } = cursor.token();
            if !cursor.token().is_group() {
                self.piece(Piece { kind, start, text }, spacing);
                continue;
            }
            let inside = if self.sensitive_macros.see_spacing(cursor) {
                Spacing::AsWritten
            } else {
                spacing
            };
            let close = text.len() - 1;
            self.piece(Piece { kind, start, text: &text[..1] }, spacing);
            self.tokens(inner, inside);
            self.piece(Piece { kind, start: start + close, text: &text[close..] }, inside);
        }
    }

    fn piece(&mut self, next: Piece<'a>, spacing: Spacing) {
        match self.last.filter(|last| last.start + last.text.len() < next.start) {
            Some(last)
                if last.kind != TokenKind::Doc
                    && (spacing == Spacing::AsWritten || would_join(last, next)) =>
            {
                self.separate(spacing)
            }
            _ => {}
        }
        self.out += next.text;
        if next.kind == TokenKind::Doc {
            self.out.push('\n');
        }
        self.last = Some(next);
    }

    fn separate(&mut self, spacing: Spacing) {
        if spacing == Spacing::Least && self.out.len() - self.line_start > LINE_LENGTH {
            self.out.push('\n');
            self.line_start = self.out.len();
        } else {
            self.out.push(' ');
        }
    }
}

/// Returns whether two pieces would lex differently with no space between them.
fn would_join(last: Piece, next: Piece) -> bool {
    // Later editions reserve `name"…"`, `name'…`, `name#` and `#"…"`.
    let is_prefix = matches!(last.kind, TokenKind::Ident | TokenKind::Lifetime) || last.text == "#";
    is_prefix && next.text.starts_with(['"', '\'', '#'])
        || first_length(&[last.text, next.text].concat()) != Some(last.text.len())
}

fn are_same(one: &[Token], other: &[Token]) -> bool {
    let is_same = |(a, b): (&Token, &Token)| {
        a.kind == b.kind
            && if a.is_group() { are_same(&a.inner, &b.inner) } else { a.text == b.text }
    };
    one.len() == other.len() && one.iter().zip(other).all(is_same)
}
