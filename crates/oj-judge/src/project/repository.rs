//! The Cargo project that a command works in.

use super::{work_dir, Runnable, Solution};
use crate::progress::{self, Step};
use anyhow::Result;
use oj_bundler::{Depth, Judges, Progress, Project, Workspace};
use serde_json::Value;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

/// A Cargo workspace, seen as a collection of solutions.
pub struct Repository {
    pub root: PathBuf,
    /// The `[workspace.metadata]` table.
    pub metadata: Value,
    /// Every binary and example, sorted by label. Shorter labels come first, so that `boj999` is
    /// before `boj1000`.
    pub targets: Vec<Runnable>,
    /// The folder in which each solution has a subfolder for its last build.
    pub work_dir: PathBuf,
}

impl Repository {
    /// Loads the workspace that contains the current folder.
    pub fn find(depth: Depth) -> Result<Self> {
        Self::load(&Project::default(), depth)
    }

    /// Asks Cargo for the workspace's programs. Only the manifest path and `offline` in `project`
    /// affect which workspace is loaded and how.
    pub fn load(project: &Project, depth: Depth) -> Result<Self> {
        let _step = Step::start("Reading the project");
        let workspace = Arc::new(Workspace::load(project, depth, Progress::Shown(progress::show))?);
        let members = workspace.metadata().workspace_packages().into_iter();
        let mut targets: Vec<_> =
            members.flat_map(|it| Runnable::all_in(it, &workspace, project)).collect();
        tell_apart(&mut targets);
        targets.sort_by(|a, b| (a.label.len(), &a.label).cmp(&(b.label.len(), &b.label)));
        let metadata = workspace.metadata().workspace_metadata.clone();
        Ok(Self {
            root: workspace.root().into(),
            metadata,
            targets,
            work_dir: work_dir(&workspace),
        })
    }

    /// Opens the solution that the user means by a name, a path, a URL or a BOJ number.
    pub fn solution(&self, text: &str) -> Result<Solution> {
        Solution::open(self, self.target(text)?, None)
    }

    /// Returns the known judges, including those configured in the workspace's metadata and in the
    /// package of `target`. With no target, the root package is used.
    pub fn judges(&self, target: Option<&Runnable>) -> Result<Judges> {
        let in_root = || self.targets.iter().find(|target| target.dir() == self.root);
        let package = target.or_else(in_root).map_or(&Value::Null, |it| &it.package.metadata);
        Ok(Judges::read([&self.metadata, package])?)
    }

    /// Returns the programs that are solutions. If none is recognised as one, as in a project with
    /// no samples yet, returns every program.
    pub fn problems(&self) -> Vec<&Runnable> {
        let problems: Vec<_> = self.targets.iter().filter(|it| it.is_problem()).collect();
        if problems.is_empty() {
            self.targets.iter().collect()
        } else {
            problems
        }
    }
}

/// Makes the labels unique, by adding the package's name to any label that is used twice.
fn tell_apart(targets: &mut [Runnable]) {
    let mut uses = HashMap::<String, usize>::new();
    for target in &*targets {
        *uses.entry(target.label.clone()).or_default() += 1;
    }
    for target in targets.iter_mut().filter(|target| uses[&target.label] > 1) {
        target.label = target.full_label();
    }
}
