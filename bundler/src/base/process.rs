//! Runs a child process to completion and captures its output.

use std::path::Path;
use std::process::{Command, Output, Stdio};

use crate::base::error::{Error, Result};
use crate::base::log;

/// Logs and runs `command` with an empty stdin. A failing exit status is not an error here.
pub fn run(command: &mut Command) -> Result<Output> {
    log::debug(format_args!("running {command:?}"));
    let output = command.stdin(Stdio::null()).output();
    output.map_err(|cause| Error::io("run", Path::new(command.get_program()), cause))
}

/// Runs `command` and returns its stdout. If it fails, the error holds its `complaint`.
pub fn output_of(command: &mut Command) -> Result<String> {
    let output = run(command)?;
    if !output.status.success() {
        return Err(Error::new(complaint(&output)));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Returns the stderr of a failed command after the first `error: `, or all of it if there is none.
pub fn complaint(output: &Output) -> String {
    let said = String::from_utf8_lossy(&output.stderr);
    said.split_once("error: ").map_or(&*said, |(_, error)| error).trim_end().to_owned()
}
