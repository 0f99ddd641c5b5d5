//! Measures the bundled solutions against the "write floor": a program that does nothing but print
//! the same number of bytes.

use super::memory::Meter;
use super::{alternate, median, output, Pair};
use anyhow::{ensure, Result};
use oj_judge::internal::{quiet_bundle, say, Job, Limits, Repository, Usage};
use std::env::consts::EXE_EXTENSION;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

pub(super) const FLOOR: &str = include_str!("../../templates/floor.rs");

struct Case {
    problem: &'static str,
    input: &'static str,
    /// The highest allowed CPU time, as a multiple of the floor's.
    target: f64,
}

#[rustfmt::skip]
const CASES: [Case; 9] = [
    Case { problem: "2447", input: "2187", target: 1.15 },
    Case { problem: "2447", input: "6561", target: 1.15 },
    Case { problem: "2448", input: "3072", target: 1.15 },
    Case { problem: "30678", input: "5", target: 1.15 },
    Case { problem: "16505", input: "10", target: 1.25 },
    Case { problem: "6555", input: "10 0", target: 1.25 },
    Case { problem: "10993", input: "10", target: 1.25 },
    Case { problem: "10994", input: "100", target: 1.25 },
    Case { problem: "10997", input: "100", target: 1.25 },
];

/// How much more peak memory than the floor a solution may use.
const EXTRA_KIB: f64 = 512.0;

pub(super) const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(10),
    wall: Duration::from_secs(20),
    memory_bytes: 1 << 30,
    output_bytes: 1 << 30,
};

/// Prints a table, and returns the names of the cases that miss a target.
pub fn measure(workspace: &Repository, rustc: &Path, runs: NonZeroUsize) -> Result<Vec<String>> {
    let scratch = tempfile::tempdir()?;
    let build = |name: &str, source: &str| build(rustc, &scratch.path().join(name), source);
    let floor = build("floor", FLOOR)?;
    let meter = Meter::new(rustc)?;
    announce(rustc, runs.get())?;
    say("problem  input      bytes   CPU ms  floor ms  ratio  target  extra KiB");

    let mut misses = Vec::new();
    for Case { problem, input, target } in CASES {
        let bundle = quiet_bundle(&workspace.solution(problem)?)?;
        let solution = Job::new(&build(problem, bundle.source())?, input.as_bytes(), LIMITS)?;
        usage(&solution)?;
        let bytes = solution.stdout()?.len();
        let floor = Job::new(&floor, bytes.to_string().as_bytes(), LIMITS)?;
        let pairs = alternate(runs.get(), || usage(&solution), || usage(&floor))?;
        ensure!(floor.stdout()?.len() == bytes, "the floor printed too little");

        let Times { cpu, baseline_cpu, ratio } = Times::of(&pairs);
        let extra = meter.extra_kib(bundle.source(), input.as_bytes())?;
        say(format_args!(
            "{problem:>7} {input:>6} {bytes:10} {cpu:8.2} {baseline_cpu:9.2} \
             {ratio:6.2} {target:7.2} {extra:10.0}"
        ));
        let holds = ratio <= target && extra <= EXTRA_KIB;
        if !holds {
            misses.push(format!("{problem} at {input}"));
        }
    }
    Ok(misses)
}

/// Median CPU times in milliseconds, and the median of their ratios.
pub(super) struct Times {
    pub cpu: f64,
    pub baseline_cpu: f64,
    pub ratio: f64,
}

impl Times {
    pub fn of(pairs: &[Pair<Usage>]) -> Self {
        Self {
            cpu: median(pairs, |pair| pair.subject.cpu.as_secs_f64() * 1e3),
            baseline_cpu: median(pairs, |pair| pair.baseline.cpu.as_secs_f64() * 1e3),
            ratio: median(pairs, |pair| pair.subject.cpu.div_duration_f64(pair.baseline.cpu)),
        }
    }
}

/// Prints a table's heading: the number of runs, and the compiler's version.
pub(super) fn announce(rustc: &Path, runs: usize) -> Result<()> {
    let version = output(Command::new(rustc).arg("--version"))?;
    let version = String::from_utf8_lossy(&version);
    say(format_args!("medians of {runs} runs; {}", version.trim()));
    Ok(())
}

/// Writes `source` to `stem.rs`, compiles it with optimizations, and returns the executable's path.
pub(super) fn build(rustc: &Path, stem: &Path, source: &str) -> Result<PathBuf> {
    let (file, program) = (stem.with_extension("rs"), stem.with_extension(EXE_EXTENSION));
    fs::write(&file, source)?;
    let mut command = Command::new(rustc);
    command.args(["--edition", "2021", "-O", "--crate-name", "main", "-o"]);
    output(command.arg(&program).arg(file))?;
    Ok(program)
}

/// Runs a job that must succeed, and returns its CPU time and peak memory.
pub(super) fn usage(job: &Job) -> Result<Usage> {
    let outcome = job.run()?;
    ensure!(
        outcome.failure.is_none() && outcome.exceeded.is_none(),
        "a program failed while it was measured"
    );
    Ok(outcome.usage)
}
