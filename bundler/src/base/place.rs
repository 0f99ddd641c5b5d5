//! A position in one of the user's files.

use crate::base::paths::spelled;
use std::fmt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

#[derive(Clone)]
pub struct Place {
    file: Rc<File>,
    offset: usize,
}

struct File {
    path: PathBuf,
    text: String,
}

/// A position in one of the user's files. It is displayed as `file:line:column`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Location {
    /// The file.
    pub file: PathBuf,
    /// It counts from 1.
    pub line: usize,
    /// It counts characters, from 1.
    pub column: usize,
    /// The text of the line, or of its nearest part if it is long.
    pub excerpt: String,
}

impl Place {
    pub fn start_of(path: &Path, text: String) -> Place {
        Place { file: Rc::new(File { path: path.to_owned(), text }), offset: 0 }
    }

    pub fn advanced(&self, bytes: usize) -> Place {
        Place { file: self.file.clone(), offset: self.offset + bytes }
    }

    pub fn path(&self) -> &Path {
        &self.file.path
    }

    /// The whole text of its file.
    pub fn file_text(&self) -> &str {
        &self.file.text
    }

    /// In bytes from the start of the file.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The file's text up to here.
    fn text_before(&self) -> &str {
        self.halves().0
    }

    /// Both count from 1.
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
