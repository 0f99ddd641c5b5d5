//! Measures input and output on BOJ 15552, which asks for a million sums. Programs that use oj-io
//! or proconio are compared with the same program on plain std.

use super::alternate;
use super::memory::Meter;
use super::solutions::{announce, build, usage, Times, LIMITS};
use anyhow::{ensure, Result};
use oj_judge::internal::{quiet_bundle, say, Job, Repository};
use std::fmt::Write;
use std::fs;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

const PLAIN: &str = include_str!("../../templates/plain-io.rs");
const PROCONIO: &str = include_str!("../../templates/proconio.rs");
const PROCONIO_DEPENDENCY: &str = r#"proconio = { version = "=0.5.0", features = ["derive"] }"#;
const AS_THE_TEMPLATE: &str = include_str!("../../templates/sums.rs");
const SHORT_LINES: &str = include_str!("../../templates/lines.rs");

struct Program {
    name: &'static str,
    source: String,
    path: PathBuf,
    prints: Prints,
    /// The highest allowed CPU time on each of `INPUTS`, as a multiple of the plain program's.
    targets: Option<[f64; 2]>,
}

/// How a program's output is checked against the plain program's.
enum Prints {
    /// It must be identical.
    Sums,
    /// It must have the same number of lines.
    AsManyLines,
}

/// A program's peak memory may exceed the write floor's by less than this.
const EXTRA_KIB: f64 = 1024.0;

const INPUTS: [(&str, RangeInclusive<u64>); 2] =
    [("1 to 1000", 1..=1000), ("nine digits", 100_000_000..=999_999_999)];

/// Prints a table, and returns the names of the cases that miss a target.
pub fn measure(workspace: &Repository, rustc: &Path, runs: NonZeroUsize) -> Result<Vec<String>> {
    let runs = runs.get().div_ceil(5);
    let scratch = tempfile::tempdir()?;
    let build = |name: &str, source: &str| build(rustc, &scratch.path().join(name), source);
    let meter = Meter::new(rustc)?;
    let plain = build("plain", PLAIN)?;
    // A JSON string is a TOML string too.
    let oj_io =
        format!("oj-io.path = {}", serde_json::to_string(&workspace.root.join("crates/oj-io"))?);
    let program = |name, source: &str, prints, targets| {
        anyhow::Ok(Program {
            name,
            source: source.into(),
            path: build(name, source)?,
            prints,
            targets,
        })
    };
    let solution = quiet_bundle(&workspace.solution("15552")?)?;
    let programs = [
        program("15552", solution.source(), Prints::Sums, Some([0.6; 2]))?,
        program("template", &bundle(AS_THE_TEMPLATE, &oj_io)?, Prints::Sums, Some([1.15, 1.0]))?,
        program("lines", &bundle(SHORT_LINES, &oj_io)?, Prints::AsManyLines, Some([1.0; 2]))?,
        program("proconio", &bundle(PROCONIO, PROCONIO_DEPENDENCY)?, Prints::Sums, None)?,
    ];
    announce(rustc, runs)?;
    say("program   numbers       CPU ms  plain ms  ratio  target  extra KiB");

    let mut misses = Vec::new();
    for (index, (numbers, range)) in INPUTS.into_iter().enumerate() {
        let input = pairs_in(range)?;
        let plain = Job::new(&plain, input.as_bytes(), LIMITS)?;
        usage(&plain)?;
        let answer = plain.stdout()?;

        for Program { name, source, path, prints, targets } in &programs {
            let target = targets.map(|targets| targets[index]);
            let job = Job::new(path, input.as_bytes(), LIMITS)?;
            let pairs = alternate(runs, || usage(&job), || usage(&plain))?;
            let lines = |text: &[u8]| text.split(|&byte| byte == b'\n').count();
            let printed = job.stdout()?;
            let is_right = match prints {
                Prints::Sums => printed == answer,
                Prints::AsManyLines => lines(&printed) == lines(&answer),
            };
            ensure!(is_right, "{name} printed the wrong lines");
            let Times { cpu, baseline_cpu, ratio } = Times::of(&pairs);
            let extra = meter.extra_kib(source, input.as_bytes())?;
            let goal = target.map_or("none".into(), |target| format!("{target:.2}"));
            say(format_args!(
                "{name:9} {numbers:11} {cpu:8.2} {baseline_cpu:9.2} {ratio:6.2} {goal:>7} {extra:10.0}"
            ));
            if target.is_some_and(|target| ratio > target || extra >= EXTRA_KIB) {
                misses.push(format!("{name} on {numbers}"));
            }
        }
    }
    Ok(misses)
}

/// Bundles a program into one file, so that the same compiler and flags can build all the programs.
fn bundle(main: &str, dependency: &str) -> Result<String> {
    let project = tempfile::tempdir()?;
    let manifest = project.path().join("Cargo.toml");
    let package = "[workspace]\n[package]\nname = \"sums\"\nedition = \"2021\"\n";
    fs::write(&manifest, format!("{package}[dependencies]\n{dependency}\n"))?;
    fs::create_dir(project.path().join("src"))?;
    fs::write(project.path().join("src/main.rs"), main)?;
    let mut options = oj_bundler::Options::default();
    options.project.manifest_path = Some(manifest);
    options.quiet = true;
    Ok(oj_bundler::bundle(&options)?.source().into())
}

/// Returns the problem's largest input: a million pairs of seeded random numbers in `range`.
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
