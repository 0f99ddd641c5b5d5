//! `cargo xtask bench`: runs the benchmarks in `bench/`, and fails if any misses its target.

use crate::bench::{bundler, io, judge, solutions, stand_ins};
use anyhow::{ensure, Result};
use oj_judge::internal::Repository;
use std::num::NonZeroUsize;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Measure only this part
    part: Option<Part>,
    /// How many times each picture and its floor are run; the far longer runs of `io` are a
    /// fifth as many, and those of `stand-ins` a twentieth
    #[arg(long, default_value = "201")]
    runs: NonZeroUsize,
    /// The compiler for the solutions and what they are compared with
    #[arg(long, default_value = "rustc", value_name = "PATH")]
    rustc: PathBuf,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    /// The pictures, against a program that only writes as many bytes
    Solutions,
    /// oj-io, against plain std and proconio
    Io,
    /// The stand-ins for what an older std lacks, against std
    StandIns,
    /// The bundler, against the commands that it has to run
    Bundler,
    /// `test` and `stress`, against bare rustc and a shell loop
    Judge,
}

pub fn run(args: Args) -> Result<()> {
    let workspace = Repository::find(oj_bundler::Depth::Dependencies)?;
    let mut misses = Vec::new();
    let wanted = |part| args.part.is_none() || args.part == Some(part);
    if wanted(Part::Solutions) {
        misses.extend(solutions::measure(&workspace, &args.rustc, args.runs)?);
    }
    if wanted(Part::Io) {
        misses.extend(io::measure(&workspace, &args.rustc, args.runs)?);
    }
    if wanted(Part::StandIns) {
        misses.extend(stand_ins::measure(&args.rustc, args.runs)?);
    }
    if wanted(Part::Bundler) {
        misses.extend(bundler::measure(&workspace)?);
    }
    if wanted(Part::Judge) {
        misses.extend(judge::measure(&workspace)?);
    }
    ensure!(misses.is_empty(), "over target: {}", misses.join(", "));
    Ok(())
}
