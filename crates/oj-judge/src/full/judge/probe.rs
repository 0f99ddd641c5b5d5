//! Finds out whether a checker reads the solution's output at all.

use super::{testlib, Papers, Referee, Ruling};
use crate::full::helper::Role;
use crate::full::store::samples::Sample;
use anyhow::{ensure, Result};

impl Referee<'_> {
    /// Fails if the checker seems to be of another style. The sample's answer must not be blank.
    pub fn check_the_checker(&self, sample: &Sample) -> Result<()> {
        let Some(checker) = self.helpers.get(Role::Checker) else { return Ok(()) };
        let finding = testlib::check(checker, &Papers::new(sample, b"")?, self.settings)?;
        ensure!(
            finding.ruling != Ruling::ACCEPTED,
            "{checker} accepts an empty output; set `checker-style`"
        );
        Ok(())
    }
}
