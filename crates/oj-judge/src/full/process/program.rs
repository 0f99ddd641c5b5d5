//! What is started: an executable, with its arguments and its surroundings.

use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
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
    /// Whether it only helps to judge, so that its memory need not be measured exactly.
    pub(crate) is_helper: bool,
    /// Keeps a temporary executable for as long as it may be run.
    #[serde(skip)]
    pub(crate) _folder: Option<Arc<TempDir>>,
}

impl<P: AsRef<Path> + ?Sized> From<&P> for Program {
    fn from(path: &P) -> Self {
        Self { path: path.as_ref().into(), ..Self::default() }
    }
}
