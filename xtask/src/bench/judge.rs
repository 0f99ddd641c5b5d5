//! Measures a release build of `cargo oj-judge`: the loop of editing and testing, `stress`, runs
//! with many tests, and a package with many binaries.

use super::last_line::{self, Subject};
use super::tool::{self, Cost, Package, Table};
use super::{alternate, first_verdict, output, Pair};
use anyhow::{ensure, Result};
use oj_judge::internal::{note, Repository};
use serde_json::Value;
use std::cell::Cell;
use std::fs;
use std::path::Path;

const SUM: &str = "fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers = input.split_whitespace().map(|word| word.parse::<u64>().unwrap());
    println!(\"{}\", numbers.sum::<u64>());
}
";

const GENERATOR: &str = "fn main() { println!(\"{} 2\", std::env::args().nth(1).unwrap()); }";

const STRESS_RUNS: usize = 1000;

const MANY_TESTS: usize = 200;

/// Prints a table, and returns the names of the benchmarks that miss their target.
pub fn measure(workspace: &Repository) -> Result<Vec<String>> {
    note("building the judge for release");
    let judge = &tool::build(workspace, "oj-judge", "cargo-oj-judge")?;
    let mut table = Table::start("judge");
    first_verdict::add_rows(&mut table, judge)?;
    let carpet = carpet(workspace)?;
    for (name, package) in [("2447", &carpet), ("a sum", &sums(1)?)] {
        let test = || tool::cost(package.command(judge, "test p0"));
        let after_edit = || package.edit("src/bin/p0.rs").and_then(|()| test());
        // Both sides leave the package built, so it does not matter which goes first.
        let pairs = alternate(11, test, after_edit)?;
        table.row(&format!("{name}: CPU, unchanged / edited"), 1.0 / 3.0, &pairs, |it| it.cpu);
        last_line::add_row(
            &mut table,
            judge,
            &Subject { name, package, judge: "boj", flags: "", target: 2.0, pairs: 11 },
        )?;
    }
    last_line::add_rows_for_crates(&mut table, judge)?;
    if cfg!(unix) {
        table.row("stress / shell loop", 1.0, &stress(judge)?, |it| it.wall);
        table.row("200 tests / shell loop", 1.0, &small_tests(judge)?, |it| it.wall);
    }
    table.memory_row("MiB: 200 large tests / 20", 1.2, &large_tests(judge)?);
    super::unchanged::add_row(&mut table, judge)?;
    let (many, few) = (sums(500)?, sums(10)?);
    for command in ["test p7", "bundle p7", "new"] {
        let number = Cell::new(0);
        let cost = |package: &Package| {
            number.set(number.get() + 1);
            let arguments = command.replace("new", &format!("new {}", number.get()));
            tool::cost(package.command(judge, &arguments))
        };
        let pairs = alternate(11, || cost(&many), || cost(&few))?;
        table.row(&format!("{command}: 500 binaries / 10"), 2.0, &pairs, |it| it.wall);
    }
    Ok(table.misses)
}

/// Measures `stress`, including its startup and its build checks, against a shell loop over
/// programs that are already built.
fn stress(judge: &Path) -> Result<Vec<Pair<Cost>>> {
    let package = sums(2)?;
    package.write("src/bin/gen.rs", GENERATOR)?;
    output(&mut package.command("cargo", "build --release --target-dir ready"))?;
    let script = format!(
        "seed=1
        while [ $seed -le {STRESS_RUNS} ]; do
            ready/release/gen $seed > input
            ready/release/p0 < input > output
            ready/release/p1 < input > answer
            cmp output answer || exit 1
            seed=$((seed + 1))
        done"
    );
    package.write("loop.sh", &script)?;
    let arguments = format!("stress p0 --generator gen --reference p1 --runs {STRESS_RUNS}");
    let said = output(&mut package.command(judge, &arguments))?;
    let passed = format!("passed {STRESS_RUNS} runs");
    ensure!(String::from_utf8_lossy(&said).contains(&passed), "`stress` did not make every run");
    alternate(
        5,
        || tool::cost(package.command(judge, &arguments)),
        || tool::cost(package.command("sh", "loop.sh")),
    )
}

/// Measures `test` with a cached build against a shell loop over a program that is already built.
fn small_tests(judge: &Path) -> Result<Vec<Pair<Cost>>> {
    let package = with_tests(judge, MANY_TESTS, 2)?;
    output(&mut package.command("cargo", "build --release --target-dir ready"))?;
    let script = "for input in samples/p0/*.in; do
            ready/release/p0 < $input > output
            cmp output ${input%.in}.out || exit 1
        done";
    package.write("loop.sh", script)?;
    alternate(
        11,
        || tool::cost(package.command(judge, "test p0")),
        || tool::cost(package.command("sh", "loop.sh")),
    )
}

/// Measures `test` on 200 large tests against 20. Each input is 1 MiB, so keeping inputs in memory
/// would show above the memory that Cargo uses.
fn large_tests(judge: &Path) -> Result<Vec<Pair<Cost>>> {
    let package = |tests| with_tests(judge, tests, 1 << 19);
    let (many, few) = (package(MANY_TESTS)?, package(MANY_TESTS / 10)?);
    let test = |package: &Package| tool::cost(package.command(judge, "test p0"));
    alternate(3, || test(&many), || test(&few))
}

/// Creates a package with `tests` tests of `numbers` numbers each, and runs `test` on it once.
fn with_tests(judge: &Path, tests: usize, numbers: usize) -> Result<Package> {
    let package = sums(1)?;
    for test in 1..=tests {
        package.write(&format!("samples/p0/{test}.in"), &"1 ".repeat(numbers))?;
        package.write(&format!("samples/p0/{test}.out"), &format!("{numbers}\n"))?;
    }
    let said = output(&mut package.command(judge, "test p0"))?;
    let passed = format!("passed {tests} samples");
    ensure!(String::from_utf8_lossy(&said).contains(&passed), "`test` did not run every test");
    Ok(package)
}

/// Creates a package with the problems `p0`, `p1` and so on, each of which adds up numbers.
fn sums(problems: usize) -> Result<Package> {
    let package = Package::new("")?;
    for number in 0..problems {
        add_problem(&package, number, SUM, ["1 2", "3"])?;
    }
    Ok(package)
}

/// Creates a package whose one problem is BOJ 2447, solved with this workspace's libraries.
fn carpet(workspace: &Repository) -> Result<Package> {
    let library = Value::from(workspace.root.join("crates/fractal-core").to_string_lossy());
    let package = Package::new(&format!("fractal-core.path = {library}"))?;
    let read = |path| fs::read_to_string(workspace.root.join("solutions/boj2447").join(path));
    let (input, answer) = (read("samples/2.in")?, read("samples/2.out")?);
    add_problem(&package, 0, &read("src/main.rs")?, [&input, &answer])?;
    Ok(package)
}

fn add_problem(package: &Package, number: usize, source: &str, sample: [&str; 2]) -> Result<()> {
    package.write(&format!("src/bin/p{number}.rs"), source)?;
    let settings = format!("url = 'https://www.acmicpc.net/problem/{}'", 1000 + number);
    for (file, text) in [("1.in", sample[0]), ("1.out", sample[1]), ("problem.toml", &settings)] {
        package.write(&format!("samples/p{number}/{file}"), text)?;
    }
    Ok(())
}
