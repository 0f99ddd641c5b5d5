//! Splits text into token trees with byte ranges.
//!
//! proc-macro2's lexer is not used, because the stages that edit text need three things that it
//! lacks: doc comments and operators as whole tokens, a cheap byte range for every token, and a
//! limit on nesting that is enforced before any recursive code can overflow the stack.

use crate::base::error::Result;
use crate::base::text::Text;
use crate::syntax::tokens::{Token, TokenKind};

/// The deepest nesting that is accepted, of brackets and of module files.
pub const NESTING_LIMIT: usize = 256;
/// The most tokens that one expression or type may have. This limits the depth of chains such as
/// `- - - 1`, which nest without any bracket.
const CHAIN_LIMIT: usize = 20_000;

/// The operators of several characters. Longer operators come first, so that they match first.
const OPERATORS: [&str; 25] = [
    "...", "..=", "<<=", ">>=", "::", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "..", "<<",
    ">>", "+=", "-=", "*=", "/=", "%=", "^=", "&=", "|=", "<-",
];

/// The reason why a string could not be lexed, and the byte at which lexing failed.
pub struct LexError {
    at: usize,
    cause: Cause,
}

enum Cause {
    Invalid(&'static str),
    TooDeep,
    TooLong,
}

/// Lexes `text`. An error names the user's file and line.
pub fn lex(text: &Text) -> Result<Vec<Token<'_>>> {
    lex_str(text.as_str()).map_err(|LexError { at, cause }| match cause {
        Cause::Invalid(message) => text.compile_error(at, message),
        Cause::TooDeep => {
            text.refusal(at, format!("brackets nest deeper than the limit of {NESTING_LIMIT}"))
        }
        Cause::TooLong => {
            text.refusal(at, format!("an expression nests past the limit of {CHAIN_LIMIT} tokens"))
        }
    })
}

/// Lexes a plain string. Whitespace and comments are dropped, apart from doc comments.
pub fn lex_str(source: &str) -> Result<Vec<Token<'_>>, LexError> {
    /// A bracket that is not closed yet, with the tokens before it and the chain length at that
    /// point.
    struct Open<'a> {
        start: usize,
        before: Vec<Token<'a>>,
        chain: usize,
    }
    let fault = |at, message| LexError { at, cause: Cause::Invalid(message) };
    let mut open: Vec<Open> = Vec::new();
    let mut tokens = Vec::new();
    let (mut at, mut chain) = (0, 0);
    while at < source.len() {
        let rest = &source[at..];
        let (lexeme, length) = scan(rest).ok_or_else(|| fault(at, "this is never closed"))?;
        match lexeme {
            Lexeme::Space => {}
            Lexeme::Open if open.len() == NESTING_LIMIT => {
                return Err(LexError { at, cause: Cause::TooDeep });
            }
            Lexeme::Open => {
                open.push(Open { start: at, before: std::mem::take(&mut tokens), chain })
            }
            Lexeme::Close => {
                let outer = open.pop().ok_or_else(|| fault(at, "unexpected closing bracket"))?;
                let text = &source[outer.start..=at];
                let kind = match [text.as_bytes()[0], rest.as_bytes()[0]] {
                    [b'(', b')'] => TokenKind::Parens,
                    [b'[', b']'] => TokenKind::Brackets,
                    [b'{', b'}'] => TokenKind::Braces,
                    _ => return Err(fault(outer.start, "this bracket is closed by another kind")),
                };
                let inner = std::mem::replace(&mut tokens, outer.before);
                tokens.push(Token { kind, start: outer.start, text, inner });
                let floor = open.last().map_or(0, |open| open.chain);
                chain = if kind == TokenKind::Braces { floor } else { outer.chain + 1 };
            }
            Lexeme::Token(kind) => {
                let text = &rest[..length];
                tokens.push(Token { kind, start: at, text, inner: Vec::new() });
                match (kind, text) {
                    (_, ";" | ",") => chain = open.last().map_or(0, |open| open.chain),
                    (TokenKind::Doc | TokenKind::Literal, _) => {}
                    _ => chain += 1,
                }
            }
        }
        if chain > CHAIN_LIMIT {
            return Err(LexError { at, cause: Cause::TooLong });
        }
        at += length;
    }
    match open.pop() {
        Some(open) => Err(fault(open.start, "this bracket is never closed")),
        None => Ok(tokens),
    }
}

/// Returns whether `text` is an operator of several characters, such as `=>`.
pub fn is_operator(text: &str) -> bool {
    OPERATORS.contains(&text)
}

/// Returns the length in bytes of the token or comment that `text` starts with.
pub fn first_length(text: &str) -> Option<usize> {
    scan(text).map(|(_, length)| length)
}

enum Lexeme {
    /// Whitespace, or a comment that is not a doc comment.
    Space,
    Open,
    Close,
    Token(TokenKind),
}

