//! Manages `target/bundle/LABEL/main.rs`, where a solution's bundle is saved.
//!
//! The file is removed before each attempt to bundle, so an outdated bundle cannot be pasted.

use crate::text::shown;
use anyhow::{Context, Result};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// Returns the path of a solution's bundle. `root` is the workspace's folder.
pub fn path(root: &Path, label: &str) -> PathBuf {
    folder(root).join(label).join("main.rs")
}

/// Removes a solution's saved bundle. Call this before any step that can fail, so that a failure
/// does not leave an old bundle that looks current.
pub fn remove(root: &Path, label: &str) -> Result<()> {
    let path = path(root, label);
    match fs::remove_file(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        result => result.with_context(|| format!("cannot replace {}", shown(&path))),
    }
}

/// Removes saved bundles when the project is too broken to tell which solution `typed` means. If
/// `typed` names a bundle's folder, only that bundle is removed. Otherwise all are, since none of
/// them could be made now.
pub fn remove_by_guess(root: &Path, typed: Option<&str>) {
    let entries = fs::read_dir(folder(root)).into_iter().flatten().flatten();
    let mut labels: Vec<_> =
        entries.map(|it| it.file_name().to_string_lossy().into_owned()).collect();
    let is_meant =
        |label: &String| typed.is_some_and(|it| *label == it || *label == format!("boj{it}"));
    if labels.iter().any(is_meant) {
        labels.retain(is_meant);
    }
    for label in labels {
        // The search is recursive, since a label may have the form `package/name`.
        let files = walkdir::WalkDir::new(folder(root).join(label)).into_iter().flatten();
        files
            .filter(|it| it.file_name() == "main.rs")
            .for_each(|it| drop(fs::remove_file(it.path())));
    }
}

fn folder(root: &Path) -> PathBuf {
    root.join("target").join("bundle")
}
