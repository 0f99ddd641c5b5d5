//! Runs procedural macros, and puts their output in the crate that calls them.

use super::hygiene::Renamer;
use super::plan::{Job, Placement};
use super::shim::{self, History, Request};
use super::splice::Splice;
use crate::base::edition::Edition;
use crate::base::error::Result;
use crate::front::edition;
use crate::names::index::Position;
use crate::project::crates::{Crate, Crates};
use crate::project::setup::Setup;
use crate::syntax::edits::Edits;
use crate::syntax::pretty::format_items;
use crate::syntax::trees::each_under;

pub struct Runner<'a> {
    pub crates: &'a Crates,
    pub caller: &'a Crate,
    /// The edition of the bundle.
    pub edition: Edition,
    pub setup: &'a Setup<'a>,
}

impl Runner<'_> {
    /// Runs the jobs, with one run of rustc for each macro crate, and adds their output to `edits`.
    pub fn run(
        &self,
        jobs: &[Job],
        history: &mut History,
        renamer: &mut Renamer,
        edits: &mut Edits,
    ) -> Result<()> {
        // Let Cargo report a macro that panics or emits an error, since its message has the user's
        // file and line.
        self.setup.cargo.check()?.succeeded()?;
        for (id, krate) in self.crates.iter_enumerated() {
            let jobs: Vec<&Job> = jobs.iter().filter(|job| job.krate == id).collect();
            if jobs.is_empty() {
                continue;
            }
            let requests: Vec<&Request> = jobs.iter().map(|job| &job.request).collect();
            let outputs = shim::run(krate, &requests, history, self.caller, self.setup)?;
            for (job, output) in jobs.iter().zip(outputs) {
                self.put(job, &output, renamer, edits)?;
            }
        }
        Ok(())
    }

    /// Fixes the hygiene and the edition of one job's output, and adds the edit that places it.
    fn put(&self, job: &Job, output: &str, renamer: &mut Renamer, edits: &mut Edits) -> Result<()> {
        let position =
            if let Placement::Call(position) = job.placement { position } else { Position::Item };
        let output = renamer.resolve(output, position, job.range.start)?;
        let output = edition::macro_output(&output, self.edition)?;
        let items = |conditions| {
            each_under(conditions, &output.as_str().into()).map(|it| format_items(it.as_str()))
        };
        match &job.placement {
            Placement::Call(_) => {
                Splice::at(&self.caller.source, job.range.clone()).put(&output, position, edits)?
            }
            Placement::ReplaceItem { conditions, derives } => {
                edits.replace(job.range.clone(), format!("{derives}{}", items(conditions)?));
            }
            Placement::AfterItem { conditions } => {
                edits.insert(job.range.end, format!("\n{}", items(conditions)?));
            }
        }
        Ok(())
    }
}
