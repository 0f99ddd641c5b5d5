//! Looks for an input on which a solution fails, and then for a shorter one.

mod progress;
mod sources;

pub use sources::{FromArchive, Source};

use crate::archived::{Attempt, Candidates};
use crate::excerpt::excerpt;
use crate::helper::Role;
use crate::judge::{helper, Judgement, Referee, Ruling, Verdict, ZeroScore};
use crate::pool;
use crate::progress::Step;
use crate::session::lock;
use crate::suite::samples::Sample;
use crate::suite::LineEnds;
use crate::terminal::{say, warn};
use crate::text::{count, indented};
use anyhow::{bail, ensure, Context, Result};
use progress::Progress;
use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

/// The search for a shorter input ends after this many seeds in a row have given none. A count,
/// unlike a time, gives the same result on every run.
const PATIENCE: u32 = 200;

/// Slow programs end that search early.
const LONGEST_SHORTENING: Duration = Duration::from_secs(15);

/// The search gives up once an archive's helpers have failed on this many seeds, and on most.
const MANY_SKIPS: usize = 10;

pub struct Search<'a> {
    pub referee: Referee<'a>,
    pub generator: Source<'a>,
    pub reference: Option<Source<'a>>,
    /// It has to accept an input before a failure on it counts.
    pub validator: Option<&'a Candidates<'a>>,
    pub zero_score: ZeroScore,
    /// How many seeds are tried at once.
    pub jobs: NonZeroUsize,
    /// Whether the checker has been tried on an empty output.
    pub is_checker_checked: Mutex<bool>,
    /// By seed, so that each counts once, and the sum is the same on every run.
    pub points: Mutex<BTreeMap<u64, f64>>,
    /// What the solution wrote there, in all.
    pub stderr_bytes: AtomicU64,
    pub coverage: Mutex<Coverage>,
}

/// How fully the seeds have been judged.
#[derive(Default)]
pub struct Coverage {
    judged: usize,
    /// The seeds for which an archive's helpers gave no input or no answer.
    pub skipped: BTreeSet<u64>,
    pub digits_may_matter: bool,
}

pub struct Failure {
    pub seed: u64,
    /// It has no name yet.
    pub sample: Sample,
    pub judgement: Judgement,
}

