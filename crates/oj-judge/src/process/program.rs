//! What is started: an executable, with its arguments and its surroundings.

use crate::project::Files;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use tempfile::TempDir;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Program {
    pub(crate) path: PathBuf,
    pub(crate) arguments: Vec<OsString>,
    /// Where it runs. `None` gives it a temporary folder.
    pub(crate) dir: Option<PathBuf>,
    /// `None` leaves the stack as this machine has it.
    pub(crate) stack_bytes: Option<u64>,
    /// Its `RUST_BACKTRACE`.
    pub(crate) backtrace: Option<OsString>,
    /// Held during a run, if its runs must not overlap.
    #[serde(skip)]
    pub(crate) turn: Option<Arc<Mutex<()>>>,
    /// Keeps a temporary executable for as long as it may be run.
    #[serde(skip)]
    pub(crate) _folder: Option<Arc<TempDir>>,
}

impl Program {
    /// The same program for a temporary folder, with whole paths for the files that it names.
    pub(crate) fn moved_out(mut self, files: &Files) -> Self {
        let Some(dir) = self.dir.take() else { return self };
        let is_problems = |word: &OsString| files.names().any(|name| word == name.as_str());
        for word in &mut self.arguments {
            if dir.join(&word).is_file() && !is_problems(word) {
                *word = dir.join(&word).into();
            }
        }
        self
    }
}

impl<P: AsRef<Path> + ?Sized> From<&P> for Program {
    fn from(path: &P) -> Self {
        Self { path: path.as_ref().into(), ..Self::default() }
    }
}
