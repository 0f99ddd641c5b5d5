//! The arguments that say which solutions a command works on.

use super::work_dir::remove_orphans;
use super::{saved, Repository, Runnable, Solution};
use crate::terminal::{report, tool};
use anyhow::{ensure, Context, Result};
use oj_bundler::{Depth, Project};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;

/// The one solution that a command works on.
#[derive(clap::Args)]
pub struct Problem {
    /// A binary's or example's name or source file, its letter in the current contest, the
    /// problem's URL, or its number on BOJ [default: the solution whose folder this is, or else
    /// the one that was saved last]
    problem: Option<String>,
    /// Use this judge, in place of the one that the problem remembers
    #[arg(long, value_name = "NAME")]
    judge: Option<String>,
    /// Use no network: fetch no crate, and install no compiler
    #[arg(long)]
    offline: bool,
    /// The label that the argument first resolved to. It is kept so that saving another solution
    /// does not change what a running command works on.
    #[arg(skip)]
    chosen: OnceLock<String>,
}

/// The solutions that a command works on.
#[derive(clap::Args)]
pub struct Selection {
    #[command(flatten)]
    pub one: Problem,
    /// More solutions, named in the same ways
    #[arg(id = "more", value_name = "PROBLEM")]
    more: Vec<String>,
    /// The labels that `more` first resolved to.
    #[arg(skip)]
    chosen: OnceLock<Vec<String>>,
    /// Every solution
    #[arg(long, conflicts_with = "problem")]
    pub all: bool,
}

/// The error for a solution that has no tests. With `--all`, such a solution is skipped.
#[derive(Debug)]
pub struct NoTests(pub String);

impl fmt::Display for NoTests {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Why a solution is being opened.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// The command will bundle it. The saved bundle is removed first, so that a failure cannot
    /// leave an outdated one to be pasted.
    NewBundle,
    Other,
}

impl Problem {
    /// Selects the solution with this label. Only `offline` is taken from `project`.
    pub fn named(label: &str, project: &Project) -> Self {
        Self {
            problem: None,
            judge: None,
            offline: project.offline,
            chosen: label.to_owned().into(),
        }
    }

    /// Returns a path inside the problem's workspace: the argument if it is a path, or else the
    /// current folder. An editor may pass a file's path from any working directory.
    pub fn place(&self) -> PathBuf {
        let path = Path::new(self.problem.as_deref().unwrap_or_default());
        let is_path = path.components().count() > 1 && path.exists();
        std::path::absolute(if is_path { path } else { ".".as_ref() }).unwrap_or_default()
    }

    pub fn repository(&self, depth: Depth) -> Result<Repository> {
        let mut project = Project::default();
        let place = self.place();
        let mut manifests = place.ancestors().map(|it| it.join("Cargo.toml"));
        project.manifest_path = manifests.find(|it| it.is_file());
        project.offline = self.offline;
        Repository::load(&project, depth)
    }

    pub fn target<'a>(&self, repository: &'a Repository) -> Result<&'a Runnable> {
        if let Some(label) = self.chosen.get() {
            return repository.named(label)?.with_context(|| format!("{label} is gone"));
        }
        let target = repository.target_or_here(self.problem.as_deref())?;
        self.chosen.get_or_init(|| target.label.clone());
        Ok(target)
    }

    pub fn solution(&self, repository: &Repository) -> Result<Solution> {
        self.open(repository, self.target(repository)?, Purpose::Other)
    }

    /// Loads the workspace and opens the solution, for a command that builds it.
    pub fn load(&self, purpose: Purpose) -> Result<(Repository, Solution)> {
        let repository = self.repository_to_build(purpose)?;
        let target = self.target(&repository).inspect_err(|_| {
            // A mistyped name leaves the saved bundles alone. But if the judges' settings are
            // broken, a valid number or URL fails too, and its bundle must not stay.
            if repository.judges(None).and_then(|judges| Ok(judges.all()?)).is_err() {
                self.remove_outdated_bundles(&repository.root, purpose);
            }
        })?;
        let solution = self.open(&repository, target, purpose)?;
        Ok((repository, solution))
    }

    /// Like `load`, but requires a name that means the same solution from any folder.
    pub fn load_by_full_name(&self, purpose: Purpose) -> Result<(Repository, Solution)> {
        let repository = self.repository_to_build(purpose)?;
        let target = repository.by_full_name(self.problem.as_deref())?;
        let solution = self.open(&repository, target, purpose)?;
        Ok((repository, solution))
    }

    /// Loads the workspace with its dependencies, and removes the kept files of deleted programs.
    fn repository_to_build(&self, purpose: Purpose) -> Result<Repository> {
        let remove_outdated_bundles = |_: &_| {
            self.remove_outdated_bundles(
                &oj_bundler::enclosing_workspace_root(&self.place()),
                purpose,
            )
        };
        let listed = SystemTime::now();
        let repository =
            self.repository(Depth::Dependencies).inspect_err(remove_outdated_bundles)?;
        remove_orphans(&repository, listed);
        Ok(repository)
    }

    /// Removes the saved bundles that may be outdated, after the project has failed to load.
    fn remove_outdated_bundles(&self, root: &Path, purpose: Purpose) {
        if purpose == Purpose::NewBundle {
            saved::remove_by_guess(
                root,
                self.chosen.get().or(self.problem.as_ref()).map(|it| &**it),
            );
        }
    }

    pub fn open(
        &self,
        repository: &Repository,
        target: &Runnable,
        purpose: Purpose,
    ) -> Result<Solution> {
        if purpose == Purpose::NewBundle {
            saved::remove(&repository.root, &target.label)?;
        }
        Solution::open(repository, target, self.judge.as_deref())
    }
}

