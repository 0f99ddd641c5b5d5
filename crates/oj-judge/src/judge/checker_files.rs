//! Passes files to a checker or an interactor, and reads its verdict. There are three conventions:
//!
//! ```text
//! style     arguments                                   accepted   wrong answer
//! testlib   INPUT OUTPUT ANSWER                         exit 0     exit 1
//! boj       INPUT ANSWER OUTPUT                         exit 0     most other codes, or an abort
//! kattis    INPUT ANSWER FEEDBACK/, output on stdin     exit 42    exit 43
//! ```

use super::trimmed::without_trailing_spaces;
use super::{helper, Finding, TestStatus, Verdict};
use crate::build::Helper;
use crate::excerpt::excerpt;
use crate::helper::Role;
use crate::process::{Ending, Job};
use crate::project::{CheckerStyle, Settings, SETTINGS_FILE};
use crate::session;
use crate::suite::samples::Sample;
use crate::text::indented;
use anyhow::Result;
use std::ffi::OsString;
use std::fs;
use tempfile::TempDir;

const KATTIS_ACCEPTS: i32 = 42;
const KATTIS_REJECTS: i32 = 43;
const WINDOWS_ABORT: i32 = 0xc000_0409_u32.cast_signed();

/// A temporary folder with the input, output and answer files for one run of a checker or
/// interactor.
pub struct CheckerFiles {
    folder: TempDir,
    style: CheckerStyle,
}

impl CheckerFiles {
    /// Writes the files. For an archive's checker, trailing whitespace is removed from the output
    /// and the answer.
    pub fn new(sample: &Sample, output: &[u8], settings: &Settings) -> Result<Self> {
        let style = settings.checker_style.unwrap_or(CheckerStyle::Testlib);
        let checker_files = Self { folder: session::temporary_folder()?, style };
        let answer = sample.expected.as_deref().unwrap_or_default();
        fs::write(checker_files.path("input"), &*sample.input)?;
        for (name, text) in [("output", output), ("answer", answer)] {
            if settings.checker_is_archived {
                fs::write(
                    checker_files.path(name),
                    without_trailing_spaces(text).trim_ascii_end(),
                )?;
            } else {
                fs::write(checker_files.path(name), text)?;
            }
        }
        if style == CheckerStyle::Kattis {
            fs::create_dir(checker_files.path("feedback"))?;
        }
        Ok(checker_files)
    }

    /// Returns the paths to pass to a checker, in the order of its style.
    pub fn arguments(&self) -> [OsString; 3] {
        let names = match self.style {
            CheckerStyle::Testlib => ["input", "output", "answer"],
            CheckerStyle::Boj => ["input", "answer", "output"],
            // Kattis validators append a file name directly to the last argument, so it needs the
            // slash.
            CheckerStyle::Kattis => ["input", "answer", "feedback/"],
        };
        names.map(|name| self.path(name))
    }

    /// Returns the paths to pass to an interactor. In testlib's style, ANSWER is left out if the
    /// sample has no answer.
    pub fn arguments_of_interactor(&self, sample: &Sample) -> Vec<OsString> {
        let lacks_answer = self.style == CheckerStyle::Testlib && sample.expected.is_none();
        self.arguments().into_iter().take(if lacks_answer { 2 } else { 3 }).collect()
    }

    /// Reads the OUTPUT file, which an interactor may have written.
    pub fn output(&self) -> Result<Vec<u8>> {
        Ok(fs::read(self.path("output"))?)
    }

    /// Runs a checker on the files, without interpreting the result.
    pub fn run(&self, checker: &Helper, settings: &Settings) -> Result<(Job, Ending)> {
        let stdin = if self.style == CheckerStyle::Kattis { self.output()? } else { Vec::new() };
        let job = helper::job(checker, self.arguments(), &stdin, settings)?;
        let ending = helper::run(checker, &job)?;
        Ok((job, ending))
    }

    /// Runs a checker on the files, and returns its verdict.
    pub fn check(&self, checker: &Helper, settings: &Settings) -> Result<Finding> {
        let (job, ending) = self.run(checker, settings)?;
        self.read(checker, &job, &ending)
    }

