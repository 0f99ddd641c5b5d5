// What both readers share: which characters separate words, and the wording of an error.

use std::fmt::Display;
use std::io::{Error, ErrorKind};
use std::ops::RangeInclusive;

pub(crate) fn is_space(c: char) -> bool {
    // U+FEFF is the byte-order mark.
    c.is_whitespace() || c == '\u{feff}'
}

pub(crate) fn unexpected(expected: &str, text: &str) -> Error {
    let found = if text.is_empty() { "nothing" } else { text };
    let found = found.escape_debug().to_string();
    Error::new(ErrorKind::InvalidInput, format!("expected {expected}, found {found:.50}"))
}

pub(crate) fn describe_range(name: &str, range: &RangeInclusive<impl Display>) -> String {
    format!("{name} from {} to {}", range.start(), range.end())
}
