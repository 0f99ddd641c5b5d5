//! The worker's side of a round. A worker prints as `test` does, but never copies to the clipboard.

use crate::gate::Changed;
use crate::runner::Run;
use crate::session;
use crate::terminal::report;
use anyhow::Result;
use std::path::PathBuf;
use std::{fs, io, thread};

/// The hidden arguments that make a process of this tool a worker.
#[derive(clap::Args)]
pub struct Assignment {
    /// The labels of the solutions to judge. If there are none, the other arguments select them.
    #[arg(long = "round", hide = true, requires = "report")]
    pub labels: Vec<String>,
    #[arg(long, hide = true, required = false)]
    report: PathBuf,
}

impl Assignment {
    /// Calls `judge`, prints its error if it fails, and writes the runs that it made to the report.
    pub fn carry_out(&self, judge: impl FnOnce(&mut Vec<Run>) -> Result<()>) -> Result<()> {
        // Standard input closes when the watching process ends, even if that is killed. The worker
        // then stops too.
        thread::spawn(|| {
            let _ = io::copy(&mut io::stdin(), &mut io::sink());
            session::interrupt();
        });
        let mut runs = Vec::new();
        // A `Changed` error is not printed here: the watching process reports it when it repeats
        // the round.
        judge(&mut runs).err().iter().filter(|error| !error.is::<Changed>()).for_each(report);
        for run in &mut runs {
            // JSON cannot hold a path that is not UTF-8.
            run.record.test_folders.retain(|folder| folder.path.to_str().is_some());
        }
        Ok(fs::write(&self.report, serde_json::to_vec(&runs)?)?)
    }
}
