//! Gives the verdict for a program that exceeded a limit or crashed.

use super::{Finding, Verdict};
use crate::process::{stack_limit, Ending, Job, Limit, StackLimit};
use crate::project::Settings;
use anyhow::Result;
use oj_bundler::Stack;

/// Returns TLE, MLE, OLE or RE with its reason, or `None` if the program exited normally.
pub fn find(job: &Job, outcome: &Ending, settings: &Settings) -> Result<Option<Finding>> {
    if outcome.exceeded.is_none() && outcome.failure.is_none() {
        return Ok(None);
    }
    let limits = job.limits();
    let stderr = String::from_utf8_lossy(&job.stderr()?).into_owned();
    // A program that overflows its stack often exceeds the memory limit as well.
    if matches!(outcome.exceeded, None | Some(Limit::Memory))
        && stderr.contains("has overflowed its stack")
    {
        return Ok(Some(overflow(&stderr, settings, stack_limit())));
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
            // An allocation that is too large for this machine aborts before it uses any memory.
            let is_memory = status.code != Some(101) && stderr.contains("memory allocation of ");
            let verdict = if is_memory { Verdict::MemoryLimit } else { Verdict::RuntimeError };
            found(verdict, format!("ended with {status}"))
        }),
    })
}

/// Judges a stack overflow. It is MLE if the judge's stack is unlimited, and RE otherwise. The
/// message says so if this machine could not provide the stack that the judge does.
fn overflow(stderr: &str, settings: &Settings, max_stack: Option<StackLimit>) -> Finding {
    let megabytes = settings.stack_bytes() >> 20;
    let low_limit = max_stack.filter(|it| it.bytes() >> 20 < megabytes);
    let (verdict, cause) = if !stderr.contains("thread 'main'") {
        (Verdict::RuntimeError, "in a thread that the program started".into())
    } else if let Some(max_stack) = low_limit {
        let real = max_stack.bytes() >> 20;
        let why = match max_stack {
            StackLimit::Shell(_) => format!("this shell allows {real} MB (`ulimit -Hs`)"),
            StackLimit::AppleLinker => format!("Apple silicon allows {real} MB"),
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
            overflow("thread 'main'", &settings, Some(StackLimit::AppleLinker)).detail
        };
        assert!(said(1024).contains("should have 1024 MB, but Apple silicon allows 512 MB"));
        assert!(said(256).contains("the stack of 256 MB is full"));
    }
}
