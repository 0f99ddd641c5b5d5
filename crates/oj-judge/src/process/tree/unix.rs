//! On Unix, a program's process tree is a new process group, plus any descendants that leave it.

use super::KILL_TIMEOUT;
use crate::process::process_table::{descendants, ProcessTable};
use nix::sys::resource::{getrusage, UsageWho};
use nix::sys::signal::{killpg, Signal};
use nix::sys::time::TimeValLike;
use nix::sys::wait::{waitpid, WaitPidFlag, WaitStatus};
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use sysinfo::{Pid, Process, ProcessStatus, ProcessesToUpdate};

/// Whether a descendant becomes the supervisor's child when its parent ends.
const ADOPTS_ORPHANS: bool = cfg!(target_os = "linux");

pub struct ProcessTree {
    /// The program's process id, which is also the id of the group.
    leader: Pid,
}

impl ProcessTree {
    /// Starts `command` as the leader of a new process group.
    pub fn start(command: &mut Command) -> io::Result<(Child, Self)> {
        // As a subreaper, the supervisor adopts orphans, so it finds even those that left the
        // group.
        #[cfg(target_os = "linux")]
        let _ = nix::sys::prctl::set_child_subreaper(true);
        let child = command.process_group(0).spawn()?;
        let leader = Pid::from_u32(child.id());
        Ok((child, Self { leader }))
    }

    /// Returns the program and its descendants.
    pub fn members<'a>(&self, table: &'a ProcessTable) -> Vec<&'a Process> {
        let mut members = descendants(table.processes(), vec![self.leader], None);
        match table.processes().get(&self.leader) {
            Some(process) if process.parent() == Some(supervisor()) => members.push(process),
            // The program has exited, and an unrelated process has reused its id.
            Some(_) => members.clear(),
            None => {}
        }
        members
    }

    /// Returns the program, its descendants, and the orphans that the supervisor has adopted.
    ///
    /// `excluded` is the supervisor's other program, if it is running two.
    pub fn with_orphans<'a>(
        &self,
        table: &'a ProcessTable,
        excluded: Option<&Self>,
    ) -> Vec<&'a Process> {
        descendants(
            table.processes(),
            vec![supervisor(), self.leader],
            excluded.map(|it| it.leader),
        )
    }

    /// Returns `None`, since Unix does not total the CPU time of a process group.
    pub fn cpu(&self) -> Option<Duration> {
        None
    }

    /// Kills the process group, and also each of `members`, which may have left the group.
    pub fn kill(&self, members: &[&Process]) {
        // This fails harmlessly if the group no longer exists.
        let _ = killpg(nix::unistd::Pid::from_raw(self.leader.as_u32() as i32), Signal::SIGKILL);
        for process in members {
            process.kill();
        }
    }
}

/// Refreshes the whole table, since any process may turn out to be a descendant.
pub fn refresh_trees(table: &mut ProcessTable, _: &[&ProcessTree]) {
    table.refresh(ProcessesToUpdate::All);
}

/// Kills and reaps every process that is left in `trees`, and returns the CPU time they had used.
pub fn kill_all(table: &mut ProcessTable, trees: &[&ProcessTree]) -> Duration {
    let before = cpu_of_reaped();
    let deadline = Instant::now() + KILL_TIMEOUT;
    while Instant::now() < deadline {
        let has_children = reap();
        if ADOPTS_ORPHANS && !has_children {
            break;
        }
        table.refresh(ProcessesToUpdate::All);
        // List before killing: on some platforms, a child cannot be traced once its parent is dead.
        let roots = trees.iter().map(|tree| tree.leader).chain([supervisor()]);
        let mut living = descendants(table.processes(), roots.collect(), None);
        living.retain(|process| process.status() != ProcessStatus::Zombie);
        trees.iter().for_each(|tree| tree.kill(&living));
        if !ADOPTS_ORPHANS && living.is_empty() {
            break;
        }
    }
    cpu_of_reaped().saturating_sub(before)
}

fn supervisor() -> Pid {
    Pid::from_u32(std::process::id())
}

/// Reaps the children that have exited, and returns whether any child is still alive.
fn reap() -> bool {
    loop {
        match waitpid(None, Some(WaitPidFlag::WNOHANG)) {
            Ok(WaitStatus::StillAlive) => return true,
            Ok(_) => {}
            Err(_) => return false,
        }
    }
}

/// Returns the total CPU time of all the children that the supervisor has reaped.
fn cpu_of_reaped() -> Duration {
    let Ok(usage) = getrusage(UsageWho::RUSAGE_CHILDREN) else { return Duration::ZERO };
    let time = usage.user_time() + usage.system_time();
    Duration::from_micros(time.num_microseconds().unsigned_abs())
}
