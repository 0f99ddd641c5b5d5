//! Gives tests the inputs and the answers that an archive's programs have to compute.
//!
//! What a program prints is kept by the contents of its sources and of its input, and so is its
//! failure. A second run therefore builds and runs none of them.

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

/// The most disk space that the inputs and answers of all workspaces in one target folder take.
const MOST_BYTES: u64 = 1 << 30;

/// The first byte of a cache entry says which kind of `Attempt` the rest is.
const PRINTED: u8 = b'+';
const FAILED: u8 = b'-';

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// Builds and runs the programs that are needed.
    Full,
    /// Uses only what is kept, and leaves out the archive's tests for which that is not enough.
    OnlyKept,
}

pub struct Completed {
    pub tests: Vec<Test>,
    /// How many tests have no input, because the program that prints it has failed.
    pub lost: usize,
    /// The computed inputs and answers are in it.
    _folder: TempDir,
}

struct Completion<'a> {
    right_solutions: Candidates<'a>,
    generators: Candidates<'a>,
    validator: Candidates<'a>,
    programs: &'a Programs,
    solution: &'a Solution,
    cache: Cache,
    folder: &'a Path,
}

/// What became of one test.
enum Fate {
    Ready(Test),
    /// It can only show a crash or a passed limit, for this reason.
    Unanswered(Test, String),
    /// It has no input, for this reason.
    Lost(String),
    /// It needs a result that is not kept.
    Postponed,
}

/// Completes the tests that need `programs`, and warns of each that stays incomplete.
pub fn complete(
    tests: &[Test],
    programs: &Programs,
    solution: &Solution,
    effort: Effort,
    jobs: NonZeroUsize,
) -> Result<Completed> {
    let _step = Step::start("Computing the archive's answers");
    let folder = session::temporary_folder()?;
    let candidates = |role, sources| Candidates::new(role, sources, programs, solution);
    let target = &solution.target.workspace.metadata().target_directory;
    let completion = Completion {
        right_solutions: candidates(Role::Reference, &programs.right_solutions)?,
        generators: candidates(Role::Generator, &programs.generators)?,
        validator: candidates(Role::Validator, programs.validator.as_slice())?,
        programs,
        solution,
        cache: Cache::new(target.join("oj-judge/.answers")).limited_to(MOST_BYTES),
        folder: folder.path(),
    };
    let (mut ready, mut lost) = (Vec::new(), 0);
    for (test, fate) in tests.iter().zip(completion.fates(tests, effort, jobs)?) {
        let name = printable(&test.name);
        match fate {
            Fate::Ready(test) => ready.push(test),
            Fate::Unanswered(test, reason) => {
                warn(format_args!("{name} has no answer: {reason}"));
                ready.push(test);
            }
            Fate::Lost(reason) => {
                warn(format_args!("{name} is not run: {reason}"));
                lost += 1;
            }
            Fate::Postponed if matches!(test.origin, Origin::Plain) => ready.push(test.clone()),
            Fate::Postponed => {}
        }
    }
    Ok(Completed { tests: ready, lost, _folder: folder })
}

/// A hash of the programs that `complete` may run for these tests. Their files are noted in the
/// solution's record, and nothing is built.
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

impl Completion<'_> {
    fn fates(&self, tests: &[Test], effort: Effort, jobs: NonZeroUsize) -> Result<Vec<Fate>> {
        let kept = (0..tests.len()).map(|index| self.fate(&tests[index], index, Effort::OnlyKept));
        let mut fates = kept.collect::<Result<Vec<_>>>()?;
        let is_open = Vec::from_iter(fates.iter().map(|fate| matches!(fate, Fate::Postponed)));
        if effort == Effort::OnlyKept || !is_open.contains(&true) {
            return Ok(fates);
        }
        let task = |index: usize| is_open[index].then(|| self.fate(&tests[index], index, effort));
        thread::scope(|scope| {
            // It compiles while the validator and the programs that print inputs do.
            if tests.iter().zip(&is_open).any(|(test, &is_open)| is_open && test.answer.is_none()) {
                scope.spawn(|| self.right_solutions.build_first());
            }
            let size = Size { jobs, backlog: NonZeroUsize::MAX };
            for (index, fate) in OrderedPool::new(scope, 0..tests.len(), size, &task) {
                fates[index] = fate?;
            }
            Ok(fates)
        })
    }

    /// `index` keeps the test's temporary files apart from the others'.
    fn fate(&self, test: &Test, index: usize, effort: Effort) -> Result<Fate> {
        let mut test = test.clone();
        let printed = match &test.origin {
            Origin::Plain | Origin::Archive => None,
            Origin::PrintedBy(source) => {
                let sources = slice::from_ref(source);
                let printer =
                    Candidates::new(Role::Generator, sources, self.programs, self.solution)?;
                Some(self.attempt("input", &printer, b"", effort))
            }
            &Origin::Seed(seed) => {
                let key = (self.generators.identity, seed);
                Some(self.kept_or("generated", key, effort, || self.generators.generate(seed)))
            }
        };
        if let Some(printed) = printed {
            match printed {
                None => return Ok(Fate::Postponed),
                Some(Attempt::Failed(reason)) => return Ok(Fate::Lost(reason)),
                Some(Attempt::Printed(input)) => test.input = self.save(index, "in", &input)?,
            }
            test.is_temporary = true;
        }
        if test.answer.is_some() || self.programs.right_solutions.is_empty() {
            return Ok(Fate::Ready(test));
        }
        let input = samples::read(&test.input)?;
        if matches!(test.origin, Origin::Plain) {
            match self.attempt("validation", &self.validator, &input, effort) {
                None => return Ok(Fate::Postponed),
                Some(Attempt::Failed(reason)) => {
                    let reason = format!("it is not known to be a valid input, as {reason}");
                    return Ok(Fate::Unanswered(test, reason));
                }
                Some(Attempt::Printed(_)) => {}
            }
        }
        Ok(match self.attempt("answer", &self.right_solutions, &input, effort) {
            None => Fate::Postponed,
            Some(Attempt::Failed(reason)) => Fate::Unanswered(test, reason),
            Some(Attempt::Printed(answer)) => Fate::Ready(Test {
                answer: Some(self.save(index, "out", &answer)?),
                ends: LineEnds::Computed,
                is_temporary: true,
                ..test
            }),
        })
    }

    /// The kept result of the programs on an input, or else a new one if `effort` allows that.
    fn attempt(
        &self,
        kind: &str,
        candidates: &Candidates,
        input: &[u8],
        effort: Effort,
    ) -> Option<Attempt> {
        self.kept_or(kind, (candidates.identity, input), effort, || candidates.run(input))
    }

    /// The result that is kept under `key`. If there is none, and `effort` allows it, calls `run`.
    fn kept_or(
        &self,
        kind: &str,
        key: impl Hash + Copy,
        effort: Effort,
        run: impl FnOnce() -> Result<Attempt>,
    ) -> Option<Attempt> {
        match self.cache.get_bytes(kind, key).as_deref() {
            Some([PRINTED, output @ ..]) => return Some(Attempt::Printed(output.into())),
            Some([FAILED, reason @ ..]) => {
                return Some(Attempt::Failed(String::from_utf8_lossy(reason).into()))
            }
            _ if effort == Effort::OnlyKept => return None,
            _ => {}
        }
        let attempt = match run() {
            Ok(attempt) => attempt,
            // This is not kept, since the user may yet install a compiler or free the disk.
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
