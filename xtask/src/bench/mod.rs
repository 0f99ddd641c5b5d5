//! Benchmarks. Each is a ratio between two things that run in turn, so that noise hits both.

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

/// One round's measurements.
struct Pair<T> {
    subject: T,
    baseline: T,
}

/// Measures both `rounds` times, after a round that warms the caches.
fn alternate<T>(
    rounds: usize,
    subject: impl Fn() -> Result<T>,
    baseline: impl Fn() -> Result<T>,
) -> Result<Vec<Pair<T>>> {
    let round = |number: usize| {
        // They take turns to go first.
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
