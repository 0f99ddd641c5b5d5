//! Measures the time from saving a file to the first verdict, against `cargo run --release` after
//! the same edit.

use super::tool::{self, Cost, Package, Table};
use super::{alternate, Pair};
use anyhow::{bail, ensure, Result};
use std::cell::RefCell;
use std::io::{BufRead, BufReader, Lines, PipeReader};
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

pub const DEPENDENCIES: &str =
    "proconio = '=0.5.0'\nac-library-rs = '=0.2.0'\nitertools = '=0.14.0'";

const SOURCE: &str = "src/bin/cf1_a.rs";
const INPUT: &str = "samples/cf1_a/1.in";

/// A solution that uses three published crates. It prints the sizes of a graph's components.
pub const SOLUTION: &str = r#"use ac_library::Dsu;
use itertools::Itertools;
use proconio::{input, marker::Usize1};

fn main() {
    input! { n: usize, m: usize, edges: [(Usize1, Usize1); m] }
    let mut dsu = Dsu::new(n);
    for (a, b) in edges {
        dsu.merge(a, b);
    }
    println!("{}", dsu.groups().iter().map(Vec::len).sorted().join(" "));
}
"#;

const PAIRS: usize = 11;

/// A running `cargo oj-judge` command, and its combined output. It is killed when dropped.
struct Running {
    child: Child,
    lines: Lines<BufReader<PipeReader>>,
}

/// Adds a row each for `test`, `test --watch` and `contest`.
pub fn add_rows(table: &mut Table, judge: &Path) -> Result<()> {
    // Each side has its own package, so that the judge does not see the edits made for Cargo.
    let (ours, cargos) = (package()?, package()?);
    let cargo_run = || {
        cargos.edit(SOURCE)?;
        let mut command = cargos.command("cargo", "run --release");
        command.stdin(cargos.open(INPUT)?);
        tool::cost(command).map(|Cost { wall, .. }| wall)
    };
    let mut row = |name: &str, pairs: Vec<Pair<Duration>>| {
        table.row(&format!("{name}: first verdict / cargo run"), 2.0, &pairs, |it| *it);
    };

    let test = || {
        ours.edit(SOURCE)?;
        let saved = Instant::now();
        let mut test = Running::start(&ours, judge, "test cf1_a")?;
        let time = test.first_verdict(saved, " passed 1 sample")?;
        ensure!(test.child.wait()?.success(), "`test` failed");
        Ok(time)
    };
    row("test", alternate(PAIRS, test, cargo_run)?);

    // Add a failing sample, so that `contest` does not overwrite the clipboard.
    ours.write("samples/cf1_a/2.in", "1 0\n")?;
    ours.write("samples/cf1_a/2.out", " 1\n")?;
    for (name, arguments, ready, done) in [
        ("watch", "test cf1_a --watch", "waiting for a save", "waiting for a save"),
        ("contest", "contest --port 0", "[ cf1_a", "[ cf1_a PE"),
    ] {
        let watcher = RefCell::new(Running::start(&ours, judge, arguments)?);
        watcher.borrow_mut().wait_for(ready)?;
        let save = || {
            ours.edit(SOURCE)?;
            watcher.borrow_mut().first_verdict(Instant::now(), done)
        };
        row(name, alternate(PAIRS, save, cargo_run)?);
    }
    Ok(())
}

fn package() -> Result<Package> {
    let package = Package::new(DEPENDENCIES)?;
    package.write(SOURCE, SOLUTION)?;
    package.write(INPUT, "4 2\n1 2\n2 3\n")?;
    package.write("samples/cf1_a/1.out", "1 3\n")?;
    package.write("samples/cf1_a/problem.toml", "judge = 'codeforces'\ncompare = 'exact'")?;
    Ok(package)
}

impl Running {
    fn start(package: &Package, judge: &Path, arguments: &str) -> Result<Self> {
        let (reader, writer) = std::io::pipe()?;
        let mut command = package.command(judge, arguments);
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        Ok(Self { child: command.spawn()?, lines: BufReader::new(reader).lines() })
    }

    /// Returns the time from `saved` to the first AC. Then waits for a line that contains `done`,
    /// so that the next measurement starts on an idle machine.
    fn first_verdict(&mut self, saved: Instant, done: &str) -> Result<Duration> {
        self.wait_for(" KB  AC ")?;
        let time = saved.elapsed();
        self.wait_for(done)?;
        Ok(time)
    }

    /// Reads output until a line contains `words`. Fails at an unexpected error.
    fn wait_for(&mut self, words: &str) -> Result<()> {
        for line in &mut self.lines {
            let line = line?;
            let is_expected = !line.starts_with("error") || line.contains("failed 1 of 2");
            ensure!(is_expected, "the judge said: {line}");
            if line.contains(words) {
                return Ok(());
            }
        }
        bail!("the judge ended before it said {words:?}")
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
