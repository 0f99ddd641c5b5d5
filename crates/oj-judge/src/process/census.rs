//! The processes of this machine, and whether a program's are asleep.

use super::clock::Activity;
use super::load::Load;
use super::running::Running;
use super::threads;
use std::collections::HashMap;
use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

const SHOWS_THREADS: bool = cfg!(target_os = "linux");

/// The processes of this machine, as they were at the last refresh.
pub struct Census {
    system: System,
    load: Load,
}

impl Census {
    pub fn new() -> Self {
        Self { system: System::new(), load: Load::new() }
    }

    pub fn refresh(&mut self, which: ProcessesToUpdate) {
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_cpu().with_memory();
        self.system.refresh_processes_specifics(which, true, wanted);
        if !SHOWS_THREADS {
            self.load.refresh();
        }
    }

    /// Closes the handles of the processes that it has seen.
    #[cfg(windows)]
    pub fn forget(&mut self) {
        self.system = System::new();
    }

    /// A program is asleep only if every thread of its whole family is.
    pub fn activity(&self, program: &Running, family: &[&Process]) -> Activity {
        let is_awake = if SHOWS_THREADS {
            // The supervisor's other threads carry a dialogue, and the news of a program's end.
            family.iter().any(|process| threads::awake(process.pid().as_u32()) > 0)
                || threads::awake(std::process::id()) > 1
        } else {
            self.load.is_busy() && !program.is_idle()
        };
        if is_awake {
            Activity::Awake
        } else {
            Activity::Asleep
        }
    }

    pub fn processes(&self) -> &HashMap<Pid, Process> {
        self.system.processes()
    }
}

/// The processes below any of `parents`, without `stranger` and what is below that.
pub fn descendants(
    processes: &HashMap<Pid, Process>,
    mut parents: Vec<Pid>,
    stranger: Option<Pid>,
) -> Vec<&Process> {
    let mut found: Vec<&Process> = Vec::new();
    while let Some(parent) = parents.pop() {
        // Windows reuses the id of a parent that has ended, so an older process is not its child.
        let earliest =
            processes.get(&parent).filter(|_| cfg!(windows)).map_or(0, Process::start_time);
        for (&pid, process) in processes {
            let is_child = process.parent() == Some(parent) && process.start_time() >= earliest;
            if is_child && Some(pid) != stranger && found.iter().all(|other| other.pid() != pid) {
                parents.push(pid);
                found.push(process);
            }
        }
    }
    found
}
