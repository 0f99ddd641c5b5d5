//! The tool's side of the protocol: sends a request to an idle supervisor, or starts a new one.

use super::platform;
use super::protocol::Request;
use crate::session::{self, lock};
use anyhow::{anyhow, Context, Result};
use serde::de::DeserializeOwned;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Arc, Mutex};

/// The supervisors that are waiting for a request.
static IDLE: Mutex<Vec<Supervisor>> = Mutex::new(Vec::new());

/// The error of every run that has failed so far. A cause such as a full disk also spoils the runs
/// in parallel, which cannot detect it once the failed run's files are removed.
static FAULTS: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// The tool's connection to a supervisor process.
struct Supervisor {
    /// Shared with `session`, which waits for the process when the command ends.
    process: Arc<Mutex<Child>>,
    answers: BufReader<ChildStdout>,
}

/// Sends a request to a supervisor, and waits for the result. Also fails if any other run failed
/// while this one was in progress.
pub fn send<T: DeserializeOwned>(request: &Request) -> Result<T> {
    let earlier_faults = lock(&FAULTS).len();
    let free = lock(&IDLE).pop();
    let mut supervisor = free.map_or_else(Supervisor::start, Ok)?;
    let answer = supervisor.ask(request).context("cannot run the program")?;
    lock(&IDLE).push(supervisor);
    let result = serde_json::from_str::<Result<T, String>>(&answer)?;
    let mut faults = lock(&FAULTS);
    let result = match (result, faults.get(earlier_faults)) {
        (Err(fault), _) => {
            // Free the space under the lock, so that a run cannot start on the full disk and then
            // end on the freed one without seeing this error.
            let (Request::Run(task) | Request::Converse { solution: task, .. }) = request;
            let _ = std::fs::remove_dir_all(&task.dir);
            faults.push(fault.clone());
            Err(fault)
        }
        (Ok(_), Some(fault)) => Err(fault.clone()),
        (Ok(outcome), None) => Ok(outcome),
    };
    result.map_err(|fault| anyhow!(fault))
}

impl Supervisor {
    fn start() -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg("supervise").arg(session::begin()?);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        platform::detach(&mut command);
        let process = session::start_child(&mut command).context("cannot start a supervisor")?;
        let answers = lock(&process).stdout.take().context("the supervisor has no output")?;
        Ok(Self { process, answers: BufReader::new(answers) })
    }

    /// Writes a request, and reads the line that answers it.
    fn ask(&mut self, request: &Request) -> Result<String> {
        const GONE: &str = "its supervisor has ended";
        let line = serde_json::to_string(request)? + "\n";
        lock(&self.process).stdin.as_mut().context(GONE)?.write_all(line.as_bytes())?;
        Ok((&mut self.answers).lines().next().context(GONE)??)
    }
}
