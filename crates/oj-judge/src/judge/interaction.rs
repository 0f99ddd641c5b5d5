//! Judges a run against an interactor, and decides whose fault a failure is.

use super::jury::Papers;
use super::{ending, helper, Finding, Referee};
use crate::build::Helper;
use crate::process::{Conversation, Job, Limit, Usage};
use crate::suite::samples::Sample;
use anyhow::Result;

const FLUSH: &str = "
    the solution and the interactor seem to wait for each other: end each query with a newline,
    flush the output after it, and read line by line, since the input has no end yet";

pub struct Interaction {
    pub finding: Finding,
    pub usage: Usage,
    pub papers: Papers,
}

impl Referee<'_> {
    pub(super) fn interact(
        &self,
        job: &Job,
        interactor: &Helper,
        sample: &Sample,
    ) -> Result<Interaction> {
        let papers = Papers::new(sample, b"", self.settings)?;
        let arguments = papers.arguments_of_interactor(sample);
        let partner = helper::job(interactor, arguments, b"", self.settings)?;
        let Conversation { solution, interactor: ended, interactor_was_first, solution_was_idle } =
            interactor.files.while_running(|| job.converse(&partner))?;

        let theirs = papers.read(interactor, &partner, &ended)?;
        let is_stuck = solution_was_idle && solution.exceeded == Some(Limit::Wall);
        let finding = match ending::find(job, &solution, self.settings)? {
            None => theirs,
            // Whatever the solution did next, it did to a closed pipe.
            Some(_) if interactor_was_first && !theirs.ruling.is_pass() => theirs,
            // One that was waiting for a query would have woken when its input closed.
            Some(_) if is_stuck && ended.exceeded == Some(Limit::Wall) => theirs,
            Some(ours) if is_stuck && !interactor_was_first => {
                Finding { detail: ours.detail + FLUSH, ..ours }
            }
            Some(ours) => ours,
        };
        Ok(Interaction { finding, usage: solution.usage, papers })
    }
}
