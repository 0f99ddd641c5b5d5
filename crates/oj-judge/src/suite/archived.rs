//! The programs and samples in a problem's folder of testcase.ac, and how the folder's tests are
//! combined with the user's own.

use super::listing::{Listing, Location};
use super::package::Package;
use super::samples::{self, Sample, STRESS_PREFIX};
use super::{LineEnds, Test};
use crate::project::{ArchivedProgram, Stored};
use anyhow::Result;
use std::path::Path;

/// How many inputs are generated for a problem that has no test at all.
const GENERATED_TESTS: u64 = 5;

/// The programs in a problem's folder, apart from its checker.
pub struct Programs {
    /// The folder's name in messages.
    pub source: String,
    /// The time limit that the programs were written for, even if the user has set another.
    pub time_limit_seconds: f64,
    /// The known-correct solutions, in the order in which they are tried.
    pub right_solutions: Vec<ArchivedProgram>,
    pub generators: Vec<ArchivedProgram>,
    pub validator: Option<ArchivedProgram>,
}

/// Where a test's input comes from.
#[derive(Clone)]
pub enum Origin {
    /// The input is the user's file, or is from a package that has no correct solutions to run.
    Plain,
    /// The input is a file of an archive, and so is known to be valid.
    Archive,
    /// A program of an archive prints the input. The test's `input` is that program's source.
    PrintedBy(ArchivedProgram),
    /// An archive's generators print the input for this seed. The test's `input` is a generator's
    /// source.
    Seed(u64),
}

/// The title, limits and samples that a problem's page would show. `new` copies them.
pub struct Statement {
    pub title: Option<String>,
    pub time_limit_seconds: Option<f64>,
    pub memory_limit_mb: Option<u32>,
    pub samples: Vec<Sample>,
}

impl Statement {
    /// Reads a problem's folder. Returns `None` if it is not in testcase.ac's format.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let Some(package) = Package::of_testcase_ac(&Location::new(folder, "")) else {
            return Ok(None);
        };
        let mut listing = Listing::default();
        let Stored { title, time_limit_seconds, memory_limit_mb, .. } =
            package.read(&mut listing)?.settings;
        let mut tests = listing.tests;
        tests.retain(|test| test.name.starts_with("sample") && test.answer.is_some());
        tests.sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
        let samples = tests.iter().map(Test::read).collect::<Result<_>>()?;
        Ok(Some(Self { title, time_limit_seconds, memory_limit_mb, samples }))
    }
}

impl Programs {
    /// Returns whether one of these programs must run before a test can be judged.
    pub fn are_needed_for(&self, test: &Test) -> bool {
        let lacks_answer = test.answer.is_none() && !self.right_solutions.is_empty();
        match test.origin {
            Origin::Plain => lacks_answer && self.validator.is_some(),
            Origin::Archive => lacks_answer,
            Origin::PrintedBy(_) | Origin::Seed(_) => true,
        }
    }

    /// Combines the archive's tests with the user's. It drops duplicates, adds generated tests if
    /// there is no test at all, and moves those that need a program to the end. `stored` holds the
    /// solution's settings.
    pub(super) fn arrange(&mut self, tests: &mut Vec<Test>, stored: &Stored) -> Result<()> {
        drop_copies(tests)?;
        if stored.lacks_checker() {
            // Several answers are right, so comparing with one solution's answer would mislead.
            self.right_solutions.clear();
        }
        if stored.reference.is_none() && !self.right_solutions.is_empty() {
            let saved = tests.iter_mut().filter(|test| test.name.starts_with(STRESS_PREFIX));
            saved.for_each(|test| test.ends = LineEnds::Computed);
        }
        if let ([], [generator, ..]) = (&tests[..], &self.generators[..]) {
            tests.extend((1..=GENERATED_TESTS).map(|seed| Test {
                name: format!("seed-{seed}"),
                input: generator.path.clone(),
                answer: None,
                ends: LineEnds::Computed,
                origin: Origin::Seed(seed),
                is_temporary: true,
                may_score_zero: false,
            }));
        }
        tests.sort_by_key(|test| self.are_needed_for(test));
        Ok(())
    }
}

/// Drops the archive's tests that the user has too, such as the samples that `new` has copied.
///
/// A user's copy without an answer does not count, since only the archive's own input is sure to
/// get an answer computed.
fn drop_copies(tests: &mut Vec<Test>) -> Result<()> {
    let mut own = Vec::new();
    let is_own = |test: &&Test| matches!(test.origin, Origin::Plain) && test.answer.is_some();
    for test in tests.iter().filter(is_own) {
        own.push(Fingerprint::of(test)?);
    }
    let mut kept = Vec::new();
    for test in tests.drain(..) {
        if matches!(test.origin, Origin::Archive) && !own.is_empty() {
            let theirs = Fingerprint::of(&test)?;
            if own.contains(&theirs) {
                continue;
            }
        }
        kept.push(test);
    }
    *tests = kept;
    Ok(())
}

/// Hashes of a test's files. Trailing spaces are left out, since Competitive Companion removes
/// them.
#[derive(PartialEq)]
struct Fingerprint {
    input: u64,
    answer: Option<u64>,
}

impl Fingerprint {
    fn of(test: &Test) -> Result<Self> {
        let hash = |path: &Path| {
            let text = samples::read(path)?;
            let lines = text.trim_ascii_end().split(|&byte| byte == b'\n');
            anyhow::Ok(oj_bundler::hash(Vec::from_iter(lines.map(<[u8]>::trim_ascii_end))))
        };
        let answer = test.answer.as_deref().map(hash).transpose()?;
        Ok(Self { input: hash(&test.input)?, answer })
    }
}
