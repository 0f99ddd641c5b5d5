//! Runs a program on the tool's own streams and in its folder, with no limit but its stack.

use super::Program;
use anyhow::{Context, Result};
use std::process::{Command, ExitStatus};

impl Program {
    pub(crate) fn run_in_foreground(&self) -> Result<ExitStatus> {
        let mut command = Command::new(&self.path);
        // The judge gives threads std's usual stack.
        command.args(&self.arguments).env_remove("RUST_MIN_STACK");
        #[cfg(unix)]
        self.prepare(&mut command);
        command.status().context("cannot start the program")
    }

    /// Elsewhere the linker has set the stack.
    #[cfg(unix)]
    fn prepare(&self, command: &mut Command) {
        use nix::sys::resource::{setrlimit, Resource};
        use std::os::unix::process::CommandExt;
        let stack = self.stack_bytes.zip(super::stack_ceiling());
        let hook = move || {
            // Ctrl-C reaches it by itself, but a signal to the tool alone would not.
            #[cfg(target_os = "linux")]
            nix::sys::prctl::set_pdeathsig(nix::sys::signal::Signal::SIGKILL)?;
            if let Some((wanted, super::Ceiling::Shell(ceiling))) = stack {
                setrlimit(Resource::RLIMIT_STACK, wanted.min(ceiling), ceiling)?;
            }
            Ok(setrlimit(Resource::RLIMIT_CORE, 0, 0)?)
        };
        // SAFETY: the hook only makes system calls, and allocates nothing.
        unsafe { command.pre_exec(hook) };
    }
}
