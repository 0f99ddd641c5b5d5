//! A compiler that is started before its source is ready, since loading it takes a while.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use crate::base::error::{Error, Result};
use crate::base::files::read_text;
use crate::base::log;
use crate::tools::rustc::{Diagnosis, Product, Scratch};

pub struct PrestartedRustc {
    child: Option<Child>,
    program: PathBuf,
    scratch: Scratch,
}

impl PrestartedRustc {
    /// `command` reads the source from stdin, and writes in `scratch`.
    pub fn start(mut command: Command, scratch: Scratch) -> Result<PrestartedRustc> {
        let program = Path::new(command.get_program()).to_owned();
        log::debug(format_args!("starting {command:?}"));
        let child =
            command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn();
        let child = child.map_err(|cause| Error::io("run", &program, cause))?;
        Ok(PrestartedRustc { child: Some(child), program, scratch })
    }

    /// Lets it begin, without waiting for it.
    pub fn feed(&mut self, source: &str) {
        if let Some(mut stdin) = self.child.as_mut().and_then(|child| child.stdin.take()) {
            // A compiler that stops reading has failed, and its output says why.
            let _ = stdin.write_all(source.as_bytes());
        }
    }

    pub fn finish(&mut self) -> Result<Diagnosis> {
        let child = self.child.take().expect("a compiler is waited for only once");
        let output = child.wait_with_output();
        Diagnosis::read(&output.map_err(|cause| Error::io("run", &self.program, cause))?)
    }

    /// Waits for it to succeed, and returns the text of the file of this kind that it made.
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
    /// An empty source ends it. Killing would miss the real compiler behind rustup on Windows.
    fn drop(&mut self) {
        let _ = self.child.take().map(Child::wait_with_output);
    }
}
