//! Judges a run against an interactor, and decides whose fault a failure is.

use super::checker_files::CheckerFiles;
use super::{ending, helper, Finding, Referee};
use crate::build::Helper;
use crate::process::{Conversation, Job, Limit, Usage};
use crate::suite::samples::Sample;
use anyhow::Result;

/// Advice for a solution that timed out while it and the interactor were both waiting.
const FLUSH: &str = "
    the solution and the interactor seem to wait for each other: end each query with a newline,
    flush the output after it, and read line by line, since the input has no end yet";

pub struct Interaction {
    pub finding: Finding,
    pub usage: Usage,
    /// The interactor's files. A checker may go on to read the output file.
    pub checker_files: CheckerFiles,
}

impl Referee<'_> {
    /// Runs `job` in a dialogue with the interactor. If both fail, decides which failure to report.
    pub(super) fn interact(
        &self,
        job: &Job,
        interactor: &Helper,
        sample: &Sample,
    ) -> Result<Interaction> {
        let checker_files = CheckerFiles::new(sample, b"", self.settings)?;
        let arguments = checker_files.arguments_of_interactor(sample);
        let partner = helper::job(interactor, arguments, b"", self.settings)?;
        let Conversation { solution, interactor: ended, interactor_was_first, solution_was_idle } =
            interactor.files.while_running(|| job.converse(&partner))?;

        let theirs = checker_files.read(interactor, &partner, &ended)?;
        let is_stuck = solution_was_idle && solution.exceeded == Some(Limit::Wall);
        let finding = match ending::find(job, &solution, self.settings)? {
            None => theirs,
            // The interactor rejected first, so the solution's failure may be due to the closed
            // pipe.
            Some(_) if interactor_was_first && !theirs.status.is_pass() => theirs,
            // The interactor is at fault for hanging: had it been waiting for a query, it would
            // have woken up when its input closed.
            Some(_) if is_stuck && ended.exceeded == Some(Limit::Wall) => theirs,
            Some(ours) if is_stuck && !interactor_was_first => {
                Finding { detail: ours.detail + FLUSH, ..ours }
            }
            Some(ours) => ours,
        };
        Ok(Interaction { finding, usage: solution.usage, checker_files })
    }
}
