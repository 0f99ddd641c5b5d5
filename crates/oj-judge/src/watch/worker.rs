//! The copy of the tool that carries out one round. It prints as `test` does, and copies nothing.

use crate::gate::Changed;
use crate::runner::Run;
use crate::session;
use crate::terminal::report;
use anyhow::Result;
use std::path::PathBuf;
use std::{fs, io, thread};

/// The hidden arguments with which the watching command starts itself.
#[derive(clap::Args)]
pub struct Assignment {
    /// The labels of the solutions, unless the other arguments are to decide.
    #[arg(long = "round", hide = true, requires = "report")]
    pub labels: Vec<String>,
    #[arg(long, hide = true, required = false)]
    report: PathBuf,
}

impl Assignment {
    /// Calls `judge`, prints its error, and writes the runs that it has made into the report.
    pub fn carry_out(&self, judge: impl FnOnce(&mut Vec<Run>) -> Result<()>) -> Result<()> {
        // The input closes when the watching command ends, even if it is killed.
        thread::spawn(|| {
            let _ = io::copy(&mut io::stdin(), &mut io::sink());
            session::interrupt();
        });
        let mut runs = Vec::new();
        // The watching command says what has changed, as it repeats the round.
        judge(&mut runs).err().iter().filter(|error| !error.is::<Changed>()).for_each(report);
        for run in &mut runs {
            // JSON holds no other path.
            run.record.test_folders.retain(|folder| folder.path.to_str().is_some());
        }
        Ok(fs::write(&self.report, serde_json::to_vec(&runs)?)?)
    }
}
