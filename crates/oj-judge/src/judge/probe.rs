//! Finds out whether a checker reads the solution's output at all.
//!
//! One of BOJ's style takes the answer and the output the other way round. Run as testlib's, it
//! would judge the answer, and so accept any output.

use super::{Papers, Referee, Ruling};
use crate::helper::Role;
use crate::project::SETTINGS_FILE;
use crate::suite::samples::Sample;
use anyhow::{bail, Result};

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

    /// Fails if the checker seems to be of another style.
    pub fn check_the_checker(&self, sample: &Sample) -> Result<()> {
        let Some(checker) = self.helpers.get(Role::Checker) else { return Ok(()) };
        let papers = Papers::new(sample, b"", self.settings)?;
        let (job, ending) = papers.run(checker, self.settings)?;
        // On Windows, a failed `assert` or a crash ends with a status such as 0xc0000409.
        let died = ending.failure.as_ref().filter(|it| it.code.is_none_or(|code| code < 0));
        let what = match died {
            Some(failure) if ending.exceeded.is_none() => format!("dies with {failure} on"),
            _ if papers.read(checker, &job, &ending)?.ruling == Ruling::ACCEPTED => {
                "accepts".into()
            }
            _ => return Ok(()),
        };
        bail!(
            "{checker} {what} an empty output, so it may not follow testlib's conventions\n\
             set `checker-style` in {SETTINGS_FILE}: \"boj\" if it takes INPUT ANSWER OUTPUT, \
             \"kattis\" for an output validator, or \"testlib\" if it takes INPUT OUTPUT ANSWER"
        )
    }
}
