//! Starts the copy of the tool that carries out a round, and stops it if a newer save comes.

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

/// What a round judges.
#[derive(Clone)]
pub struct Turn {
    /// What messages call it.
    pub name: String,
    /// The solutions. If there are none, the command's own arguments choose them.
    pub labels: Vec<String>,
    pub may_copy: bool,
}

pub struct Round {
    pub turn: Turn,
    worker: Arc<Mutex<Child>>,
    /// Where the worker leaves its report.
    folder: TempDir,
    is_cancelled: bool,
}

impl Round {
    pub fn start(turn: Turn) -> Result<Self> {
        let folder = session::temporary_folder()?;
        let mut command = Command::new(env::current_exe()?);
        // It gets the flags that the user gave.
        let given = Vec::from_iter(env::args_os().skip(1));
        let (flags, names) =
            given.split_at(given.iter().position(|it| it == "--").unwrap_or(given.len()));
        command.args(flags).stdin(Stdio::piped());
        command.args(turn.labels.iter().map(|label| format!("--round={label}")));
        command.arg("--report").arg(report_in(&folder)).args(names);
        say("");
        terminal::share();
        let worker = session::start_helper(&mut command).context("cannot start to judge")?;
        Ok(Self { turn, worker, folder, is_cancelled: false })
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled
    }

    /// Whatever it has found or finds is then dropped.
    pub fn cancel(&mut self) {
        self.is_cancelled = true;
    }

    /// Returns whether the round has finished. If it was cancelled, kills its processes first.
    pub fn has_ended(&mut self) -> bool {
        let is_running = matches!(lock(&self.worker).try_wait(), Ok(None));
        !is_running || self.is_cancelled && self.try_to_stop()
    }

    /// `None` if it was cancelled. A worker that has crashed has made no run.
    pub fn into_runs(self) -> Option<Vec<Run>> {
        session::end_helper(&self.worker);
        let read = || serde_json::from_slice(&fs::read(report_in(&self.folder)).ok()?).ok();
        (!self.is_cancelled).then(|| read().unwrap_or_default())
    }

    /// The worker goes first, so that it draws no conclusion from the end of its compilers. Its
    /// supervisors then end their programs, and Cargo stops by itself with its files in order.
    fn try_to_stop(&self) -> bool {
        let mut system = System::new();
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_cmd(UpdateKind::Always);
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
        let family =
            descendants(system.processes(), vec![Pid::from_u32(lock(&self.worker).id())], None);
        // Half a toolchain would stop every later build.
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
        say(format_args!("stopped judging {}, since a file has changed", self.turn.name));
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
