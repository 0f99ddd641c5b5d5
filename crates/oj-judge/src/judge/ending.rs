//! The verdict of a program that was stopped, or that ended with an error.

use super::{Finding, Verdict};
use crate::process::{stack_ceiling, Ceiling, Ending, Job, Limit};
use crate::project::Settings;
use anyhow::Result;
use oj_bundler::Stack;

/// `None` if the program ended well.
pub fn find(job: &Job, outcome: &Ending, settings: &Settings) -> Result<Option<Finding>> {
    if outcome.exceeded.is_none() && outcome.failure.is_none() {
        return Ok(None);
    }
    let limits = job.limits();
    let stderr = String::from_utf8_lossy(&job.stderr()?).into_owned();
    // A full stack often passes the memory limit as well.
    if matches!(outcome.exceeded, None | Some(Limit::Memory))
        && stderr.contains("has overflowed its stack")
    {
        return Ok(Some(overflow(&stderr, settings, stack_ceiling())));
    }
    let found = |verdict, detail: String| Finding::new(verdict, format!("    {detail}"));
    Ok(match (outcome.exceeded, &outcome.failure) {
        // Printing a backtrace takes time and memory that the program itself did not need.
        (Some(Limit::Memory | Limit::Cpu), _) if job.has_backtrace()? => {
            Some(found(Verdict::RuntimeError, "ended with a panic".into()))
        }
        (Some(Limit::Memory), _) => {
            let mut detail = format!("{}, its stack included", limits.describe(Limit::Memory));
            if let extra @ 1.. = settings.extra_memory_mb {
                detail += &format!("; the judge gives Rust {extra} MB beyond the problem's limit");
            }
            Some(found(Verdict::MemoryLimit, detail))
        }
        (Some(limit), _) => Some(found(limit.into(), limits.describe(limit))),
        (None, failure) => failure.as_ref().map(|status| {
            // A request too large for this machine aborts before any of it is resident.
            let is_memory = status.code != Some(101) && stderr.contains("memory allocation of ");
            let verdict = if is_memory { Verdict::MemoryLimit } else { Verdict::RuntimeError };
            found(verdict, format!("ended with {status}"))
        }),
    })
}

fn overflow(stderr: &str, settings: &Settings, ceiling: Option<Ceiling>) -> Finding {
    let megabytes = settings.stack_bytes() >> 20;
    let low_ceiling = ceiling.filter(|it| it.bytes() >> 20 < megabytes);
    let (verdict, cause) = if !stderr.contains("thread 'main'") {
        (Verdict::RuntimeError, "in a thread that the program started".into())
    } else if let Some(ceiling) = low_ceiling {
        let real = ceiling.bytes() >> 20;
        let why = match ceiling {
            Ceiling::Shell(_) => format!("this shell allows {real} MB (`ulimit -Hs`)"),
            Ceiling::AppleLinker => format!("Apple silicon allows {real} MB"),
        };
        let cause = format!("it should have {megabytes} MB, but {why}, so the judge may differ");
        (Verdict::RuntimeError, cause)
    } else if settings.stack == Some(Stack::Unlimited) {
        (Verdict::MemoryLimit, format!("the recursion took all {megabytes} MB of memory"))
    } else {
        (Verdict::RuntimeError, format!("the stack of {megabytes} MB is full"))
    };
    Finding::new(verdict, format!("    stack overflow: {cause}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overflow_gives_the_size_that_the_stack_really_had() {
        let said = |memory: u32| {
            let stored = toml::from_str(&format!("memory-limit-mb = {memory}")).unwrap();
            let settings = Settings::of(&stored, None);
            overflow("thread 'main'", &settings, Some(Ceiling::AppleLinker)).detail
        };
        assert!(said(1024).contains("should have 1024 MB, but Apple silicon allows 512 MB"));
        assert!(said(256).contains("the stack of 256 MB is full"));
    }
}
