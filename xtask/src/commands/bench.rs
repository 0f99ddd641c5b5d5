//! `cargo xtask bench`

use crate::bench::{bundler, solutions};
use crate::workspace::Workspace;
use anyhow::{ensure, Result};
use std::num::NonZeroUsize;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Measure only this part
    part: Option<Part>,
    /// How many times each solution and its floor are run
    #[arg(long, default_value = "201")]
    runs: NonZeroUsize,
    /// The compiler for the solutions and their floor
    #[arg(long, default_value = "rustc", value_name = "PATH")]
    rustc: PathBuf,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Solutions,
    Bundler,
}

pub fn run(args: Args) -> Result<()> {
    let workspace = Workspace::find()?;
    let mut misses = Vec::new();
    if args.part != Some(Part::Bundler) {
        misses.extend(solutions::measure(&workspace, &args.rustc, args.runs)?);
    }
    if args.part != Some(Part::Solutions) {
        misses.extend(bundler::measure(&workspace)?);
    }
    ensure!(misses.is_empty(), "over target: {}", misses.join(", "));
    Ok(())
}
