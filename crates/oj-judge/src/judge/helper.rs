//! Runs a helper (a generator, reference, checker, interactor or validator) and reports its
//! failure.

use crate::build::Helper;
use crate::excerpt::excerpt;
use crate::process::{Ending, Job, Limits};
use crate::project::Settings;
use crate::suite::samples;
use anyhow::{bail, Context, Result};
use std::ffi::OsString;
use std::time::Duration;

/// Returns a helper's limits. They are far above the solution's, as a brute force or a script is
/// slow.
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

/// Runs the job. Files that the helper writes meanwhile stop counting as inputs of the run.
pub fn run(helper: &Helper, job: &Job) -> Result<Ending> {
    helper.files.while_running(|| job.run()).with_context(|| format!("cannot run {helper}"))
}

/// Runs the job, and returns its output, cleaned in the same way as a sample file. Fails if the
/// helper does.
pub fn output(helper: &Helper, job: &Job) -> Result<Vec<u8>> {
    if let Some(failure) = failure(helper, job, &run(helper, job)?)? {
        bail!(failure);
    }
    samples::clean(&job.output()?).with_context(|| format!("cannot read what {helper} printed"))
}

/// Returns a message with the helper's standard error if it failed, or `None` if it succeeded.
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
