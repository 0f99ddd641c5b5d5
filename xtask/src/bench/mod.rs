//! The benchmarks. Each prints a table, and returns the names of the cases that miss their target.
//!
//! Absolute times depend on the machine and its load. So each benchmark runs a subject and a
//! baseline alternately, and compares the median ratio with a target. A "floor" is a baseline that
//! does only the unavoidable work, such as writing the same number of bytes.
//!
//! - `solutions.rs`, `io.rs` and `stand_ins.rs` measure code that gets submitted, and `memory.rs`
//!   measures its peak memory.
//! - `bundler.rs` and `judge.rs` measure the tools, with the support code in `tool.rs`.
//! - `first_verdict.rs`, `last_line.rs` and `unchanged.rs` add rows to the judge's table.

pub mod bundler;
mod first_verdict;
pub mod io;
pub mod judge;
mod last_line;
mod memory;
pub mod solutions;
pub mod stand_ins;
mod tool;
mod unchanged;

use anyhow::{ensure, Context, Result};
use std::process::Command;

/// One measurement of the subject, and one of its baseline.
struct Pair<T> {
    subject: T,
    baseline: T,
}

/// Measures the subject and the baseline `rounds` times each, after one round to warm the caches.
fn alternate<T>(
    rounds: usize,
    subject: impl Fn() -> Result<T>,
    baseline: impl Fn() -> Result<T>,
) -> Result<Vec<Pair<T>>> {
    let round = |number: usize| {
        // They take turns to go first, so that the order favours neither.
        let early = (number % 2 == 1).then(&baseline).transpose()?;
        let subject = subject()?;
        let baseline = early.map_or_else(&baseline, Ok)?;
        Ok(Pair { subject, baseline })
    };
    round(0)?;
    (0..rounds).map(round).collect()
}

fn median<T>(pairs: &[Pair<T>], figure: impl Fn(&Pair<T>) -> f64) -> f64 {
    let mut figures: Vec<_> = pairs.iter().map(figure).collect();
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

/// Runs a command that must succeed, and returns what it printed.
fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output();
    let output = output.with_context(|| format!("cannot run {command:?}"))?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} failed\n{stderr}");
    Ok(output.stdout)
}
