//! Starts rustc before its source is ready, so that its start-up time overlaps with other work.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use crate::base::error::{Error, Result};
use crate::base::files::read_text;
use crate::base::log;
use crate::tools::rustc::{Diagnosis, Product, Scratch};

/// A rustc process that waits for its source on stdin.
pub struct PrestartedRustc {
    /// The process, or `None` once it has been waited for.
    child: Option<Child>,
    program: PathBuf,
    scratch: Scratch,
}

impl PrestartedRustc {
    /// Spawns `command`, which must read its source from stdin and write its output in `scratch`.
    pub fn start(mut command: Command, scratch: Scratch) -> Result<PrestartedRustc> {
        let program = Path::new(command.get_program()).to_owned();
        log::debug(format_args!("starting {command:?}"));
        let child =
            command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn();
        let child = child.map_err(|cause| Error::io("run", &program, cause))?;
        Ok(PrestartedRustc { child: Some(child), program, scratch })
    }

    /// Writes `source` to rustc's stdin and closes it. Does not wait for the compilation to end.
    pub fn feed(&mut self, source: &str) {
        if let Some(mut stdin) = self.child.as_mut().and_then(|child| child.stdin.take()) {
            // A compiler that stops reading has failed, and its output says why.
            let _ = stdin.write_all(source.as_bytes());
        }
    }

    /// Waits for rustc to exit and returns its diagnostics. Panics if it was already waited for.
    pub fn finish(&mut self) -> Result<Diagnosis> {
        let child = self.child.take().expect("a compiler is waited for only once");
        let output = child.wait_with_output();
        Diagnosis::read(&output.map_err(|cause| Error::io("run", &self.program, cause))?)
    }

    /// Waits for rustc if it is still running, and returns the text of its output file of the kind
    /// `product`. Fails if this wait ends in a compile error.
    pub fn output(&mut self, product: Product) -> Result<String> {
        if self.child.is_some() {
            if let Some(error) = self.finish()?.errors().next() {
                return Err(Error::new(&error.message));
            }
        }
        read_text(&self.scratch.path_of(product))
    }
}

impl Drop for PrestartedRustc {
    /// Closes rustc's stdin and waits, so that an unused rustc exits on an empty source. On
    /// Windows, killing the child would kill only rustup's proxy and leave the real compiler
    /// running.
    fn drop(&mut self) {
        let _ = self.child.take().map(Child::wait_with_output);
    }
}
