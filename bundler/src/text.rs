//! Source text that remembers which file each byte came from, however often it is edited.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::error::Error;

#[derive(Clone, Default)]
pub struct Text {
    string: String,
    /// Sorted by `start`; each lasts until the next.
    pieces: Vec<Piece>,
}

#[derive(Clone)]
struct Piece {
    start: usize,
    place: Place,
    origin: Origin,
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    /// Byte for byte from the place on.
    Copied,
    /// Written by the bundler, on behalf of what stood at the place.
    Written,
}

/// A position in one of the user's files.
#[derive(Clone)]
pub struct Place {
    file: Rc<File>,
    offset: usize,
}

struct File {
    path: PathBuf,
    text: String,
}

impl Text {
    pub fn of_file(path: &Path, text: String) -> Text {
        let file = Rc::new(File { path: path.to_owned(), text: text.clone() });
        let place = Place { file, offset: 0 };
        Text { string: text, pieces: vec![Piece { start: 0, place, origin: Origin::Copied }] }
    }

    pub fn as_str(&self) -> &str {
        &self.string
    }

    pub fn len(&self) -> usize {
        self.string.len()
    }

    pub fn place(&self, at: usize) -> Option<Place> {
        let index = self.pieces.partition_point(|piece| piece.start <= at).checked_sub(1)?;
        Some(self.pieces[index].place_of(at))
    }

    pub fn error(&self, at: usize, message: impl fmt::Display) -> Error {
        Error::at(self.place(at), message)
    }

    /// Widens a range that is to be deleted, so that it leaves no empty line.
    pub fn with_its_line(&self, range: Range<usize>) -> Range<usize> {
        let before = self.string[..range.start].trim_end_matches([' ', '\t']);
        let after = self.string[range.end..].trim_start_matches([' ', '\t']);
        let end = self.len() - after.len();
        match (before.is_empty() || before.ends_with('\n')) && after.starts_with('\n') {
            true => before.len()..end + 1,
            false => range,
        }
    }

    pub fn push_str(&mut self, string: &str) {
        self.string.push_str(string);
    }

    pub fn push(&mut self, other: &Text) {
        self.push_slice(other, 0..other.len());
    }

    pub fn push_slice(&mut self, other: &Text, range: Range<usize>) {
        let first = other.pieces.partition_point(|piece| piece.start <= range.start);
        let pieces = other.pieces[first.saturating_sub(1)..].iter();
        for piece in pieces.take_while(|piece| piece.start < range.end) {
            let from = piece.start.max(range.start);
            let start = self.len() + from - range.start;
            self.pieces.push(Piece { start, place: piece.place_of(from), origin: piece.origin });
        }
        self.string.push_str(&other.string[range]);
    }

    /// Marks what is pushed next as written on behalf of `place`.
    pub fn blame(&mut self, place: Option<Place>) {
        let start = self.len();
        self.pieces.extend(place.map(|place| Piece { start, place, origin: Origin::Written }));
    }
}

impl<S: Into<String>> From<S> for Text {
    fn from(string: S) -> Text {
        Text { string: string.into(), pieces: Vec::new() }
    }
}

impl Piece {
    fn place_of(&self, at: usize) -> Place {
        let step = if self.origin == Origin::Copied { at - self.start } else { 0 };
        Place { file: self.place.file.clone(), offset: self.place.offset + step }
    }
}

impl Place {
    pub fn path(&self) -> &Path {
        &self.file.path
    }

    /// The place and its line, laid out as rustc does.
    pub fn excerpt(&self) -> String {
        const CONTEXT: usize = 60;
        let (before, after) = self.halves();
        let before: Vec<char> = before.rsplit('\n').next().unwrap_or_default().chars().collect();
        let before = before[before.len().saturating_sub(CONTEXT)..].iter();
        let after = after.chars().take_while(|&c| c != '\n').take(CONTEXT);
        let line: String = before.copied().chain(after).collect();
        format!(" --> {self}\n  | {}", line.trim())
    }

    fn halves(&self) -> (&str, &str) {
        let text = &self.file.text;
        let at = (0..=self.offset.min(text.len())).rfind(|&at| text.is_char_boundary(at));
        text.split_at(at.unwrap_or(0))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (before, _) = self.halves();
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        write!(f, "{}:{line}:{column}", self.path().display())
    }
}
