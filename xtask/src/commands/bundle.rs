//! `cargo xtask bundle`

use crate::solution::Solution;
use crate::text::{note, say};
use crate::workspace::{shown, Selection, Workspace};
use anyhow::{Context, Result};
use std::io::{stdout, ErrorKind, Write};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Also print the bundle, and nothing else, on standard output
    #[arg(long, conflicts_with = "all")]
    stdout: bool,
    /// Also put the bundle on the clipboard
    #[arg(long, conflicts_with = "all")]
    copy: bool,
    #[command(flatten)]
    style: oj_bundler::Style,
}

pub fn run(args: Args) -> Result<()> {
    let solutions = Workspace::find()?.select(&args.selection)?;
    super::for_each(&solutions, |solution| bundle(solution, &args))
}

fn bundle(solution: &Solution, args: &Args) -> Result<()> {
    let bundle = solution.save_bundle(&args.style)?;
    let path = shown(&solution.bundle_path);
    let summary = format!("{path} ({} bytes)", bundle.source().len());
    if args.stdout {
        note(summary);
        match stdout().write_all(bundle.source().as_bytes()).and_then(|()| stdout().flush()) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => {}
            result => result.context("cannot print the bundle")?,
        }
    } else {
        say(summary);
    }
    if args.copy {
        match bundle.copy() {
            Ok(()) => note("copied to the clipboard"),
            Err(error) => note(format_args!("warning: {error}; the bundle is in {path}")),
        }
    }
    Ok(())
}
