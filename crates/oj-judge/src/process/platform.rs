//! Process control that differs between Unix and Windows.

pub use implementation::*;

/// The largest stack that a program can have here, and what sets it.
#[derive(Clone, Copy)]
#[cfg_attr(windows, allow(dead_code))]
pub enum Ceiling {
    /// `ulimit -Hs`, in bytes.
    Shell(u64),
    AppleLinker,
}

impl Ceiling {
    pub fn bytes(self) -> u64 {
        match self {
            Self::Shell(bytes) => bytes,
            Self::AppleLinker => 512 << 20,
        }
    }
}

#[cfg(unix)]
mod implementation {
    use super::Ceiling;
    use crate::process::order::Task;
    use nix::sys::resource::{getrlimit, setrlimit, Resource};
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::Command;
    use std::sync::OnceLock;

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
        if let Some(Ceiling::Shell(ceiling)) = stack_ceiling() {
            let (current, _) = getrlimit(Resource::RLIMIT_STACK)?;
            let wanted = task.program.stack_bytes.unwrap_or(*USUAL_STACK.get_or_init(|| current));
            setrlimit(Resource::RLIMIT_STACK, wanted.min(ceiling), ceiling)?;
        }
        // Over a second above our own limit, so a program that it ends has passed that too.
        let seconds = (task.limits.cpu.as_secs() + 3).min(getrlimit(Resource::RLIMIT_CPU)?.1);
        let limit = move || {
            #[cfg(target_os = "linux")]
            nix::sys::prctl::set_pdeathsig(nix::sys::signal::Signal::SIGKILL)?;
            Ok(setrlimit(Resource::RLIMIT_CPU, seconds, seconds)?)
        };
        // A hook also makes std use `fork`. Over `posix_spawn`, Linux would carry this process's
        // peak memory into the program's.
        // SAFETY: the hook only makes system calls, and allocates nothing.
        unsafe { command.pre_exec(limit) };
        Ok(())
    }

    pub fn stack_ceiling() -> Option<Ceiling> {
        // On macOS the linker sets the stack.
        if cfg!(target_os = "macos") {
            return cfg!(target_arch = "aarch64").then_some(Ceiling::AppleLinker);
        }
        getrlimit(Resource::RLIMIT_STACK).ok().map(|(_, hard)| Ceiling::Shell(hard))
    }
}

#[cfg(windows)]
mod implementation {
    use super::Ceiling;
    use crate::process::order::Task;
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

    pub fn stack_ceiling() -> Option<Ceiling> {
        None
    }
}
