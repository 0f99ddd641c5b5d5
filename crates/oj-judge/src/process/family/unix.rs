//! A family is a process group, with whatever descends from it.

use super::PATIENCE;
use crate::process::census::{descendants, Census};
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

pub struct Family {
    leader: Pid,
}

impl Family {
    pub fn start(command: &mut Command) -> io::Result<(Child, Self)> {
        // It keeps descendants in sight even if they leave the group.
        #[cfg(target_os = "linux")]
        let _ = nix::sys::prctl::set_child_subreaper(true);
        let child = command.process_group(0).spawn()?;
        let leader = Pid::from_u32(child.id());
        Ok((child, Self { leader }))
    }

    /// The program and its descendants.
    pub fn members<'a>(&self, census: &'a Census) -> Vec<&'a Process> {
        let mut members = descendants(census.processes(), vec![self.leader], None);
        match census.processes().get(&self.leader) {
            Some(process) if process.parent() == Some(supervisor()) => members.push(process),
            // The program has ended, and another has its id.
            Some(_) => members.clear(),
            None => {}
        }
        members
    }

    /// The same, with the orphans that the supervisor has adopted.
    ///
    /// `stranger` is the supervisor's other program, if it has two.
    pub fn with_orphans<'a>(
        &self,
        census: &'a Census,
        stranger: Option<&Self>,
    ) -> Vec<&'a Process> {
        descendants(
            census.processes(),
            vec![supervisor(), self.leader],
            stranger.map(|it| it.leader),
        )
    }

    /// No account is kept of a group's time.
    pub fn cpu(&self) -> Option<Duration> {
        None
    }

    pub fn kill(&self, members: &[&Process]) {
        // It fails if the group has already ended.
        let _ = killpg(nix::unistd::Pid::from_raw(self.leader.as_u32() as i32), Signal::SIGKILL);
        for process in members {
            process.kill();
        }
    }
}

/// Any process may turn out to be a descendant.
pub fn look_at(census: &mut Census, _: &[&Family]) {
    census.refresh(ProcessesToUpdate::All);
}

/// Ends whatever these families have left, and returns the CPU time that it had used.
pub fn end_all(census: &mut Census, families: &[&Family]) -> Duration {
    let before = cpu_of_reaped();
    let deadline = Instant::now() + PATIENCE;
    while Instant::now() < deadline {
        let has_children = reap();
        if ADOPTS_ORPHANS && !has_children {
            break;
        }
        census.refresh(ProcessesToUpdate::All);
        // Listed first: once a parent is dead, not every platform knows whose child it was.
        let roots = families.iter().map(|family| family.leader).chain([supervisor()]);
        let mut living = descendants(census.processes(), roots.collect(), None);
        living.retain(|process| process.status() != ProcessStatus::Zombie);
        families.iter().for_each(|family| family.kill(&living));
        if !ADOPTS_ORPHANS && living.is_empty() {
            break;
        }
    }
    cpu_of_reaped().saturating_sub(before)
}

fn supervisor() -> Pid {
    Pid::from_u32(std::process::id())
}

/// Collects the children that have ended, and returns whether any is left.
fn reap() -> bool {
    loop {
        match waitpid(None, Some(WaitPidFlag::WNOHANG)) {
            Ok(WaitStatus::StillAlive) => return true,
            Ok(_) => {}
            Err(_) => return false,
        }
    }
}

fn cpu_of_reaped() -> Duration {
    let Ok(usage) = getrusage(UsageWho::RUSAGE_CHILDREN) else { return Duration::ZERO };
    let time = usage.user_time() + usage.system_time();
    Duration::from_micros(time.num_microseconds().unsigned_abs())
}
