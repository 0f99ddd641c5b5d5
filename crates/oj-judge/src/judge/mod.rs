//! Runs a solution on one test, and gives it the verdict that its online judge would.
//!
//! A [`Referee`] holds the program, the problem's settings, and any checker or interactor. It takes
//! a sample and returns a [`Judgement`]. A crash or an exceeded limit decides the verdict first.
//! Otherwise the output goes to the checker or, if there is none, is compared with the answer. A
//! checker or interactor that itself fails never causes a verdict against the solution.
//!
//! - `verdict.rs` defines the results, and `points.rs` handles scores.
//! - `ending.rs` gives the verdict for a crash or an exceeded limit.
//! - `compare.rs` compares an output with the answer, using `lines.rs` or `words.rs`. `trimmed.rs`
//!   and `rounding.rs` relax that for answers that are not exact. `difference.rs` and `cause.rs`
//!   explain a mismatch.
//! - `checker_files.rs` calls a checker and reads its verdict, `probe.rs` makes sure that it takes
//!   its arguments in the order we assume, and `interaction.rs` judges with an interactor.
//! - `helper.rs` runs any helper program under generous limits.

mod cause;
mod checker_files;
mod compare;
mod difference;
mod ending;
pub mod helper;
mod interaction;
mod lines;
mod points;
mod probe;
mod rounding;
mod trimmed;
mod verdict;
mod words;

pub use points::{Points, ZeroScore};
pub use trimmed::without_trailing_spaces;
pub use verdict::{TestStatus, Verdict};

use crate::build::{Helper, Helpers};
use crate::helper::Role;
use crate::process::{Job, Limits, Program, Usage};
use crate::project::Settings;
use crate::suite::samples::{self, Sample};
use crate::suite::LineEnds;
use anyhow::{ensure, Result};
use checker_files::CheckerFiles;
use interaction::Interaction;
use oj_bundler::Judge;
use std::time::Duration;

/// Judges runs of one solution.
#[derive(Clone, Copy)]
pub struct Referee<'a> {
    pub program: &'a Program,
    pub settings: &'a Settings,
    pub helpers: &'a Helpers,
}

/// The result of running a solution on one test.
pub struct Judgement {
    pub finding: Finding,
    pub usage: Usage,
    /// The finished job, from which the program's output can be read.
    pub job: Job,
}

/// A test's status, with the explanation to show to the user.
pub struct Finding {
    pub status: TestStatus,
    /// The score. It is set if and only if the status is `Scored`.
    pub points: Option<f64>,
    /// Indented lines that explain the status. It may be empty.
    pub detail: String,
    pub first_difference: Option<LineNumbers>,
    /// Whether the output was accepted with trailing spaces ignored, and the judge might reject it.
    pub spaces_may_matter: bool,
    /// Whether the output was accepted although a decimal differs from a computed answer in its
    /// last digits.
    pub digits_may_matter: bool,
}

/// The line of the first difference in each text, counted from 1. `None` means that the text had
/// already ended.
#[derive(Clone, Copy)]
pub struct LineNumbers {
    pub expected: Option<usize>,
    pub output: Option<usize>,
}

