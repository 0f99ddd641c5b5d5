//! Process control that differs between Unix and Windows.

pub use implementation::*;

/// The largest stack that a program can have on this machine. The variant names the cause.
#[derive(Clone, Copy)]
#[cfg_attr(windows, allow(dead_code))]
pub enum StackLimit {
    /// The hard limit that `ulimit -Hs` shows, in bytes.
    Shell(u64),
    /// The most that the linker accepts on Apple silicon.
    AppleLinker,
}

impl StackLimit {
    pub fn bytes(self) -> u64 {
        match self {
            Self::Shell(bytes) => bytes,
            Self::AppleLinker => 512 << 20,
        }
    }
}

#[cfg(unix)]
mod implementation {
    use super::StackLimit;
    use crate::process::protocol::Task;
    use nix::sys::resource::{getrlimit, setrlimit, Resource};
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::Command;
    use std::sync::OnceLock;

    /// Gives the command a process group of its own, which Ctrl-C does not reach.
    pub fn detach(command: &mut Command) {
        command.process_group(0);
    }

    /// Sets the program's stack size and turns off core dumps. Both limits are set on the
    /// supervisor itself, and the program inherits them.
    ///
    /// In case the supervisor is killed, the program also gets a CPU limit that the kernel enforces
    /// and, on Linux, a signal when its parent dies.
    pub fn prepare(command: &mut Command, task: &Task) -> io::Result<()> {
        static USUAL_STACK: OnceLock<u64> = OnceLock::new();
        setrlimit(Resource::RLIMIT_CORE, 0, 0)?;
        if let Some(StackLimit::Shell(max_stack)) = stack_limit() {
            let (current, _) = getrlimit(Resource::RLIMIT_STACK)?;
            let wanted = task.program.stack_bytes.unwrap_or(*USUAL_STACK.get_or_init(|| current));
            setrlimit(Resource::RLIMIT_STACK, wanted.min(max_stack), max_stack)?;
        }
        // This is well above our own limit, so a program that the kernel kills has exceeded both.
        let seconds = (task.limits.cpu.as_secs() + 3).min(getrlimit(Resource::RLIMIT_CPU)?.1);
        let limit = move || {
            #[cfg(target_os = "linux")]
            nix::sys::prctl::set_pdeathsig(nix::sys::signal::Signal::SIGKILL)?;
            Ok(setrlimit(Resource::RLIMIT_CPU, seconds, seconds)?)
        };
        // Having a hook also makes std use `fork`. With `posix_spawn`, Linux would count the
        // supervisor's peak memory as the program's.
        // SAFETY: the hook only makes system calls, and allocates nothing.
        unsafe { command.pre_exec(limit) };
        Ok(())
    }

    /// Returns the largest stack that a program can have, or `None` if no limit is known.
    pub fn stack_limit() -> Option<StackLimit> {
        // On macOS the linker sets the stack.
        if cfg!(target_os = "macos") {
            return cfg!(target_arch = "aarch64").then_some(StackLimit::AppleLinker);
        }
        getrlimit(Resource::RLIMIT_STACK).ok().map(|(_, hard)| StackLimit::Shell(hard))
    }
}

#[cfg(windows)]
mod implementation {
    use super::StackLimit;
    use crate::process::protocol::Task;
    use std::io;
    use std::os::windows::process::CommandExt;
    use std::process::Command;

    pub const NEW_PROCESS_GROUP: u32 = 0x200;

    /// Gives the command a process group of its own, which ignores Ctrl-C.
    pub fn detach(command: &mut Command) {
        command.creation_flags(NEW_PROCESS_GROUP);
    }

    pub fn prepare(_: &mut Command, _: &Task) -> io::Result<()> {
        Ok(())
    }

    pub fn stack_limit() -> Option<StackLimit> {
        None
    }
}
