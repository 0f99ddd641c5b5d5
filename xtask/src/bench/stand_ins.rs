//! Measures the bundler's stand-ins, which replace items that an older std lacks, against the real
//! items in this machine's std.

use super::alternate;
use super::solutions::{announce, build, usage, LIMITS};
use super::tool::Table;
use anyhow::{ensure, Result};
use oj_judge::internal::Job;
use std::num::NonZeroUsize;
use std::path::Path;

const WORKLOADS: &str = include_str!("../../templates/stand-ins.rs");
const STAND_INS: &str = include_str!("../../../bundler/src/front/stand_in_catalog/library.rs");

/// The highest allowed CPU time, as a multiple of std's.
const TARGET: f64 = 2.0;

/// Prints a table, and returns the names of the workloads that miss the target. `rustc` builds the
/// stand-ins. The baseline needs a new std, so the default compiler always builds that.
pub fn measure(rustc: &Path, runs: NonZeroUsize) -> Result<Vec<String>> {
    let runs = runs.get().div_ceil(20);
    let scratch = tempfile::tempdir()?;
    let program = |rustc: &Path, side: &str| {
        let pick = format!("macro_rules! pick {{ ($ours:expr, $std:expr) => {{ ${side} }} }}");
        let source = format!("{pick}\n{WORKLOADS}\nmod ours {{\n{STAND_INS}\n}}\n");
        build(rustc, &scratch.path().join(side), &source)
    };
    let (ours, std) = (program(rustc, "ours")?, program(Path::new("rustc"), "std")?);
    let listing = Job::new(&ours, b"", LIMITS)?;
    usage(&listing)?;

    announce(rustc, runs)?;
    let mut table = Table::start("stand-in, CPU time");
    for name in String::from_utf8(listing.stdout()?)?.lines() {
        let ours = Job::new(&ours, name.as_bytes(), LIMITS)?;
        let std = Job::new(&std, name.as_bytes(), LIMITS)?;
        let pairs = alternate(runs, || usage(&ours), || usage(&std))?;
        ensure!(ours.stdout()? == std.stdout()?, "`{name}` gives another result than std");
        table.row(name, TARGET, &pairs, |usage| usage.cpu);
    }
    Ok(table.misses)
}
