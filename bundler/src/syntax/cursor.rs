//! A cursor over a list of tokens, for looking at a token and its neighbours.

use super::tokens::{Token, TokenKind};

/// A position in a list of sibling tokens. It may move past either end of the list, where `get`
/// returns `None` and `text` returns "", so callers can look ahead and behind without bounds
/// checks.
#[derive(Clone, Copy)]
pub struct Cursor<'t, 'a> {
    pub tokens: &'t [Token<'a>],
    pub at: usize,
}

impl<'t, 'a> Cursor<'t, 'a> {
    pub fn first(tokens: &'t [Token<'a>]) -> Self {
        Cursor { tokens, at: 0 }
    }

    /// Returns a cursor at the token that starts at `byte`, however deep in groups that token is.
    pub fn at_byte(tokens: &'t [Token<'a>], byte: usize) -> Option<Self> {
        let cursor = Cursor { tokens, at: tokens.partition_point(|token| token.end() <= byte) };
        match cursor.get()? {
            token if token.start == byte => Some(cursor),
            token => Cursor::at_byte(&token.inner, byte),
        }
    }

    /// Returns the token at the cursor. Panics if the cursor is outside the list.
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

    /// Returns whether the previous token is `text`.
    pub fn follows(self, text: &str) -> bool {
        self.previous().is(text)
    }

    /// Returns whether the next token is `text`.
    pub fn precedes(self, text: &str) -> bool {
        self.next().is(text)
    }

    /// Returns a cursor at the first token, from this one on, that satisfies `accept`.
    pub fn find(self, accept: impl Fn(&Token) -> bool) -> Option<Self> {
        let distance = self.tokens.get(self.at..)?.iter().position(accept)?;
        Some(Cursor { at: self.at + distance, ..self })
    }

    /// Returns a cursor at the first token of the same list that starts at or after `byte`.
    pub fn skip_to(self, byte: usize) -> Self {
        Cursor { at: self.tokens.partition_point(|token| token.start < byte), ..self }
    }
}

/// Returns a cursor at each token of the list, without entering groups.
pub fn cursors<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = Cursor<'t, 'a>> {
    (0..tokens.len()).map(move |at| Cursor { tokens, at })
}

/// Visits every token at every depth. A group is visited before its contents.
pub fn walk<'t, 'a>(tokens: &'t [Token<'a>], visit: &mut impl FnMut(Cursor<'t, 'a>)) {
    for (at, token) in tokens.iter().enumerate() {
        visit(Cursor { tokens, at });
        if token.is_group() {
            walk(&token.inner, visit);
        }
    }
}

/// Returns whether any token, at any depth, satisfies `accept`.
pub fn contains(tokens: &[Token], accept: &impl Fn(Cursor) -> bool) -> bool {
    cursors(tokens).any(|cursor| accept(cursor) || contains(&cursor.token().inner, accept))
}
