//! Process control that differs between Unix and Windows.

pub use implementation::*;

/// Whether anything that the supervisor has started is left.
#[derive(PartialEq)]
#[cfg_attr(windows, allow(dead_code))]
pub enum Children {
    None,
    Some,
    /// Orphans go to another parent here, so only a census can tell.
    Unknown,
}

#[cfg(unix)]
mod implementation {
    use super::Children;
    use crate::full::process::order::Task;
    use nix::sys::resource::{getrlimit, getrusage, setrlimit, Resource, UsageWho};
    use nix::sys::signal::{killpg, Signal};
    use nix::sys::time::TimeValLike;
    use nix::sys::wait::{waitpid, WaitPidFlag, WaitStatus};
    use nix::unistd::Pid;
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::Command;
    use std::sync::OnceLock;
    use std::time::Duration;

    /// Gives the command a process group of its own, which Ctrl-C does not reach.
    pub fn detach(command: &mut Command) {
        command.process_group(0);
    }

    /// Sets the program's stack, and keeps it from dumping core. It inherits both limits from here.
    ///
    /// It also gets the means to end if the supervisor is killed.
    pub fn prepare(command: &mut Command, task: &Task) -> io::Result<()> {
        static USUAL_STACK: OnceLock<u64> = OnceLock::new();
        setrlimit(Resource::RLIMIT_CORE, 0, 0)?;
        if let Some(ceiling) = stack_ceiling() {
            let (current, _) = getrlimit(Resource::RLIMIT_STACK)?;
            let wanted = task.program.stack_bytes.unwrap_or(*USUAL_STACK.get_or_init(|| current));
            setrlimit(Resource::RLIMIT_STACK, wanted.min(ceiling), ceiling)?;
        }
        // Over a second above our own limit, so a program that it ends has passed that too.
        let seconds = (task.limits.cpu.as_secs() + 3).min(getrlimit(Resource::RLIMIT_CPU)?.1);
        let limit = move || {
            #[cfg(target_os = "linux")]
            nix::sys::prctl::set_pdeathsig(Signal::SIGKILL)?;
            Ok(setrlimit(Resource::RLIMIT_CPU, seconds, seconds)?)
        };
        // A hook also makes std use `fork`. Over `posix_spawn`, Linux would carry this process's
        // peak memory into the program's.
        // SAFETY: the hook only makes system calls, and allocates nothing.
        unsafe { command.pre_exec(limit) };
        Ok(())
    }

    /// The shell's hard limit on a stack, where the stack is not set by the linker.
    pub fn stack_ceiling() -> Option<u64> {
        if cfg!(target_os = "macos") {
            return None;
        }
        getrlimit(Resource::RLIMIT_STACK).ok().map(|(_, hard)| hard)
    }

    pub fn kill_group(leader: u32) {
        // It fails if the group has already ended.
        let _ = killpg(Pid::from_raw(leader as i32), Signal::SIGKILL);
    }

    /// Keeps descendants in sight when their parents end, even if they leave the group.
    pub fn adopt_orphans() {
        #[cfg(target_os = "linux")]
        let _ = nix::sys::prctl::set_child_subreaper(true);
    }

    /// Collects the children that have ended.
    pub fn reap() -> Children {
        let left = loop {
            match waitpid(None, Some(WaitPidFlag::WNOHANG)) {
                Ok(WaitStatus::StillAlive) => break Children::Some,
                Ok(_) => {}
                Err(_) => break Children::None,
            }
        };
        if cfg!(target_os = "linux") {
            left
        } else {
            Children::Unknown
        }
    }

    pub fn cpu_of_reaped() -> Duration {
        let Ok(usage) = getrusage(UsageWho::RUSAGE_CHILDREN) else { return Duration::ZERO };
        let time = usage.user_time() + usage.system_time();
        Duration::from_micros(time.num_microseconds().unsigned_abs())
    }
}

// A process remembers its parent here, so there are no groups to kill and no orphans to adopt.
#[cfg(windows)]
mod implementation {
    use super::Children;
    use crate::full::process::order::Task;
    use std::io;
    use std::os::windows::process::CommandExt;
    use std::process::Command;
    use std::time::Duration;

    /// Gives the command a process group of its own, which ignores Ctrl-C.
    pub fn detach(command: &mut Command) {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        command.creation_flags(CREATE_NEW_PROCESS_GROUP);
    }

    pub fn prepare(_: &mut Command, _: &Task) -> io::Result<()> {
        Ok(())
    }

    pub fn stack_ceiling() -> Option<u64> {
        None
    }

    pub fn kill_group(_: u32) {}

    pub fn adopt_orphans() {}

    pub fn reap() -> Children {
        Children::Unknown
    }

    pub fn cpu_of_reaped() -> Duration {
        Duration::ZERO
    }
}
