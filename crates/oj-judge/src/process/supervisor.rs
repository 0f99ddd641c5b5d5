//! The process that starts programs, watches them, and stops them.

use super::census::Census;
use super::family::{end_all, look_at};
use super::order::{Ending, Order, Task};
use super::running::{create, Running};
use anyhow::{bail, Result};
use serde::Serialize;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;
use wait4::ResUse;

const POLL: Duration = Duration::from_millis(20);

pub enum Event {
    Order(String),
    Ended {
        pid: u32,
        result: io::Result<ResUse>,
    },
    /// The tool has ended, or is about to.
    InputClosed,
    /// This process has been asked to end.
    Signalled,
}

pub struct Supervisor {
    events: Receiver<Event>,
    pub sender: Sender<Event>,
    pub census: Census,
    /// What has cut a run short, and ends the supervisor too.
    dismissal: Option<Event>,
}

/// Carries out the orders on standard input, and then removes the session's `folder`.
pub fn supervise(folder: &Path) -> Result<()> {
    let (sender, events) = mpsc::channel();
    let (orders, signals) = (sender.clone(), sender.clone());
    ctrlc::set_handler(move || drop(signals.send(Event::Signalled)))?;
    thread::spawn(move || {
        for event in io::stdin().lines().map_while(Result::ok).map(Event::Order) {
            let _ = orders.send(event);
        }
        let _ = orders.send(Event::InputClosed);
    });
    let mut supervisor = Supervisor { events, sender, census: Census::new(), dismissal: None };
    loop {
        match supervisor.dismissal.take().map_or_else(|| supervisor.events.recv(), Ok)? {
            Event::Order(order) => supervisor.carry_out(serde_json::from_str(&order)?)?,
            Event::Ended { .. } => {}
            // The tool may go on, and need its folder.
            Event::Signalled => return Ok(()),
            Event::InputClosed => break,
        }
    }
    // If the tool was killed, nobody else is left to do this.
    if crate::session::is_folder(folder) {
        let _ = fs::remove_dir_all(folder);
    }
    Ok(())
}

impl Supervisor {
    fn carry_out(&mut self, order: Order) -> Result<()> {
        match order {
            Order::Run(task) => answer(self.run(&task)),
            Order::Converse { solution, interactor } => {
                answer(self.converse(&solution, &interactor))
            }
        }
    }

    fn run(&mut self, task: &Task) -> Result<Ending> {
        let (stdin, stdout) = (File::open(task.stdin())?, create(&task.stdout())?);
        let mut program = Running::start(task, stdin.into(), stdout.into(), &self.sender)?;
        while !program.has_ended() {
            if self.wait(&mut [&mut program])?.is_none() {
                look_at(&mut self.census, &[&program.family]);
                let family = program.family.with_orphans(&self.census, None);
                program.observe(&family, self.census.activity(&program, &family));
            }
        }
        let orphans_cpu = end_all(&mut self.census, &[&program.family]);
        program.outcome(orphans_cpu)
    }

    /// Waits a moment for one of the programs to end, and returns its id if it does.
    ///
    /// If it fails, it has stopped them all.
    pub fn wait(&mut self, programs: &mut [&mut Running]) -> Result<Option<u32>> {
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
                // No order comes during a run, unless the tool is out of step.
                let is_order = matches!(event, Event::Order(_));
                self.dismissal = Some(if is_order { Event::InputClosed } else { event });
                "the run was interrupted".into()
            }
        };
        end_all(&mut self.census, &Vec::from_iter(programs.iter().map(|it| &it.family)));
        bail!(fault)
    }
}

fn answer(result: Result<impl Serialize>) -> Result<()> {
    let line = serde_json::to_string(&result.map_err(|error| format!("{error:#}")))? + "\n";
    // If the tool has gone, the next event says so.
    let _ = io::stdout().write_all(line.as_bytes());
    Ok(())
}
