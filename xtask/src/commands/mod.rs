//! One file for each command.

pub mod bench;
pub mod bundle;
pub mod listen;
pub mod new;
pub mod test;
pub mod view;

use crate::solution::Solution;
use crate::text::report;
use anyhow::{ensure, Result};

/// Works on every solution, even after one fails, and then fails if any did.
fn for_each(solutions: &[Solution], work: impl Fn(&Solution) -> Result<()>) -> Result<()> {
    if let [solution] = solutions {
        return work(solution);
    }
    let mut failed = Vec::new();
    for solution in solutions {
        if let Err(error) = work(solution) {
            report(&error);
            failed.push(solution.name.as_str());
        }
    }
    ensure!(failed.is_empty(), "failed: {}", failed.join(", "));
    Ok(())
}
