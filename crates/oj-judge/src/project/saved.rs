//! The usual place of a solution's bundle. What is there comes from the last attempt to make it.

use crate::text::shown;
use anyhow::{Context, Result};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// `root` is the workspace's folder.
pub fn path(root: &Path, label: &str) -> PathBuf {
    folder(root).join(label).join("main.rs")
}

/// Comes before all that can fail, so that no failure leaves an old bundle that looks current.
pub fn remove(root: &Path, label: &str) -> Result<()> {
    let path = path(root, label);
    match fs::remove_file(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        result => result.with_context(|| format!("cannot replace {}", shown(&path))),
    }
}

/// For a project that is too broken to say which solution the user means by `typed`. Unless that is
/// plain from the bundles' names, they all go, as none of them could be made now.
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
        // Where two programs have one name, the labels are `package/name`.
        let files = walkdir::WalkDir::new(folder(root).join(label)).into_iter().flatten();
        files
            .filter(|it| it.file_name() == "main.rs")
            .for_each(|it| drop(fs::remove_file(it.path())));
    }
}

fn folder(root: &Path) -> PathBuf {
    root.join("target").join("bundle")
}
