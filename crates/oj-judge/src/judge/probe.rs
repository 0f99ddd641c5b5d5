//! Finds out whether a checker with no `checker-style` takes its files in testlib's order.
//!
//! A checker of BOJ's style takes the answer and the output the other way round. Run as testlib's,
//! it would judge the answer, and so could accept any output. Two probes guard against that:
//!
//! - Before the first test, the checker gets an empty output, which it must reject or score.
//! - A checker that compares the two files may reject the empty one in either order. So when it
//!   accepts an output that is not the answer, it must also accept with the two files swapped.
//!   The verdict is then the same in both styles.

use super::{Finding, Papers, Referee, Ruling};
use crate::build::Helper;
use crate::helper::Role;
use crate::project::{Settings, SETTINGS_FILE};
use crate::suite::samples::Sample;
use anyhow::{anyhow, Error, Result};

/// The exit status with which a testlib checker says that the jury's own files are at fault.
const TESTLIB_FAIL: i32 = 3;

/// Runs a checker on one input, with any two texts as its output and its answer.
struct Probe<'a> {
    checker: &'a Helper,
    settings: &'a Settings,
    input: &'a [u8],
}

impl Referee<'_> {
    /// Whether an empty output has to be wrong for this sample, and the checker's style is in doubt.
    pub fn can_check_the_checker(&self, sample: &Sample) -> bool {
        let has_answer = sample.expected.as_ref().is_some_and(|it| !it.trim_ascii().is_empty());
        has_answer && self.doubts_the_checker()
    }

    /// After an interactor, the checker reads a file that may rightly be empty.
    pub fn doubts_the_checker(&self) -> bool {
        self.settings.checker_style.is_none()
            && self.helpers.get(Role::Checker).is_some()
            && self.helpers.get(Role::Interactor).is_none()
    }

    /// Fails unless the checker rejects or scores an empty output, as one of testlib's style does.
    pub fn check_the_checker(&self, sample: &Sample) -> Result<()> {
        let Some(probe) = self.probe(sample) else { return Ok(()) };
        let answer = sample.expected.as_deref().unwrap_or_default();
        let empty = probe.check(b"", answer)?;
        match empty.ruling {
            Ruling::ACCEPTED => Err(probe.doubt("accepts an empty output", "")),
            Ruling::HelperFailed(_) => Err(probe.doubt("fails on an empty output", &empty.detail)),
            // The points depend on the third file, and not on the second.
            Ruling::Scored
                if approves(&empty)
                    && probe.check(answer, answer)?.points == empty.points
                    && probe.check(answer, b"")?.points != empty.points =>
            {
                Err(probe.doubt("gives an empty output the points of the answer", ""))
            }
            _ => Ok(()),
        }
    }

    /// Fails if `finding`, which the checker gave for `output`, may be due to the order of its files.
    pub(super) fn check_the_order(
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
            // An answer that is no valid output, such as a hint for the checker, cannot be swapped.
            if !probe.approves(answer, output)?
                && probe.approves(answer, answer)?
                && !probe.blames_the_jury_for_no_answer(answer)?
            {
                let what = "accepts this output, but not when it is swapped with the answer";
                return Err(probe.doubt(what, ""));
            }
        } else if sample.expected.is_none()
            && probe.approves(b"", output)?
            && !probe.approves(b"", b"")?
        {
            return Err(probe.doubt("accepts this output only in the place of the answer", ""));
        }
        Ok(())
    }

    /// `None` if there is no checker whose style is in doubt.
    fn probe<'a>(&'a self, sample: &'a Sample) -> Option<Probe<'a>> {
        let checker = self.helpers.get(Role::Checker).filter(|_| self.doubts_the_checker())?;
        Some(Probe { checker, settings: self.settings, input: &sample.input })
    }
}

impl Probe<'_> {
    fn check(&self, output: &[u8], answer: &[u8]) -> Result<Finding> {
        self.papers(output, answer)?.check(self.checker, self.settings)
    }

    fn approves(&self, output: &[u8], answer: &[u8]) -> Result<bool> {
        Ok(approves(&self.check(output, answer)?))
    }

    /// A checker that does so has shown that it takes its third file for the jury's.
    fn blames_the_jury_for_no_answer(&self, output: &[u8]) -> Result<bool> {
        let (_, ending) = self.papers(output, b"")?.run(self.checker, self.settings)?;
        Ok(ending.failure.is_some_and(|it| it.code == Some(TESTLIB_FAIL)))
    }

    fn papers(&self, output: &[u8], answer: &[u8]) -> Result<Papers> {
        let sample =
            Sample { name: String::new(), input: self.input.into(), expected: Some(answer.into()) };
        Papers::new(&sample, output, self.settings)
    }

    /// The error that stops the run. `detail` is indented lines, or nothing.
    fn doubt(&self, what_it_does: &str, detail: &str) -> Error {
        let separator = if detail.is_empty() { "" } else { "\n" };
        anyhow!(
            "{} {what_it_does}, so it may not follow testlib's conventions{separator}{detail}\n\
             set `checker-style` in {SETTINGS_FILE}: \"boj\" if it takes INPUT ANSWER OUTPUT, \
             \"kattis\" for an output validator, or \"testlib\" if it takes INPUT OUTPUT ANSWER",
            self.checker
        )
    }
}

fn approves(finding: &Finding) -> bool {
    finding.ruling.is_pass() && !finding.scores_nothing()
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}
