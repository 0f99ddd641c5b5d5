//! Describes a program to start: its executable, arguments, folder and stack size.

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
    /// The working directory. With `None`, the program runs in a temporary folder.
    pub(crate) dir: Option<PathBuf>,
    /// The main thread's stack size. `None` leaves this machine's default.
    pub(crate) stack_bytes: Option<u64>,
    /// The value for `RUST_BACKTRACE`. With `None`, the variable is removed for a supervised run.
    pub(crate) backtrace: Option<OsString>,
    /// If set, this lock is held during each run, so that runs of the program never overlap.
    #[serde(skip)]
    pub(crate) run_lock: Option<Arc<Mutex<()>>>,
    /// The temporary folder that holds the executable. It is removed when the last clone is
    /// dropped.
    #[serde(skip)]
    pub(crate) _folder: Option<Arc<TempDir>>,
}

impl Program {
    /// Changes the program to run in a temporary folder. Arguments that name a file in the old
    /// folder become full paths, except for the problem's own input and output `files`.
    pub(crate) fn for_temporary_folder(mut self, files: &Files) -> Self {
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
