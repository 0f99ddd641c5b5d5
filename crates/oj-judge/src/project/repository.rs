//! The Cargo project that a command works in.

use super::{work_dir, Runnable, Solution};
use crate::progress::{self, Step};
use anyhow::Result;
use oj_bundler::{Depth, Judges, Progress, Project, Workspace};
use serde_json::Value;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

/// A workspace, seen as a collection of solutions.
pub struct Repository {
    pub root: PathBuf,
    /// The `[workspace.metadata]` table.
    pub metadata: Value,
    /// In order of number, where the labels have numbers.
    pub targets: Vec<Runnable>,
    /// Has a subfolder for each solution, with its last build.
    pub work_dir: PathBuf,
}

impl Repository {
    /// The one that the current folder is in.
    pub fn find(depth: Depth) -> Result<Self> {
        Self::load(&Project::default(), depth)
    }

    /// Only the manifest's path and `offline` count in `project`.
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

    /// The solution that the user means by a name, a path, a URL or a BOJ number.
    pub fn solution(&self, text: &str) -> Result<Solution> {
        Solution::open(self, self.target(text)?, None)
    }

    /// The judges that the project knows, or one of its packages.
    pub fn judges(&self, target: Option<&Runnable>) -> Result<Judges> {
        let in_root = || self.targets.iter().find(|target| target.dir() == self.root);
        let package = target.or_else(in_root).map_or(&Value::Null, |it| &it.package.metadata);
        Ok(Judges::read([&self.metadata, package])?)
    }

    /// The solutions. In a project with no samples yet, every program may be one.
    pub fn problems(&self) -> Vec<&Runnable> {
        let problems: Vec<_> = self.targets.iter().filter(|it| it.is_problem()).collect();
        if problems.is_empty() {
            self.targets.iter().collect()
        } else {
            problems
        }
    }
}

fn tell_apart(targets: &mut [Runnable]) {
    let mut uses = HashMap::<String, usize>::new();
    for target in &*targets {
        *uses.entry(target.label.clone()).or_default() += 1;
    }
    for target in targets.iter_mut().filter(|target| uses[&target.label] > 1) {
        target.label = target.full_label();
    }
}
