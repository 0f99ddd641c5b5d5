//! The final check before a pass is announced, or a bundle is copied or submitted.
//!
//! The user may save a file while tests run, and the result would then describe old code. So a run
//! notes every file that it reads in a [`Record`], and this check fails if any has changed.

use crate::project::{Record, Solution};
use crate::text::{printable, shown};
use std::fmt;
use std::path::PathBuf;

/// The most files that an error message lists.
const MOST_NAMES: usize = 5;

/// The error for a run whose input files changed while it was in progress.
#[derive(Debug)]
pub struct Changed {
    pub files: Vec<PathBuf>,
}

/// Checks every file that was read for a solution. If one has changed, deletes the saved bundle,
/// which may be stale, and fails.
pub fn pass(solution: &Solution) -> Result<(), Changed> {
    check(&solution.record()).inspect_err(|_| drop(std::fs::remove_file(&solution.bundle_path)))
}

/// Fails if a recorded file was written, even if the edit was undone, or if a test was added.
pub fn check(record: &Record) -> Result<(), Changed> {
    #[allow(unused_mut)]
    let mut files = record.files.changed();
    #[cfg(feature = "all-commands")]
    files.extend(crate::suite::new_tests(record));
    if files.is_empty() {
        Ok(())
    } else {
        Err(Changed { files })
    }
}

impl fmt::Display for Changed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let names = self.files.iter().take(MOST_NAMES).map(|file| printable(&shown(file)));
        f.write_str(&Vec::from_iter(names).join(", "))?;
        if self.files.len() > MOST_NAMES {
            write!(f, " and {} more", self.files.len() - MOST_NAMES)?;
        }
        f.write_str(" changed during the run")
    }
}

impl std::error::Error for Changed {}
