//! What is remembered of the tests that have run: counts, and no input or output.

use super::Depth;
use crate::judge::{Judgement, Ruling};
use crate::suite::{Suite, Test};
use crate::text::count;
use std::time::Duration;

/// Of each verdict, since another verdict usually has another cause.
const FAILURES_IN_FULL: usize = 3;

/// The output of a test with no answer is for the user to judge, but nobody reads a hundred.
const UNANSWERED_IN_FULL: usize = 10;

#[derive(Default)]
pub struct Tally {
    /// With those that have not run.
    pub total: usize,
    pub all: Counts,
    /// In the order of their first tests.
    pub folders: Vec<(String, Counts)>,
    /// The tests that failed, or whose checker or interactor did.
    pub failed: Vec<(Ruling, String)>,
    pub slowest: Option<Record<Duration>>,
    /// In bytes of memory.
    pub largest: Option<Record<u64>>,
    pub spaces_may_matter: bool,
    pub digits_may_matter: bool,
    /// What the solution wrote there, in all.
    pub stderr_bytes: u64,
    /// Whether no test was run, since the solution's last pass still holds.
    pub is_unchanged: bool,
    are_samples: bool,
}

#[derive(Default)]
pub struct Counts {
    /// In the order of their first tests.
    pub rulings: Vec<(Ruling, usize)>,
    /// The sum, if any test has points.
    pub points: Option<f64>,
}

/// The first test that used the most of something.
pub struct Record<T> {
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
        if is_fault(finding.ruling) {
            self.failed.push((finding.ruling, test.name.clone()));
        }
        Record::challenge(&mut self.slowest, test, usage.cpu);
        if let Some(bytes) = usage.peak_bytes {
            Record::challenge(&mut self.largest, test, bytes);
        }
        self.stderr_bytes += judgement.job.stderr_bytes();
        self.spaces_may_matter |= finding.spaces_may_matter;
        self.digits_may_matter |= finding.digits_may_matter;
    }

    pub fn ran(&self) -> usize {
        self.all.of(|_| true)
    }

    pub fn faults(&self) -> usize {
        self.failed.len()
    }

    /// How much to show of the next test, if it gets this ruling.
    pub fn depth_for(&self, ruling: Ruling) -> Depth {
        let alike = self.all.of(|other| other == ruling);
        match ruling {
            _ if ruling.is_pass() => Depth::Reason,
            Ruling::NoAnswer if alike < UNANSWERED_IN_FULL => Depth::Full,
            Ruling::NoAnswer => Depth::Line,
            _ if alike < FAILURES_IN_FULL => Depth::Full,
            _ => Depth::Line,
        }
    }

    /// What the tests are called.
    pub fn noun(&self) -> &'static str {
        if self.are_samples {
            "sample"
        } else {
            "test"
        }
    }

    /// Such as "3 samples".
    pub fn count(&self, number: usize) -> String {
        count(number, self.noun())
    }

    /// Such as "Judging: 1 of 3 samples, 0 failed".
    pub fn progress(&self) -> String {
        format!("Judging: {} of {}, {} failed", self.ran(), self.count(self.total), self.faults())
    }
}

impl Counts {
    /// How many tests have such a ruling.
    pub fn of(&self, is_wanted: impl Fn(Ruling) -> bool) -> usize {
        self.rulings.iter().filter(|(ruling, _)| is_wanted(*ruling)).map(|(_, count)| count).sum()
    }

    fn add(&mut self, Judgement { finding, .. }: &Judgement) {
        *entry(&mut self.rulings, finding.ruling) += 1;
        if let Some(points) = finding.points {
            *self.points.get_or_insert(0.0) += points;
        }
    }
}

impl<T: PartialOrd> Record<T> {
    fn challenge(record: &mut Option<Self>, test: &Test, amount: T) {
        if record.as_ref().is_none_or(|it| amount > it.amount) {
            *record = Some(Self { name: test.name.clone(), amount });
        }
    }
}

/// Whether a test with this ruling fails the run.
pub fn is_fault(ruling: Ruling) -> bool {
    !ruling.is_pass() && ruling != Ruling::NoAnswer
}

/// The value for a key, which is added at the end if it is new.
fn entry<K: PartialEq, V: Default>(list: &mut Vec<(K, V)>, key: K) -> &mut V {
    let at = list.iter().rposition(|(other, _)| *other == key).unwrap_or_else(|| {
        list.push((key, V::default()));
        list.len() - 1
    });
    &mut list[at].1
}
