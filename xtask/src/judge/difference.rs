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

impl<'a> Place<'a> {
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
