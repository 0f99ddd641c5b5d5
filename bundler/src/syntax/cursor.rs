//! A position among tokens, from which to look around.

use super::tokens::{Token, TokenKind};

/// It may step off either end of its list, where it finds no token and the text "".
#[derive(Clone, Copy)]
pub struct Cursor<'t, 'a> {
    pub tokens: &'t [Token<'a>],
    pub at: usize,
}

impl<'t, 'a> Cursor<'t, 'a> {
    pub fn first(tokens: &'t [Token<'a>]) -> Self {
        Cursor { tokens, at: 0 }
    }

    /// At the token that starts at this byte, however deep in groups it is.
    pub fn at_byte(tokens: &'t [Token<'a>], byte: usize) -> Option<Self> {
        let cursor = Cursor { tokens, at: tokens.partition_point(|token| token.end() <= byte) };
        match cursor.get()? {
            token if token.start == byte => Some(cursor),
            token => Cursor::at_byte(&token.inner, byte),
        }
    }

    /// The token here, which has to exist.
    pub fn token(self) -> &'t Token<'a> {
        &self.tokens[self.at]
    }

    pub fn get(self) -> Option<&'t Token<'a>> {
        self.tokens.get(self.at)
    }

    pub fn text(self) -> &'a str {
        match self.get() {
            Some(token) => token.text,
            None => "",
        }
    }

    pub fn of_kind(self, kind: TokenKind) -> Option<&'t Token<'a>> {
        match self.get() {
            Some(token) if token.kind == kind => Some(token),
            _ => None,
        }
    }

    pub fn has_kind(self, kind: TokenKind) -> bool {
        self.of_kind(kind).is_some()
    }

    pub fn next(self) -> Self {
        Cursor { at: self.at.wrapping_add(1), ..self }
    }

    pub fn previous(self) -> Self {
        Cursor { at: self.at.wrapping_sub(1), ..self }
    }

    pub fn is(self, text: &str) -> bool {
        self.text() == text
    }

    pub fn follows(self, text: &str) -> bool {
        self.previous().is(text)
    }

    pub fn precedes(self, text: &str) -> bool {
        self.next().is(text)
    }

    /// The first token from here on that `accept` takes.
    pub fn find(self, accept: impl Fn(&Token) -> bool) -> Option<Self> {
        let distance = self.tokens.get(self.at..)?.iter().position(accept)?;
        Some(Cursor { at: self.at + distance, ..self })
    }

    /// At the first token of the list that starts at this byte or later.
    pub fn skip_to(self, byte: usize) -> Self {
        Cursor { at: self.tokens.partition_point(|token| token.start < byte), ..self }
    }
}

pub fn cursors<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = Cursor<'t, 'a>> {
    (0..tokens.len()).map(move |at| Cursor { tokens, at })
}

/// Visits every token, a group before its contents.
pub fn walk<'t, 'a>(tokens: &'t [Token<'a>], visit: &mut impl FnMut(Cursor<'t, 'a>)) {
    for (at, token) in tokens.iter().enumerate() {
        visit(Cursor { tokens, at });
        if token.is_group() {
            walk(&token.inner, visit);
        }
    }
}

pub fn contains(tokens: &[Token], accept: &impl Fn(Cursor) -> bool) -> bool {
    cursors(tokens).any(|cursor| accept(cursor) || contains(&cursor.token().inner, accept))
}
