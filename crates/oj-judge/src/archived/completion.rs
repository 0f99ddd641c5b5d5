//! Fills in the test inputs and answers that an archive's programs have to compute.
//!
//! Each program's output, or its failure, is cached under a hash of its sources and its input. A
//! second run therefore builds and runs none of the programs.

use super::{Attempt, Candidates};
use crate::helper::Role;
use crate::pool::{OrderedPool, Size};
use crate::progress::Step;
use crate::project::Solution;
use crate::session;
use crate::suite::{samples, LineEnds, Origin, Programs, Test};
use crate::terminal::warn;
use crate::text::printable;
use anyhow::{Context, Result};
use oj_bundler::{hash, Cache};
use std::hash::Hash;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::{fs, slice, thread};
use tempfile::TempDir;

/// The size limit of the cache, which all workspaces with the same target folder share.
const MOST_BYTES: u64 = 1 << 30;

/// The first byte of a cache entry says which kind of `Attempt` the rest is.
const PRINTED: u8 = b'+';
const FAILED: u8 = b'-';

/// What to do when an input or an answer is not in the cache.
#[derive(Clone, Copy, PartialEq)]
pub enum CacheMode {
    /// Build and run the programs that are needed.
    ComputeMissing,
    /// Run nothing, and leave out the archive's tests that need an uncached result.
    CachedOnly,
}

/// Tests that are ready to run. Their computed files are removed when this is dropped.
pub struct Completed {
    pub tests: Vec<Test>,
    /// How many tests were left out because their generator failed.
    pub lost: usize,
    /// Holds the computed inputs and answers.
    _folder: TempDir,
}

struct TestCompleter<'a> {
    right_solutions: Candidates<'a>,
    generators: Candidates<'a>,
    validator: Candidates<'a>,
    programs: &'a Programs,
    solution: &'a Solution,
    cache: Cache,
    folder: &'a Path,
}

/// The result of trying to complete one test.
enum TestState {
    Ready(Test),
    /// The test has no answer, for the given reason. It can still reveal a crash or an exceeded
    /// limit.
    Unanswered(Test, String),
    /// The test has no input, for the given reason.
    Lost(String),
    /// The test needs a result that is not in the cache.
    Postponed,
}

/// Computes the missing inputs and answers of `tests`, and warns about each that cannot be
/// computed.
pub fn complete(
    tests: &[Test],
    programs: &Programs,
    solution: &Solution,
    mode: CacheMode,
    jobs: NonZeroUsize,
) -> Result<Completed> {
    let _step = Step::start("Computing the archive's answers");
    let folder = session::temporary_folder()?;
    let candidates = |role, sources| Candidates::new(role, sources, programs, solution);
    let target = &solution.target.workspace.metadata().target_directory;
    let completer = TestCompleter {
        right_solutions: candidates(Role::Reference, &programs.right_solutions)?,
        generators: candidates(Role::Generator, &programs.generators)?,
        validator: candidates(Role::Validator, programs.validator.as_slice())?,
        programs,
        solution,
        cache: Cache::new(target.join("oj-judge/.answers")).limited_to(MOST_BYTES),
        folder: folder.path(),
    };
    let (mut ready, mut lost) = (Vec::new(), 0);
    for (test, state) in tests.iter().zip(completer.complete_all(tests, mode, jobs)?) {
        let name = printable(&test.name);
        match state {
            TestState::Ready(test) => ready.push(test),
            TestState::Unanswered(test, reason) => {
                warn(format_args!("{name} has no answer: {reason}"));
                ready.push(test);
            }
            TestState::Lost(reason) => {
                warn(format_args!("{name} is not run: {reason}"));
                lost += 1;
            }
            TestState::Postponed if matches!(test.origin, Origin::Plain) => {
                ready.push(test.clone())
            }
            TestState::Postponed => {}
        }
    }
    Ok(Completed { tests: ready, lost, _folder: folder })
}

/// Returns a hash of the programs that `complete` may run for these tests. Adds their files to the
/// solution's record of inputs, and builds nothing.
pub fn identity(tests: &[Test], programs: &Programs, solution: &Solution) -> Result<u64> {
    let mut roles = Vec::new();
    for test in tests.iter().filter(|test| programs.are_needed_for(test)) {
        if roles.is_empty() {
            roles.push((Role::Reference, &programs.right_solutions[..]));
            roles.push((Role::Generator, &programs.generators));
            roles.push((Role::Validator, programs.validator.as_slice()));
        }
        if let Origin::PrintedBy(source) = &test.origin {
            roles.push((Role::Generator, slice::from_ref(source)));
        }
    }
    let identity =
        |(role, sources)| Ok(Candidates::new(role, sources, programs, solution)?.identity);
    roles.into_iter().map(identity).collect::<Result<Vec<_>>>().map(hash)
}

