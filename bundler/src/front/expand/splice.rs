//! Puts a macro's output in the place of its call.

use std::ops::Range;

use syn::parse::Parser;

use crate::base::error::Result;
use crate::base::text::Text;
use crate::names::index::Position;
use crate::syntax::edits::Edits;
use crate::syntax::lexer::{lex, lex_str};
use crate::syntax::tokens::{Cursor, Kind, Token};
use crate::syntax::trees;

pub fn replace_call(
    text: &Text,
    call: &Range<usize>,
    position: Position,
    output: &str,
    edits: &mut Edits,
) -> Result<()> {
    let tokens = lex(text)?;
    let first = cursor_at(&tokens, call.start);
    let next = first.and_then(|first| first.tokens.iter().find(|token| token.start >= call.end));
    let attributes = first.map(Cursor::attributes_before).unwrap_or_default();
    let stands_alone = matches!(first.map_or("", |first| first.text(-1)), "" | "=" | ",")
        && next.is_none_or(|next| matches!(next.text, ";" | ","));
    let is_one_token = lex_str(output).is_ok_and(|tokens| tokens.len() == 1);
    let in_parens = if is_one_token || stands_alone && position == Position::Expression {
        output.to_owned()
    } else {
        format!("({output})")
    };
    match position {
        Position::Item | Position::Member(_) | Position::ForeignItem => {
            let conditions = first
                .into_iter()
                .flat_map(Cursor::conditions_before)
                .map(|it| &text.as_str()[it.range]);
            let start = attributes.last().map_or(call.start, |outermost| outermost.range.start);
            let end = next.filter(|next| next.text == ";").map_or(call.end, Token::end);
            edits.replace(
                start..end,
                trees::each_under(&conditions.collect::<String>(), &output.into()),
            );
        }
        Position::Statement => {
            let mut statements = match syn::parse_str::<syn::Expr>(output) {
                _ if !attributes.is_empty() => format!("{{ {output} }}"),
                // As statements, `{ a } - b` would be two.
                Ok(_)
                    if !syn::Block::parse_within
                        .parse_str(output)
                        .is_ok_and(|all| all.len() == 1) =>
                {
                    in_parens
                }
                _ => output.to_owned(),
            };
            if let Some(next) = next {
                statements.truncate(statements.trim_end().trim_end_matches(';').len());
                statements += if next.text == ";" { "" } else { ";" };
            }
            edits.replace(call.clone(), statements);
        }
        Position::Expression if syn::parse_str::<syn::Expr>(output).is_err() => {
            edits.replace(call.clone(), format!("({{ {output} }})"))
        }
        Position::Type if !output.contains('+') => edits.replace(call.clone(), output),
        Position::Expression | Position::Type | Position::Pattern => {
            edits.replace(call.clone(), in_parens)
        }
    }
    Ok(())
}

/// The token that starts at `at`.
pub fn cursor_at<'t, 'a>(tokens: &'t [Token<'a>], at: usize) -> Option<Cursor<'t, 'a>> {
    let index = tokens.partition_point(|token| token.end() <= at);
    match tokens.get(index)? {
        token if token.start == at => Some(Cursor { tokens, at: index }),
        token => cursor_at(&token.inner, at),
    }
}

/// The tokens of the innermost function around `at`, from its `fn` on.
pub fn function_around<'t, 'a>(tokens: &'t [Token<'a>], at: usize) -> Option<&'t [Token<'a>]> {
    let index = tokens.partition_point(|token| token.end() <= at);
    let group = tokens.get(index).filter(|token| token.is_group() && token.start < at)?;
    function_around(&group.inner, at).or_else(|| {
        let head = tokens[..index]
            .iter()
            .rposition(|it| it.text == "fn" || it.text == ";" || it.kind == Kind::Braces)?;
        (tokens[head].text == "fn").then(|| &tokens[head..=index])
    })
}
