//! `bundle`

use crate::project::{Selection, Solution};
use crate::terminal::{note, say, say_exactly, warn};
use crate::text::shown;
use anyhow::Result;
use oj_bundler::{Bundle, Style};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Also write the bundle to this file
    #[arg(short, long, value_name = "FILE", conflicts_with = "all")]
    output: Option<PathBuf>,
    /// Also print the bundle, and nothing else, on standard output
    #[arg(long, conflicts_with = "all")]
    stdout: bool,
    /// Also put the bundle on the clipboard
    #[arg(long, conflicts_with = "all")]
    copy: bool,
    #[command(flatten)]
    style: Style,
}

pub fn run(args: &Args) -> Result<()> {
    args.selection.for_each(|_, solution| bundle(solution, args))
}

fn bundle(solution: &Solution, args: &Args) -> Result<()> {
    let bundle = solution.save_bundle(&args.style)?;
    if let Some(path) = &args.output {
        bundle.save(path)?;
    }
    let path = args.output.as_ref().unwrap_or(&solution.bundle_path);
    let summary = format!("{} ({} bytes)", shown(path), bundle.source().len());
    if args.stdout {
        note(summary);
        say_exactly(bundle.source());
    } else {
        say(summary);
    }
    if args.copy {
        copy(&bundle, path);
    }
    Ok(())
}

/// Having no clipboard is no failure, since the bundle is saved at `path`.
pub fn copy(bundle: &Bundle, path: &Path) {
    match bundle.copy() {
        Ok(()) => note("copied to the clipboard"),
        Err(error) => warn(format_args!("{error}; the bundle is in {}", shown(path))),
    }
}
