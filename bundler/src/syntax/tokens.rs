//! The token trees that the lexer produces, and small helpers for them.

use std::borrow::Borrow;
use std::ops::Range;

/// A single token, or a bracketed group with the tokens inside it.
#[derive(Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    /// The byte offset of the token in the text that was lexed.
    pub start: usize,
    /// The token's source text. For a group, this includes the brackets and all between them.
    pub text: &'a str,
    /// The tokens inside a group. It is empty for any other token.
    pub inner: Vec<Token<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    Ident,
    Lifetime,
    Literal,
    Punct,
    Doc,
    Parens,
    Brackets,
    Braces,
}

impl<'a> Token<'a> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end()
    }

    /// Returns the range of a group without its brackets.
    pub fn inside(&self) -> Range<usize> {
        self.start + 1..self.end() - 1
    }

    pub fn is_group(&self) -> bool {
        matches!(self.kind, TokenKind::Parens | TokenKind::Brackets | TokenKind::Braces)
    }

    /// Returns an identifier without its `r#` prefix.
    pub fn name(&self) -> &'a str {
        self.text.strip_prefix("r#").unwrap_or(self.text)
    }

    /// Returns the value of a string literal, or `None` for any other token.
    pub fn string(&self) -> Option<String> {
        let literal =
            (self.kind == TokenKind::Literal).then(|| syn::parse_str::<syn::LitStr>(self.text));
        Some(literal?.ok()?.value())
    }
}

/// Splits a comma-separated list into its entries.
pub fn list<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    tokens.split(|token| token.text == ",").filter(|part| !part.is_empty())
}

/// Returns the byte range from the first of `tokens` to the last.
pub fn range_of<'a>(tokens: &[impl Borrow<Token<'a>>]) -> Range<usize> {
    match (tokens.first(), tokens.last()) {
        (Some(first), Some(last)) => first.borrow().start..last.borrow().end(),
        _ => 0..0,
    }
}

/// Returns whether `word` is a keyword that cannot be part of a path, unlike `self` or `crate`.
pub fn is_keyword(word: &str) -> bool {
    const KEYWORDS: [&str; 32] = [
        "as", "break", "const", "continue", "dyn", "else", "enum", "extern", "false", "fn", "for",
        "if", "impl", "in", "let", "loop", "match", "mod", "move", "mut", "pub", "ref", "return",
        "static", "struct", "trait", "true", "type", "unsafe", "use", "where", "while",
    ];
    KEYWORDS.contains(&word)
}

/// Returns `name` as an identifier for any edition, with `r#` before it if it is a reserved word.
pub fn identifier(name: &str) -> String {
    let is_reserved = is_keyword(name) || ["async", "await", "gen", "try", "box"].contains(&name);
    format!("{}{name}", if is_reserved { "r#" } else { "" })
}

/// Returns the number of angle brackets that a token opens, or a negative number if it closes them.
pub fn angle_change(token: &Token) -> isize {
    match token.text {
        "<" => 1,
        "<<" => 2,
        ">" => -1,
        ">>" => -2,
        _ => 0,
    }
}
