//! Runs a program directly, with the tool's standard streams and current folder. There is no
//! supervisor, and only the stack size is limited.

use super::Program;
use anyhow::{Context, Result};
use std::process::{Command, ExitStatus};

impl Program {
    pub(crate) fn run_in_foreground(&self) -> Result<ExitStatus> {
        let mut command = Command::new(&self.path);
        // Spawned threads get std's default stack size, as they do at the judge.
        command.args(&self.arguments).env_remove("RUST_MIN_STACK");
        #[cfg(unix)]
        self.prepare(&mut command);
        command.status().context("cannot start the program")
    }

    /// Sets the stack size and turns off core dumps. On macOS and Windows, the linker sets the
    /// stack.
    #[cfg(unix)]
    fn prepare(&self, command: &mut Command) {
        use nix::sys::resource::{setrlimit, Resource};
        use std::os::unix::process::CommandExt;
        let stack = self.stack_bytes.zip(super::stack_limit());
        let hook = move || {
            // Kill the program if the tool dies. Ctrl-C reaches both, but a signal sent to the tool
            // alone does not.
            #[cfg(target_os = "linux")]
            nix::sys::prctl::set_pdeathsig(nix::sys::signal::Signal::SIGKILL)?;
            if let Some((wanted, super::StackLimit::Shell(max_stack))) = stack {
                setrlimit(Resource::RLIMIT_STACK, wanted.min(max_stack), max_stack)?;
            }
            Ok(setrlimit(Resource::RLIMIT_CORE, 0, 0)?)
        };
        // SAFETY: the hook only makes system calls, and allocates nothing.
        unsafe { command.pre_exec(hook) };
    }
}
