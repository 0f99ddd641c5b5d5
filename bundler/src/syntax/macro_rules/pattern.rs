//! The two sides of a rule, as trees.

use proc_macro2::{Delimiter, Group, Ident, Punct, Spacing, Span, TokenStream, TokenTree};
use syn::buffer::{Cursor, TokenBuffer};

use super::fragment::Fragment;
use crate::base::ids::CrateId;
use crate::syntax::lexer;

pub enum Pattern {
    Token(Token),
    Group(Group, Vec<Pattern>),
    /// `$name:fragment`. The span is the specifier's.
    Capture(String, Fragment, Span),
    /// `$name`, with the tokens to print if it belongs to a macro that this one defines.
    Variable(Ident, Punct),
    Repeat(Repeat),
}

pub struct Repeat {
    pub body: Vec<Pattern>,
    pub separator: Option<Token>,
    pub count: Count,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Count {
    Any,
    AtLeastOne,
    AtMostOne,
}

/// One token as rustc counts them: `=>` and `'a` are one each, and two to proc-macro2.
#[derive(Clone)]
pub struct Token(pub Vec<TokenTree>);

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Matcher,
    Transcriber,
}

impl Token {
    pub fn next(cursor: Cursor) -> Option<(Token, Cursor)> {
        let (first, mut rest) = cursor.token_tree()?;
        let TokenTree::Punct(mut last) = first else { return Some((Token(vec![first]), rest)) };
        if last.as_char() == '\'' {
            let (name, rest) = rest.token_tree()?;
            return Some((Token(vec![last.into(), name]), rest));
        }
        let mut trees = Vec::new();
        let mut operator = last.as_char().to_string();
        while let (Spacing::Joint, Some((TokenTree::Punct(next), after))) =
            (last.spacing(), rest.token_tree())
        {
            operator.push(next.as_char());
            if !lexer::is_operator(&operator) {
                break;
            }
            trees.push(std::mem::replace(&mut last, next).into());
            rest = after;
        }
        // It must not join whatever follows it in an expansion.
        let mut alone = Punct::new(last.as_char(), Spacing::Alone);
        alone.set_span(last.span());
        trees.push(alone.into());
        Some((Token(trees), rest))
    }

    pub fn is(&self, other: &Token) -> bool {
        self.0.len() == other.0.len()
            && self.0.iter().zip(&other.0).all(|pair| match pair {
                (TokenTree::Ident(a), TokenTree::Ident(b)) => a == b,
                (TokenTree::Punct(a), TokenTree::Punct(b)) => a.as_char() == b.as_char(),
                (TokenTree::Literal(a), TokenTree::Literal(b)) => a.to_string() == b.to_string(),
                _ => false,
            })
    }

    fn count(&self) -> Option<Count> {
        match &self.0[..] {
            [TokenTree::Punct(sign)] if sign.as_char() == '*' => Some(Count::Any),
            [TokenTree::Punct(sign)] if sign.as_char() == '+' => Some(Count::AtLeastOne),
            [TokenTree::Punct(sign)] if sign.as_char() == '?' => Some(Count::AtMostOne),
            _ => None,
        }
    }
}

pub fn parse(stream: TokenStream, side: Side, krate: CrateId) -> Option<Vec<Pattern>> {
    let buffer = TokenBuffer::new2(stream);
    let mut cursor = buffer.begin();
    let mut patterns = Vec::new();
    while let Some((token, rest)) = Token::next(cursor) {
        cursor = rest;
        let pattern = match (&token.0[..], rest.token_tree()) {
            ([TokenTree::Punct(dollar)], Some((TokenTree::Ident(name), rest)))
                if dollar.as_char() == '$' =>
            {
                cursor = rest;
                if name == "crate" {
                    Pattern::Token(Token(vec![super::crate_ident(krate, name.span()).into()]))
                } else if side == Side::Transcriber {
                    Pattern::Variable(name, dollar.clone())
                } else {
                    let (specifier, rest) = rest.punct()?.1.ident()?;
                    cursor = rest;
                    Pattern::Capture(
                        crate::syntax::trees::name(&name),
                        Fragment::parse(&specifier.to_string())?,
                        specifier.span(),
                    )
                }
            }
            ([TokenTree::Punct(dollar)], Some((TokenTree::Group(group), rest)))
                if dollar.as_char() == '$' && group.delimiter() == Delimiter::Parenthesis =>
            {
                let (first, rest) = Token::next(rest)?;
                let (separator, sign, rest) = match first.count() {
                    Some(_) => (None, first, rest),
                    None => Token::next(rest).map(|(sign, rest)| (Some(first), sign, rest))?,
                };
                cursor = rest;
                Pattern::Repeat(Repeat {
                    body: parse(group.stream(), side, krate)?,
                    separator,
                    count: sign.count()?,
                })
            }
            // A fragment from an outer macro is already parsed, and holds no variables.
            ([TokenTree::Group(group)], _) if group.delimiter() != Delimiter::None => {
                Pattern::Group(group.clone(), parse(group.stream(), side, krate)?)
            }
            _ => Pattern::Token(token),
        };
        patterns.push(pattern);
    }
    Some(patterns)
}

/// The names that `patterns` capture or use, at any depth.
pub fn names(patterns: &[Pattern], found: &mut Vec<String>) {
    for pattern in patterns {
        match pattern {
            Pattern::Token(_) => {}
            Pattern::Capture(name, ..) => found.push(name.clone()),
            Pattern::Variable(name, _) => found.push(crate::syntax::trees::name(name)),
            Pattern::Group(_, body) | Pattern::Repeat(Repeat { body, .. }) => names(body, found),
        }
    }
}
