//! Matches the tokens of a macro call against the left-hand sides of its rules.

use proc_macro2::{Span, TokenStream, TokenTree};
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};

use super::pattern::{self, Count, Pattern, Repeat, Token};
use crate::base::edition::Edition;

/// What each variable of a matcher captured, by the variable's name.
pub type Bindings = Vec<(String, Binding)>;

pub enum Binding {
    /// The tokens that the variable captured.
    One(Vec<TokenTree>),
    /// The variable is inside a `$(…)*`, and has a binding for each repetition.
    Many(Vec<Binding>),
}

/// Returns the index of the first matcher that matches all of `input`, and what it captured.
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

/// Matches `patterns` repeatedly up to the end of `input`, and returns the span and the bindings of
/// each repetition.
pub fn repetitions(
    patterns: &[Pattern],
    input: TokenStream,
    edition: Edition,
) -> Option<Vec<(Span, Bindings)>> {
    let all = |input: ParseStream| {
        let mut repetitions = Vec::new();
        while !input.is_empty() {
            let start = input.cursor();
            let bindings = (Matcher { edition }).sequence(patterns, input, Rest::Anything);
            match (start.span().join(input.cursor().prev_span()), bindings) {
                (Some(span), Some(bindings)) if input.cursor() != start => {
                    repetitions.push((span, bindings))
                }
                _ => return Err(input.error("no match")),
            }
        }
        Ok(repetitions)
    };
    all.parse2(input).ok()
}

#[derive(Clone, Copy)]
struct Matcher {
    edition: Edition,
}

/// Which tokens may be left in the input after a sequence of patterns has matched.
#[derive(Clone, Copy, PartialEq)]
enum Rest {
    Nothing,
    Anything,
}

impl Matcher {
    /// Matches `patterns` in order, and advances `input` past what they matched.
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

    /// Matches a `$(…)*` and the patterns `after` it. It takes as many repetitions as it can, and
    /// then gives them back one at a time until `after` matches.
    fn repetition(
        self,
        repeat: &Repeat,
        after: &[Pattern],
        input: ParseStream,
        rest: Rest,
    ) -> Option<Bindings> {
        let mut repetitions: Vec<Bindings> = Vec::new();
        let mut stops = vec![input.fork()];
        while repeat.count != Count::AtMostOne || repetitions.is_empty() {
            let ahead = stops.last()?.fork();
            let separator = repeat.separator.as_ref().filter(|_| !repetitions.is_empty());
            let before = ahead.cursor();
            let separated = separator.map_or(Some(()), |separator| expect(separator, &ahead));
            match separated.and_then(|()| self.sequence(&repeat.body, &ahead, Rest::Anything)) {
                Some(bindings) if ahead.cursor() != before => repetitions.push(bindings),
                _ => break,
            }
            stops.push(ahead);
        }
        while let Some(stop) =
            stops.pop().filter(|_| repeat.count != Count::AtLeastOne || !repetitions.is_empty())
        {
            if let Some(mut bindings) = self.sequence(after, &stop, rest) {
                input.advance_to(&stop);
                bindings.extend(by_name(repeat, repetitions));
                return Some(bindings);
            }
            repetitions.pop();
        }
        None
    }
}

/// Regroups the bindings of each repetition into one `Binding::Many` for each variable.
fn by_name(repeat: &Repeat, repetitions: Vec<Bindings>) -> Bindings {
    let mut names = Vec::new();
    pattern::names(&repeat.body, &mut names);
    let mut columns: Vec<Vec<Binding>> = names.iter().map(|_| Vec::new()).collect();
    for (name, binding) in repetitions.into_iter().flatten() {
        if let Some(column) = names.iter().position(|it| *it == name) {
            columns[column].push(binding);
        }
    }
    names.into_iter().zip(columns.into_iter().map(Binding::Many)).collect()
}

/// Consumes the next token if it is `expected`, and otherwise returns `None`.
fn expect(expected: &Token, input: ParseStream) -> Option<()> {
    let stepped = input.step(|cursor| match Token::next(*cursor) {
        Some((token, rest)) if token.is(expected) => Ok((true, rest)),
        _ => Ok((false, *cursor)),
    });
    stepped.ok()?.then_some(())
}
