//! Hands an order to a supervisor that is free, and starts one if none is.

use super::order::Order;
use super::platform;
use crate::session::{self, lock};
use anyhow::{anyhow, Context, Result};
use serde::de::DeserializeOwned;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Arc, Mutex};

static FREE: Mutex<Vec<Supervisor>> = Mutex::new(Vec::new());

/// Why each run failed that did. What spoils one run, such as a full disk, spoils those beside it,
/// which cannot tell once its files are gone.
static FAULTS: Mutex<Vec<String>> = Mutex::new(Vec::new());

struct Supervisor {
    /// Shared with the session, which ends it.
    process: Arc<Mutex<Child>>,
    answers: BufReader<ChildStdout>,
}

pub fn send<T: DeserializeOwned>(order: &Order) -> Result<T> {
    let earlier_faults = lock(&FAULTS).len();
    let free = lock(&FREE).pop();
    let mut supervisor = free.map_or_else(Supervisor::start, Ok)?;
    let answer = supervisor.ask(order).context("cannot run the program")?;
    lock(&FREE).push(supervisor);
    let result = serde_json::from_str::<Result<T, String>>(&answer)?;
    let mut faults = lock(&FAULTS);
    let result = match (result, faults.get(earlier_faults)) {
        (Err(fault), _) => {
            // With the lock held, so that no run starts on the full disk and ends on a free one.
            let (Order::Run(task) | Order::Converse { solution: task, .. }) = order;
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
        let process = session::start_helper(&mut command).context("cannot start a supervisor")?;
        let answers = lock(&process).stdout.take().context("the supervisor has no output")?;
        Ok(Self { process, answers: BufReader::new(answers) })
    }

    fn ask(&mut self, order: &Order) -> Result<String> {
        const GONE: &str = "its supervisor has ended";
        let line = serde_json::to_string(order)? + "\n";
        lock(&self.process).stdin.as_mut().context(GONE)?.write_all(line.as_bytes())?;
        Ok((&mut self.answers).lines().next().context(GONE)??)
    }
}
