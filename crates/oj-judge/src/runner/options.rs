//! The command-line flags of `test`.

use super::last_pass::LastPass;
use crate::project::{HelperSpec, Purpose, Repository, Selection, Solution};
use crate::report::Format;
use anyhow::{ensure, Result};
use oj_bundler::{JointCheck, Style};
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(clap::Args, Clone, Default)]
pub struct Options {
    /// Judge on the tests in this folder or zip file, in place of the solution's own
    #[arg(long, value_name = "PATH", conflicts_with = "all")]
    pub tests: Option<PathBuf>,
    /// Run only this test: its name, the last part of that, or one of its files
    #[arg(long, value_name = "NAME", conflicts_with = "all")]
    pub sample: Option<String>,
    /// With --all, also run the solutions that are unchanged since they last passed
    #[arg(long)]
    force: bool,
    /// Set if solutions whose last pass is still valid are skipped. The `JointCheck` checks all
    /// the solutions that have a last pass in one run of Cargo.
    #[arg(skip)]
    pub skipping: Option<Arc<JointCheck>>,
    /// Keep the status lines, and show the input, output and stderr of every test
    #[arg(short, long)]
    pub verbose: bool,
    /// Judge Cargo's debug build, with its warnings, overflow checks and RUST_BACKTRACE
    #[arg(long)]
    pub debug: bool,
    /// Put the bundle on the clipboard if every test passes
    #[arg(long, conflicts_with_all = ["all", "more", "sample", "debug"])]
    pub copy: bool,
    /// How many tests to run at once [default: one for each processor, up to 4; with an
    /// interactor, 1]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Stop at the first test that fails
    #[arg(long)]
    pub fail_fast: bool,
    /// What to print on standard output
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    pub message_format: Format,
    /// The time limit for this run
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    time_limit: Option<f64>,
    /// The memory limit for this run
    #[arg(long, value_name = "MB", allow_negative_numbers = true)]
    memory_limit: Option<NonZeroU32>,
    /// The error that a number may have in this run, such as 1e-6
    #[arg(long, value_name = "ERROR", value_parser = tolerance, allow_hyphen_values = true)]
    tolerance: Option<f64>,
    /// The checker for this run: a program of the project, a source file or a command
    #[arg(long, value_name = "PROGRAM", conflicts_with = "all")]
    pub checker: Option<String>,
    #[command(flatten)]
    pub style: Style,
}

impl Options {
    /// Returns the options for running every test under the solution's own settings.
    pub fn plain(style: &Style, is_verbose: bool) -> Self {
        Self { style: style.clone(), verbose: is_verbose, ..Self::default() }
    }

    /// Returns a copy with `skipping` set if the selection is `--all` and `--force` was not given.
    pub fn for_selection(&self, selection: &Selection, repository: &Repository) -> Self {
        let with_last_pass = || {
            let open = |target| selection.one.open(repository, target, Purpose::Other).ok();
            let solutions = repository.problems().into_iter().filter_map(open);
            let passed = solutions.filter(|it| LastPass::load(it).is_some());
            Arc::new(JointCheck::of(passed.map(|it| it.options(&self.style)).collect()))
        };
        Self { skipping: (selection.all && !self.force).then(with_last_pass), ..self.clone() }
    }

    /// Returns a copy for the worker process of `--watch`, since the watching process does the
    /// copying.
    pub fn without_copy(&self) -> Self {
        Self { copy: false, ..self.clone() }
    }

    /// Returns the solution with its settings overridden by the flags.
    pub fn applied_to(&self, mut solution: Solution) -> Solution {
        let stored = &mut solution.stored;
        stored.time_limit_seconds = self.time_limit.or(stored.time_limit_seconds);
        stored.memory_limit_mb = self.memory_limit.map(NonZeroU32::get).or(stored.memory_limit_mb);
        stored.tolerance = self.tolerance.or(stored.tolerance);
        stored.checker = self.checker.clone().map(HelperSpec::Text).or(stored.checker.take());
        solution
    }
}

fn seconds(text: &str) -> Result<f64> {
    let seconds = text.parse()?;
    ensure!((0.001..=3600.0).contains(&seconds), "it must be from 0.001 to 3600");
    Ok(seconds)
}

fn tolerance(text: &str) -> Result<f64> {
    let tolerance = text.parse()?;
    ensure!(
        (0.0..1.0).contains(&tolerance),
        "it must be at least 0 and below 1, as 1e-6 is for six digits"
    );
    Ok(tolerance)
}