impl Search<'_> {
    /// An error is a helper's fault or the machine's, and never the solution's.
    pub fn run(&self, first_seed: u64, runs: u32) -> Result<Option<Failure>> {
        let Some(first) = self.find(first_seed, runs)? else { return Ok(None) };
        let ruling = first.judgement.finding.ruling.announce(None);
        let size = count(first.sample.input.len(), "byte");
        say(format_args!(
            "seed {} gives {ruling}, on {size}; looking for a shorter input",
            first.seed
        ));
        let _step = Step::start("Looking for a shorter input");
        let shortest = self.shorten(first);
        if self
            .generate(shortest.seed)
            .is_ok_and(|it| it.is_some_and(|it| it != shortest.sample.input))
        {
            warn(format_args!("{} prints another input for the same seed", self.generator));
        }
        Ok(Some(shortest))
    }

    fn find(&self, first_seed: u64, runs: u32) -> Result<Option<Failure>> {
        let progress = Mutex::new(Progress::new(runs));
        let (first_input, has_variety) = (OnceLock::new(), AtomicBool::new(runs == 1));
        let found = self.first_failure(first_seed, runs, |seed| {
            let Some(input) = self.generate(seed)? else { return Ok(None) };
            if *first_input.get_or_init(|| input.clone()) != input {
                has_variety.store(true, Ordering::SeqCst);
            }
            let failure = self.judge(seed, input)?;
            if failure.is_none() {
                lock(&progress).advance();
            }
            Ok(failure)
        })?;
        drop(progress);
        ensure!(lock(&self.coverage).judged > 0, "the archive's helpers failed on every seed");
        if found.is_none() && !has_variety.into_inner() {
            warn(format_args!("{} printed the same input for every seed", self.generator));
        }
        Ok(found)
    }

    fn shorten(&self, mut best: Failure) -> Failure {
        let started = Instant::now();
        loop {
            let length = best.sample.input.len();
            let shorter = self.first_failure(best.seed.wrapping_add(1), PATIENCE, |seed| {
                ensure!(
                    started.elapsed() < LONGEST_SHORTENING,
                    "time ran out at seed {seed}; a later one may give a shorter input"
                );
                match self.generate(seed)? {
                    Some(input) if input.len() < length => self.judge(seed, input),
                    _ => Ok(None),
                }
            });
            // After an error, the failure that was found is still worth saving.
            match shorter.inspect_err(|error| warn(format_args!("{error:#}"))) {
                Ok(Some(failure)) => best = failure,
                Ok(None) | Err(_) => return best,
            }
        }
    }

    /// The first failure or error that `attempt` gives, in order of seed.
    fn first_failure(
        &self,
        first_seed: u64,
        runs: u32,
        attempt: impl Fn(u64) -> Result<Option<Failure>> + Sync,
    ) -> Result<Option<Failure>> {
        let look = |run| attempt(first_seed.wrapping_add(run as u64)).transpose();
        let (mut untried, mut jobs) = (0..runs as usize, self.jobs);
        while let Some((run, failure)) = pool::find_first(untried.clone(), jobs, look) {
            let failure = failure?;
            if jobs.get() == 1 {
                return Ok(Some(failure));
            }
            untried.start = run;
            if !self.has_same_answer(&failure)? {
                // The reference's runs may disturb each other, as through a file that they share.
                jobs = NonZeroUsize::MIN;
                continue;
            }
            if failure.judgement.finding.ruling != Verdict::TimeLimit.into() {
                return Ok(Some(failure));
            }
            // The runs beside it may have slowed it down, so it runs again alone.
            if let Some(failure) = self.judge(failure.seed, failure.sample.input)? {
                return Ok(Some(failure));
            }
            untried.start += 1;
        }
        Ok(None)
    }

    /// Whether the reference's answer is the same when nothing runs beside it.
    fn has_same_answer(&self, Failure { seed, sample, .. }: &Failure) -> Result<bool> {
        // Where there is a checker, a reference may give any of several answers.
        let reference =
            self.reference.filter(|_| self.referee.helpers.get(Role::Checker).is_none());
        let Some(reference) = reference else { return Ok(true) };
        let input = Sample { name: String::new(), input: sample.input.clone(), expected: None };
        Ok(self.answer(reference, *seed, &input)? == sample.expected)
    }

    /// `None` if the seed is skipped.
    fn generate(&self, seed: u64) -> Result<Option<Vec<u8>>> {
        let generate = || match self.generator {
            Source::Own(generator) => {
                let argument = Some(seed.to_string().into());
                let job = helper::job(generator, argument, b"", self.referee.settings)?;
                helper::output(generator, &job).map(Some)
            }
            Source::Archive(generators) => self.or_skip(seed, generators.generate(seed)?),
        };
        generate().with_context(|| format!("on seed {seed}"))
    }

    /// `None` if the seed is skipped.
    fn answer(&self, reference: Source, seed: u64, sample: &Sample) -> Result<Option<Vec<u8>>> {
        match reference {
            Source::Own(reference) => self.referee.answer(reference, sample).map(Some),
            Source::Archive(solutions) => self.or_skip(seed, solutions.run(&sample.input)?),
        }
    }

    /// What an archive's helper has printed. If it has failed, the seed counts as skipped.
    fn or_skip(&self, seed: u64, attempt: Attempt) -> Result<Option<Vec<u8>>> {
        let failure = match attempt {
            Attempt::Printed(text) => return Ok(Some(text)),
            Attempt::Failed(failure) => failure,
        };
        let mut coverage = lock(&self.coverage);
        if coverage.skipped.is_empty() {
            warn(format_args!("seed {seed} is skipped: {failure}"));
        }
        coverage.skipped.insert(seed);
        let skips = coverage.skipped.len();
        ensure!(
            skips < MANY_SKIPS || skips <= coverage.judged,
            "the archive's helpers fail on most seeds: {failure}"
        );
        Ok(None)
    }

    /// Fails if the archive's validator rejects an input. One that cannot be built decides nothing.
    fn validate(&self, input: &[u8]) -> Result<()> {
        match self.validator.map(|validator| validator.run(input)) {
            Some(Ok(Attempt::Failed(reason))) => {
                bail!("{} printed an input that is not valid, as {reason}", self.generator)
            }
            _ => Ok(()),
        }
    }

    fn judge(&self, seed: u64, input: Vec<u8>) -> Result<Option<Failure>> {
        let mut sample = Sample { name: String::new(), input, expected: None };
        let mut judge = || {
            if let Some(reference) = self.reference {
                let Some(answer) = self.answer(reference, seed, &sample)? else { return Ok(None) };
                sample.expected = Some(answer);
            }
            if self.referee.can_check_the_checker(&sample) {
                let mut is_checked = lock(&self.is_checker_checked);
                if !*is_checked {
                    self.referee.check_the_checker(&sample)?;
                    *is_checked = true;
                }
            }
            let ends = match self.reference {
                Some(Source::Archive(_)) => LineEnds::Computed,
                _ => LineEnds::Exact,
            };
            let judgement = self.referee.judge(&sample, ends, self.zero_score)?;
            let mut coverage = lock(&self.coverage);
            coverage.judged += 1;
            coverage.digits_may_matter |= judgement.finding.digits_may_matter;
            drop(coverage);
            lock(&self.points).extend(judgement.finding.points.map(|points| (seed, points)));
            self.stderr_bytes.fetch_add(judgement.job.stderr_bytes(), Ordering::SeqCst);
            match judgement.finding.ruling {
                Ruling::HelperFailed(_) => bail!("{}", judgement.finding.detail.trim_start()),
                Ruling::NeedsChecker => bail!(
                    "the output is not the reference's, but the problem has several right \
                     answers, so it needs a checker"
                ),
                ruling if ruling.is_failure() => self.validate(&sample.input)?,
                _ => {}
            }
            Ok(Some(judgement))
        };
        let judgement = match judge() {
            Ok(Some(judgement)) => judgement,
            Ok(None) => return Ok(None),
            Err(error) => {
                let input = indented(&format!("input:\n{}", excerpt(&sample.input)));
                bail!("on seed {seed}: {error:#}\n{input}")
            }
        };
        Ok(judgement.finding.ruling.is_failure().then_some(Failure { seed, sample, judgement }))
    }
}
