//! Starts the worker process for a round of judging, and stops it if the round is cancelled.

use crate::process::descendants;
use crate::runner::Run;
use crate::session::{self, lock};
use crate::terminal::{self, say};
use anyhow::{Context, Result};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::{env, fs};
use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};
use tempfile::TempDir;

/// What one round is to judge.
#[derive(Clone)]
pub struct Job {
    /// The name that messages use.
    pub name: String,
    /// The labels of the solutions. If it is empty, the command's own arguments select them.
    pub labels: Vec<String>,
    /// Whether the bundle may be copied to the clipboard if it passes.
    pub may_copy: bool,
}

/// One pass of judging, which runs in a worker process.
pub struct Round {
    pub job: Job,
    worker: Arc<Mutex<Child>>,
    /// The folder in which the worker writes its report.
    folder: TempDir,
    is_cancelled: bool,
}

impl Round {
    pub fn start(job: Job) -> Result<Self> {
        let folder = session::temporary_folder()?;
        let mut command = Command::new(env::current_exe()?);
        // The worker gets the user's own arguments, with the hidden ones added before any `--`.
        let given = Vec::from_iter(env::args_os().skip(1));
        let (flags, names) =
            given.split_at(given.iter().position(|it| it == "--").unwrap_or(given.len()));
        command.args(flags).stdin(Stdio::piped());
        command.args(job.labels.iter().map(|label| format!("--round={label}")));
        command.arg("--report").arg(report_in(&folder)).args(names);
        say("");
        terminal::share();
        let worker = session::start_child(&mut command).context("cannot start to judge")?;
        Ok(Self { job, worker, folder, is_cancelled: false })
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled
    }

    /// Marks the round as cancelled, so that its result is dropped. `poll` stops its processes.
    pub fn cancel(&mut self) {
        self.is_cancelled = true;
    }

    /// Returns whether the round has finished. If it was cancelled, kills its processes first.
    pub fn poll(&mut self) -> bool {
        let is_running = matches!(lock(&self.worker).try_wait(), Ok(None));
        !is_running || self.is_cancelled && self.try_to_stop()
    }

    /// Reads the worker's report. Returns `None` if the round was cancelled, and no runs if the
    /// worker crashed.
    pub fn into_runs(self) -> Option<Vec<Run>> {
        session::wait_for_child(&self.worker);
        let read = || serde_json::from_slice(&fs::read(report_in(&self.folder)).ok()?).ok();
        (!self.is_cancelled).then(|| read().unwrap_or_default())
    }

    /// Kills the worker and its compilers. Returns false, and kills nothing, while rustup installs
    /// a toolchain.
    ///
    /// The worker is killed first, so that it does not report the death of its compilers as an
    /// error. Its supervisors then end their programs, and Cargo exits by itself with its files
    /// intact.
    fn try_to_stop(&self) -> bool {
        let mut system = System::new();
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_cmd(UpdateKind::Always);
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
        let family =
            descendants(system.processes(), vec![Pid::from_u32(lock(&self.worker).id())], None);
        // A half-installed toolchain would break every later build.
        let installs =
            |it: &&Process| is_named(it, "rustup") && it.cmd().contains(&"install".into());
        if family.iter().any(installs) {
            return false;
        }
        let mut worker = lock(&self.worker);
        let _ = worker.kill().and_then(|()| worker.wait());
        for process in
            family.iter().filter(|it| is_named(it, "rustc") || is_named(it, "clippy-driver"))
        {
            process.kill();
        }
        say(format_args!("stopped judging {}, since a file has changed", self.job.name));
        true
    }
}

fn report_in(folder: &TempDir) -> PathBuf {
    folder.path().join("report.json")
}

fn is_named(process: &Process, name: &str) -> bool {
    let own = process.name().to_string_lossy();
    own.trim_end_matches(env::consts::EXE_SUFFIX) == name
}
