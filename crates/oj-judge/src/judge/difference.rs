//! Finds and displays the place where two texts first differ:
//!
//! ```text
//! first difference at line 1, column 3
//! expected  1·2·3
//! output    1·5·3
//!             ^
//! ```

use crate::text::printable;
use std::fmt;
use unicode_width::UnicodeWidthStr;

/// How many characters are shown on each side of the difference.
const CONTEXT: usize = 30;

/// The first difference between two texts. A position is `None` if that text has already ended.
pub struct Difference<'a> {
    pub expected: Option<Position<'a>>,
    pub output: Option<Position<'a>>,
    /// A description of the mistake, if it is a common one.
    pub cause: Option<String>,
}

/// A position in a text, together with the line that contains it.
#[derive(Clone, Copy)]
pub struct Position<'a> {
    /// The line's number, from 1.
    pub number: usize,
    /// The whole line, without its newline.
    pub line: &'a [u8],
    /// The byte offset within the line.
    pub offset: usize,
}

/// Returns the position at the start of each line.
pub fn lines(text: &[u8]) -> impl Iterator<Item = Position<'_>> {
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    lines.zip(1..).map(|(line, number)| Position {
        number,
        line: line.strip_suffix(b"\n").unwrap_or(line),
        offset: 0,
    })
}

/// Walks both sequences in step, and returns the first pair for which `agree` is false. A sequence
/// that has ended gives `None`.
pub fn first_mismatch<'a>(
    mut expected: impl Iterator<Item = Position<'a>>,
    mut output: impl Iterator<Item = Position<'a>>,
    agree: impl Fn(Option<Position<'a>>, Option<Position<'a>>) -> bool,
) -> Option<(Option<Position<'a>>, Option<Position<'a>>)> {
    std::iter::repeat_with(|| (expected.next(), output.next()))
        .take_while(|(want, got)| want.is_some() || got.is_some())
        .find(|&(want, got)| !agree(want, got))
}

impl<'a> Position<'a> {
    /// Returns the position of a byte offset in `text`, or `None` if that is past the last line's
    /// end.
    pub fn at(text: &'a [u8], mut offset: usize) -> Option<Self> {
        for position in lines(text) {
            if offset <= position.line.len() {
                return Some(Self { offset, ..position });
            }
            offset -= position.line.len() + 1;
        }
        None
    }

    /// Returns the part of the line from this position on.
    pub fn rest(self) -> &'a [u8] {
        &self.line[self.offset..]
    }

    fn column(self) -> usize {
        characters(&self.line[..self.offset]).count() + 1
    }
}

impl fmt::Display for Difference<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(position) = self.output.or(self.expected) {
            let (line, column) = (position.number, position.column());
            write!(f, "    first difference at line {line}, column {column}")?;
        }
        if let Some(cause) = &self.cause {
            write!(f, ": {cause}")?;
        }
        let [expected, output] = [self.expected, self.output].map(Window::around);
        let indent = expected.before.width().max(output.before.width());
        for (label, Window { before, after }) in [("expected", expected), ("output", output)] {
            let padding = indent - before.width();
            write!(f, "\n    {label:10}{:padding$}{before}{after}", "")?;
        }
        write!(f, "\n    {:10}{:indent$}^", "", "")
    }
}

/// The printable text before and after a position, cut to [`CONTEXT`] characters on each side.
struct Window {
    before: String,
    after: String,
}

impl Window {
    fn around(position: Option<Position>) -> Self {
        let Some(position) = position else {
            return Self { before: String::new(), after: "(the end)".into() };
        };
        let skipped = position.column().saturating_sub(CONTEXT + 1);
        let before = characters(&position.line[..position.offset]).skip(skipped);
        let mut before: String = before.map(visible).collect();
        if skipped > 0 {
            before.insert(0, '…');
        }
        let mut rest = characters(position.rest());
        let mut after: String = rest.by_ref().take(CONTEXT).map(visible).collect();
        if rest.next().is_some() {
            after.push('…');
        }
        Self { before, after }
    }
}

/// Decodes UTF-8, giving each invalid byte as an `Err`.
fn characters(bytes: &[u8]) -> impl Iterator<Item = Result<char, u8>> + '_ {
    bytes.utf8_chunks().flat_map(|chunk| {
        let invalid = chunk.invalid().iter().copied().map(Err);
        chunk.valid().chars().map(Ok).chain(invalid)
    })
}

fn visible(character: Result<char, u8>) -> String {
    match character {
        Ok(' ') => "·".into(),
        Ok(character) => printable(&character.to_string()),
        Err(byte) => format!("\\x{byte:02x}"),
    }
}