impl Referee<'_> {
    /// Runs the program on `sample`, and judges it. `ends` says how exact the sample's answer is,
    /// and `zero` whether a score of 0 passes.
    pub fn judge(&self, sample: &Sample, ends: LineEnds, zero: ZeroScore) -> Result<Judgement> {
        let job = self.job(sample, ends)?;
        if let Some(interactor) = self.helpers.get(Role::Interactor) {
            let Interaction { mut finding, usage, checker_files } =
                self.interact(&job, interactor, sample)?;
            finding = zero.applied_to(finding);
            if let Some(checker) =
                self.helpers.get(Role::Checker).filter(|_| finding.status.is_pass())
            {
                finding = zero.applied_to(checker_files.check(checker, self.settings)?);
            }
            return Ok(Judgement { finding, usage, job });
        }
        let outcome = job.run()?;
        let files = &self.settings.files;
        let mut finding = match (ending::find(&job, &outcome, self.settings)?, &files.output) {
            (Some(finding), _) => finding,
            (None, Some(name)) if job.lacks_output_file() => {
                let name = name.as_str();
                let detail =
                    format!("    the output belongs in {name}, which the program did not write");
                Finding::new(Verdict::WrongAnswer, detail)
            }
            (None, _) => zero.applied_to(self.judge_output(sample, ends, &job.output()?)?),
        };
        if let Some(name) = files.input.as_ref().filter(|_| finding.status.is_failure()) {
            finding.add(&format!("the input is in {}, and standard input is empty", name.as_str()));
        }
        Ok(Judgement { finding, usage: outcome.usage, job })
    }

    /// Runs the program to reproduce a crash, and returns the job for its standard error. With an
    /// interactor, returns `None` unless the verdict is a runtime error.
    pub fn run_for_a_crash(&self, sample: &Sample) -> Result<Option<Job>> {
        let job = self.job(sample, LineEnds::Trimmed)?;
        let Some(interactor) = self.helpers.get(Role::Interactor) else {
            job.run()?;
            return Ok(Some(job));
        };
        let status = self.interact(&job, interactor, sample)?.finding.status;
        Ok((status == Verdict::RuntimeError.into()).then_some(job))
    }

    /// Runs the reference solution on a sample's input, and returns its answer. Fails if it fails.
    ///
    /// In an interactive problem, the answer is the file that the interactor writes after its
    /// dialogue with the reference.
    pub fn answer(&self, reference: &Helper, sample: &Sample) -> Result<Vec<u8>> {
        let Some(interactor) = self.helpers.get(Role::Interactor) else {
            // The reference may use either the problem's named files or the standard streams.
            let job = helper::job(reference, None, &sample.input, self.settings)?;
            return helper::output(
                reference,
                &job.with_files(&self.settings.files, &sample.input)?,
            );
        };
        let job = helper::job(reference, None, b"", self.settings)?;
        let Interaction { finding, checker_files, .. } = self.interact(&job, interactor, sample)?;
        ensure!(
            finding.status.is_pass(),
            "{reference} got {}\n{}",
            finding.status.announce(None),
            finding.detail
        );
        samples::clean(&checker_files.output()?)
    }

    /// Judges the output of a program that exited normally, by the checker or by comparison.
    fn judge_output(&self, sample: &Sample, ends: LineEnds, output: &[u8]) -> Result<Finding> {
        let can_check = sample.expected.is_some() || !self.settings.checker_is_archived;
        if let Some(checker) = self.helpers.get(Role::Checker).filter(|_| can_check) {
            let finding =
                CheckerFiles::new(sample, output, self.settings)?.check(checker, self.settings)?;
            self.probe_argument_order(sample, output, &finding)?;
            return Ok(finding);
        }
        let Some(expected) = &sample.expected else {
            return Ok(Finding::new(TestStatus::NoAnswer, String::new()));
        };
        let fault = match ends {
            LineEnds::Exact => compare::compare(expected, output, self.settings),
            LineEnds::Trimmed | LineEnds::Computed => {
                trimmed::compare(expected, output, self.settings)
            }
        };
        let accepted = Finding::new(Verdict::Accepted, String::new());
        let Some(fault) = fault else {
            let spaces_may_matter =
                ends != LineEnds::Exact && trimmed::may_matter(expected, output, self.settings);
            return Ok(Finding { spaces_may_matter, ..accepted });
        };
        if ends == LineEnds::Computed && self.settings.tolerance.is_none() {
            let rounded = rounding::rounded_like(expected, output);
            if trimmed::compare(expected, &rounded, self.settings).is_none() {
                return Ok(Finding { digits_may_matter: true, ..accepted });
            }
        }
        if self.settings.lacks_checker {
            return Ok(Finding { status: TestStatus::NeedsChecker, ..fault });
        }
        Ok(fault)
    }

    /// Prepares a run with the problem's limits. The output limit follows from the answer's size.
    fn job(&self, sample: &Sample, ends: LineEnds) -> Result<Job> {
        let spare = match ends {
            LineEnds::Exact => 64 << 10,
            LineEnds::Trimmed | LineEnds::Computed => 16 << 20,
        };
        // If several outputs are right, the answer's size says nothing about theirs.
        let is_compared =
            self.helpers.get(Role::Checker).or(self.helpers.get(Role::Interactor)).is_none()
                && !self.settings.lacks_checker;
        let output_bytes = match &sample.expected {
            Some(expected) if is_compared => 4 * expected.len() as u64 + spare,
            _ => Limits::ANY_OUTPUT,
        };
        let cpu = Duration::from_secs_f64(self.settings.time_limit_seconds);
        let limits = Limits::new(cpu, self.settings.memory_bytes(), output_bytes);
        if self.helpers.get(Role::Interactor).is_some() {
            return Job::new(self.program.clone(), b"", limits);
        }
        let files = &self.settings.files;
        let stdin = if files.input.is_some() { &[][..] } else { &sample.input };
        Job::new(self.program.clone(), stdin, limits)?.with_files(files, &sample.input)
    }
}

impl Finding {
    /// Returns the status as the user sees it, followed by any points.
    pub fn announce(&self, judge: Option<&Judge>) -> String {
        let status = self.status.announce(judge);
        match self.points {
            Some(points) => format!("{status} {}", Points(points)),
            None => status,
        }
    }

    fn scores_nothing(&self) -> bool {
        self.points.is_some_and(|points| points <= 0.0)
    }

    /// Appends an indented line to the explanation.
    fn add(&mut self, line: &str) {
        let separator = if self.detail.is_empty() { "" } else { "\n" };
        self.detail += &format!("{separator}    {line}");
    }

    fn new(status: impl Into<TestStatus>, detail: String) -> Self {
        Self {
            status: status.into(),
            points: None,
            detail,
            first_difference: None,
            spaces_may_matter: false,
            digits_may_matter: false,
        }
    }
}
