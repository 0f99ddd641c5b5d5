//! The main loop of the supervisor process, which starts programs, polls them and kills them.

use super::process_table::ProcessTable;
use super::protocol::{Ending, Request, Task};
use super::running::{create, RunningProgram};
use super::tree::{kill_all, refresh_trees};
use anyhow::{bail, Result};
use serde::Serialize;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;
use wait4::ResUse;

/// How often a running program is checked against its limits.
const POLL: Duration = Duration::from_millis(20);

/// Something that the main loop waits for. Background threads send these over one channel.
pub enum Event {
    /// The tool has sent a request, as a line of JSON.
    Request(String),
    /// A program has exited.
    Ended { pid: u32, result: io::Result<ResUse> },
    /// Standard input has closed, which means that the tool has exited or is about to.
    InputClosed,
    /// The supervisor has received a termination signal.
    Signalled,
}

pub struct Supervisor {
    events: Receiver<Event>,
    pub sender: Sender<Event>,
    pub table: ProcessTable,
    /// The event that interrupted a run, if any. The main loop handles it next, and exits.
    shutdown: Option<Event>,
}

/// Runs as a supervisor: handles the requests on standard input, and answers on standard output.
/// When the input closes, removes `folder`, the tool's temporary folder.
pub fn supervise(folder: &Path) -> Result<()> {
    let (sender, events) = mpsc::channel();
    let (requests, signals) = (sender.clone(), sender.clone());
    ctrlc::set_handler(move || drop(signals.send(Event::Signalled)))?;
    thread::spawn(move || {
        for event in io::stdin().lines().map_while(Result::ok).map(Event::Request) {
            let _ = requests.send(event);
        }
        let _ = requests.send(Event::InputClosed);
    });
    let mut supervisor = Supervisor { events, sender, table: ProcessTable::new(), shutdown: None };
    loop {
        match supervisor.shutdown.take().map_or_else(|| supervisor.events.recv(), Ok)? {
            Event::Request(request) => supervisor.handle(serde_json::from_str(&request)?)?,
            Event::Ended { .. } => {}
            // The tool may still be running, so its folder must stay.
            Event::Signalled => return Ok(()),
            Event::InputClosed => break,
        }
    }
    // If the tool was killed, it could not remove its own folder.
    if crate::session::is_folder(folder) {
        let _ = fs::remove_dir_all(folder);
    }
    Ok(())
}

impl Supervisor {
    fn handle(&mut self, request: Request) -> Result<()> {
        match request {
            Request::Run(task) => answer(self.run(&task)),
            Request::Converse { solution, interactor } => {
                answer(self.converse(&solution, &interactor))
            }
        }
    }

    /// Runs one program until it exits or is killed at a limit, then kills any processes it left.
    fn run(&mut self, task: &Task) -> Result<Ending> {
        let (stdin, stdout) = (File::open(task.stdin())?, create(&task.stdout())?);
        let mut program = RunningProgram::start(task, stdin.into(), stdout.into(), &self.sender)?;
        while !program.has_ended() {
            if self.wait(&mut [&mut program])?.is_none() {
                refresh_trees(&mut self.table, &[&program.tree]);
                let tree = program.tree.with_orphans(&self.table, None);
                program.observe(&tree, self.table.activity(&program, &tree));
            }
        }
        let orphans_cpu = kill_all(&mut self.table, &[&program.tree]);
        program.outcome(orphans_cpu)
    }

    /// Waits up to [`POLL`] for one of `programs` to exit. If one does, records its exit status and
    /// returns its process id.
    ///
    /// If the run is interrupted or waiting fails, kills all the programs and returns an error.
    pub fn wait(&mut self, programs: &mut [&mut RunningProgram]) -> Result<Option<u32>> {
        let fault = match self.events.recv_timeout(POLL) {
            Err(_) => return Ok(None),
            Ok(Event::Ended { pid, result }) => {
                match (programs.iter_mut().find(|program| program.pid == pid), result) {
                    (None, _) => return Ok(None),
                    (Some(program), Ok(ending)) => {
                        program.end(ending);
                        return Ok(Some(pid));
                    }
                    (Some(_), Err(error)) => format!("cannot wait for the program: {error}"),
                }
            }
            Ok(event) => {
                // A request during a run breaks the protocol, so act as if the tool had exited.
                let is_request = matches!(event, Event::Request(_));
                self.shutdown = Some(if is_request { Event::InputClosed } else { event });
                "the run was interrupted".into()
            }
        };
        kill_all(&mut self.table, &Vec::from_iter(programs.iter().map(|it| &it.tree)));
        bail!(fault)
    }
}

/// Sends a result to the tool, as one line of JSON on standard output.
fn answer(result: Result<impl Serialize>) -> Result<()> {
    let line = serde_json::to_string(&result.map_err(|error| format!("{error:#}")))? + "\n";
    // If the tool has exited, the write fails and `InputClosed` arrives next.
    let _ = io::stdout().write_all(line.as_bytes());
    Ok(())
}
