//! The lexer's token trees.

use std::borrow::Borrow;
use std::ops::Range;

#[derive(Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub start: usize,
    /// For a group, this includes the brackets.
    pub text: &'a str,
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

    /// A group's range without its brackets.
    pub fn inside(&self) -> Range<usize> {
        self.start + 1..self.end() - 1
    }

    pub fn is_group(&self) -> bool {
        matches!(self.kind, TokenKind::Parens | TokenKind::Brackets | TokenKind::Braces)
    }

    /// An identifier without its `r#`.
    pub fn name(&self) -> &'a str {
        self.text.strip_prefix("r#").unwrap_or(self.text)
    }

    /// The value of a string literal.
    pub fn string(&self) -> Option<String> {
        let literal =
            (self.kind == TokenKind::Literal).then(|| syn::parse_str::<syn::LitStr>(self.text));
        Some(literal?.ok()?.value())
    }
}

/// The parts of a comma-separated list.
pub fn list<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    tokens.split(|token| token.text == ",").filter(|part| !part.is_empty())
}

pub fn range_of<'a>(tokens: &[impl Borrow<Token<'a>>]) -> Range<usize> {
    match (tokens.first(), tokens.last()) {
        (Some(first), Some(last)) => first.borrow().start..last.borrow().end(),
        _ => 0..0,
    }
}

/// Whether `word` is a keyword that cannot be part of a path.
pub fn is_keyword(word: &str) -> bool {
    const KEYWORDS: [&str; 32] = [
        "as", "break", "const", "continue", "dyn", "else", "enum", "extern", "false", "fn", "for",
        "if", "impl", "in", "let", "loop", "match", "mod", "move", "mut", "pub", "ref", "return",
        "static", "struct", "trait", "true", "type", "unsafe", "use", "where", "while",
    ];
    KEYWORDS.contains(&word)
}

/// `name`, written so that it is an identifier in every edition.
pub fn identifier(name: &str) -> String {
    let is_reserved = is_keyword(name) || ["async", "await", "gen", "try", "box"].contains(&name);
    format!("{}{name}", if is_reserved { "r#" } else { "" })
}

/// How many `<` a token opens, or closes.
pub fn angle_change(token: &Token) -> isize {
    match token.text {
        "<" => 1,
        "<<" => 2,
        ">" => -1,
        ">>" => -2,
        _ => 0,
    }
}
