//! Cargo's debug build of a solution, which checks for overflow and knows the user's lines.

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
    /// As the compiler words them.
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

    /// The file that the program calls `path`, if it is the user's, and not std's or a crate's.
    pub fn own_file(&self, path: &Path) -> Option<PathBuf> {
        // The compiler's relative paths start from there.
        let file = self.workspace.root().join(path);
        let holds =
            |it: &&Package| it.manifest_path.parent().is_some_and(|it| file.starts_with(it));
        // A vendored crate lies within the user's package.
        let packages = self.workspace.metadata().packages.iter().filter(holds);
        let package = packages.max_by_key(|it| it.manifest_path.iter().count());
        let is_own = package.map_or(path.is_relative(), |it| it.source.is_none());
        (is_own && file.is_file()).then_some(file)
    }
}
