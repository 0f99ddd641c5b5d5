//! Runs an archive's programs for one role, falling back to the next program when one fails.

use crate::build::Helper;
use crate::helper::{FoundHelper, Role, Start};
use crate::judge::helper;
use crate::project::{ArchivedProgram, Files, Settings, Solution};
use crate::suite::{samples, Programs};
use crate::terminal::warn;
use anyhow::{anyhow, Result};
use oj_bundler::{contents_of, hash, Inputs};
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::sync::OnceLock;
use std::thread;

/// The programs get at least this much stack, whatever the memory limit, as some recurse deeply.
const LEAST_STACK_MB: u32 = 512;

/// A program that has failed this often, and more often than not, is tried last from then on.
const MANY_FAILURES: u32 = 3;

/// The interchangeable programs for one role, such as all the correct solutions of a problem.
pub struct Candidates<'a> {
    role: Role,
    list: Vec<Candidate>,
    /// An error message for each program that was left out because this machine cannot run it.
    pub unusable: Vec<String>,
    /// A hash of the programs' sources, languages and time limit. It is part of the cache key for
    /// their output.
    pub identity: u64,
    solution: &'a Solution,
}

struct Candidate {
    found: FoundHelper,
    settings: Settings,
    /// Set by the first build, to `None` if that build failed.
    built: OnceLock<Option<Helper>>,
    successes: AtomicU32,
    failures: AtomicU32,
}

/// The result of running the programs on one input.
pub enum Attempt {
    /// A program succeeded, and printed this.
    Printed(Vec<u8>),
    /// Every program that could be built has failed. The text describes the first failure.
    Failed(String),
}

impl<'a> Candidates<'a> {
    /// Adds the files of `sources` to the solution's record of inputs. Nothing is built yet.
    pub fn new(
        role: Role,
        sources: &[ArchivedProgram],
        programs: &Programs,
        solution: &'a Solution,
    ) -> Result<Self> {
        let (mut list, mut unusable, mut texts) = (Vec::new(), Vec::new(), Vec::new());
        for source in sources {
            let found = match FoundHelper::of_archive(role, source, &solution.root) {
                Ok(found) => found,
                Err(error) => {
                    unusable.push(format!("{error:#}"));
                    continue;
                }
            };
            let files = Inputs::default();
            found.note_files(&files);
            solution.inputs().extend(&files);
            let contents = files.paths().into_iter().map(|path| contents_of(&path));
            texts.push(hash((&found.name, &source.language, Vec::from_iter(contents))));
            let settings = settings_for(&found, programs, solution.settings()?);
            let (built, successes, failures) = Default::default();
            list.push(Candidate { found, settings, built, successes, failures });
        }
        let identity = hash((texts, programs.time_limit_seconds.to_bits()));
        Ok(Self { role, list, unusable, identity, solution })
    }

    /// Returns how many of the programs are in a language that this machine can run.
    pub fn count(&self) -> usize {
        self.list.len()
    }

    /// The names of the programs that have been built.
    pub fn built_names(&self) -> Vec<&str> {
        let built = self.list.iter().filter(|it| it.built.get().is_some_and(Option::is_some));
        built.map(|it| it.found.name.as_str()).collect()
    }

    /// Builds the programs in order, until one builds.
    pub fn build_first(&self) {
        self.list.iter().find_map(|it| it.helper(self.solution));
    }

    /// Builds all the programs in parallel.
    pub fn build_all(&self) {
        thread::scope(|scope| {
            for candidate in &self.list {
                scope.spawn(|| candidate.helper(self.solution));
            }
        });
    }

    /// Runs the programs in order on `input`, until one succeeds.
    ///
    /// If none succeeds, returns an error if none could be built or one could not be started. That
    /// may be the machine's fault, unlike [`Attempt::Failed`].
    pub fn run(&self, input: &[u8]) -> Result<Attempt> {
        self.run_from(0, None, input)
    }

    /// Generates the input for `seed`. The generators take turns: with two, the seeds 1, 2, 3 and 4
    /// become A's 1, B's 1, A's 2 and B's 2. Each counts from 1, so that a generator which checks
    /// whether its seed is even gets both kinds.
    pub fn generate(&self, seed: u64) -> Result<Attempt> {
        let count = self.count().max(1) as u64;
        let turn = (seed % count + count - 1) % count;
        self.run_from(turn as usize, Some(seed.div_ceil(count)), b"")
    }

    /// Tries the programs from index `first` on, wrapping around. Programs that mostly fail go
    /// last.
    fn run_from(&self, first: usize, seed: Option<u64>, input: &[u8]) -> Result<Attempt> {
        let mut order = Vec::from_iter(&self.list);
        order.rotate_left(first);
        order.sort_by_cached_key(|it| it.mostly_fails());
        let (mut first_failure, mut first_error) = (None, None);
        for candidate in order {
            let Some(helper) = candidate.helper(self.solution) else { continue };
            match candidate.run(helper, seed, input) {
                Ok(Attempt::Failed(failure)) => {
                    if candidate.failures.fetch_add(1, SeqCst) == 0 && self.count() > 1 {
                        warn(&failure);
                    }
                    first_failure.get_or_insert(failure);
                }
                Ok(printed) => {
                    candidate.successes.fetch_add(1, SeqCst);
                    return Ok(printed);
                }
                Err(error) => drop(first_error.get_or_insert(error)),
            }
        }
        match (first_error, first_failure) {
            (Some(error), _) => Err(error),
            (None, Some(failure)) => Ok(Attempt::Failed(failure)),
            (None, None) => {
                let reasons = String::from_iter(self.unusable.iter().map(|it| format!("; {it}")));
                Err(anyhow!("no {} of the archive can be built here{reasons}", self.role))
            }
        }
    }
}

impl Candidate {
    /// Returns the built program. The first call builds it, and prints a warning if that fails.
    fn helper(&self, solution: &Solution) -> Option<&Helper> {
        let build = || {
            let built = Helper::build(&self.found, solution, &self.settings);
            built.inspect_err(|error| warn(format_args!("{error:#}"))).ok()
        };
        self.built.get_or_init(build).as_ref()
    }

    fn run(&self, helper: &Helper, seed: Option<u64>, input: &[u8]) -> Result<Attempt> {
        let job = helper::job(helper, seed.map(|it| it.to_string().into()), input, &self.settings)?;
        Ok(match helper::failure(helper, &job, &helper::run(helper, &job)?)? {
            Some(failure) => Attempt::Failed(failure),
            None => Attempt::Printed(samples::clean(&job.output()?)?),
        })
    }

    fn mostly_fails(&self) -> bool {
        let failures = self.failures.load(SeqCst);
        failures >= MANY_FAILURES && failures > self.successes.load(SeqCst)
    }
}

/// Returns the settings that give an archive's program its limits. The program uses the standard
/// streams, even if the problem has named files.
fn settings_for(found: &FoundHelper, programs: &Programs, own: Settings) -> Settings {
    let seconds = programs.time_limit_seconds;
    let is_interpreted = matches!(found.start, Start::Command(_));
    Settings {
        // This is the extra time that BOJ gives to Python.
        time_limit_seconds: if is_interpreted { 3.0 * seconds + 2.0 } else { seconds },
        memory_limit_mb: own.memory_limit_mb.max(LEAST_STACK_MB),
        stack: None,
        files: Files::default(),
        ..own
    }
}
