//! Runs a solution's tests in parallel, with the same verdicts as if they ran one at a time.
//!
//! Tests run in parallel until one has a result that the other running tests may have caused, such
//! as TLE. That test and all later ones then run alone, so that forty slow tests are not each run
//! twice.

use super::Options;
use crate::build::Helpers;
use crate::helper::Role;
use crate::judge::{Judgement, Referee, TestStatus, Verdict, ZeroScore};
use crate::pool::{OrderedPool, Size};
use crate::process::Program;
use crate::progress::Step;
use crate::project::{Settings, Solution};
use crate::report::{Depth, Reporter, Tally};
use crate::suite::Test;
use crate::terminal::say;
use anyhow::{Context, Result};
use std::num::NonZeroUsize;
use std::thread;

/// The default number of jobs is capped, since each job may use the whole memory limit.
const MOST_JOBS: NonZeroUsize = NonZeroUsize::new(4).unwrap();

/// How many finished results per job may wait for an earlier, slower test.
const BACKLOG_PER_JOB: NonZeroUsize = NonZeroUsize::new(3).unwrap();

/// Runs the tests of one solution, reports each result, and adds it to the tally.
pub struct Scheduler<'a> {
    solution: &'a Solution,
    settings: &'a Settings,
    helpers: &'a Helpers,
    pub reporter: Reporter<'a>,
    options: &'a Options,
    pub tally: &'a mut Tally,
    /// The verdict already printed for each test, by index. It may come from an early program.
    shown: Vec<String>,
    /// Whether the checker has been tried on an empty output.
    is_checker_checked: bool,
}

/// Returns how many programs run at once by default: one per processor, up to [`MOST_JOBS`].
pub fn usual_jobs() -> NonZeroUsize {
    thread::available_parallelism().unwrap_or(NonZeroUsize::MIN).min(MOST_JOBS)
}

impl<'a> Scheduler<'a> {
    pub fn new(
        solution: &'a Solution,
        settings: &'a Settings,
        helpers: &'a Helpers,
        reporter: Reporter<'a>,
        options: &'a Options,
        tally: &'a mut Tally,
    ) -> Self {
        Self {
            solution,
            settings,
            helpers,
            reporter,
            options,
            tally,
            shown: Vec::new(),
            is_checker_checked: false,
        }
    }

    /// Judges tests one at a time until `is_over` returns true. This is for use while compilers are
    /// running, so it stops at any result that they may have caused, and leaves that test to `run`.
    pub fn run_until(
        &mut self,
        program: &Program,
        tests: &[Test],
        is_over: impl Fn() -> bool,
    ) -> Result<()> {
        let (referee, step) = self.begin(program, tests)?;
        for test in tests {
            if is_over() || self.is_cut_short() {
                break;
            }
            match judge(referee, test, self.solution) {
                Ok(judgement) if !needs_to_run_alone(&judgement, referee)? => {
                    self.record(test, &judgement, &step, || ())?
                }
                _ => break,
            }
        }
        Ok(())
    }

    /// Judges the tests that the tally has no result for yet.
    pub fn run(&mut self, program: &Program, tests: &[Test]) -> Result<()> {
        let (referee, step) = self.begin(program, tests)?;
        // An interactor's runs share a folder, and cannot be serialized as a checker's are.
        let usual = if is_interactive(referee) { NonZeroUsize::MIN } else { usual_jobs() };
        let (jobs, rest) = (self.options.jobs.unwrap_or(usual), &tests[self.tally.ran()..]);
        if jobs.get() > 1 && rest.len() > 1 && !self.is_cut_short() {
            self.run_in_parallel(rest, jobs, referee, &step)?;
        }
        for test in &tests[self.tally.ran()..] {
            if self.is_cut_short() {
                break;
            }
            self.record(test, &judge(referee, test, self.solution)?, &step, || ())?;
        }
        Ok(())
    }

