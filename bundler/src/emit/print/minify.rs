//! Joins tokens with no more space than keeps them apart.

use super::watchers::Watchers;
use crate::base::error::{Error, Result};
use crate::syntax::cursor::cursors;
use crate::syntax::lexer::{first_length, lex_str};
use crate::syntax::source::Source;
use crate::syntax::tokens::{Token, TokenKind};

pub fn minify(source: &Source, watchers: &Watchers) -> Result<String> {
    let tokens = source.tokens();
    let mut writer = Writer { watchers, out: String::new(), last: None };
    writer.tokens(tokens, Spacing::Least);
    match lex_str(&writer.out) {
        Ok(again) if are_same(tokens, &again) => Ok(writer.out),
        _ => {
            Err(Error::new("minifying would change the program's tokens")
                .help("leave out `--minify`"))
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Spacing {
    Least,
    /// A space wherever there was one, for `stringify!`.
    AsWritten,
}

/// A token, or one bracket of a group.
#[derive(Clone, Copy)]
struct Piece<'a> {
    kind: TokenKind,
    start: usize,
    text: &'a str,
}

struct Writer<'a> {
    watchers: &'a Watchers,
    out: String,
    last: Option<Piece<'a>>,
}

impl<'a> Writer<'a> {
    fn tokens(&mut self, tokens: &[Token<'a>], spacing: Spacing) {
        for cursor in cursors(tokens) {
            let &Token { kind, start, text, ref inner } = cursor.token();
            if !cursor.token().is_group() {
                self.piece(Piece { kind, start, text }, spacing);
                continue;
            }
            let inside =
                if self.watchers.see_spacing(cursor) { Spacing::AsWritten } else { spacing };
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
                self.out.push(' ')
            }
            _ => {}
        }
        self.out += next.text;
        if next.kind == TokenKind::Doc {
            self.out.push('\n');
        }
        self.last = Some(next);
    }
}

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
