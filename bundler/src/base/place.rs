//! A position in one of the user's files.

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