impl TestCompleter<'_> {
    /// Completes every test from the cache. If `mode` allows, then computes the rest in parallel.
    fn complete_all(
        &self,
        tests: &[Test],
        mode: CacheMode,
        jobs: NonZeroUsize,
    ) -> Result<Vec<TestState>> {
        let cached = (0..tests.len())
            .map(|index| self.complete_one(&tests[index], index, CacheMode::CachedOnly));
        let mut states = cached.collect::<Result<Vec<_>>>()?;
        let is_open =
            Vec::from_iter(states.iter().map(|state| matches!(state, TestState::Postponed)));
        if mode == CacheMode::CachedOnly || !is_open.contains(&true) {
            return Ok(states);
        }
        let task =
            |index: usize| is_open[index].then(|| self.complete_one(&tests[index], index, mode));
        thread::scope(|scope| {
            // Compile a correct solution while the validator and the generators compile.
            if tests.iter().zip(&is_open).any(|(test, &is_open)| is_open && test.answer.is_none()) {
                scope.spawn(|| self.right_solutions.build_first());
            }
            let size = Size { jobs, backlog: NonZeroUsize::MAX };
            for (index, state) in OrderedPool::new(scope, 0..tests.len(), size, &task) {
                states[index] = state?;
            }
            Ok(states)
        })
    }

    /// Gets one test's input, validates it unless it comes from the archive, and gets its answer.
    /// `index` is used to name the test's temporary files.
    fn complete_one(&self, test: &Test, index: usize, mode: CacheMode) -> Result<TestState> {
        let mut test = test.clone();
        let printed = match &test.origin {
            Origin::Plain | Origin::Archive => None,
            Origin::PrintedBy(source) => {
                let sources = slice::from_ref(source);
                let printer =
                    Candidates::new(Role::Generator, sources, self.programs, self.solution)?;
                Some(self.attempt("input", &printer, b"", mode))
            }
            &Origin::Seed(seed) => {
                let key = (self.generators.identity, seed);
                Some(self.cached_or_run("generated", key, mode, || self.generators.generate(seed)))
            }
        };
        if let Some(printed) = printed {
            match printed {
                None => return Ok(TestState::Postponed),
                Some(Attempt::Failed(reason)) => return Ok(TestState::Lost(reason)),
                Some(Attempt::Printed(input)) => test.input = self.save(index, "in", &input)?,
            }
            test.is_temporary = true;
        }
        if test.answer.is_some() || self.programs.right_solutions.is_empty() {
            return Ok(TestState::Ready(test));
        }
        let input = samples::read(&test.input)?;
        if matches!(test.origin, Origin::Plain) {
            match self.attempt("validation", &self.validator, &input, mode) {
                None => return Ok(TestState::Postponed),
                Some(Attempt::Failed(reason)) => {
                    let reason = format!("it is not known to be a valid input, as {reason}");
                    return Ok(TestState::Unanswered(test, reason));
                }
                Some(Attempt::Printed(_)) => {}
            }
        }
        Ok(match self.attempt("answer", &self.right_solutions, &input, mode) {
            None => TestState::Postponed,
            Some(Attempt::Failed(reason)) => TestState::Unanswered(test, reason),
            Some(Attempt::Printed(answer)) => TestState::Ready(Test {
                answer: Some(self.save(index, "out", &answer)?),
                ends: LineEnds::Computed,
                is_temporary: true,
                ..test
            }),
        })
    }

    /// Returns the result of `candidates` on `input`, from the cache if possible.
    fn attempt(
        &self,
        kind: &str,
        candidates: &Candidates,
        input: &[u8],
        mode: CacheMode,
    ) -> Option<Attempt> {
        self.cached_or_run(kind, (candidates.identity, input), mode, || candidates.run(input))
    }

    /// Returns the result that is cached under `key`. If there is none, calls `run` and caches its
    /// result, or returns `None` if `mode` forbids running.
    fn cached_or_run(
        &self,
        kind: &str,
        key: impl Hash + Copy,
        mode: CacheMode,
        run: impl FnOnce() -> Result<Attempt>,
    ) -> Option<Attempt> {
        match self.cache.get_bytes(kind, key).as_deref() {
            Some([PRINTED, output @ ..]) => return Some(Attempt::Printed(output.into())),
            Some([FAILED, reason @ ..]) => {
                return Some(Attempt::Failed(String::from_utf8_lossy(reason).into()))
            }
            _ if mode == CacheMode::CachedOnly => return None,
            _ => {}
        }
        let attempt = match run() {
            Ok(attempt) => attempt,
            // This error is not cached, since the user may yet install a compiler or free the disk.
            Err(error) => return Some(Attempt::Failed(format!("{error:#}"))),
        };
        let entry = match &attempt {
            Attempt::Printed(output) => [&[PRINTED], &output[..]].concat(),
            Attempt::Failed(reason) => [&[FAILED], reason.as_bytes()].concat(),
        };
        self.cache.set_bytes(kind, key, &entry);
        Some(attempt)
    }

    fn save(&self, index: usize, extension: &str, text: &[u8]) -> Result<PathBuf> {
        let path = self.folder.join(format!("{index}.{extension}"));
        fs::write(&path, text).context("cannot write a temporary file")?;
        Ok(path)
    }
}
