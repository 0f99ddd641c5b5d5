//! Everything that a run of one solution has read. The gate decides by it whether a result holds.

use oj_bundler::Inputs;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Record {
    /// Sources, manifests, settings, helpers and tests.
    pub files: Inputs,
    /// A test that appears in one of these folders is a change too.
    pub test_folders: Vec<TestFolder>,
}

/// A folder, or a zip file, in which tests were looked for. It need not exist.
#[derive(Clone, Serialize, Deserialize)]
pub struct TestFolder {
    pub path: PathBuf,
    /// If other programs keep their samples in subfolders of it, the names of those programs.
    pub shared_with: Option<Vec<String>>,
}
