//! A million sums: the bundle of 15552, and proconio, against the same program on plain std.

use super::alternate;
use super::solutions::{announce, build, build_floor, extra_kib, usage, Times, LIMITS};
use anyhow::{ensure, Result};
use oj_judge::internal::{quiet_bundle, say, Job, Repository};
use std::fmt::Write;
use std::fs;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::Path;

const PLAIN: &str = include_str!("../../templates/plain-io.rs");
const PROCONIO: &str = include_str!("../../templates/proconio.rs");
const PROCONIO_MANIFEST: &str = r#"
[package]
name = "sums"
edition = "2021"

[dependencies]
proconio = { version = "=0.5.0", features = ["derive"] }

[workspace]
"#;

/// The most CPU time, as a multiple of the plain program's.
const TARGET: f64 = 0.6;
/// Peak memory beyond the write floor's must stay under this.
const EXTRA_KIB: f64 = 1024.0;

const INPUTS: [(&str, RangeInclusive<u64>); 2] =
    [("1 to 1000", 1..=1000), ("nine digits", 100_000_000..=999_999_999)];

/// Prints a table, and returns the names of the cases that miss a target.
pub fn measure(workspace: &Repository, rustc: &Path, runs: NonZeroUsize) -> Result<Vec<String>> {
    let runs = runs.get().div_ceil(5);
    let scratch = tempfile::tempdir()?;
    let build = |name: &str, source: &str| build(rustc, &scratch.path().join(name), source);
    let floor = build_floor(rustc, scratch.path())?;
    let plain = build("plain", PLAIN)?;
    let ours = build("ours", quiet_bundle(&workspace.solution("15552")?)?.source())?;
    let proconio = build("proconio", &bundle_proconio()?)?;
    announce(rustc, runs)?;
    say("15552 by  numbers       CPU ms  plain ms  ratio  target  extra KiB");

    let mut misses = Vec::new();
    for (numbers, range) in INPUTS {
        let input = pairs_in(range)?;
        let plain = Job::new(&plain, input.as_bytes(), LIMITS)?;
        usage(&plain)?;
        let answer = plain.stdout()?;
        let floor = Job::new(&floor, answer.len().to_string().as_bytes(), LIMITS)?;

        for (name, program, target) in
            [("oj-io", &ours, Some(TARGET)), ("proconio", &proconio, None)]
        {
            let job = Job::new(program, input.as_bytes(), LIMITS)?;
            let pairs = alternate(runs, || usage(&job), || usage(&plain))?;
            ensure!(job.stdout()? == answer, "{name} printed other sums than the plain program");
            let Times { cpu, baseline_cpu, ratio } = Times::of(&pairs);
            let extra = extra_kib(&alternate(5, || usage(&job), || usage(&floor))?);
            let goal = target.map_or("none".into(), |target| format!("{target:.2}"));
            say(format_args!(
                "{name:9} {numbers:11} {cpu:8.2} {baseline_cpu:9.2} {ratio:6.2} {goal:>7} {extra:10.0}"
            ));
            if target.is_some_and(|target| ratio > target || extra >= EXTRA_KIB) {
                misses.push(format!("15552 on {numbers}"));
            }
        }
    }
    Ok(misses)
}

/// As one file, so that the same compiler and flags build all three programs.
fn bundle_proconio() -> Result<String> {
    let project = tempfile::tempdir()?;
    let manifest = project.path().join("Cargo.toml");
    fs::write(&manifest, PROCONIO_MANIFEST)?;
    fs::create_dir(project.path().join("src"))?;
    fs::write(project.path().join("src/main.rs"), PROCONIO)?;
    let mut options = oj_bundler::Options::default();
    options.project.manifest_path = Some(manifest);
    options.quiet = true;
    Ok(oj_bundler::bundle(&options)?.source().into())
}

/// The largest input, of numbers from a seeded generator.
fn pairs_in(range: RangeInclusive<u64>) -> Result<String> {
    const COUNT: usize = 1_000_000;
    let mut state: u64 = 15552;
    let mut next = || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
        range.start() + (state >> 32) % (range.end() - range.start() + 1)
    };
    let mut input = format!("{COUNT}\n");
    for _ in 0..COUNT {
        writeln!(input, "{} {}", next(), next())?;
    }
    Ok(input)
}
