//! The folder under `target` where the tool keeps files such as a solution's last build.

use super::Repository;
use oj_bundler::Workspace;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use walkdir::{DirEntry, WalkDir};

/// The prefix of the work folder's name for a workspace whose target folder is not the default.
const OF_WORKSPACE: &str = "workspace-";

/// Returns the workspace's work folder, which has a subfolder for each solution. It is under
/// Cargo's target folder.
pub fn work_dir(workspace: &Workspace) -> PathBuf {
    let target = workspace.metadata().target_directory.as_std_path();
    if target == workspace.root().join("target") && !target.is_symlink() {
        return usual_work_dir(workspace.root());
    }
    // A target folder elsewhere may be shared with workspaces whose solutions have the same names.
    let name = format!("{OF_WORKSPACE}{:016x}", oj_bundler::hash(workspace.root()));
    target.join("oj-judge").join(name)
}

/// Returns the work folder of a workspace at `root` that uses Cargo's default target folder.
pub fn usual_work_dir(root: &Path) -> PathBuf {
    root.join("target").join("oj-judge")
}

/// Removes the files that the tool has kept for programs that the workspace no longer has.
///
/// `listed` is the time at which Cargo was asked for the programs. A newer file is kept, since
/// another process may have written it for a new solution.
pub fn remove_orphans(repository: &Repository, listed: SystemTime) {
    // Some file systems ignore letter case.
    let lower_case = |path: &Path| PathBuf::from(path.to_string_lossy().to_lowercase());
    let owned: HashSet<_> =
        repository.targets.iter().map(|it| lower_case(it.label.as_ref())).collect();
    let relative = |entry: &DirEntry| {
        entry.path().strip_prefix(&repository.work_dir).unwrap_or(entry.path()).to_owned()
    };
    let walk = WalkDir::new(&repository.work_dir).min_depth(1).into_iter();
    let walk =
        walk.filter_entry(|it| !owned.contains(&lower_case(&relative(it))) && !is_shared(it));
    let is_old = |entry: &DirEntry| {
        entry.metadata().is_ok_and(|it| it.modified().is_ok_and(|time| time < listed))
    };
    // In reverse order, a folder comes after its contents. It is removed only if it is empty by
    // then.
    for entry in Vec::from_iter(walk.flatten().filter(is_old)).iter().rev() {
        if entry.file_type().is_dir() {
            let _ = fs::remove_dir(entry.path());
        } else if is_disposable(&relative(entry)) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Returns whether an entry is a cache that all workspaces share, such as `.helpers`, or the work
/// folder of another workspace.
fn is_shared(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_hash = |it: &str| it.len() == 16 && it.bytes().all(|byte| byte.is_ascii_hexdigit());
    entry.depth() == 1
        && (name.starts_with('.') || name.strip_prefix(OF_WORKSPACE).is_some_and(is_hash))
}

/// Returns whether the tool wrote this file and it is safe to delete. A submitted bundle or a
/// failing input may be the only copy, and a file with an unknown name is the user's.
fn is_disposable(relative: &Path) -> bool {
    let is_in = |folder| relative.ancestors().skip(1).any(|it| it.ends_with(folder));
    match relative.extension().and_then(|it| it.to_str()) {
        Some("data" | "sum") => is_in("build") || is_in("pass"),
        Some("stdout" | "stderr" | "dialogue") => is_in("runs"),
        Some(_) => false,
        None => {
            [super::recent::CREATED, super::recent::CLICKED].iter().any(|it| relative.ends_with(it))
        }
    }
}
