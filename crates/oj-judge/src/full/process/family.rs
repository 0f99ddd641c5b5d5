//! Finds the processes that a program has started.

use super::clock::Activity;
use super::platform::{self, Children};
use super::running::Running;
use super::threads;
use std::time::{Duration, Instant};
use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

const SHOWS_THREADS: bool = cfg!(target_os = "linux");

/// The load, in percent of all processors, from which a program may have to wait for one.
const BUSY: f32 = 90.0;

/// The processes of this machine, as they were at the last refresh.
pub struct Census {
    system: System,
    load_measured: Instant,
}

impl Census {
    pub fn new() -> Self {
        Self { system: System::new(), load_measured: Instant::now() }
    }

    pub fn refresh(&mut self) {
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_cpu().with_memory();
        self.system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
        if !SHOWS_THREADS && self.load_measured.elapsed() > sysinfo::MINIMUM_CPU_UPDATE_INTERVAL {
            self.system.refresh_cpu_usage();
            self.load_measured = Instant::now();
        }
    }

    /// A program is asleep only if every thread of its whole family is.
    pub fn activity(&self, program: &Running, family: &[&Process]) -> Activity {
        let is_awake = if SHOWS_THREADS {
            // The supervisor's other threads carry a dialogue, and the news of a program's end.
            family.iter().any(|process| threads::awake(process.pid().as_u32()) > 0)
                || threads::awake(std::process::id()) > 1
        } else {
            self.system.global_cpu_usage() > BUSY && !program.is_idle()
        };
        if is_awake {
            Activity::Awake
        } else {
            Activity::Asleep
        }
    }

    /// A program, its descendants, and the orphans that the supervisor has adopted.
    ///
    /// `stranger` is the supervisor's other program, if it has two.
    pub fn with_orphans(&self, program: u32, stranger: Option<u32>) -> Vec<&Process> {
        self.descendants(&[std::process::id(), program], stranger)
    }

    /// A program and its descendants.
    pub fn family(&self, program: u32) -> Vec<&Process> {
        let mut family = self.descendants(&[program], None);
        let supervisor = Some(Pid::from_u32(std::process::id()));
        match self.system.process(Pid::from_u32(program)) {
            Some(process) if process.parent() == supervisor => family.push(process),
            // The program has ended, and another has its id.
            Some(_) => family.clear(),
            None => {}
        }
        family
    }

    /// Ends whatever these programs have left, and returns the CPU time that it had used.
    pub fn end_all(&mut self, programs: &[u32]) -> Duration {
        let before = platform::cpu_of_reaped();
        let roots = [programs, &[std::process::id()]].concat();
        // Repeated, because a process may start another before it dies.
        let deadline = Instant::now() + Duration::from_secs(5);
        while Instant::now() < deadline {
            let children = platform::reap();
            if children == Children::None {
                break;
            }
            self.refresh();
            // Listed first: once a parent is dead, not every platform knows whose child it was.
            let mut living = self.descendants(&roots, None);
            living.retain(|process| process.status() != ProcessStatus::Zombie);
            programs.iter().for_each(|&program| kill(program, &living));
            if living.is_empty() && children == Children::Unknown {
                break;
            }
        }
        platform::cpu_of_reaped().saturating_sub(before)
    }

    fn descendants(&self, roots: &[u32], stranger: Option<u32>) -> Vec<&Process> {
        let supervisor = self.system.process(Pid::from_u32(std::process::id()));
        let born = supervisor.map_or(0, Process::start_time);
        let mut found: Vec<&Process> = Vec::new();
        let mut parents: Vec<_> = roots.iter().copied().map(Pid::from_u32).collect();
        while let Some(parent) = parents.pop() {
            for (&pid, process) in self.system.processes() {
                // Windows reuses the id of a parent that has ended, so an older process is not ours.
                let is_child = process.parent() == Some(parent) && process.start_time() >= born;
                let is_new = || found.iter().all(|other| other.pid() != pid);
                if is_child && Some(pid.as_u32()) != stranger && is_new() {
                    parents.push(pid);
                    found.push(process);
                }
            }
        }
        found
    }
}

pub fn kill(program: u32, family: &[&Process]) {
    platform::kill_group(program);
    for process in family {
        process.kill();
    }
}
