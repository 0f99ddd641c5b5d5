//! The copy of the tool that judges one solution for `contest`. It prints as `test` does.

use crate::build::is_compile_error;
use crate::helper::Start;
use crate::project::{Problem, Purpose, Repository, Solution};
use crate::report::Tally;
use crate::runner::{self, Options};
use crate::session::{self, lock};
use crate::suite;
use crate::terminal::{report, say};
use crate::watch::Paths;
use anyhow::Result;
use oj_bundler::Project;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::{fs, io, thread};

#[derive(clap::Args)]
pub struct Assignment {
    /// The solution's name.
    #[arg(long, hide = true, required = false, requires = "report")]
    round: String,
    #[arg(long, hide = true, required = false, requires = "round")]
    report: PathBuf,
}

#[derive(Serialize, Deserialize)]
pub struct Report {
    /// The files and folders that the outcome rests on, as far as they became known.
    pub inputs: Paths,
    pub outcome: Outcome,
}

#[derive(Serialize, Deserialize)]
pub enum Outcome {
    Passed {
        bundle: String,
        /// Such as " as Rust 2024", or nothing.
        language: String,
    },
    Failed {
        code: String,
    },
    /// It passed, but a source has been saved since it was read.
    Outdated,
}

impl Outcome {
    /// For a failure that is no verdict.
    pub fn error() -> Self {
        Self::Failed { code: "error".into() }
    }
}

pub fn carry_out(assignment: &Assignment, project: &Project, options: &Options) -> Result<()> {
    // The input closes when `contest` ends, even if it is killed.
    thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        session::interrupt();
    });
    let (mut inputs, mut tally) = (Paths::new(), Tally::default());
    let loaded = Problem::named(&assignment.round, project).load(Purpose::NewBundle);
    let judged = loaded.and_then(|(repository, solution)| {
        let passed = runner::test_bundle(&repository, &solution, options, &mut tally);
        inputs = inputs_of(&repository, &solution);
        let passed = passed?;
        if !passed.bundle.is_current() {
            return Ok(Outcome::Outdated);
        }
        say(passed.with_advice_to_paste(&solution.bundle_path));
        let language = crate::bundle::as_language(&passed.bundle);
        Ok(Outcome::Passed { bundle: passed.bundle.source().into(), language })
    });
    let outcome = judged.inspect_err(report).unwrap_or_else(|error| {
        match tally.failed.iter().find(|(ruling, _)| ruling.is_failure()) {
            _ if is_compile_error(&error) => Outcome::Failed { code: "CE".into() },
            Some((ruling, _)) => Outcome::Failed { code: ruling.code() },
            None => Outcome::error(),
        }
    });
    // JSON holds no other path.
    inputs.retain(|path| path.to_str().is_some());
    Ok(fs::write(&assignment.report, serde_json::to_vec(&Report { inputs, outcome })?)?)
}

fn inputs_of(repository: &Repository, solution: &Solution) -> Paths {
    let mut inputs = lock(&solution.files_read).clone();
    inputs.extend(suite::sources(solution).into_iter().flatten());
    for helper in repository.jury(solution).into_iter().flatten() {
        inputs.extend(helper.files());
        if let Start::Binary(target) = helper.start {
            inputs.insert(target.source);
        }
    }
    inputs
}
