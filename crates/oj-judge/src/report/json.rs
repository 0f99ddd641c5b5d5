//! Prints the output of `--message-format json`, one object on each line. With the human format,
//! these functions print nothing.

use super::tally::{Counts, Tally};
use crate::build::is_compile_error;
use crate::caveats::Caveats;
use crate::judge::{Judgement, TestStatus};
use crate::suite::Test;
use crate::terminal::say_exactly;
use anyhow::Error;
use serde_json::{json, Value};

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// Lines for people to read
    #[default]
    Human,
    /// An object for each test and one for the summary; the other lines go to standard error
    Json,
}

/// Prints the object for one judged test.
pub fn test(format: Format, solution: &str, test: &Test, judgement: &Judgement) {
    let Judgement { finding, usage, .. } = judgement;
    print(format, || {
        json!({
            "type": "test",
            "solution": solution,
            "name": test.name,
            "verdict": finding.status.code(),
            "time_ms": usage.cpu.as_millis(),
            "memory_kb": usage.peak_bytes.map(|bytes| bytes / 1024),
            "points": finding.points,
        })
    });
}

/// Prints the object that ends a solution's run. `edition` is the Rust edition of its bundle, if
/// there is a bundle.
pub fn summary(
    format: Format,
    solution: Option<&str>,
    tally: &Tally,
    outcome: Result<&Caveats, &Error>,
    edition: Option<u16>,
) {
    let result = match outcome {
        Ok(_) if tally.all.points.is_some() => "scored",
        Ok(_) => "passed",
        Err(error) if is_compile_error(error) => "CE",
        Err(_) if tally.all.of(TestStatus::is_failure) > 0 => "failed",
        Err(_) => "error",
    };
    let folders = tally.folders.iter().map(|(folder, counts)| {
        json!({ "folder": folder, "counts": by_code(counts), "points": counts.points })
    });
    print(format, || {
        json!({
            "type": "summary",
            "solution": solution,
            "result": result,
            "unchanged": outcome.is_ok() && tally.is_unchanged,
            "error": outcome.err().map(|error| format!("{error:#}")),
            "caveats": outcome.map_or(&[][..], Caveats::list),
            "edition": edition,
            "tests": tally.total,
            "not_run": tally.total - tally.ran(),
            "counts": by_code(&tally.all),
            "points": tally.all.points,
            "failed": Vec::from_iter(tally.failed.iter().map(|(_, name)| name)),
            "folders": Vec::from_iter(folders),
            "slowest": tally.slowest.as_ref().map(|it| &it.name),
            "largest": tally.largest.as_ref().map(|it| &it.name),
        })
    });
}

/// Prints a summary for an error that belongs to no particular solution. It may come before or
/// after the solutions have run.
pub fn general_error(format: Format, error: &Error) {
    summary(format, None, &Tally::default(), Err(error), None);
}

fn by_code(counts: &Counts) -> Value {
    counts.statuses.iter().map(|&(status, count)| (status.code(), count)).collect()
}

fn print(format: Format, object: impl FnOnce() -> Value) {
    if format == Format::Json {
        say_exactly(&format!("{}\n", object()));
    }
}
