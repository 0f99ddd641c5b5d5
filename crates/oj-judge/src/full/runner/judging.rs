//! Judges many tests at once, with the verdicts that they would get one by one.
//!
//! They run side by side until one has a result that its neighbours may have caused. That test and
//! all after it then run alone, so that forty slow tests are not each run twice.

use super::side_by_side::SideBySide;
use super::Options;
use crate::full::helper::Role;
use crate::full::judge::{Judgement, Referee, Ruling, Verdict};
use crate::full::report::{Depth, Reporter, Tally};
use crate::full::suite::Test;
use crate::progress::Step;
use anyhow::{Context, Result};
use std::num::NonZeroUsize;
use std::thread;

/// Each job may take the whole memory limit.
const MOST_JOBS: NonZeroUsize = NonZeroUsize::new(4).unwrap();

pub struct Judging<'a> {
    pub referee: Referee<'a>,
    pub reporter: Reporter<'a>,
    pub options: &'a Options,
    pub tally: &'a mut Tally,
    pub step: Step,
}

/// How many programs run at once, unless the user says otherwise.
pub fn usual_jobs() -> NonZeroUsize {
    thread::available_parallelism().unwrap_or(NonZeroUsize::MIN).min(MOST_JOBS)
}

impl Judging<'_> {
    pub fn run(&mut self, tests: &[Test]) -> Result<()> {
        let referee = self.referee;
        check_the_checker(referee, tests)?;
        let judge = |test: &Test| {
            let judgement = referee.judge(&test.read()?, test.ends);
            judgement.with_context(|| format!("on test {:?}", test.name))
        };
        // An interactor's runs share a folder, and cannot take turns as a checker's do.
        let usual = if is_interactive(referee) { NonZeroUsize::MIN } else { usual_jobs() };
        let jobs = self.options.jobs.unwrap_or(usual);
        if jobs.get() > 1 && tests.len() > 1 {
            thread::scope(|scope| self.side_by_side(SideBySide::new(scope, tests, jobs, &judge)))?;
        }
        for test in &tests[self.tally.ran()..] {
            if self.is_cut_short() {
                break;
            }
            self.record(test, &judge(test)?, || ())?;
        }
        Ok(())
    }

    fn side_by_side(&mut self, mut results: SideBySide<Test, Result<Judgement>>) -> Result<()> {
        // An error may be the neighbours' doing too, as a full disk is.
        while let Some((test, Ok(judgement))) = results.next() {
            if needs_to_run_alone(&judgement, self.referee)? {
                break;
            }
            self.record(test, &judgement, || results.wait_for_quiet())?;
            if self.is_cut_short() {
                break;
            }
        }
        Ok(())
    }

    fn record(&mut self, test: &Test, judgement: &Judgement, quieten: impl FnOnce()) -> Result<()> {
        let depth = match self.options.verbose {
            true => Depth::Full,
            false => self.tally.depth_for(judgement.finding.ruling),
        };
        self.tally.add(test, judgement);
        self.reporter.show_test(test, judgement, depth, quieten)?;
        self.step.update(self.tally.progress());
        Ok(())
    }

    fn is_cut_short(&self) -> bool {
        self.options.fail_fast && self.tally.faults() > 0
    }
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
