//! Where the tool keeps what it can make again, such as a solution's last build.

use super::Repository;
use oj_bundler::Workspace;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use walkdir::{DirEntry, WalkDir};

/// How the folder of a workspace starts whose target folder is elsewhere.
const OF_WORKSPACE: &str = "workspace-";

/// The folder that has a subfolder for each solution of a workspace. It is under Cargo's target folder.
pub fn work_dir(workspace: &Workspace) -> PathBuf {
    let target = workspace.metadata().target_directory.as_std_path();
    if target == workspace.root().join("target") && !target.is_symlink() {
        return usual_work_dir(workspace.root());
    }
    // A target folder elsewhere may serve other workspaces, whose solutions have the same names.
    let name = format!("{OF_WORKSPACE}{:016x}", oj_bundler::hash(workspace.root()));
    target.join("oj-judge").join(name)
}

/// The same for a workspace at `root` that has Cargo's default target folder.
pub fn usual_work_dir(root: &Path) -> PathBuf {
    root.join("target").join("oj-judge")
}

/// Removes what the tool has kept for programs that the workspace no longer has.
///
/// `listed` is the time at which Cargo was asked for the programs. A file that is newer stays, since
/// another process may have written it for a new solution.
pub fn remove_orphans(repository: &Repository, listed: SystemTime) {
    // Some disks do not tell `A` from `a`.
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
    // In reverse, a folder comes after what is in it. It is removed only if it is empty by then.
    for entry in Vec::from_iter(walk.flatten().filter(is_old)).iter().rev() {
        if entry.file_type().is_dir() {
            let _ = fs::remove_dir(entry.path());
        } else if is_disposable(&relative(entry)) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Whether it is a cache of all workspaces, such as `.helpers`, or the folder of another workspace.
fn is_shared(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_hash = |it: &str| it.len() == 16 && it.bytes().all(|byte| byte.is_ascii_hexdigit());
    entry.depth() == 1
        && (name.starts_with('.') || name.strip_prefix(OF_WORKSPACE).is_some_and(is_hash))
}

/// Whether the tool wrote this file, and nobody can miss it. A submitted bundle and a failing input
/// may be the last copies, and a file with any other name is the user's.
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
