//! Cargo's debug build of a solution. It checks for overflow, and its panics name the user's own
//! files and lines.

use super::with_cargo;
use crate::process::Program;
use crate::progress::Step;
use crate::project::{Settings, Solution};
use anyhow::Result;
use oj_bundler::cargo_metadata::Package;
use oj_bundler::{Profile, Workspace};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct DebugBuild {
    pub program: Program,
    /// The compiler's warnings, as it printed them.
    pub warnings: String,
    workspace: Arc<Workspace>,
}

impl DebugBuild {
    pub fn of(solution: &Solution, settings: &Settings) -> Result<Self> {
        let _step = Step::start("Building the debug program");
        let (program, build) = with_cargo(solution, &solution.target, Profile::Debug, settings)?;
        let workspace = solution.target.workspace.clone();
        Ok(Self { program, warnings: build.warnings().into(), workspace })
    }

    /// Resolves a path from a panic or a backtrace. Returns the file if it is the user's own, and
    /// `None` if it belongs to std or to a downloaded crate.
    pub fn own_file(&self, path: &Path) -> Option<PathBuf> {
        // The compiler's relative paths start at the workspace root.
        let file = self.workspace.root().join(path);
        let holds =
            |it: &&Package| it.manifest_path.parent().is_some_and(|it| file.starts_with(it));
        // Take the innermost package, since a vendored crate may lie inside the user's package.
        let packages = self.workspace.metadata().packages.iter().filter(holds);
        let package = packages.max_by_key(|it| it.manifest_path.iter().count());
        let is_own = package.map_or(path.is_relative(), |it| it.source.is_none());
        (is_own && file.is_file()).then_some(file)
    }
}
