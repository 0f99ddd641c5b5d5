//! The possible results of a test, and their names.

use crate::helper::Role;
use crate::process::Limit;
use crate::terminal::{BAD, GOOD};
use crate::text::printable;
use oj_bundler::Judge;

/// A verdict that an online judge can give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Accepted,
    PresentationError,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    CompileError,
}

/// The result of one test: a verdict, a score, or the reason why it could not be judged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TestStatus {
    Verdict(Verdict),
    /// The output is valid, and is worth `Finding::points`. This counts as a pass. A score of 0
    /// that counts as a failure becomes WA instead.
    Scored,
    /// The program exited normally, but there is no answer or checker to judge its output by.
    NoAnswer,
    /// The output differs from the answer, but the problem has several right answers and no
    /// checker.
    NeedsChecker,
    /// The checker or the interactor failed, which says nothing about the solution.
    HelperFailed(Role),
}

impl From<Verdict> for TestStatus {
    fn from(verdict: Verdict) -> Self {
        Self::Verdict(verdict)
    }
}

impl TestStatus {
    pub const ACCEPTED: Self = Self::Verdict(Verdict::Accepted);

    /// Whether the solution is at fault.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Verdict(_)) && self != Self::ACCEPTED
    }

    /// Whether the output was judged, and found right or worth points.
    pub fn is_pass(self) -> bool {
        matches!(self, Self::ACCEPTED | Self::Scored)
    }

    /// Returns the one-word name that the summary and the JSON output use, such as `WA`.
    pub fn code(self) -> String {
        match self {
            Self::Verdict(verdict) => verdict.names().0.into(),
            Self::Scored => "scored".into(),
            Self::NoAnswer => "no-answer".into(),
            Self::NeedsChecker => "needs-checker".into(),
            Self::HelperFailed(role) => format!("{role}-failed"),
        }
    }

    /// Returns the coloured text for a test's line. It prints nothing itself.
    pub fn announce(self, judge: Option<&Judge>) -> String {
        match self {
            Self::Verdict(verdict) => verdict.announce(judge),
            Self::Scored => format!("{GOOD}scored{GOOD:#}"),
            Self::NoAnswer => "not judged: there is no .out file".into(),
            Self::NeedsChecker => format!("not judged: {BAD}it needs a checker{BAD:#}"),
            Self::HelperFailed(role) => format!("not judged: {BAD}the {role} failed{BAD:#}"),
        }
    }
}

impl From<Limit> for Verdict {
    fn from(limit: Limit) -> Self {
        match limit {
            Limit::Cpu | Limit::Wall => Self::TimeLimit,
            Limit::Memory => Self::MemoryLimit,
            Limit::Output => Self::OutputLimit,
        }
    }
}

impl Verdict {
    /// Returns the verdict's abbreviation and its English name.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Accepted => ("AC", "accepted"),
            Self::PresentationError => ("PE", "presentation error"),
            Self::WrongAnswer => ("WA", "wrong answer"),
            Self::TimeLimit => ("TLE", "time limit exceeded"),
            Self::MemoryLimit => ("MLE", "memory limit exceeded"),
            Self::OutputLimit => ("OLE", "output limit exceeded"),
            Self::RuntimeError => ("RE", "runtime error"),
            Self::CompileError => ("CE", "compile error"),
        }
    }

    /// Returns the coloured abbreviation, followed by the judge's own name for the verdict or else
    /// the English one.
    pub fn announce(self, judge: Option<&Judge>) -> String {
        let (code, english) = self.names();
        let words =
            judge.and_then(|judge| judge.verdicts.get(code)).map_or(english, String::as_str);
        let style = if self == Self::Accepted { GOOD } else { BAD };
        format!("{style}{code}{style:#} {}", printable(words))
    }
}
