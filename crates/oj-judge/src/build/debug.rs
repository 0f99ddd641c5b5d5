//! Cargo's debug build of a solution, which checks for overflow and knows the user's lines.

use super::cargo::{self, Artifact, Profile};
use crate::process::Program;
use crate::project::{Settings, Solution};
use anyhow::Result;
use std::path::{Path, PathBuf};

pub struct DebugBuild {
    pub program: Program,
    /// As the compiler words them. Cargo passes on none for a published crate.
    pub warnings: String,
    artifacts: Vec<Artifact>,
    /// What the compiler's relative paths start from.
    root: PathBuf,
}

impl DebugBuild {
    pub fn of(solution: &Solution, settings: &Settings) -> Result<Self> {
        let build = cargo::build_for(solution, &solution.target, Profile::Debug, settings)?;
        Ok(Self {
            program: build.program(settings)?,
            warnings: build.warnings,
            artifacts: build.artifacts,
            root: solution.root.clone(),
        })
    }

    /// The file that the program calls `path`, if it is the user's, and not std's or a crate's.
    pub fn own_file(&self, path: &Path) -> Option<PathBuf> {
        let file = self.root.join(path);
        let holds =
            |it: &&Artifact| it.manifest_path.parent().is_some_and(|it| file.starts_with(it));
        // A vendored crate lies within the user's package.
        let package =
            self.artifacts.iter().filter(holds).max_by_key(|it| it.manifest_path.iter().count());
        let is_own = package.map_or(path.is_relative(), |it| it.package_id.contains("path+file:"));
        (is_own && file.is_file()).then_some(file)
    }
}
