//! The Cargo project that a command works in.

use super::cargo::Metadata;
use super::{Solution, Target};
use anyhow::{Context, Result};
use oj_bundler::Judges;
use serde_json::Value;
use std::collections::HashMap;
use std::env;
use std::path::{Path, PathBuf};

pub struct Workspace {
    pub root: PathBuf,
    /// The `[workspace.metadata]` table.
    pub(crate) metadata: Value,
    /// In order of number, where the labels have numbers.
    pub(crate) targets: Vec<Target>,
}

impl Workspace {
    /// The workspace that the current folder is in.
    pub fn find() -> Result<Self> {
        Self::round(&env::current_dir().context("cannot find the current folder")?)
    }

    pub(super) fn round(dir: &Path) -> Result<Self> {
        let Metadata { workspace_root, packages, metadata } = Metadata::of_members(dir)?;
        let mut targets: Vec<_> = packages.into_iter().flat_map(Target::all_in).collect();
        tell_apart(&mut targets);
        targets.sort_by(|a, b| (a.label.len(), &a.label).cmp(&(b.label.len(), &b.label)));
        Ok(Self { root: workspace_root, metadata, targets })
    }

    /// The solution that the user means by a name, a path, a URL or a BOJ number.
    pub fn solution(&self, text: &str) -> Result<Solution> {
        Solution::open(self, self.target(text)?, None)
    }

    /// The judges that the project knows, or one of its packages.
    pub(crate) fn judges(&self, target: Option<&Target>) -> Result<Judges> {
        let in_root = || self.targets.iter().find(|target| target.package.dir() == self.root);
        let package = target.or_else(in_root).map_or(&Value::Null, |it| &it.package.metadata);
        Ok(Judges::read([&self.metadata, package])?)
    }

    /// The solutions. In a project with no samples yet, every program may be one.
    pub(super) fn problems(&self) -> Vec<&Target> {
        let problems: Vec<_> = self.targets.iter().filter(|it| it.is_problem()).collect();
        if problems.is_empty() {
            self.targets.iter().collect()
        } else {
            problems
        }
    }
}

fn tell_apart(targets: &mut [Target]) {
    let mut uses = HashMap::<String, usize>::new();
    for target in &*targets {
        *uses.entry(target.label.clone()).or_default() += 1;
    }
    for target in targets.iter_mut().filter(|target| uses[&target.label] > 1) {
        target.label = target.full_label();
    }
}
