//! Widens the range of a list entry or an item to include the comma or comments that belong to it.

use std::ops::Range;

use crate::base::text::Text;

/// Extends the range of a list entry over the comma that follows it, if there is one.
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

/// Extends `range` over the `//` comments on the lines just above it, and over a comment at the end
/// of its last line. The range is unchanged if other code comes before it on its first line.
pub fn with_comments(text: &Text, range: Range<usize>) -> Range<usize> {
    let (before, after) = (&text.as_str()[..range.start], &text.as_str()[range.end..]);
    // A line with `"` or `*` is not taken for a comment, since it may be the end of a string or of
    // a block comment.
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
