//! Source text that remembers which file each byte came from, however often it is edited.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::base::error::Error;
use crate::base::place::Place;

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(from = "StoredText", into = "StoredText")]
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

#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
enum Origin {
    /// Byte for byte from the place on.
    Copied,
    /// Written by the bundler, on behalf of what stood at the place.
    Written,
}

impl Text {
    pub fn of_file(path: &Path, text: String) -> Text {
        let place = Place::start_of(path, text.clone());
        Text { string: text, pieces: vec![Piece { start: 0, place, origin: Origin::Copied }] }
    }

    pub fn as_str(&self) -> &str {
        &self.string
    }

    pub fn len(&self) -> usize {
        self.string.len()
    }

    pub fn is_empty(&self) -> bool {
        self.string.is_empty()
    }

    pub fn into_string(self) -> String {
        self.string
    }

    pub fn place(&self, at: usize) -> Option<Place> {
        Some(self.piece(at)?.place_of(at))
    }

    /// The file that each part of the text came from. A file may be named many times.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.pieces.iter().map(|piece| piece.place.path())
    }

    /// The place of this byte, unless the bundler wrote it.
    pub fn copied_from(&self, at: usize) -> Option<Place> {
        Some(self.piece(at).filter(|piece| piece.origin == Origin::Copied)?.place_of(at))
    }

    fn piece(&self, at: usize) -> Option<&Piece> {
        self.pieces.get(self.pieces.partition_point(|piece| piece.start <= at).checked_sub(1)?)
    }

    /// The code at this byte may be valid, but cannot be bundled.
    pub fn refusal(&self, at: usize, message: impl fmt::Display) -> Error {
        Error::new(message.to_string()).at(self.place(at))
    }

    /// rustc rejects the code at this byte too.
    pub fn compile_error(&self, at: usize, message: impl fmt::Display) -> Error {
        Error::compile(message.to_string()).at(self.place(at))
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
        self.place.advanced(step)
    }
}

/// A `Text` as the cache stores it. Each file is listed once, and the pieces refer to it by number.
#[derive(Deserialize, Serialize)]
struct StoredText {
    string: String,
    /// The path and the contents of each file.
    files: Vec<(PathBuf, String)>,
    pieces: Vec<StoredPiece>,
}

/// The piece's start, its file's number, its offset in that file, and its origin. A large crate has
/// very many pieces, so the fields have no names in the JSON.
#[derive(Deserialize, Serialize)]
struct StoredPiece(usize, usize, usize, Origin);

impl From<Text> for StoredText {
    fn from(text: Text) -> StoredText {
        let (mut files, mut numbers) = (Vec::new(), FxHashMap::default());
        let mut pieces = Vec::new();
        for Piece { start, place, origin } in &text.pieces {
            let file = *numbers.entry(place.path()).or_insert_with(|| {
                files.push((place.path().to_owned(), place.file_text().to_owned()));
                files.len() - 1
            });
            pieces.push(StoredPiece(*start, file, place.offset(), *origin));
        }
        StoredText { string: text.string, files, pieces }
    }
}

impl From<StoredText> for Text {
    fn from(stored: StoredText) -> Text {
        let files = stored.files.into_iter();
        let files = Vec::from_iter(files.map(|(path, text)| Place::start_of(&path, text)));
        let pieces = stored.pieces.into_iter().map(|StoredPiece(start, file, offset, origin)| {
            Piece { start, place: files[file].advanced(offset), origin }
        });
        Text { string: stored.string, pieces: pieces.collect() }
    }
}
