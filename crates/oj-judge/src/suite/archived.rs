//! What a problem's folder in testcase.ac has beside its tests, and how those join the user's own.

use super::listing::{Listing, Place};
use super::package::Package;
use super::samples::{self, Sample, STRESS_PREFIX};
use super::{LineEnds, Test};
use crate::project::{ArchivedProgram, Stored};
use anyhow::Result;
use std::path::Path;

/// How many inputs are generated for a problem that has no test at all.
const GENERATED_TESTS: u64 = 5;

/// The programs of a problem's folder, apart from its checker.
pub struct Programs {
    /// What messages call the folder.
    pub source: String,
    /// The limit that they were written for, whatever the user's is.
    pub time_limit_seconds: f64,
    /// In the order in which they are tried.
    pub right_solutions: Vec<ArchivedProgram>,
    pub generators: Vec<ArchivedProgram>,
    pub validator: Option<ArchivedProgram>,
}

/// Where a test's input comes from.
#[derive(Clone)]
pub enum Origin {
    /// A file of the user's, or of a package that has no right solutions.
    Plain,
    /// A file of an archive, and so known to be a valid input.
    Archive,
    /// An archive's program prints it. The test's `input` is that program's source.
    PrintedBy(ArchivedProgram),
    /// An archive's generators print it for this seed. The test's `input` is a generator's source.
    Seed(u64),
}

/// What a problem's page would give a new solution.
pub struct Statement {
    pub title: Option<String>,
    pub time_limit_seconds: Option<f64>,
    pub memory_limit_mb: Option<u32>,
    pub samples: Vec<Sample>,
}

impl Statement {
    /// `None` if the folder is not one of testcase.ac.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let Some(package) = Package::of_testcase_ac(&Place::new(folder, "")) else {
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
    /// Whether a test needs one of these programs before it can be judged.
    pub fn are_needed_for(&self, test: &Test) -> bool {
        let lacks_answer = test.answer.is_none() && !self.right_solutions.is_empty();
        match test.origin {
            Origin::Plain => lacks_answer && self.validator.is_some(),
            Origin::Archive => lacks_answer,
            Origin::PrintedBy(_) | Origin::Seed(_) => true,
        }
    }

    /// Fits the archive's tests and the user's together. `stored` are the solution's settings.
    pub(super) fn arrange(&mut self, tests: &mut Vec<Test>, stored: &Stored) -> Result<()> {
        drop_copies(tests)?;
        if stored.lacks_checker() {
            // One right answer says nothing about another.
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
/// A copy with no answer does not count, since only the archive's own input is sure to get one.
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

/// Hashes of a test's files, without the spaces at the ends of lines, which a click removes.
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