/// Returns the kind and length of the lexeme that `rest` starts with, or `None` for a literal or
/// comment that never ends.
fn scan(rest: &str) -> Option<(Lexeme, usize)> {
    let first = rest.chars().next()?;
    let token = |kind, length| Some((Lexeme::Token(kind), length));
    match first {
        '(' | '[' | '{' => Some((Lexeme::Open, 1)),
        ')' | ']' | '}' => Some((Lexeme::Close, 1)),
        '/' if rest.starts_with("//") || rest.starts_with("/*") => comment(rest),
        '"' => token(TokenKind::Literal, quoted(rest, 0)?),
        '\'' => match 1 + name(&rest[1..]) {
            end if end > 1 && !rest[end..].starts_with('\'') => token(TokenKind::Lifetime, end),
            _ => token(TokenKind::Literal, quoted(rest, 0)?),
        },
        '0'..='9' => token(TokenKind::Literal, number(rest)),
        _ if is_space(first) => Some((Lexeme::Space, span(rest, is_space))),
        _ if is_word(first) => {
            let end = span(rest, is_word);
            let hashes = span(&rest[end..], |c| c == '#');
            match (&rest[..end], rest[end + hashes..].chars().next()) {
                ("r" | "br" | "cr", Some('"')) => {
                    token(TokenKind::Literal, raw(rest, end, hashes)?)
                }
                ("b" | "c", Some('"')) | ("b", Some('\'')) if hashes == 0 => {
                    token(TokenKind::Literal, quoted(rest, end)?)
                }
                _ => token(TokenKind::Ident, name(rest)),
            }
        }
        _ => {
            let may_be_long =
                rest[first.len_utf8()..].starts_with(|c: char| c.is_ascii_punctuation());
            let operators = if may_be_long { &OPERATORS[..] } else { &[] };
            let operator = operators.iter().find(|operator| rest.starts_with(**operator));
            token(TokenKind::Punct, operator.map_or(first.len_utf8(), |operator| operator.len()))
        }
    }
}

fn comment(rest: &str) -> Option<(Lexeme, usize)> {
    let bytes = rest.as_bytes();
    let mut end = 2;
    if bytes[1] == b'/' {
        end = rest.find('\n').unwrap_or(rest.len());
    } else {
        let mut depth = 1;
        while depth > 0 {
            match bytes.get(end..end + 2)? {
                b"/*" => (depth, end) = (depth + 1, end + 2),
                b"*/" => (depth, end) = (depth - 1, end + 2),
                _ => end += 1,
            }
        }
    }
    let starts = |marks: &[&str]| marks.iter().any(|mark| rest.starts_with(mark));
    let is_doc = starts(&["///", "//!", "/**", "/*!"]) && !starts(&["////", "/***", "/**/"]);
    Some((if is_doc { Lexeme::Token(TokenKind::Doc) } else { Lexeme::Space }, end))
}

/// Returns the length of a literal, with its suffix, whose opening quote is at the byte `open`.
fn quoted(rest: &str, open: usize) -> Option<usize> {
    let bytes = rest.as_bytes();
    let mut at = open + 1;
    while *bytes.get(at)? != bytes[open] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1 + span(&rest[at + 1..], is_word))
}

/// Returns the length of a raw string. `prefix` is the length of its `r`, `br` or `cr`.
fn raw(rest: &str, prefix: usize, hashes: usize) -> Option<usize> {
    let body = prefix + hashes + 1;
    let end = body + rest[body..].find(&format!("\"{}", "#".repeat(hashes)))? + 1 + hashes;
    Some(end + span(&rest[end..], is_word))
}

/// Returns the length of a number literal. The dot in `1..2` or `1.max(2)` is not part of it.
fn number(rest: &str) -> usize {
    let mut end = span(rest, is_word);
    let is_plain = |digits: &str| digits.bytes().all(|b| b.is_ascii_digit() || b"_.".contains(&b));
    if let Some(after) = rest[end..].strip_prefix('.').filter(|_| is_plain(&rest[..end])) {
        match after.chars().next() {
            Some('0'..='9') => end += 1 + span(after, is_word),
            Some(next) if next == '.' || is_word(next) => {}
            _ => end += 1,
        }
    }
    let has_exponent = rest[..end].strip_suffix(['e', 'E']).is_some_and(is_plain);
    if has_exponent && rest[end..].starts_with(['+', '-']) {
        end += 1 + span(&rest[end + 1..], is_word);
    }
    end
}

/// Returns the length of an identifier, which may be raw.
fn name(rest: &str) -> usize {
    match rest.strip_prefix("r#") {
        Some(after) if after.starts_with(is_word) => 2 + span(after, is_word),
        _ => span(rest, is_word),
    }
}

/// Returns the length of the longest prefix whose characters all satisfy `accept`.
fn span(text: &str, accept: impl Fn(char) -> bool) -> usize {
    text.find(|c| !accept(c)).unwrap_or(text.len())
}

fn is_word(c: char) -> bool {
    c == '_' || c.is_ascii_alphanumeric() || (!c.is_ascii() && !is_space(c))
}

fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\t'..='\r' | '\u{85}' | '\u{200e}' | '\u{200f}' | '\u{2028}' | '\u{2029}')
}
