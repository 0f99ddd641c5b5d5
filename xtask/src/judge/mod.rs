//! Gives one run of a program the verdict that BOJ would.

mod cause;
mod compare;
mod difference;
mod verdict;

pub use verdict::Verdict;

use crate::process::{Job, Limit, Limits, Outcome, Usage, STDERR_LIMIT};
use crate::samples::Sample;
use crate::settings::Settings;
use crate::text::excerpt;
use anyhow::Result;
use std::path::Path;
use std::time::Duration;

pub struct Judgement {
    /// `None` if the program ran well, but the sample has no expected output.
    pub verdict: Option<Verdict>,
    pub usage: Usage,
    /// Indented lines that explain the verdict.
    pub detail: Option<String>,
}

pub fn judge(program: &Path, sample: &Sample, settings: &Settings) -> Result<Judgement> {
    let limits = limits(sample, settings);
    let job = Job::new(program, &sample.input, limits)?;
    let Outcome { exceeded, failure, usage } = job.run()?;
    let explained = |verdict, detail| Judgement { verdict, usage, detail: Some(detail) };
    if let Some(limit) = exceeded {
        let detail = format!("    {}", describe(limit, limits));
        return Ok(explained(Some(limit.into()), detail));
    }
    if let Some(status) = failure {
        let stderr = excerpt(&job.stderr()?);
        // A request too large for this machine aborts before any of it is resident.
        let verdict = match stderr.contains("memory allocation of ") {
            true => Verdict::MemoryLimit,
            false => Verdict::RuntimeError,
        };
        let detail = format!("    ended with {status}; stderr:\n{stderr}");
        return Ok(explained(Some(verdict), detail));
    }
    let output = job.stdout()?;
    let Some(expected) = &sample.expected else {
        return Ok(explained(None, excerpt(&output)));
    };
    Ok(match compare::compare(expected, &output, settings.tolerance) {
        Some(mismatch) => explained(Some(mismatch.verdict), mismatch.difference.to_string()),
        None => Judgement { verdict: Some(Verdict::Accepted), usage, detail: None },
    })
}

fn limits(sample: &Sample, settings: &Settings) -> Limits {
    let cpu = Duration::from_secs_f64(settings.time_limit_seconds);
    Limits {
        cpu,
        // The extra second is for a busy machine; a program that sleeps is still stopped.
        wall: cpu + Duration::from_secs(1),
        memory_bytes: u64::from(settings.memory_limit_mb) << 20,
        output_bytes: match &sample.expected {
            Some(expected) => 4 * expected.len() as u64 + (64 << 10),
            None => 256 << 20,
        },
    }
}

fn describe(limit: Limit, limits: Limits) -> String {
    match limit {
        Limit::Cpu => format!("used more than {:?} of CPU time", limits.cpu),
        Limit::Wall => format!("was still running after {:?}", limits.wall),
        Limit::Memory => format!("used more than {} MB", limits.memory_bytes >> 20),
        Limit::Output => format!(
            "printed more than {} bytes, or more than {} MiB on stderr",
            limits.output_bytes,
            STDERR_LIMIT >> 20
        ),
    }
}
