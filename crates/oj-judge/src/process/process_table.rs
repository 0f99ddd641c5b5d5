//! A snapshot of the machine's processes, used to measure a program and to tell if it is asleep.

use super::clock::Activity;
use super::load::Load;
use super::running::RunningProgram;
use super::threads;
use std::collections::HashMap;
use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

/// Whether the system reports the state of each thread.
const SHOWS_THREADS: bool = cfg!(target_os = "linux");

/// The processes of this machine, as they were at the last refresh.
pub struct ProcessTable {
    system: System,
    load: Load,
}

impl ProcessTable {
    pub fn new() -> Self {
        Self { system: System::new(), load: Load::new() }
    }

    /// Reads the CPU time and memory of the given processes again, and drops those that have
    /// exited.
    pub fn refresh(&mut self, which: ProcessesToUpdate) {
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_cpu().with_memory();
        self.system.refresh_processes_specifics(which, true, wanted);
        if !SHOWS_THREADS {
            self.load.refresh();
        }
    }

    /// Empties the table, which closes the process handles that it holds.
    #[cfg(windows)]
    pub fn forget(&mut self) {
        self.system = System::new();
    }

    /// Returns whether `program`, whose processes are `tree`, is asleep.
    ///
    /// On Linux it is asleep only if every thread of every process is. Elsewhere this is a guess:
    /// it counts as awake if the machine is busy and the program has used CPU time recently.
    pub fn activity(&self, program: &RunningProgram, tree: &[&Process]) -> Activity {
        let is_awake = if SHOWS_THREADS {
            // If another thread of the supervisor is awake, the program may be waiting for it:
            // those threads relay the dialogue and report a program's exit.
            tree.iter().any(|process| threads::awake(process.pid().as_u32()) > 0)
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

/// Returns all descendants of `parents`, except for `excluded` and its own descendants.
pub fn descendants(
    processes: &HashMap<Pid, Process>,
    mut parents: Vec<Pid>,
    excluded: Option<Pid>,
) -> Vec<&Process> {
    let mut found: Vec<&Process> = Vec::new();
    while let Some(parent) = parents.pop() {
        // Windows reuses process ids, so a process that is older than its supposed parent is not
        // that parent's child.
        let earliest =
            processes.get(&parent).filter(|_| cfg!(windows)).map_or(0, Process::start_time);
        for (&pid, process) in processes {
            let is_child = process.parent() == Some(parent) && process.start_time() >= earliest;
            if is_child && Some(pid) != excluded && found.iter().all(|other| other.pid() != pid) {
                parents.push(pid);
                found.push(process);
            }
        }
    }
    found
}
