//! The verdicts.

use crate::helper::Role;
use crate::process::Limit;
use crate::terminal::{BAD, GOOD};
use crate::text::printable;
use oj_bundler::Judge;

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

/// What came of one run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ruling {
    Verdict(Verdict),
    /// The output is valid, and is worth `Finding::points`. It counts as a pass. A score of 0 that
    /// is a failure is WA instead.
    Scored,
    /// The program ran well, but there is nothing to judge its output by.
    NoAnswer,
    /// The output is not the answer, but the problem has other right answers.
    NeedsChecker,
    HelperFailed(Role),
}

impl From<Verdict> for Ruling {
    fn from(verdict: Verdict) -> Self {
        Self::Verdict(verdict)
    }
}

impl Ruling {
    pub const ACCEPTED: Self = Self::Verdict(Verdict::Accepted);

    /// Whether the solution is at fault.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Verdict(_)) && self != Self::ACCEPTED
    }

    /// Whether the output was judged, and found right or worth points.
    pub fn is_pass(self) -> bool {
        matches!(self, Self::ACCEPTED | Self::Scored)
    }

    /// One word for it, in a summary and in JSON.
    pub fn code(self) -> String {
        match self {
            Self::Verdict(verdict) => verdict.names().0.into(),
            Self::Scored => "scored".into(),
            Self::NoAnswer => "no-answer".into(),
            Self::NeedsChecker => "needs-checker".into(),
            Self::HelperFailed(role) => format!("{role}-failed"),
        }
    }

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
    /// Its code, and the English words for it.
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

    /// Its code, and then the judge's own words for it or the English ones.
    pub fn announce(self, judge: Option<&Judge>) -> String {
        let (code, english) = self.names();
        let words =
            judge.and_then(|judge| judge.verdicts.get(code)).map_or(english, String::as_str);
        let style = if self == Self::Accepted { GOOD } else { BAD };
        format!("{style}{code}{style:#} {}", printable(words))
    }
}