impl Selection {
    /// Returns whether the user gave several solutions or `--all`.
    pub fn is_several(&self) -> bool {
        self.all || !self.more.is_empty()
    }

    /// Returns whether a solution that fails with this error is skipped, rather than counted as a
    /// failure.
    pub fn skips(&self, error: &anyhow::Error) -> bool {
        self.all && error.is::<NoTests>()
    }

    /// Selects the programs with these labels instead of the ones that were typed. Does nothing if
    /// `labels` is empty or the arguments have already been resolved.
    pub fn select_labels(&self, labels: &[String]) {
        if let Some((first, more)) = labels.split_first() {
            self.one.chosen.get_or_init(|| first.clone());
            self.chosen.get_or_init(|| more.to_vec());
        }
    }

    /// Returns the selected programs, without duplicates.
    pub fn targets<'a>(&self, repository: &'a Repository) -> Result<Vec<&'a Runnable>> {
        if self.all {
            return Ok(repository.problems());
        }
        let mut targets = vec![self.one.target(repository)?];
        for name in self.chosen.get().unwrap_or(&self.more) {
            let target = repository.target(name)?;
            if targets.iter().all(|it| it.label != target.label) {
                targets.push(target);
            }
        }
        self.chosen.get_or_init(|| targets[1..].iter().map(|it| it.label.clone()).collect());
        Ok(targets)
    }

    /// Calls `work` on every selected solution, even after one fails, and then fails if any did.
    ///
    /// With `--all`, `skip` is called at the end with the labels of the skipped programs: those
    /// that are not solutions, and those for which `work` failed with [`NoTests`].
    pub fn for_each<T>(
        &self,
        purpose: Purpose,
        skip: impl FnOnce(Vec<&str>),
        mut work: impl FnMut(&Repository, &Solution) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.try_each(purpose, skip, |repository, _, solution| work(repository, &solution?))
    }

    /// Like `for_each`, but if several solutions are selected, `work` is also called for a solution
    /// that cannot be opened, with its name and the error.
    pub fn try_each<T>(
        &self,
        purpose: Purpose,
        skip: impl FnOnce(Vec<&str>),
        mut work: impl FnMut(&Repository, &str, Result<Solution>) -> Result<T>,
    ) -> Result<Vec<T>> {
        if !self.is_several() {
            let (repository, solution) = self.one.load(purpose)?;
            return Ok(vec![work(&repository, &solution.name.clone(), Ok(solution))?]);
        }
        let repository = self.one.repository_to_build(purpose)?;
        let targets = self.targets(&repository)?;
        ensure!(!targets.is_empty(), "there is no solution yet; `{} new` starts one", tool());
        let labels = repository.targets.iter().map(|it| it.label.as_str());
        let is_left_out = |&label: &&str| self.all && targets.iter().all(|it| it.label != label);
        let mut skipped = Vec::from_iter(labels.filter(is_left_out));
        let (mut results, mut failed) = (Vec::new(), Vec::new());
        for target in targets {
            match work(&repository, &target.label, self.one.open(&repository, target, purpose)) {
                Ok(result) => results.push(result),
                Err(error) if self.skips(&error) => skipped.push(&target.label),
                Err(error) => {
                    report(&error);
                    failed.push(target.label.as_str());
                }
            }
        }
        skip(skipped);
        ensure!(failed.is_empty(), "failed: {}", failed.join(", "));
        ensure!(!results.is_empty(), "no solution has tests yet");
        Ok(results)
    }
}
