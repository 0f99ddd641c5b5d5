//! What goes along with an entry of a list, or with an item.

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

/// Code that has its lines to itself takes along the comments just above it, and one after it.
pub fn with_comments(text: &Text, range: Range<usize>) -> Range<usize> {
    let (before, after) = (&text.as_str()[..range.start], &text.as_str()[range.end..]);
    // A line with these may end a string or a block comment.
    let is_comment = |line: &str| {
        line.trim_start().starts_with("//")
            && !line.trim_start().starts_with("//!")
            && !line.contains(['"', '*'])
    };
    let mut lines = before.rsplit('\n');
    let indent = lines.next().unwrap_or_default();
    if !indent.trim().is_empty() {
        return range;
    }
    let above: usize = lines.take_while(|line| is_comment(line)).map(|line| line.len() + 1).sum();
    let rest = after.lines().next().filter(|rest| is_comment(rest)).unwrap_or_default();
    range.start - indent.len() - above..range.end + rest.len()
}