    /// Turns the exit status and messages of a finished checker or interactor into a finding.
    pub fn read(&self, helper: &Helper, job: &Job, ending: &Ending) -> Result<Finding> {
        let mut message = self.feedback("judgemessage.txt").unwrap_or(job.whole_stderr()?);
        // Some checkers that do not use testlib print their message on standard output.
        if message.is_empty() && helper.role == Role::Checker {
            message = job.stdout()?;
        }
        if let Some(for_team) = self.feedback("teammessage.txt").filter(|it| *it != message) {
            message = [message.trim_ascii_end(), &for_team].join(&b'\n');
        }
        let code = ending.failure.as_ref().map_or(Some(0), |failure| failure.code);
        let Some((status, points)) = self.status(ending, &String::from_utf8_lossy(&message)) else {
            let failure = helper::failure(helper, job, ending)?;
            let mut failure = failure.unwrap_or(format!("{helper} failed: it ended with status 0"));
            if self.style == CheckerStyle::Kattis {
                failure +=
                    "\nin the style `kattis` it ends with 42 or 43, and may write either a number \
                     to score.txt or one from 0 to 1 to score_multiplier.txt";
            } else if matches!(code, Some(KATTIS_ACCEPTS | KATTIS_REJECTS)) {
                failure += &format!(
                    "\nif it is Kattis's, set `checker-style = \"kattis\"` in {SETTINGS_FILE}"
                );
            }
            return Ok(Finding::new(TestStatus::HelperFailed(helper.role), indented(&failure)));
        };
        let (role, lines) = (helper.role, excerpt(message.trim_ascii()));
        let detail = if message.is_empty() && (self.style, code) == (CheckerStyle::Testlib, Some(4))
        {
            format!("{role}: the output goes on after the answer")
        } else if message.trim_ascii().is_empty() {
            String::new()
        } else if lines.contains('\n') {
            format!("{role}:\n{lines}")
        } else {
            format!("{role}: {}", lines.trim_start())
        };
        Ok(Finding { points, ..Finding::new(status, indented(&detail)) })
    }

    /// Interprets the exit status, and returns the test's status with any points. Returns `None` if
    /// the helper itself has failed.
    fn status(&self, ending: &Ending, message: &str) -> Option<(TestStatus, Option<f64>)> {
        let scored = |points: f64| Some((TestStatus::Scored, Some(points)));
        let code = ending.failure.as_ref().map_or(Some(0), |failure| failure.code);
        let has_aborted =
            ending.failure.as_ref().is_some_and(|it| it.description.contains("SIGABRT"));
        if ending.exceeded.is_some() {
            return None;
        }
        let verdict = match (self.style, code) {
            (CheckerStyle::Testlib, Some(code)) => match (points_of_testlib(code, message), code) {
                (Some(points), _) => return scored(points),
                (None, 0) => Verdict::Accepted,
                (None, 1) if !is_python_exception(message) => Verdict::WrongAnswer,
                // testlib exits with 4 for extra output after the answer, which is a format error.
                (None, 2 | 4) => Verdict::PresentationError,
                _ => return None,
            },
            (CheckerStyle::Boj, Some(0)) => Verdict::Accepted,
            (CheckerStyle::Boj, None) if has_aborted => Verdict::WrongAnswer,
            // The shell's own codes are left out: 126 and 127 if it cannot start a command, and
            // higher ones for a signal. 134 stands for SIGABRT, as after a failed `assert`.
            (CheckerStyle::Boj, Some(1..=125 | 134 | 255 | -1 | WINDOWS_ABORT)) => {
                if is_python_exception(message) && !message.contains("AssertionError") {
                    return None;
                }
                Verdict::WrongAnswer
            }
            (CheckerStyle::Kattis, Some(KATTIS_ACCEPTS)) => {
                let number = |text: Vec<u8>| first_number(&String::from_utf8_lossy(&text));
                match (self.feedback("score.txt"), self.feedback("score_multiplier.txt")) {
                    (None, None) => Verdict::Accepted,
                    (Some(score), None) => return scored(number(score)?),
                    // A multiplier is applied to a test that is worth one point.
                    (None, Some(share)) => {
                        return scored(number(share).filter(|it| (0.0..=1.0).contains(it))?)
                    }
                    (Some(_), Some(_)) => return None,
                }
            }
            (CheckerStyle::Kattis, Some(KATTIS_REJECTS)) => Verdict::WrongAnswer,
            _ => return None,
        };
        Some((verdict.into(), None))
    }

    /// Reads a file in the Kattis feedback folder. A blank file counts as missing, since validators
    /// create these files before they know whether they need them.
    fn feedback(&self, name: &str) -> Option<Vec<u8>> {
        let text = fs::read(self.folder.path().join("feedback").join(name)).ok()?;
        (!text.trim_ascii().is_empty()).then_some(text)
    }

    fn path(&self, name: &str) -> OsString {
        self.folder.path().join(name).into()
    }
}

/// Extracts the points from a testlib checker's message. `quitp` prints "points N" and exits with
/// 7. `_pc(N)` prints "partially correct (N)" and exits with N.
fn points_of_testlib(code: i32, message: &str) -> Option<f64> {
    // The checker may have printed something else first.
    let after = |start: &str| message.lines().rev().find_map(|line| line.strip_prefix(start));
    let partial =
        after("partially correct (").and_then(|rest| first_number(rest.split(')').next()?));
    // The exit code must match, since the checker may only be quoting a wrong output.
    let partial = partial.filter(|&points| points % 256.0 == f64::from(code % 256));
    partial.or_else(|| first_number(after("points ").filter(|_| code == 7)?))
}

fn first_number(text: &str) -> Option<f64> {
    text.split_whitespace().next()?.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Returns whether `stderr` has a Python traceback. Python exits with 1 after an exception or a
/// syntax error, and that must not be mistaken for a checker's WA.
fn is_python_exception(stderr: &str) -> bool {
    stderr.lines().any(|line| line.starts_with("  File \"") && line.contains("\", line "))
}
