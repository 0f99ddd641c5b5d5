//! Checks that a checker with no `checker-style` setting takes its files in testlib's order.
//!
//! A checker in BOJ's style takes the answer and the output in the opposite order. Run as
//! testlib's, it would judge the answer, and so could accept any output. Two probes guard
//! against that:
//!
//! - Before the first test, the checker gets an empty output, which it must reject or score.
//! - A checker that compares the two files may reject the empty one in either order. So when it
//!   accepts an output that is not the answer, it must also accept with the two files swapped. The
//!   verdict is then the same in both styles.

use super::{CheckerFiles, Finding, Referee, TestStatus};
use crate::build::Helper;
use crate::helper::Role;
use crate::project::{Settings, SETTINGS_FILE};
use crate::suite::samples::Sample;
use anyhow::{anyhow, Error, Result};

/// The exit code with which a testlib checker says that the input or the answer file is at fault.
const TESTLIB_FAIL: i32 = 3;

/// Runs a checker on one input, with any two texts as its output and its answer.
struct Probe<'a> {
    checker: &'a Helper,
    settings: &'a Settings,
    input: &'a [u8],
}

impl Referee<'_> {
    /// Returns whether the checker needs probing and `sample` suits that: its answer is not blank,
    /// so an empty output must be wrong.
    pub fn can_probe_checker(&self, sample: &Sample) -> bool {
        let has_answer = sample.expected.as_ref().is_some_and(|it| !it.trim_ascii().is_empty());
        has_answer && self.is_checker_style_unknown()
    }

    /// Returns whether there is a checker with no `checker-style`. Interactive problems are left
    /// out, because there the checker reads a file that may rightly be empty.
    pub fn is_checker_style_unknown(&self) -> bool {
        self.settings.checker_style.is_none()
            && self.helpers.get(Role::Checker).is_some()
            && self.helpers.get(Role::Interactor).is_none()
    }

    /// Fails unless the checker rejects or scores an empty output, as one of testlib's style does.
    pub fn probe_checker(&self, sample: &Sample) -> Result<()> {
        let Some(probe) = self.probe(sample) else { return Ok(()) };
        let answer = sample.expected.as_deref().unwrap_or_default();
        let empty = probe.check(b"", answer)?;
        match empty.status {
            TestStatus::ACCEPTED => Err(probe.style_error("accepts an empty output", "")),
            TestStatus::HelperFailed(_) => {
                Err(probe.style_error("fails on an empty output", &empty.detail))
            }
            // The points depend on the third file and not the second, so it takes the third as the
            // output.
            TestStatus::Scored
                if approves(&empty)
                    && probe.check(answer, answer)?.points == empty.points
                    && probe.check(answer, b"")?.points != empty.points =>
            {
                Err(probe.style_error("gives an empty output the points of the answer", ""))
            }
            _ => Ok(()),
        }
    }

    /// Runs the checker with the output and the answer swapped, and fails if `finding`, its verdict
    /// on `output`, may be due to the order of the arguments.
    pub(super) fn probe_argument_order(
        &self,
        sample: &Sample,
        output: &[u8],
        finding: &Finding,
    ) -> Result<()> {
        let Some(probe) = self.probe(sample) else { return Ok(()) };
        let answer = sample.expected.as_deref().unwrap_or_default();
        if words(output).eq(words(answer)) {
            return Ok(());
        }
        if approves(finding) {
            // If the answer is not itself a valid output, such as a hint for the checker, swapping
            // proves nothing.
            if !probe.approves(answer, output)?
                && probe.approves(answer, answer)?
                && !probe.fails_on_empty_answer(answer)?
            {
                let what = "accepts this output, but not when it is swapped with the answer";
                return Err(probe.style_error(what, ""));
            }
        } else if sample.expected.is_none()
            && probe.approves(b"", output)?
            && !probe.approves(b"", b"")?
        {
            return Err(
                probe.style_error("accepts this output only in the place of the answer", "")
            );
        }
        Ok(())
    }

    /// Returns `None` unless there is a checker whose style is unknown.
    fn probe<'a>(&'a self, sample: &'a Sample) -> Option<Probe<'a>> {
        let checker =
            self.helpers.get(Role::Checker).filter(|_| self.is_checker_style_unknown())?;
        Some(Probe { checker, settings: self.settings, input: &sample.input })
    }
}

impl Probe<'_> {
    fn check(&self, output: &[u8], answer: &[u8]) -> Result<Finding> {
        self.checker_files(output, answer)?.check(self.checker, self.settings)
    }

    fn approves(&self, output: &[u8], answer: &[u8]) -> Result<bool> {
        Ok(approves(&self.check(output, answer)?))
    }

    /// Returns whether the checker exits with [`TESTLIB_FAIL`] when its third file is empty. That
    /// shows that it takes the third file as the answer, as testlib does.
    fn fails_on_empty_answer(&self, output: &[u8]) -> Result<bool> {
        let (_, ending) = self.checker_files(output, b"")?.run(self.checker, self.settings)?;
        Ok(ending.failure.is_some_and(|it| it.code == Some(TESTLIB_FAIL)))
    }

    fn checker_files(&self, output: &[u8], answer: &[u8]) -> Result<CheckerFiles> {
        let sample =
            Sample { name: String::new(), input: self.input.into(), expected: Some(answer.into()) };
        CheckerFiles::new(&sample, output, self.settings)
    }

    /// Builds the error that asks the user to set `checker-style`. `detail` is indented lines, or
    /// empty.
    fn style_error(&self, what_it_does: &str, detail: &str) -> Error {
        let separator = if detail.is_empty() { "" } else { "\n" };
        anyhow!(
            "{} {what_it_does}, so it may not follow testlib's conventions{separator}{detail}\n\
             set `checker-style` in {SETTINGS_FILE}: \"boj\" if it takes INPUT ANSWER OUTPUT, \
             \"kattis\" for an output validator, or \"testlib\" if it takes INPUT OUTPUT ANSWER",
            self.checker
        )
    }
}

/// Returns whether the checker accepted the output or gave it more than 0 points.
fn approves(finding: &Finding) -> bool {
    finding.status.is_pass() && !finding.scores_nothing()
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}
