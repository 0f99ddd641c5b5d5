//! Counts the results of a solution's tests for the summary. It keeps no input or output.

use super::Depth;
use crate::judge::{Judgement, TestStatus};
use crate::suite::{Suite, Test};
use crate::text::count;
use std::time::Duration;

/// How many failures are shown in full for each verdict. Different verdicts usually have different
/// causes, so each is counted separately.
const FAILURES_IN_FULL: usize = 3;

/// How many tests with no answer are shown in full. The user has to check their output by eye, but
/// nobody reads a hundred.
const UNANSWERED_IN_FULL: usize = 10;

#[derive(Default)]
pub struct Tally {
    /// The number of tests, including those that have not run.
    pub total: usize,
    pub all: Counts,
    /// The counts for each folder of tests, in the order in which the folders first appeared.
    pub folders: Vec<(String, Counts)>,
    /// The names of the tests that failed, or that could not be judged for lack of a working
    /// checker or interactor.
    pub failed: Vec<(TestStatus, String)>,
    pub slowest: Option<Maximum<Duration>>,
    /// The test with the highest peak memory, in bytes.
    pub largest: Option<Maximum<u64>>,
    pub spaces_may_matter: bool,
    pub digits_may_matter: bool,
    /// How much the solution wrote to standard error, over all tests.
    pub stderr_bytes: u64,
    /// Whether no test was run, since the solution's last pass still holds.
    pub is_unchanged: bool,
    /// Whether all the tests are in the solution's own samples folder.
    are_samples: bool,
}

#[derive(Default)]
pub struct Counts {
    /// How many tests had each status, in the order in which the statuses first appeared.
    pub statuses: Vec<(TestStatus, usize)>,
    /// The total score, if any test has points.
    pub points: Option<f64>,
}

/// The largest amount seen so far, and the name of the first test that used it.
pub struct Maximum<T> {
    pub name: String,
    pub amount: T,
}

impl Tally {
    pub fn of(suite: &Suite) -> Self {
        let dir = suite.solution.target.samples_dir();
        let are_samples = suite.tests.iter().all(|test| test.is_in(&dir));
        Self { total: suite.tests.len(), are_samples, ..Self::default() }
    }

    /// Forgets every result.
    pub fn clear(&mut self) {
        *self = Self { total: self.total, are_samples: self.are_samples, ..Self::default() };
    }

    pub fn add(&mut self, test: &Test, judgement: &Judgement) {
        let Judgement { finding, usage, .. } = judgement;
        self.all.add(judgement);
        entry(&mut self.folders, test.folder().into()).add(judgement);
        if is_fault(finding.status) {
            self.failed.push((finding.status, test.name.clone()));
        }
        Maximum::update(&mut self.slowest, test, usage.cpu);
        if let Some(bytes) = usage.peak_bytes {
            Maximum::update(&mut self.largest, test, bytes);
        }
        self.stderr_bytes += judgement.job.stderr_bytes();
        self.spaces_may_matter |= finding.spaces_may_matter;
        self.digits_may_matter |= finding.digits_may_matter;
    }

    pub fn ran(&self) -> usize {
        self.all.of(|_| true)
    }

    /// Returns how many tests make the run fail. See [`is_fault`].
    pub fn faults(&self) -> usize {
        self.failed.len()
    }

    /// Returns how much to show of the next test, given its status.
    pub fn depth_for(&self, status: TestStatus) -> Depth {
        let alike = self.all.of(|other| other == status);
        match status {
            _ if status.is_pass() => Depth::Reason,
            TestStatus::NoAnswer if alike < UNANSWERED_IN_FULL => Depth::Full,
            TestStatus::NoAnswer => Depth::Line,
            _ if alike < FAILURES_IN_FULL => Depth::Full,
            _ => Depth::Line,
        }
    }

    /// Returns the word that messages use for the tests: "sample" or "test".
    pub fn noun(&self) -> &'static str {
        if self.are_samples {
            "sample"
        } else {
            "test"
        }
    }

    /// Formats a number of tests, as in "3 samples".
    pub fn count(&self, number: usize) -> String {
        count(number, self.noun())
    }

    /// Returns the progress line, such as "Judging: 1 of 3 samples, 0 failed".
    pub fn progress(&self) -> String {
        format!("Judging: {} of {}, {} failed", self.ran(), self.count(self.total), self.faults())
    }
}

impl Counts {
    /// Returns how many tests have a status for which `is_wanted` is true.
    pub fn of(&self, is_wanted: impl Fn(TestStatus) -> bool) -> usize {
        self.statuses.iter().filter(|(status, _)| is_wanted(*status)).map(|(_, count)| count).sum()
    }

    fn add(&mut self, Judgement { finding, .. }: &Judgement) {
        *entry(&mut self.statuses, finding.status) += 1;
        if let Some(points) = finding.points {
            *self.points.get_or_insert(0.0) += points;
        }
    }
}

impl<T: PartialOrd> Maximum<T> {
    fn update(maximum: &mut Option<Self>, test: &Test, amount: T) {
        if maximum.as_ref().is_none_or(|it| amount > it.amount) {
            *maximum = Some(Self { name: test.name.clone(), amount });
        }
    }
}

/// Returns whether a test with this status makes the run fail. Unlike `is_failure`, this includes a
/// checker that is broken or missing.
pub fn is_fault(status: TestStatus) -> bool {
    !status.is_pass() && status != TestStatus::NoAnswer
}

/// Returns the value for `key`, first appending a default value if the key is new.
fn entry<K: PartialEq, V: Default>(list: &mut Vec<(K, V)>, key: K) -> &mut V {
    let at = list.iter().rposition(|(other, _)| *other == key).unwrap_or_else(|| {
        list.push((key, V::default()));
        list.len() - 1
    });
    &mut list[at].1
}
