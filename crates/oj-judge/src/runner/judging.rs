//! Judges many tests at once, with the verdicts that they would get one by one.
//!
//! They run side by side until one has a result that its neighbours may have caused. That test and
//! all after it then run alone, so that forty slow tests are not each run twice.

use super::Options;
use crate::build::Helpers;
use crate::helper::Role;
use crate::judge::{Judgement, Referee, Ruling, Verdict, ZeroScore};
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

/// Each job may take the whole memory limit.
const MOST_JOBS: NonZeroUsize = NonZeroUsize::new(4).unwrap();

/// For each job, how many results may wait behind a slow test.
const BACKLOG_PER_JOB: NonZeroUsize = NonZeroUsize::new(3).unwrap();

pub struct Judging<'a> {
    solution: &'a Solution,
    settings: &'a Settings,
    helpers: &'a Helpers,
    pub reporter: Reporter<'a>,
    options: &'a Options,
    pub tally: &'a mut Tally,
    /// The verdict that has been shown for each of the first tests, maybe of an earlier build.
    shown: Vec<String>,
    is_checker_checked: bool,
}

/// How many programs run at once, unless the user says otherwise.
pub fn usual_jobs() -> NonZeroUsize {
    thread::available_parallelism().unwrap_or(NonZeroUsize::MIN).min(MOST_JOBS)
}

impl<'a> Judging<'a> {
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

    /// Judges the first tests while compilers are at work, and leaves any doubtful result to `run`.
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

    /// Judges the tests that the tally has no result for.
    pub fn run(&mut self, program: &Program, tests: &[Test]) -> Result<()> {
        let (referee, step) = self.begin(program, tests)?;
        // An interactor's runs share a folder, and cannot take turns as a checker's do.
        let usual = if is_interactive(referee) { NonZeroUsize::MIN } else { usual_jobs() };
        let (jobs, rest) = (self.options.jobs.unwrap_or(usual), &tests[self.tally.ran()..]);
        if jobs.get() > 1 && rest.len() > 1 && !self.is_cut_short() {
            self.side_by_side(rest, jobs, referee, &step)?;
        }
        for test in &tests[self.tally.ran()..] {
            if self.is_cut_short() {
                break;
            }
            self.record(test, &judge(referee, test, self.solution)?, &step, || ())?;
        }
        Ok(())
    }

    fn begin<'p>(&mut self, program: &'p Program, tests: &[Test]) -> Result<(Referee<'p>, Step)>
    where
        'a: 'p,
    {
        let referee = Referee { program, settings: self.settings, helpers: self.helpers };
        let step = Step::start(self.tally.progress());
        if !std::mem::replace(&mut self.is_checker_checked, true) {
            check_the_checker(referee, tests)?;
        }
        Ok((referee, step))
    }

    fn side_by_side(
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
            // An error may be the neighbours' doing too, as a full disk is.
            while let Some((index, Ok(judgement))) = results.next() {
                if needs_to_run_alone(&judgement, referee)? {
                    break;
                }
                self.record(&tests[index], &judgement, step, || results.wait_for_quiet())?;
                if self.is_cut_short() {
                    break;
                }
            }
            Ok(())
        })
    }

    fn record(
        &mut self,
        test: &Test,
        judgement: &Judgement,
        step: &Step,
        quieten: impl FnOnce(),
    ) -> Result<()> {
        let depth = match self.options.verbose {
            true => Depth::Full,
            false => self.tally.depth_for(judgement.finding.ruling),
        };
        let (index, verdict) = (self.tally.ran(), judgement.finding.announce(None));
        self.tally.add(test, judgement);
        step.update(self.tally.progress());
        match self.shown.get(index) {
            Some(earlier) if *earlier == verdict => return Ok(()),
            Some(_) => say("the checked bundle gets another verdict than the earlier build:"),
            None => self.shown.push(verdict),
        }
        self.reporter.show_test(test, judgement, depth, quieten)
    }

    pub fn is_cut_short(&self) -> bool {
        self.options.fail_fast && self.tally.faults() > 0
    }
}

fn judge(referee: Referee, test: &Test, solution: &Solution) -> Result<Judgement> {
    let zero = ZeroScore::on_test(test, solution, referee.settings);
    let judgement = referee.judge(&test.read()?, test.ends, zero);
    judgement.with_context(|| format!("on test {:?}", test.name))
}

/// A plain WA or panic stands. A second try would let a program pass that fails only at times.
fn needs_to_run_alone(judgement: &Judgement, referee: Referee) -> Result<bool> {
    let Judgement { finding, usage, job } = judgement;
    Ok(match finding.ruling {
        Ruling::HelperFailed(_) | Ruling::Verdict(Verdict::TimeLimit) => true,
        ruling if is_interactive(referee) => ruling.is_failure(),
        // Within the limit, it was the machine that refused an allocation.
        Ruling::Verdict(Verdict::MemoryLimit) => {
            usage.peak_bytes.is_none_or(|peak| peak <= job.limits().memory_bytes)
        }
        Ruling::Verdict(Verdict::RuntimeError) => job.may_have_met_a_shortage()?,
        _ => false,
    })
}

fn is_interactive(referee: Referee) -> bool {
    referee.helpers.get(Role::Interactor).is_some()
}

fn check_the_checker(referee: Referee, tests: &[Test]) -> Result<()> {
    if !referee.doubts_the_checker() {
        return Ok(());
    }
    for test in tests.iter().filter(|test| test.answer.is_some()) {
        let sample = test.read()?;
        if referee.can_check_the_checker(&sample) {
            return referee.check_the_checker(&sample);
        }
    }
    Ok(())
}
