//! Runs another program.

use std::path::Path;
use std::process::{Command, Output, Stdio};

use crate::base::error::{Error, Result};
use crate::base::log;

pub fn run(command: &mut Command) -> Result<Output> {
    log::debug(format_args!("running {command:?}"));
    let output = command.stdin(Stdio::null()).output();
    output.map_err(|cause| Error::io("run", Path::new(command.get_program()), cause))
}

/// What a command that has to succeed printed.
pub fn output_of(command: &mut Command) -> Result<String> {
    let output = run(command)?;
    if !output.status.success() {
        return Err(Error::new(complaint(&output)));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// What a failed command said, from its first error on.
pub fn complaint(output: &Output) -> String {
    let said = String::from_utf8_lossy(&output.stderr);
    said.split_once("error: ").map_or(&*said, |(_, error)| error).trim_end().to_owned()
}
