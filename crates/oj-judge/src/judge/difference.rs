//! Shows where two texts first differ.

use crate::text::printable;
use std::fmt;
use unicode_width::UnicodeWidthStr;

/// The characters that are shown on each side of the difference.
const CONTEXT: usize = 30;

/// A side is `None` if its text has ended.
pub struct Difference<'a> {
    pub expected: Option<Place<'a>>,
    pub output: Option<Place<'a>>,
    pub cause: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Place<'a> {
    /// The line's number, from 1.
    pub number: usize,
    pub line: &'a [u8],
    /// In bytes.
    pub offset: usize,
}

/// Each line of a text, at its start.
pub fn lines(text: &[u8]) -> impl Iterator<Item = Place<'_>> {
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    lines.zip(1..).map(|(line, number)| Place {
        number,
        line: line.strip_suffix(b"\n").unwrap_or(line),
        offset: 0,
    })
}

/// Walks both texts in step. A text that has ended gives `None`.
pub fn first_mismatch<'a>(
    mut expected: impl Iterator<Item = Place<'a>>,
    mut output: impl Iterator<Item = Place<'a>>,
    agree: impl Fn(Option<Place<'a>>, Option<Place<'a>>) -> bool,
) -> Option<(Option<Place<'a>>, Option<Place<'a>>)> {
    std::iter::repeat_with(|| (expected.next(), output.next()))
        .take_while(|(want, got)| want.is_some() || got.is_some())
        .find(|&(want, got)| !agree(want, got))
}

impl<'a> Place<'a> {
    /// The place of a byte, or of the end of the last line.
    pub fn at(text: &'a [u8], mut offset: usize) -> Option<Self> {
        for place in lines(text) {
            if offset <= place.line.len() {
                return Some(Self { offset, ..place });
            }
            offset -= place.line.len() + 1;
        }
        None
    }

    pub fn rest(self) -> &'a [u8] {
        &self.line[self.offset..]
    }

    fn column(self) -> usize {
        characters(&self.line[..self.offset]).count() + 1
    }
}

impl fmt::Display for Difference<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(place) = self.output.or(self.expected) {
            let (line, column) = (place.number, place.column());
            write!(f, "    first difference at line {line}, column {column}")?;
        }
        if let Some(cause) = &self.cause {
            write!(f, ": {cause}")?;
        }
        let [expected, output] = [self.expected, self.output].map(Window::round);
        let indent = expected.before.width().max(output.before.width());
        for (label, Window { before, after }) in [("expected", expected), ("output", output)] {
            let padding = indent - before.width();
            write!(f, "\n    {label:10}{:padding$}{before}{after}", "")?;
        }
        write!(f, "\n    {:10}{:indent$}^", "", "")
    }
}

/// The visible text on each side of a place.
struct Window {
    before: String,
    after: String,
}

impl Window {
    fn round(place: Option<Place>) -> Self {
        let Some(place) = place else {
            return Self { before: String::new(), after: "(the end)".into() };
        };
        let skipped = place.column().saturating_sub(CONTEXT + 1);
        let before = characters(&place.line[..place.offset]).skip(skipped);
        let mut before: String = before.map(visible).collect();
        if skipped > 0 {
            before.insert(0, '…');
        }
        let mut rest = characters(place.rest());
        let mut after: String = rest.by_ref().take(CONTEXT).map(visible).collect();
        if rest.next().is_some() {
            after.push('…');
        }
        Self { before, after }
    }
}

/// Each character, or a byte that is not UTF-8.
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
