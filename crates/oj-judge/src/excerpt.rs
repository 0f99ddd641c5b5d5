//! Cuts a program's input or output to fit on a screen.

use crate::text::{count, printable};
use std::ops::Range;

/// The most characters that are shown of one line.
const WIDTH: usize = 160;

/// How many lines are shown on each side of a difference.
const CONTEXT: usize = 3;

/// Which lines to keep, and how many.
#[derive(Clone, Copy)]
pub enum Cut {
    Start(usize),
    End(usize),
    BothEnds(usize),
    /// The lines around this line number, or the last lines for `None`. They are shown numbered.
    Around(Option<usize>),
}

/// Returns the first and last 12 lines of a program's output, indented.
pub fn excerpt(output: &[u8]) -> String {
    Cut::BothEnds(12).apply(output)
}

impl Cut {
    /// Returns the chosen lines, indented, with a count in place of the lines that are left out.
    /// Long lines are cut, and control characters are escaped.
    pub fn apply(self, text: &[u8]) -> String {
        if text.is_empty() {
            return "    (nothing)".into();
        }
        let lines = text.strip_suffix(b"\n").unwrap_or(text).split(|&byte| byte == b'\n');
        let total = lines.clone().count();
        let kept = self.ranges(total);
        let left_out = |number| format!("    … {}", count(number, "more line"));
        let (mut shown, mut next) = (Vec::new(), 0);
        for (at, line) in lines.enumerate().take(kept[1].end) {
            if !kept.iter().any(|range| range.contains(&at)) {
                continue;
            }
            if at > next {
                shown.push(left_out(at - next));
            }
            next = at + 1;
            let digits = kept[1].end.to_string().len();
            shown.push(match self {
                Self::Around(_) => format!("    {next:digits$} | {}", fitted(line)),
                _ => format!("    {}", fitted(line)),
            });
        }
        if total > next {
            shown.push(left_out(total - next));
        }
        shown.join("\n")
    }

    /// Returns the ranges of line indices to keep, for a text of `total` lines.
    fn ranges(self, total: usize) -> [Range<usize>; 2] {
        let last = |number| total.saturating_sub(number)..total;
        match self {
            Self::Start(number) => [0..0, 0..number.min(total)],
            Self::End(number) => [0..0, last(number)],
            Self::BothEnds(number) => [0..number, last(number)],
            Self::Around(None) => [0..0, last(CONTEXT)],
            Self::Around(Some(line)) => {
                [0..0, line.saturating_sub(CONTEXT + 1)..(line + CONTEXT).min(total)]
            }
        }
    }
}

/// Cuts a line to [`WIDTH`] characters, and escapes control characters other than tabs.
fn fitted(line: &[u8]) -> String {
    // No character is longer than four bytes.
    let start = String::from_utf8_lossy(&line[..line.len().min(4 * WIDTH + 4)]);
    let mut characters = start.chars();
    let kept = String::from_iter(characters.by_ref().take(WIDTH));
    let more = if characters.next().is_some() { "…" } else { "" };
    Vec::from_iter(kept.split('\t').map(printable)).join("\t") + more
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_cut_keeps_its_lines_and_counts_the_others() {
        let text: String = (1..=12).map(|number| format!("x{number}\n")).collect();
        for (cut, expected) in [
            (Cut::Start(2), "x1,x2,… 10 more lines"),
            (Cut::End(1), "… 11 more lines,x12"),
            (Cut::BothEnds(1), "x1,… 10 more lines,x12"),
            (Cut::Around(Some(1)), "1 | x1,2 | x2,3 | x3,4 | x4,… 8 more lines"),
            (Cut::Around(Some(12)), "… 8 more lines, 9 | x9,10 | x10,11 | x11,12 | x12"),
            (Cut::Around(None), "… 9 more lines,10 | x10,11 | x11,12 | x12"),
        ] {
            let lines = cut.apply(text.as_bytes());
            assert_eq!(Vec::from_iter(lines.lines().map(|it| &it[4..])).join(","), expected);
        }
        assert_eq!(Cut::BothEnds(9).apply(text.as_bytes()).lines().count(), 12);
    }

    #[test]
    fn a_line_is_as_it_is_unless_it_is_long_or_would_move_the_cursor() {
        assert_eq!(excerpt(b" a\t\"b\"\\ \n\x1b[2J"), "     a\t\"b\"\\ \n    \\u{1b}[2J");
        assert_eq!(excerpt("별".repeat(999).as_bytes()), format!("    {}…", "별".repeat(WIDTH)));
    }
}
