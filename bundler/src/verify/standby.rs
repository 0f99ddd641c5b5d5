//! A compiler that is started before its source is ready, since loading it takes a while.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use crate::base::error::{Error, Result};
use crate::tools::rustc::{Outcome, Scratch};

pub struct Standby {
    child: Option<Child>,
    program: PathBuf,
    _scratch: Scratch,
}

impl Standby {
    /// `command` reads the source from stdin, and writes in `scratch`.
    pub fn start(mut command: Command, scratch: Scratch) -> Result<Standby> {
        let program = Path::new(command.get_program()).to_owned();
        let child =
            command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn();
        let child = child.map_err(|cause| Error::io("run", &program, cause))?;
        Ok(Standby { child: Some(child), program, _scratch: scratch })
    }

    pub fn compile(mut self, source: &str) -> Result<Outcome> {
        let mut child = self.child.take().expect("only this and `drop` take the child");
        // A compiler that stops reading has failed, and its output says why.
        let _ = child.stdin.take().map(|mut stdin| stdin.write_all(source.as_bytes()));
        let output = child.wait_with_output();
        Ok(Outcome::read(&output.map_err(|cause| Error::io("run", &self.program, cause))?))
    }
}

impl Drop for Standby {
    /// An empty source ends it. Killing would miss the real compiler behind rustup on Windows.
    fn drop(&mut self) {
        let _ = self.child.take().map(Child::wait_with_output);
    }
}
