//! The `run` command: builds a solution's bundle, and runs it on the terminal's input and output.

use crate::build;
use crate::progress;
use crate::project::{Problem, Purpose};
use crate::terminal::note;
use crate::ExitsWith;
use anyhow::{anyhow, Result};
use oj_bundler::Style;
use std::io::{stdin, IsTerminal};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    problem: Problem,
    /// Keep the status lines
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    style: Style,
}

pub fn run(args: &Args) -> Result<()> {
    if !args.verbose {
        progress::make_statuses_temporary();
    }
    let (_, solution) = args.problem.load(Purpose::NewBundle)?;
    let built = build::bundle(&solution, &solution.settings()?, &args.style)?;
    let name = &solution.name;
    if stdin().is_terminal() {
        note(format_args!("{name} is running; {} ends its input", super::add::END_OF_TEXT));
    }
    let status = built.program.run_in_foreground()?;
    if status.success() {
        return Ok(());
    }
    // Use 1 if a signal ended the program, or if its code does not fit in a byte, as on Windows.
    let code = status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1);
    Err(anyhow!(ExitsWith { code, message: format!("{name} failed ({status})") }))
}
