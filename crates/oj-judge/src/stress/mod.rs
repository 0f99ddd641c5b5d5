//! Looks for an input on which a solution fails, and then for a shorter one.

mod progress;

use crate::build::Helper;
use crate::excerpt::excerpt;
use crate::judge::{helper, Judgement, LineEnds, Referee, Ruling};
use crate::store::samples::Sample;
use crate::terminal::{say, warn};
use crate::text::{count, indented};
use anyhow::{bail, Context, Result};
use progress::Progress;
use std::time::{Duration, Instant};

/// The search for a shorter input ends after this many seeds in a row have given none. A count,
/// unlike a time, gives the same result on every run.
const PATIENCE: u64 = 200;

/// Slow programs end that search early.
const LONGEST_SHORTENING: Duration = Duration::from_secs(15);

pub struct Search<'a> {
    pub referee: Referee<'a>,
    pub generator: &'a Helper,
    pub reference: Option<&'a Helper>,
}

pub struct Failure {
    pub seed: u64,
    /// It has no name yet.
    pub sample: Sample,
    pub judgement: Judgement,
}

impl Search<'_> {
    /// An error is a helper's fault, and never the solution's.
    pub fn run(&self, first_seed: u64, runs: u32) -> Result<Option<Failure>> {
        let Some(first) = self.find(first_seed, runs)? else { return Ok(None) };
        let ruling = first.judgement.finding.ruling.announce(None);
        let size = count(first.sample.input.len(), "byte");
        say(format_args!(
            "seed {} gives {ruling}, on {size}; looking for a shorter input",
            first.seed
        ));
        let shortest = self.shorten(first);
        if self.generate(shortest.seed).is_ok_and(|input| input != shortest.sample.input) {
            warn(format_args!("{} prints another input for the same seed", self.generator));
        }
        Ok(Some(shortest))
    }

    fn find(&self, first_seed: u64, runs: u32) -> Result<Option<Failure>> {
        let mut progress = Progress::new(runs);
        let (mut first_input, mut has_variety) = (None, runs == 1);
        for run in 0..runs {
            let seed = first_seed.wrapping_add(run.into());
            let input = self.generate(seed)?;
            has_variety |= *first_input.get_or_insert_with(|| input.clone()) != input;
            if let Some(failure) = self.judge(seed, input)? {
                return Ok(Some(failure));
            }
            progress.advance();
        }
        drop(progress);
        if !has_variety {
            warn(format_args!("{} printed the same input for every seed", self.generator));
        }
        Ok(None)
    }

    fn shorten(&self, mut best: Failure) -> Failure {
        let (started, mut seed) = (Instant::now(), best.seed);
        while seed.wrapping_sub(best.seed) < PATIENCE {
            if started.elapsed() > LONGEST_SHORTENING {
                say(format_args!(
                    "time ran out at seed {seed}; a later one may give a shorter input"
                ));
                break;
            }
            seed = seed.wrapping_add(1);
            let shorter = |input: Vec<u8>| match input.len() < best.sample.input.len() {
                true => self.judge(seed, input),
                false => Ok(None),
            };
            match self.generate(seed).and_then(shorter) {
                Ok(Some(failure)) => best = failure,
                Ok(None) => {}
                // The failure that was found is still worth saving.
                Err(error) => {
                    warn(format_args!("{error:#}"));
                    break;
                }
            }
        }
        best
    }

    fn generate(&self, seed: u64) -> Result<Vec<u8>> {
        let argument = Some(seed.to_string().into());
        let input = helper::output(self.generator, argument, b"", self.referee.settings);
        input.with_context(|| format!("on seed {seed}"))
    }

    fn judge(&self, seed: u64, input: Vec<u8>) -> Result<Option<Failure>> {
        let mut sample = Sample { name: String::new(), input, expected: None };
        let mut judge = || {
            let answer = self.reference.map(|it| self.referee.answer(it, &sample));
            sample.expected = answer.transpose()?;
            let judgement = self.referee.judge(&sample, LineEnds::Exact)?;
            if let Ruling::HelperFailed(_) = judgement.finding.ruling {
                bail!("{}", judgement.finding.detail.trim_start());
            }
            Ok(judgement)
        };
        let judgement = match judge() {
            Ok(judgement) => judgement,
            Err(error) => {
                let input = indented(&format!("input:\n{}", excerpt(&sample.input)));
                bail!("on seed {seed}: {error:#}\n{input}")
            }
        };
        Ok(judgement.finding.ruling.is_failure().then_some(Failure { seed, sample, judgement }))
    }
}
