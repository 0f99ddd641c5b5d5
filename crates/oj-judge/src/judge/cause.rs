//! Describes common mistakes behind a mismatch, such as "line 2 lacks 1 trailing space".

use super::difference::Position;
use crate::text::count;

/// Describes the mistake at the first difference, if it is a common one. An argument is `None` if
/// that text has already ended.
pub fn of_lines(expected: Option<Position>, output: Option<Position>) -> Option<String> {
    match (expected, output) {
        (Some(want), Some(got)) => Some(format!("line {} {}", got.number, of_line(want, got)?)),
        (Some(want), None) if want.number == 1 && want.offset == 0 => {
            Some("the program printed nothing".into())
        }
        (Some(want), None) if want.offset == 0 => {
            Some(format!("the output ends before line {}", want.number))
        }
        (Some(_), None) => Some("the output ends too early".into()),
        (None, _) => Some("the output should have ended here".into()),
    }
}

/// Describes how two lines differ, in words that follow "line N".
fn of_line(expected: Position, output: Position) -> Option<String> {
    let (want, got) = (expected.line, output.line);
    let plain = match (expected.rest(), output.rest()) {
        ([b' ', ..], [0, ..]) => "has a NUL where a space should be",
        (_, [0, ..]) => "has a NUL",
        (_, [b'\r']) => "ends with a carriage return",
        ([b' ', ..], [b'\t', ..]) => "has a tab where a space should be",
        ([0xc2, 0xa0, ..], _) => "differs where the .out file has a no-break space",
        _ if want.eq_ignore_ascii_case(got) => "differs only in upper and lower case",
        _ if got.is_empty() && !want.trim_ascii().is_empty() => "is empty",
        _ if want.is_empty() && !got.trim_ascii().is_empty() => "should be empty",
        _ => return of_spaces(want, got),
    };
    Some(plain.into())
}

/// Describes two lines that differ only in their leading spaces, or only in their trailing spaces.
fn of_spaces(want: &[u8], got: &[u8]) -> Option<String> {
    let (shorter, longer) = match got.len() < want.len() {
        true => (got, want),
        false => (want, got),
    };
    let only_spaces = |rest: &[u8]| rest.iter().all(|&byte| byte == b' ');
    let noun = if longer.strip_prefix(shorter).is_some_and(only_spaces) {
        "trailing space"
    } else if longer.strip_suffix(shorter).is_some_and(only_spaces) {
        "leading space"
    } else {
        return None;
    };
    let spaces = longer.len() - shorter.len();
    Some(match got.len() < want.len() {
        true => format!("lacks {}", count(spaces, noun)),
        false => format!("has {}", count(spaces, &format!("extra {noun}"))),
    })
}
