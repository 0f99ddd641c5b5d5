//! Positions in source files: `Place` for use inside the bundler, and `Location` for messages.

use crate::base::paths::spelled;
use std::fmt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// A byte offset in a source file, as that file was when it was read.
///
/// A `Place` shares the file's path and text, so it is cheap to clone, and it can work out its line
/// and column without reading the file again. `Text` keeps one for each of its pieces.
#[derive(Clone)]
pub struct Place {
    file: Rc<SourceFile>,
    offset: usize,
}

struct SourceFile {
    path: PathBuf,
    text: String,
}

/// A position in one of the user's files. It is displayed as `file:line:column`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Location {
    /// The path of the file.
    pub file: PathBuf,
    /// The line number, counted from 1.
    pub line: usize,
    /// The column in characters, counted from 1.
    pub column: usize,
    /// The text of the line. A long line is cut down to the part around the column.
    pub excerpt: String,
}

impl Place {
    /// Returns the place of the first byte of the file at `path`, whose contents are `text`.
    pub fn start_of(path: &Path, text: String) -> Place {
        Place { file: Rc::new(SourceFile { path: path.to_owned(), text }), offset: 0 }
    }

    /// Returns the place that is `bytes` further on in the same file.
    pub fn advanced(&self, bytes: usize) -> Place {
        Place { file: self.file.clone(), offset: self.offset + bytes }
    }

    pub fn path(&self) -> &Path {
        &self.file.path
    }

    /// Returns the whole text of the file.
    pub fn file_text(&self) -> &str {
        &self.file.text
    }

    /// Returns the distance in bytes from the start of the file.
    pub fn offset(&self) -> usize {
        self.offset
    }

    fn text_before(&self) -> &str {
        self.halves().0
    }

    /// Returns the line and the column in characters, both counted from 1.
    pub fn line_and_column(&self) -> (usize, usize) {
        let before = self.text_before();
        let line = before.matches('\n').count() + 1;
        (line, before.chars().rev().take_while(|&c| c != '\n').count() + 1)
    }

    pub fn location(&self) -> Location {
        const CONTEXT: usize = 60;
        let (before, after) = self.halves();
        let before: Vec<char> = before.rsplit('\n').next().unwrap_or_default().chars().collect();
        let before = before[before.len().saturating_sub(CONTEXT)..].iter();
        let after = after.chars().take_while(|&c| c != '\n').take(CONTEXT);
        let excerpt: String = before.copied().chain(after).collect();
        let (line, column) = self.line_and_column();
        Location { file: self.path().into(), line, column, excerpt: excerpt.trim().into() }
    }

    /// Splits the file's text at this place, or at the nearest character boundary before it.
    fn halves(&self) -> (&str, &str) {
        let text = &self.file.text;
        let at = (0..=self.offset.min(text.len())).rfind(|&at| text.is_char_boundary(at));
        text.split_at(at.unwrap_or(0))
    }
}

impl PartialEq for Place {
    fn eq(&self, other: &Place) -> bool {
        self.offset == other.offset && self.path() == other.path()
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}", spelled(&self.file), self.line, self.column)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.location().fmt(f)
    }
}
