//! Rewrites `panic!`, `unreachable!` and the asserts across edition 2021.
//!
//! From 2021 on, a message with no further arguments is a format string. Before, it is used as it
//! is, and may be any value.

use proc_macro2::Literal;

use crate::syntax::cursor::{contains, cursors, Cursor};
use crate::syntax::edits::Edits;
use crate::syntax::shapes::Call;
use crate::syntax::tokens::{angle_change, list, range_of, Token, TokenKind};

/// When a call may be evaluated. At compile time, only a string can be a panic's message.
#[derive(Clone, Copy, PartialEq)]
pub enum Evaluation {
    Constant,
    AtRunTime,
}

/// Rewrites a call from before 2021. `panic!("{x}")` becomes `panic!("{{x}}")`, and `panic!(value)`
/// becomes `panic_any(value)` or, where that cannot be used, `panic!("{}", value)`.
pub fn to_2021(call: &Call, evaluation: Evaluation, edits: &mut Edits) {
    let Some(message) = lone_message(call) else { return };
    let keeps_its_type = call.name == "panic"
        && call.arguments.kind == TokenKind::Parens
        && evaluation == Evaluation::AtRunTime
        && !contains(message, &|it| it.is("$"));
    match literal(message) {
        Some(text) if text.contains(['{', '}']) => {
            let escaped = text.replace('{', "{{").replace('}', "}}");
            edits.replace(range_of(message), Literal::string(&escaped).to_string());
        }
        Some(_) => {}
        None if keeps_its_type => {
            edits.replace(call.start..call.arguments.start, "::std::panic::panic_any")
        }
        None => edits.insert(message[0].start, "\"{}\", "),
    }
}

/// Rewrites a call for an edition before 2021: `panic!("{x}")` becomes
/// `panic!("{}", format_args!("{x}"))`.
pub fn from_2021(call: &Call, edits: &mut Edits) {
    let has_braces =
        |message: &&[Token]| literal(message).is_some_and(|text| text.contains(['{', '}']));
    if let Some(message) = lone_message(call).filter(has_braces) {
        edits.replace(range_of(message), format!("\"{{}}\", format_args!({})", message[0].text));
    }
}

/// Returns the message of a panicking macro, if no format arguments follow it.
fn lone_message<'t, 'a>(call: &Call<'t, 'a>) -> Option<&'t [Token<'a>]> {
    let skipped = match call.name {
        "panic" | "unreachable" => 0,
        "assert" | "debug_assert" => 1,
        _ => return None,
    };
    let arguments: Vec<_> = list(&call.arguments.inner).collect();
    let &[message] = arguments.get(skipped..)? else { return None };
    let is_repetition = |it: Cursor| it.is("$") && it.next().of_kind(TokenKind::Parens).is_some();
    // The comma in `f::<A, B>()` does not end an argument, but the one in `a < b, …` does. So check
    // that the first argument was not cut short.
    let words: Vec<&str> = arguments[0].iter().map(|token| token.text).collect();
    let is_whole = arguments[0].iter().map(angle_change).sum::<isize>() <= 0
        || syn::parse_str::<syn::Expr>(&words.join(" ").replace('$', "")).is_ok();
    (is_whole && !cursors(&call.arguments.inner).any(is_repetition)).then_some(message)
}

/// Returns the value of the message if it is a single string literal.
fn literal(message: &[Token]) -> Option<String> {
    message[0].string().filter(|_| message.len() == 1)
}
