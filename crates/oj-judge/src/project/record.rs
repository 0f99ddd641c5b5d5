//! The list of everything that a run of one solution has read.
//!
//! Before a result is used, `gate.rs` checks that nothing on this list has changed.

use oj_bundler::Inputs;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Record {
    /// The sources, manifests, settings, helpers and tests, each with the version that was read.
    pub files: Inputs,
    /// The places that were searched for tests. A new test in any of them also counts as a change.
    pub test_folders: Vec<TestFolder>,
}

/// A folder or a zip file that was searched for tests. It need not exist.
#[derive(Clone, Serialize, Deserialize)]
pub struct TestFolder {
    pub path: PathBuf,
    /// The names of the other programs that keep their samples in subfolders of this folder. It is
    /// `None` if the folder is not shared in that way.
    pub shared_with: Option<Vec<String>>,
}
