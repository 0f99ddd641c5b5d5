//! Parses either side of a `macro_rules` rule into a tree of patterns.

use proc_macro2::{Delimiter, Group, Ident, Punct, Spacing, Span, TokenStream, TokenTree};
use syn::buffer::{Cursor, TokenBuffer};

use super::fragment::Fragment;
use crate::base::ids::CrateId;
use crate::syntax::lexer;

/// One element of a rule's matcher or transcriber.
pub enum Pattern {
    /// A token that is matched or emitted literally.
    Token(Token),
    /// A bracketed group, and the patterns inside it.
    Group(Group, Vec<Pattern>),
    /// `$name:fragment` in a matcher. The span is that of the fragment specifier.
    Capture(String, Fragment, Span),
    /// `$name` in a transcriber. The `$` is kept so that both tokens can be emitted unchanged if
    /// the variable belongs to a macro that this macro defines.
    Variable(Ident, Punct),
    Repeat(Repeat),
}

/// A repetition, such as `$(body),*`.
pub struct Repeat {
    pub body: Vec<Pattern>,
    pub separator: Option<Token>,
    pub count: Count,
}

/// The operator of a repetition: `*`, `+` or `?`.
#[derive(Clone, Copy, PartialEq)]
pub enum Count {
    Any,
    AtLeastOne,
    AtMostOne,
}

/// One token as rustc counts them. `=>` and `'a` are one token each, though proc-macro2 splits
/// them.
#[derive(Clone)]
pub struct Token(pub Vec<TokenTree>);

/// The side of a rule: the matcher is left of the `=>`, and the transcriber is right of it.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Matcher,
    Transcriber,
}

impl Token {
    /// Returns the token at `cursor`, and the cursor after it.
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
        // The last character is marked as alone, so that it cannot join what follows it in an
        // expansion.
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

/// Parses one side of a rule of a macro that `krate` defines. Returns `None` if it is malformed.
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
            // An invisible group is a fragment from an outer macro. It has no variables, so it is
            // left to the next arm as one token.
            ([TokenTree::Group(group)], _) if group.delimiter() != Delimiter::None => {
                Pattern::Group(group.clone(), parse(group.stream(), side, krate)?)
            }
            _ => Pattern::Token(token),
        };
        patterns.push(pattern);
    }
    Some(patterns)
}

/// Adds to `found` the variables that `patterns` capture or use, at any depth.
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
