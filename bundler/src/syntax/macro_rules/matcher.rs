//! Matches a call's tokens against one rule.

use proc_macro2::{Span, TokenStream, TokenTree};
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};

use super::pattern::{self, Count, Pattern, Repeat, Token};
use crate::base::edition::Edition;

pub type Bindings = Vec<(String, Binding)>;

pub enum Binding {
    One(Vec<TokenTree>),
    /// One for each round of a repetition.
    Many(Vec<Binding>),
}

/// The number of the first matcher that takes all of `input`, with what it captured.
pub fn first_match<'a>(
    matchers: impl Iterator<Item = &'a [Pattern]>,
    input: TokenStream,
    edition: Edition,
) -> Option<(usize, Bindings)> {
    let whole = |input: ParseStream| {
        for (number, patterns) in matchers.enumerate() {
            let attempt = input.fork();
            if let Some(bindings) =
                (Matcher { edition }).sequence(patterns, &attempt, Rest::Nothing)
            {
                input.advance_to(&attempt);
                return Ok((number, bindings));
            }
        }
        Err(input.error("no match"))
    };
    whole.parse2(input).ok()
}

/// Matches `patterns` again and again to the end of `input`, and gives the span of each match.
pub fn rounds(
    patterns: &[Pattern],
    input: TokenStream,
    edition: Edition,
) -> Option<Vec<(Span, Bindings)>> {
    let all = |input: ParseStream| {
        let mut rounds = Vec::new();
        while !input.is_empty() {
            let start = input.cursor();
            let bindings = (Matcher { edition }).sequence(patterns, input, Rest::Anything);
            match (start.span().join(input.cursor().prev_span()), bindings) {
                (Some(span), Some(bindings)) if input.cursor() != start => {
                    rounds.push((span, bindings))
                }
                _ => return Err(input.error("no match")),
            }
        }
        Ok(rounds)
    };
    all.parse2(input).ok()
}

#[derive(Clone, Copy)]
struct Matcher {
    edition: Edition,
}

/// What may follow a sequence.
#[derive(Clone, Copy, PartialEq)]
enum Rest {
    Nothing,
    Anything,
}

impl Matcher {
    fn sequence(self, patterns: &[Pattern], input: ParseStream, rest: Rest) -> Option<Bindings> {
        let mut bindings = Vec::new();
        for (index, pattern) in patterns.iter().enumerate() {
            match pattern {
                Pattern::Token(token) => expect(token, input)?,
                Pattern::Group(expected, inner) => match input.parse().ok()? {
                    TokenTree::Group(group) if group.delimiter() == expected.delimiter() => {
                        bindings.extend(
                            first_match([&inner[..]].into_iter(), group.stream(), self.edition)?.1,
                        );
                    }
                    _ => return None,
                },
                Pattern::Capture(name, fragment, specifier) => {
                    bindings.push((
                        name.clone(),
                        Binding::One(fragment.take(input, *specifier, self.edition)?),
                    ));
                }
                Pattern::Repeat(repeat) => {
                    bindings.extend(self.repetition(
                        repeat,
                        &patterns[index + 1..],
                        input,
                        rest,
                    )?);
                    return Some(bindings);
                }
                Pattern::Variable(..) => return None,
            }
        }
        (rest == Rest::Anything || input.cursor().token_tree().is_none()).then_some(bindings)
    }

    /// Takes as many rounds as leave a match for the patterns after them.
    fn repetition(
        self,
        repeat: &Repeat,
        after: &[Pattern],
        input: ParseStream,
        rest: Rest,
    ) -> Option<Bindings> {
        let mut rounds: Vec<Bindings> = Vec::new();
        let mut stops = vec![input.fork()];
        while repeat.count != Count::AtMostOne || rounds.is_empty() {
            let ahead = stops.last()?.fork();
            let separator = repeat.separator.as_ref().filter(|_| !rounds.is_empty());
            let before = ahead.cursor();
            let round = separator.map_or(Some(()), |separator| expect(separator, &ahead));
            match round.and_then(|()| self.sequence(&repeat.body, &ahead, Rest::Anything)) {
                Some(round) if ahead.cursor() != before => rounds.push(round),
                _ => break,
            }
            stops.push(ahead);
        }
        while let Some(stop) =
            stops.pop().filter(|_| repeat.count != Count::AtLeastOne || !rounds.is_empty())
        {
            if let Some(mut bindings) = self.sequence(after, &stop, rest) {
                input.advance_to(&stop);
                bindings.extend(by_name(repeat, rounds));
                return Some(bindings);
            }
            rounds.pop();
        }
        None
    }
}

fn by_name(repeat: &Repeat, rounds: Vec<Bindings>) -> Bindings {
    let mut names = Vec::new();
    pattern::names(&repeat.body, &mut names);
    let mut columns: Vec<Vec<Binding>> = names.iter().map(|_| Vec::new()).collect();
    for (name, binding) in rounds.into_iter().flatten() {
        if let Some(column) = names.iter().position(|it| *it == name) {
            columns[column].push(binding);
        }
    }
    names.into_iter().zip(columns.into_iter().map(Binding::Many)).collect()
}

fn expect(expected: &Token, input: ParseStream) -> Option<()> {
    let stepped = input.step(|cursor| match Token::next(*cursor) {
        Some((token, rest)) if token.is(expected) => Ok((true, rest)),
        _ => Ok((false, *cursor)),
    });
    stepped.ok()?.then_some(())
}
