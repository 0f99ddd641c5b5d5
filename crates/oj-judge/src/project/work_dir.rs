//! Where the tool keeps what it can make again, such as a solution's last build.

use oj_bundler::Workspace;
use std::path::{Path, PathBuf};

/// The folder that has a subfolder for each solution of a workspace. It is under Cargo's target folder.
pub fn work_dir(workspace: &Workspace) -> PathBuf {
    let target = workspace.metadata().target_directory.as_std_path();
    if target == workspace.root().join("target") {
        return usual_work_dir(workspace.root());
    }
    // A target folder elsewhere may serve other workspaces, whose solutions have the same names.
    target.join("oj-judge").join(format!("workspace-{:016x}", oj_bundler::hash(workspace.root())))
}

/// The same for a workspace at `root` that has Cargo's default target folder.
pub fn usual_work_dir(root: &Path) -> PathBuf {
    root.join("target").join("oj-judge")
}
