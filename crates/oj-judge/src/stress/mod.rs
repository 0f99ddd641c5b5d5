//! The search behind the command `stress`: finds an input on which a solution fails.
//!
//! For each seed, a generator prints an input, a reference solution (if there is one) gives the
//! answer, and the solution is judged. After the first failure, the search tries further seeds for
//! a shorter failing input, and returns the shortest as a [`Failure`]. Seeds run in parallel, but
//! the result is the same as if they ran in order.
//!
//! `sources.rs` chooses between the user's helpers and an archive's, and `progress.rs` shows how
//! many seeds have been tried.

mod progress;
mod sources;

pub use sources::{FromArchive, Source};

use crate::archived::{Attempt, Candidates};
use crate::excerpt::excerpt;
use crate::helper::Role;
use crate::judge::{helper, Judgement, Referee, TestStatus, Verdict, ZeroScore};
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

/// The search for a shorter input ends after this many seeds in a row without one. A count, unlike
/// a time limit, gives the same result on every run.
const SHORTENING_SEEDS: u32 = 200;

/// The time limit on the search for a shorter input, for when the programs are slow.
const LONGEST_SHORTENING: Duration = Duration::from_secs(15);

/// The search gives up once an archive's programs have failed on this many seeds, and on more seeds
/// than were judged.
const MANY_SKIPS: usize = 10;

/// The programs and settings of a search, and the totals that its threads collect.
pub struct Search<'a> {
    pub referee: Referee<'a>,
    pub generator: Source<'a>,
    pub reference: Option<Source<'a>>,
    /// If set, a failure counts only if this validator accepts the input.
    pub validator: Option<&'a Candidates<'a>>,
    pub zero_score: ZeroScore,
    /// How many seeds are tried at once.
    pub jobs: NonZeroUsize,
    /// Whether the checker has been tried on an empty output.
    pub is_checker_checked: Mutex<bool>,
    /// The score for each seed. A seed that runs twice counts once, so the sum is reproducible.
    pub points: Mutex<BTreeMap<u64, f64>>,
    /// How much the solution wrote to standard error, over all runs.
    pub stderr_bytes: AtomicU64,
    pub coverage: Mutex<Coverage>,
}

/// How many seeds were judged, and what could not be judged.
#[derive(Default)]
pub struct Coverage {
    judged: usize,
    /// The seeds for which an archive's programs gave no input or no answer.
    pub skipped: BTreeSet<u64>,
    pub digits_may_matter: bool,
}

/// An input on which the solution fails.
pub struct Failure {
    pub seed: u64,
    /// The input and its answer. The name is empty until the sample is saved.
    pub sample: Sample,
    pub judgement: Judgement,
}

impl Search<'_> {
    /// Tries `runs` seeds from `first_seed` on, and returns the shortest failure found, if any. An
    /// error is a helper's fault or the machine's, and never the solution's.
    pub fn run(&self, first_seed: u64, runs: u32) -> Result<Option<Failure>> {
        let Some(first) = self.find(first_seed, runs)? else { return Ok(None) };
        let status = first.judgement.finding.status.announce(None);
        let size = count(first.sample.input.len(), "byte");
        say(format_args!(
            "seed {} gives {status}, on {size}; looking for a shorter input",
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

    /// Returns the failure with the lowest seed. Warns if the generator seems to ignore its seed.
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

    /// Tries later seeds, and judges only the inputs that are shorter than the best failure so far.
    fn shorten(&self, mut best: Failure) -> Failure {
        let started = Instant::now();
        loop {
            let length = best.sample.input.len();
            let shorter = self.first_failure(best.seed.wrapping_add(1), SHORTENING_SEEDS, |seed| {
                ensure!(
                    started.elapsed() < LONGEST_SHORTENING,
                    "time ran out at seed {seed}; a later one may give a shorter input"
                );
                match self.generate(seed)? {
                    Some(input) if input.len() < length => self.judge(seed, input),
                    _ => Ok(None),
                }
            });
            // After an error, the failure that was already found is still worth saving.
            match shorter.inspect_err(|error| warn(format_args!("{error:#}"))) {
                Ok(Some(failure)) => best = failure,
                Ok(None) | Err(_) => return best,
            }
        }
    }

    /// Returns the first failure or error that `attempt` gives, in order of seed. A failure that
    /// parallel runs may have caused is confirmed alone first.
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
                // Parallel runs of the reference interfere, perhaps through a shared file. Go on
                // with one job.
                jobs = NonZeroUsize::MIN;
                continue;
            }
            if failure.judgement.finding.status != Verdict::TimeLimit.into() {
                return Ok(Some(failure));
            }
            // The parallel runs may have slowed the solution down, so run it again alone.
            if let Some(failure) = self.judge(failure.seed, failure.sample.input)? {
                return Ok(Some(failure));
            }
            untried.start += 1;
        }
        Ok(None)
    }

    /// Runs the reference again, alone, and returns whether it gives the same answer.
    fn has_same_answer(&self, Failure { seed, sample, .. }: &Failure) -> Result<bool> {
        // With a checker, the reference may rightly give a different answer each time.
        let reference =
            self.reference.filter(|_| self.referee.helpers.get(Role::Checker).is_none());
        let Some(reference) = reference else { return Ok(true) };
        let input = Sample { name: String::new(), input: sample.input.clone(), expected: None };
        Ok(self.answer(reference, *seed, &input)? == sample.expected)
    }

    /// Returns the input for `seed`, or `None` if the seed is skipped.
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

    /// Returns the reference's answer, or `None` if the seed is skipped.
    fn answer(&self, reference: Source, seed: u64, sample: &Sample) -> Result<Option<Vec<u8>>> {
        match reference {
            Source::Own(reference) => self.referee.answer(reference, sample).map(Some),
            Source::Archive(solutions) => self.or_skip(seed, solutions.run(&sample.input)?),
        }
    }

    /// Returns what an archive's program printed. If it failed, records the seed as skipped and
    /// returns `None`, or fails if too many seeds have been skipped.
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

    /// Fails if the archive's validator rejects `input`. A validator that cannot be built is
    /// ignored.
    fn validate(&self, input: &[u8]) -> Result<()> {
        match self.validator.map(|validator| validator.run(input)) {
            Some(Ok(Attempt::Failed(reason))) => {
                bail!("{} printed an input that is not valid, as {reason}", self.generator)
            }
            _ => Ok(()),
        }
    }

    /// Gets the answer for `input`, and judges the solution. Returns `None` unless the solution
    /// fails.
    fn judge(&self, seed: u64, input: Vec<u8>) -> Result<Option<Failure>> {
        let mut sample = Sample { name: String::new(), input, expected: None };
        let mut judge = || {
            if let Some(reference) = self.reference {
                let Some(answer) = self.answer(reference, seed, &sample)? else { return Ok(None) };
                sample.expected = Some(answer);
            }
            if self.referee.can_probe_checker(&sample) {
                let mut is_checked = lock(&self.is_checker_checked);
                if !*is_checked {
                    self.referee.probe_checker(&sample)?;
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
            match judgement.finding.status {
                TestStatus::HelperFailed(_) => bail!("{}", judgement.finding.detail.trim_start()),
                TestStatus::NeedsChecker => bail!(
                    "the output is not the reference's, but the problem has several right \
                     answers, so it needs a checker"
                ),
                status if status.is_failure() => self.validate(&sample.input)?,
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
        Ok(judgement.finding.status.is_failure().then_some(Failure { seed, sample, judgement }))
    }
}
