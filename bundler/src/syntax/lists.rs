//! Takes entries out of comma-separated lists.

use std::ops::Range;

use crate::base::text::Text;

/// An entry of a list takes the comma after it along.
pub fn with_comma(text: &Text, range: Range<usize>) -> Range<usize> {
    let mut rest = text.as_str()[range.end..].trim_start();
    while rest.starts_with("//") || rest.starts_with("/*") {
        rest = rest[crate::syntax::lexer::first_length(rest).unwrap_or(rest.len())..].trim_start();
    }
    match rest.strip_prefix(',') {
        Some(after) => range.start..text.len() - after.trim_start_matches(' ').len(),
        None => range,
    }
}
