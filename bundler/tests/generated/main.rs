//! Generates random programs from seeds, and checks that each prints the same as its bundle.
//! `OJ_SEEDS=0..3000` sets the seeds that the slow tests use.
//!
//! `program.rs` generates programs whose names clash, with `items.rs`, `expressions.rs` and
//! `model.rs`. `drops.rs` generates programs whose output shows the order of drops.

mod drops;
mod expressions;
mod items;
mod model;
mod program;
#[path = "../support/mod.rs"]
mod support;

use std::ops::Range;

use support::{run, Case};

#[test]
fn one_program_of_each_kind_is_the_same_when_bundled() {
    check_names(2);
    check_drops(2);
}

#[test_gates::slow]
#[test]
fn names_mean_the_same_when_bundled() {
    for_each_seed(check_names);
}

#[test_gates::slow]
#[test]
fn values_are_dropped_in_the_same_order_when_bundled() {
    for_each_seed(check_drops);
}

fn check_names(seed: u64) {
    let text = program::generate(seed);
    println!("seed {seed}, as a case:\n{text}");
    compare(seed, &Case::new(&text));
}

fn check_drops(seed: u64) {
    let program = drops::generate(seed);
    println!("seed {seed}, as a case:\n{}", program.text);
    let case = Case::new(&program.text);
    let flags = match seed % 3 {
        0 if !program.may_be_refused => &["--no-check"][..],
        1 => &["--minify"],
        _ => &[],
    };
    let bundled = case.bundle(flags);
    if program.may_be_refused && !bundled.success {
        return bundled.assert_refused(&["drop a `Loud` at another time", ".rs:"]);
    }
    let source = bundled.output();
    assert_eq!(
        case.run_bundle(&source, "-Cdebug-assertions=off"),
        case.run_original(),
        "in:\n{source}"
    );
}

fn for_each_seed(test: fn(u64)) {
    let failed = seeds().filter(|&seed| std::panic::catch_unwind(|| test(seed)).is_err());
    assert_eq!(failed.collect::<Vec<_>>(), [0u64; 0], "these seeds failed");
}

fn seeds() -> Range<u64> {
    let setting = std::env::var("OJ_SEEDS").unwrap_or("0..12".into());
    let (start, end) = setting.split_once("..").expect("OJ_SEEDS is a range such as 0..100");
    start.parse().unwrap()..end.parse().unwrap()
}

fn compare(seed: u64, case: &Case) {
    let style = match seed % 8 {
        0 => &["--no-check", "--no-shake"][..],
        1 => &["--no-check", "--minify"],
        2 | 3 => &["--no-check"],
        4 => &[],
        _ => &["--minify"],
    };
    let original = run_original(case);
    let bundled = case.bundle(if original.is_ambiguous { &[] } else { style });
    if original.is_ambiguous && !bundled.success {
        return bundled.assert_refused(&["is ambiguous"]);
    }
    let (expected, source) = (original.output, bundled.output());
    assert_eq!(case.run_bundle(&source, "-Cdebug-assertions=off"), expected, "in:\n{source}");
}

struct Original {
    output: String,
    /// Whether rustc warned of an ambiguous name that it accepts only for now. In a single file,
    /// the same name is an error.
    is_ambiguous: bool,
}

/// Builds and runs the original crates by calling rustc directly, which takes half as long as
/// Cargo.
fn run_original(case: &Case) -> Original {
    let (mut externs, mut is_ambiguous) = (Vec::new(), false);
    for name in program::CRATES.iter().filter(|name| case.path(name).exists()) {
        let (kind, file) = if *name == "app" { ("bin", "main") } else { ("rlib", "lib") };
        let mut rustc = case.command("rustc");
        rustc.arg(case.path(&format!("{name}/src/{file}.rs"))).args(&externs);
        rustc.args(["--crate-name", name, "--crate-type", kind, "--edition", case.edition(name)]);
        rustc.args(["-Awarnings", "--force-warn=ambiguous_glob_imports"]);
        let built = run(rustc.args(["-Cdebug-assertions=off", "-L."]), "");
        is_ambiguous |= built.stderr.contains("is ambiguous");
        built.output();
        externs.push(format!("--extern={name}"));
    }
    Original { output: run(&mut case.command(case.path("app/app")), "").output(), is_ambiguous }
}
