//! BOJ's verdicts.

use crate::process::Limit;
use crate::text::{BAD, GOOD};
use std::fmt;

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

impl From<Limit> for Verdict {
    fn from(limit: Limit) -> Self {
        match limit {
            Limit::Cpu | Limit::Wall => Self::TimeLimit,
            Limit::Memory => Self::MemoryLimit,
            Limit::Output => Self::OutputLimit,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (code, words) = match self {
            Self::Accepted => ("AC", "맞았습니다!!"),
            Self::PresentationError => ("PE", "출력 형식이 잘못되었습니다"),
            Self::WrongAnswer => ("WA", "틀렸습니다"),
            Self::TimeLimit => ("TLE", "시간 초과"),
            Self::MemoryLimit => ("MLE", "메모리 초과"),
            Self::OutputLimit => ("OLE", "출력 초과"),
            Self::RuntimeError => ("RE", "런타임 에러"),
            Self::CompileError => ("CE", "컴파일 에러"),
        };
        let style = if *self == Self::Accepted { GOOD } else { BAD };
        write!(f, "{style}{code}{style:#} {words}")
    }
}
