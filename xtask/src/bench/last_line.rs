//! From an edit to the last line of `test`, against `rustc -O` on the finished bundle.
//!
//! The edit uses nothing new from a library, as most edits do not.

use super::tool::{self, Package, Table};
use super::{alternate, first_verdict, output};
use anyhow::Result;
use oj_bundler::Judges;
use serde_json::Value;
use std::io::read_to_string;
use std::path::{Path, PathBuf};

const SOURCE: &str = "src/bin/p0.rs";
const BUNDLE: &str = "target/bundle/p0/main.rs";

/// A package whose one problem is `p0`, and how to measure it.
pub struct Subject<'a> {
    pub name: &'a str,
    pub package: &'a Package,
    /// The problem's judge. It is empty if there is none.
    pub judge: &'a str,
    /// More arguments for `test`, each after a space.
    pub flags: &'a str,
    pub target: f64,
    pub pairs: usize,
}

/// A solution on published crates. Its one sample has the input `INPUT`.
struct Workload {
    name: &'static str,
    dependencies: &'static str,
    source: &'static str,
    answer: &'static str,
    judge: &'static str,
    flags: &'static str,
    target: f64,
    pairs: usize,
}

const INPUT: &str = "4 2\n1 2\n2 3\n";

const RAND: Workload = Workload {
    name: "rand",
    dependencies: "rand = '=0.8.5'",
    source: r#"use rand::seq::SliceRandom;
fn main() {
    let mut cards = vec![3, 1, 2];
    cards.shuffle(&mut rand::thread_rng());
    println!("{}", cards.iter().sum::<u32>());
}
"#,
    answer: "6",
    judge: "boj",
    flags: "",
    target: 5.0,
    pairs: 5,
};

const WORKLOADS: [Workload; 8] = [
    RAND,
    Workload { name: "rand, minified", judge: "codeforces", flags: " --minify", ..RAND },
    Workload {
        name: "num-bigint",
        dependencies: "num-bigint = '=0.4.6'",
        source: r#"use num_bigint::BigInt;
fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<BigInt> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    println!("{}", &numbers[0] * &numbers[1]);
}
"#,
        answer: "8",
        target: 2.0,
        ..RAND
    },
    Workload {
        name: "three crates",
        dependencies: first_verdict::DEPENDENCIES,
        source: first_verdict::SOLUTION,
        answer: "1 3",
        judge: "codeforces",
        flags: "",
        target: 2.5,
        pairs: 11,
    },
    Workload {
        name: "petgraph",
        dependencies: "petgraph = '=0.8.2'",
        source: r#"use petgraph::{algo::dijkstra, graph::{node_index, DiGraph}};
fn main() {
    let graph = DiGraph::<(), u32>::from_edges([(0, 1, 4), (0, 2, 1), (2, 1, 2)]);
    println!("{}", dijkstra(&graph, node_index(0), None, |edge| *edge.weight())[&node_index(1)]);
}
"#,
        answer: "3",
        ..RAND
    },
    Workload {
        name: "indexmap",
        dependencies: "indexmap = '=2.11.0'",
        source: r#"fn main() {
    let mut counts = indexmap::IndexMap::new();
    "banana".chars().for_each(|letter| *counts.entry(letter).or_insert(0) += 1);
    println!("{}", counts[1]);
}
"#,
        answer: "3",
        ..RAND
    },
    // Its bundle is over every judge's limit.
    Workload {
        name: "regex",
        dependencies: "regex = '=1.11.2'",
        source: r#"fn main() {
    println!("{}", regex::Regex::new(r"\d+").unwrap().find_iter("12-ab 3-c").count());
}
"#,
        answer: "2",
        judge: "",
        pairs: 1,
        ..RAND
    },
    Workload {
        name: "nalgebra",
        dependencies: "nalgebra = '=0.34.0'",
        source: r#"fn main() {
    let step = nalgebra::Matrix2::<i64>::new(1, 1, 1, 0);
    println!("{}", (step * step * step)[(0, 0)]);
}
"#,
        answer: "3",
        judge: "",
        pairs: 3,
        ..RAND
    },
];

pub fn add_rows_for_crates(table: &mut Table, tool: &Path) -> Result<()> {
    for Workload { name, dependencies, source, answer, judge, flags, target, pairs } in WORKLOADS {
        let package = &Package::new(dependencies)?;
        package.write(SOURCE, source)?;
        package.write("samples/p0/1.in", INPUT)?;
        package.write("samples/p0/1.out", &format!("{answer}\n"))?;
        if !judge.is_empty() {
            package.write("samples/p0/problem.toml", &format!("judge = '{judge}'"))?;
        }
        add_row(table, tool, &Subject { name, package, judge, flags, target, pairs })?;
    }
    Ok(())
}

pub fn add_row(table: &mut Table, tool: &Path, subject: &Subject) -> Result<()> {
    let Subject { name, package, judge, flags, target, pairs } = *subject;
    let test = || package.command(tool, &format!("test p0{flags}"));
    output(&mut test())?;
    // The first line of a bundle ends with its edition.
    let bundle = read_to_string(package.open(BUNDLE)?)?;
    let edition: String =
        bundle.lines().take(1).flat_map(|it| it.matches(char::is_numeric)).collect();
    let (rustc, arguments) =
        (rustc_of(judge, &edition)?, format!("--edition {edition} -O {BUNDLE}"));
    let after_edit = || package.edit(SOURCE).and_then(|()| tool::cost(test()));
    let pairs = alternate(pairs, after_edit, || tool::cost(package.command(&rustc, &arguments)))?;
    table.row(&format!("{name}: edited / rustc -O"), target, &pairs, |it| it.wall);
    Ok(())
}

/// The compiler with which `test` builds a bundle of this edition.
fn rustc_of(judge: &str, edition: &str) -> Result<PathBuf> {
    if judge.is_empty() {
        return Ok("rustc".into());
    }
    if let Some(path) = std::env::var_os(format!("{}_{edition}_RUSTC", judge.to_uppercase())) {
        return Ok(path.into());
    }
    let judge = Judges::read([&Value::Null; 2])?.choose(Some(judge))?;
    Ok(judge.map(|it| it.find_rustc()).transpose()?.flatten().unwrap_or("rustc".into()))
}
