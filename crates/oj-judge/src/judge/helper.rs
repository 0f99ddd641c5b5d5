//! Runs a helper under limits, and tells its own failure from a verdict.

use crate::build::Helper;
use crate::excerpt::excerpt;
use crate::process::{Ending, Job, Limits};
use crate::project::Settings;
use crate::suite::samples;
use anyhow::{bail, Context, Result};
use std::ffi::OsString;
use std::time::Duration;

/// Far above the solution's, since a brute force or a script is slow.
fn limits(settings: &Settings) -> Limits {
    let cpu = Duration::from_secs_f64(5.0 * settings.time_limit_seconds.max(1.0));
    let memory_bytes = (u64::from(settings.memory_limit_mb) << 21).max(2 << 30);
    Limits::new(cpu, memory_bytes, Limits::ANY_OUTPUT)
}

pub fn job(
    helper: &Helper,
    arguments: impl IntoIterator<Item = OsString>,
    input: &[u8],
    settings: &Settings,
) -> Result<Job> {
    Job::new(helper.with_arguments(arguments), input, limits(settings))
}

pub fn run(helper: &Helper, job: &Job) -> Result<Ending> {
    helper.files.while_running(|| job.run()).with_context(|| format!("cannot run {helper}"))
}

/// What a helper prints, as a sample's file would give it, or an error that says how it failed.
pub fn output(helper: &Helper, job: &Job) -> Result<Vec<u8>> {
    if let Some(failure) = failure(helper, job, &run(helper, job)?)? {
        bail!(failure);
    }
    samples::clean(&job.output()?).with_context(|| format!("cannot read what {helper} printed"))
}

/// How a helper ended, and what it said, if it did not end well.
pub fn failure(helper: &Helper, job: &Job, outcome: &Ending) -> Result<Option<String>> {
    let how = match (outcome.exceeded, &outcome.failure) {
        (Some(limit), _) => job.limits().describe(limit),
        (None, Some(status)) => format!("ended with {status}"),
        (None, None) => return Ok(None),
    };
    let stderr = job.stderr()?;
    let said = if stderr.is_empty() { String::new() } else { format!("\n{}", excerpt(&stderr)) };
    Ok(Some(format!("{helper} failed: it {how}{said}")))
}
