//! Runs another program.

use std::path::Path;
use std::process::{Command, Output, Stdio};

use crate::base::error::{Error, Result};

pub fn run(command: &mut Command) -> Result<Output> {
    let output = command.stdin(Stdio::null()).output();
    output.map_err(|cause| Error::io("run", Path::new(command.get_program()), cause))
}

/// What a failed command said, from its first error on.
pub fn complaint(output: &Output) -> String {
    let said = String::from_utf8_lossy(&output.stderr);
    said.split_once("error: ").map_or(&*said, |(_, error)| error).trim_end().to_owned()
}
