//! testlib's conventions: the files that a checker or an interactor gets, and its exit status.

use super::{helper, Finding, Ruling, Verdict};
use crate::full::build::Helper;
use crate::full::excerpt::excerpt;
use crate::full::process::{Ending, Job};
use crate::full::store::samples::Sample;
use crate::project::Settings;
use crate::session;
use crate::text::indented;
use anyhow::Result;
use std::ffi::OsString;
use std::fs;
use tempfile::TempDir;

/// A sample and an output, as clean files.
pub struct Papers(TempDir);

impl Papers {
    pub fn new(sample: &Sample, output: &[u8]) -> Result<Self> {
        let papers = Self(session::temporary_folder()?);
        let answer = sample.expected.as_deref().unwrap_or_default();
        for (path, text) in papers.paths().iter().zip([&sample.input, output, answer]) {
            fs::write(path, text)?;
        }
        Ok(papers)
    }

    /// INPUT, OUTPUT and ANSWER.
    pub fn paths(&self) -> [OsString; 3] {
        ["input", "output", "answer"].map(|name| self.0.path().join(name).into())
    }

    /// What an interactor has written to OUTPUT.
    pub fn output(&self) -> Result<Vec<u8>> {
        let [_, output, _] = self.paths();
        Ok(fs::read(output)?)
    }
}

pub fn check(checker: &Helper, papers: &Papers, settings: &Settings) -> Result<Finding> {
    let job = helper::job(checker, papers.paths(), b"", settings)?;
    let outcome = helper::run(checker, &job)?;
    // Some checkers that do not use testlib print their message on standard output.
    let stderr = job.stderr()?;
    let message = if stderr.is_empty() { job.stdout()? } else { stderr };
    read(checker, &job, &outcome, &message)
}

/// What a checker or an interactor has found.
pub fn read(helper: &Helper, job: &Job, outcome: &Ending, message: &[u8]) -> Result<Finding> {
    let code = outcome.failure.as_ref().map_or(Some(0), |failure| failure.code);
    let verdict = match code.filter(|_| outcome.exceeded.is_none()) {
        Some(0) => Verdict::Accepted,
        Some(1) if !is_python_exception(message) => Verdict::WrongAnswer,
        // testlib's 4, for output after the answer, is one of its format errors.
        Some(2 | 4) => Verdict::PresentationError,
        _ => {
            let failure = helper::failure(helper, job, outcome)?.unwrap_or_default();
            return Ok(Finding::new(Ruling::HelperFailed(helper.role), indented(&failure)));
        }
    };
    let role = helper.role;
    let lines = excerpt(message.trim_ascii());
    let detail = match code {
        Some(4) if message.is_empty() => format!("{role}: the output goes on after the answer"),
        _ if message.trim_ascii().is_empty() => String::new(),
        _ if lines.contains('\n') => format!("{role}:\n{lines}"),
        _ => format!("{role}: {}", lines.trim_start()),
    };
    Ok(Finding::new(verdict, indented(&detail)))
}

/// Python exits with 1 after an exception or a syntax error, as a checker does for WA.
fn is_python_exception(stderr: &[u8]) -> bool {
    let is_frame = |line: &str| line.starts_with("  File \"") && line.contains("\", line ");
    // The first line has lost its indent.
    format!("  {}", String::from_utf8_lossy(stderr)).lines().any(is_frame)
}
