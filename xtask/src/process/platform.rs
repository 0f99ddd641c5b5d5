//! Process control that only Unix needs or has.

pub use implementation::*;

#[cfg(unix)]
mod implementation {
    use rustix::process::{self, Pid, Signal, WaitOptions};
    use std::os::unix::process::{parent_id, CommandExt};
    use std::process::Command;

    /// Gives the command a process group of its own, which Ctrl-C does not reach.
    pub fn detach(command: &mut Command) {
        command.process_group(0);
    }

    /// Keeps this process's peak memory out of the command's.
    ///
    /// Linux carries the peak over `posix_spawn`, and any hook makes std use `fork` instead.
    pub fn start_small(command: &mut Command) {
        // SAFETY: the hook does nothing.
        unsafe { command.pre_exec(|| Ok(())) };
    }

    pub fn has_left(parent: u32) -> bool {
        parent_id() != parent
    }

    pub fn kill_group(leader: u32) {
        if let Some(group) = Pid::from_raw(leader as i32) {
            // It fails if the group has already ended.
            let _ = process::kill_process_group(group, Signal::KILL);
        }
    }

    /// Keeps descendants in sight when their parents end, even if they leave the group.
    pub fn adopt_orphans() {
        #[cfg(target_os = "linux")]
        let _ = process::set_child_subreaper(Some(process::getpid()));
    }

    pub fn reap_orphans() {
        while let Ok(Some(_)) = process::wait(WaitOptions::NOHANG) {}
    }
}

// On Windows, Ctrl-C reaches every process of the console, and a child remembers its parent.
#[cfg(not(unix))]
mod implementation {
    use std::process::Command;

    pub fn detach(_: &mut Command) {}
    pub fn start_small(_: &mut Command) {}
    pub fn has_left(_: u32) -> bool {
        false
    }
    pub fn kill_group(_: u32) {}
    pub fn adopt_orphans() {}
    pub fn reap_orphans() {}
}
