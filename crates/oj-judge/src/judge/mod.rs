//! Gives one run of a program the verdict that its judge would.

mod cause;
mod compare;
mod difference;
mod ending;
pub mod helper;
mod interaction;
mod jury;
mod lines;
mod points;
mod probe;
mod rounding;
mod trimmed;
mod verdict;
mod words;

pub use points::{Points, ZeroScore};
pub use trimmed::without_trailing_spaces;
pub use verdict::{Ruling, Verdict};

use crate::build::{Helper, Helpers};
use crate::helper::Role;
use crate::process::{Job, Limits, Program, Usage};
use crate::project::Settings;
use crate::suite::samples::{self, Sample};
use crate::suite::LineEnds;
use anyhow::{ensure, Result};
use interaction::Interaction;
use jury::Papers;
use oj_bundler::Judge;
use std::time::Duration;

/// Judges runs of one solution.
#[derive(Clone, Copy)]
pub struct Referee<'a> {
    pub program: &'a Program,
    pub settings: &'a Settings,
    pub helpers: &'a Helpers,
}

pub struct Judgement {
    pub finding: Finding,
    pub usage: Usage,
    /// Holds what the program printed.
    pub job: Job,
}

/// A ruling with its reason.
pub struct Finding {
    pub ruling: Ruling,
    /// There are some exactly if the ruling is `Scored`.
    pub points: Option<f64>,
    /// Indented lines that explain it, or nothing.
    pub detail: String,
    pub first_difference: Option<LineNumbers>,
    /// Whether an exact sample might have given another verdict.
    pub spaces_may_matter: bool,
    /// Whether it was accepted though a decimal differs from a computed answer's in its last digits.
    pub digits_may_matter: bool,
}

/// From 1. A side is `None` if its text has ended.
#[derive(Clone, Copy)]
pub struct LineNumbers {
    pub expected: Option<usize>,
    pub output: Option<usize>,
}

impl Referee<'_> {
    pub fn judge(&self, sample: &Sample, ends: LineEnds, zero: ZeroScore) -> Result<Judgement> {
        let job = self.job(sample, ends)?;
        if let Some(interactor) = self.helpers.get(Role::Interactor) {
            let Interaction { mut finding, usage, papers } =
                self.interact(&job, interactor, sample)?;
            finding = zero.applied_to(finding);
            if let Some(checker) =
                self.helpers.get(Role::Checker).filter(|_| finding.ruling.is_pass())
            {
                finding = zero.applied_to(papers.check(checker, self.settings)?);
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
        if let Some(name) = files.input.as_ref().filter(|_| finding.ruling.is_failure()) {
            finding.add(&format!("the input is in {}, and standard input is empty", name.as_str()));
        }
        Ok(Judgement { finding, usage: outcome.usage, job })
    }

    /// Runs the program only to see it crash. `None` if an interactor had rejected it by then.
    pub fn run_for_a_crash(&self, sample: &Sample) -> Result<Option<Job>> {
        let job = self.job(sample, LineEnds::Trimmed)?;
        let Some(interactor) = self.helpers.get(Role::Interactor) else {
            job.run()?;
            return Ok(Some(job));
        };
        let ruling = self.interact(&job, interactor, sample)?.finding.ruling;
        Ok((ruling == Verdict::RuntimeError.into()).then_some(job))
    }

    /// The reference's answer to a sample's input, or an error that says how it failed.
    ///
    /// In an interactive problem it is what the interactor writes after a dialogue with it.
    pub fn answer(&self, reference: &Helper, sample: &Sample) -> Result<Vec<u8>> {
        let Some(interactor) = self.helpers.get(Role::Interactor) else {
            // It may use the problem's files or the standard streams.
            let job = helper::job(reference, None, &sample.input, self.settings)?;
            return helper::output(
                reference,
                &job.with_files(&self.settings.files, &sample.input)?,
            );
        };
        let job = helper::job(reference, None, b"", self.settings)?;
        let Interaction { finding, papers, .. } = self.interact(&job, interactor, sample)?;
        ensure!(
            finding.ruling.is_pass(),
            "{reference} got {}\n{}",
            finding.ruling.announce(None),
            finding.detail
        );
        samples::clean(&papers.output()?)
    }

    fn judge_output(&self, sample: &Sample, ends: LineEnds, output: &[u8]) -> Result<Finding> {
        let can_check = sample.expected.is_some() || !self.settings.checker_is_archived;
        if let Some(checker) = self.helpers.get(Role::Checker).filter(|_| can_check) {
            let finding =
                Papers::new(sample, output, self.settings)?.check(checker, self.settings)?;
            self.check_the_order(sample, output, &finding)?;
            return Ok(finding);
        }
        let Some(expected) = &sample.expected else {
            return Ok(Finding::new(Ruling::NoAnswer, String::new()));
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
            return Ok(Finding { ruling: Ruling::NeedsChecker, ..fault });
        }
        Ok(fault)
    }

    fn job(&self, sample: &Sample, ends: LineEnds) -> Result<Job> {
        let spare = match ends {
            LineEnds::Exact => 64 << 10,
            LineEnds::Trimmed | LineEnds::Computed => 16 << 20,
        };
        // Where several outputs are right, the answer does not tell their size.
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
    /// Its ruling, with the points if there are any.
    pub fn announce(&self, judge: Option<&Judge>) -> String {
        let ruling = self.ruling.announce(judge);
        match self.points {
            Some(points) => format!("{ruling} {}", Points(points)),
            None => ruling,
        }
    }

    fn scores_nothing(&self) -> bool {
        self.points.is_some_and(|points| points <= 0.0)
    }

    fn add(&mut self, line: &str) {
        let separator = if self.detail.is_empty() { "" } else { "\n" };
        self.detail += &format!("{separator}    {line}");
    }

    fn new(ruling: impl Into<Ruling>, detail: String) -> Self {
        Self {
            ruling: ruling.into(),
            points: None,
            detail,
            first_difference: None,
            spaces_may_matter: false,
            digits_may_matter: false,
        }
    }
}