    /// Starts the progress line. On the first call, also probes the checker.
    fn begin<'p>(&mut self, program: &'p Program, tests: &[Test]) -> Result<(Referee<'p>, Step)>
    where
        'a: 'p,
    {
        let referee = Referee { program, settings: self.settings, helpers: self.helpers };
        let step = Step::start(self.tally.progress());
        if !std::mem::replace(&mut self.is_checker_checked, true) {
            probe_checker(referee, tests)?;
        }
        Ok((referee, step))
    }

    /// Judges tests in parallel, and stops before the first test that has to run again alone.
    fn run_in_parallel(
        &mut self,
        tests: &[Test],
        jobs: NonZeroUsize,
        referee: Referee,
        step: &Step,
    ) -> Result<()> {
        let size = Size { jobs, backlog: jobs.saturating_mul(BACKLOG_PER_JOB) };
        let solution = self.solution;
        let task = |index| Some(judge(referee, &tests[index], solution));
        thread::scope(|scope| {
            let mut results = OrderedPool::new(scope, 0..tests.len(), size, &task);
            // Stop at an error too, since the other tests may have caused it, as by filling the
            // disk.
            while let Some((index, Ok(judgement))) = results.next() {
                if needs_to_run_alone(&judgement, referee)? {
                    break;
                }
                self.record(&tests[index], &judgement, step, || results.wait_until_idle())?;
                if self.is_cut_short() {
                    break;
                }
            }
            Ok(())
        })
    }

    /// Adds a result to the tally and prints it, unless the same verdict was already printed.
    fn record(
        &mut self,
        test: &Test,
        judgement: &Judgement,
        step: &Step,
        wait_until_idle: impl FnOnce(),
    ) -> Result<()> {
        let depth = match self.options.verbose {
            true => Depth::Full,
            false => self.tally.depth_for(judgement.finding.status),
        };
        let (index, verdict) = (self.tally.ran(), judgement.finding.announce(None));
        self.tally.add(test, judgement);
        step.update(self.tally.progress());
        match self.shown.get(index) {
            Some(earlier) if *earlier == verdict => return Ok(()),
            Some(_) => say("the checked bundle gets another verdict than the earlier build:"),
            None => self.shown.push(verdict),
        }
        self.reporter.show_test(test, judgement, depth, wait_until_idle)
    }

    /// Returns whether `--fail-fast` has stopped the run.
    pub fn is_cut_short(&self) -> bool {
        self.options.fail_fast && self.tally.faults() > 0
    }
}

fn judge(referee: Referee, test: &Test, solution: &Solution) -> Result<Judgement> {
    let zero = ZeroScore::on_test(test, solution, referee.settings);
    let judgement = referee.judge(&test.read()?, test.ends, zero);
    judgement.with_context(|| format!("on test {:?}", test.name))
}

/// Returns whether other running programs may have caused this result. An ordinary WA or panic is
/// final, since a second try would let a program pass that fails only sometimes.
fn needs_to_run_alone(judgement: &Judgement, referee: Referee) -> Result<bool> {
    let Judgement { finding, usage, job } = judgement;
    Ok(match finding.status {
        TestStatus::HelperFailed(_) | TestStatus::Verdict(Verdict::TimeLimit) => true,
        status if is_interactive(referee) => status.is_failure(),
        // If the peak was within the limit, it was the machine that refused an allocation.
        TestStatus::Verdict(Verdict::MemoryLimit) => {
            usage.peak_bytes.is_none_or(|peak| peak <= job.limits().memory_bytes)
        }
        TestStatus::Verdict(Verdict::RuntimeError) => job.may_have_lacked_resources()?,
        _ => false,
    })
}

fn is_interactive(referee: Referee) -> bool {
    referee.helpers.get(Role::Interactor).is_some()
}

/// Probes a checker of unknown style, using the first test whose answer is not blank.
fn probe_checker(referee: Referee, tests: &[Test]) -> Result<()> {
    if !referee.is_checker_style_unknown() {
        return Ok(());
    }
    for test in tests.iter().filter(|test| test.answer.is_some()) {
        let sample = test.read()?;
        if referee.can_probe_checker(&sample) {
            return referee.probe_checker(&sample);
        }
    }
    Ok(())
}
