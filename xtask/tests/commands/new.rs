//! Tests `cargo xtask new`.

use crate::scratch::{run, Scratch};
use std::process::Command;

#[test_gates::slow]
#[test]
fn a_new_solution_builds_and_is_judged_with_no_other_edit() {
    let scratch = Scratch::with(&[]);
    scratch.xtask("new https://www.acmicpc.net/problem/1074").succeeds();
    assert_eq!(scratch.list("solutions"), ["boj1074"]);
    assert_eq!(scratch.list("solutions/boj1074/samples"), ["problem.toml"]);
    assert!(scratch.read("solutions/boj1074/src/main.rs").contains("use oj_io::"));

    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--offline", "--package", "boj1074", "--target-dir", "target"]);
    let output = run(cargo.current_dir(scratch.path("")), "a b").succeeds();
    assert_eq!(output.stdout, "a\nb\n");
    assert!(!output.stderr.contains("warning"), "{}", output.stderr);

    scratch.xtask("test 1074").fails().says("no samples").says("1.in");
    scratch.write("solutions/boj1074/samples/1.in", "a b\n");
    scratch.write("solutions/boj1074/samples/1.out", "a\nb\n");
    scratch.xtask("test 1074").succeeds().says("2 s, 256 MB").says("AC");
}

#[test]
fn nothing_is_overwritten() {
    let scratch = Scratch::solving("my work");
    scratch.xtask("new 01").fails().says("already exists");
    assert_eq!(scratch.read("solutions/boj1/src/main.rs"), "my work");
    scratch.write("solutions/boj2", "a file");
    scratch.xtask("new 2").fails().says("already exists");
    scratch.xtask("new ../3").fails().says("not a BOJ problem");
    assert_eq!(scratch.list("solutions"), ["boj1", "boj2"]);
}

#[test_gates::slow]
#[test]
fn another_judges_problem_is_a_package_that_the_glob_finds() {
    let scratch = Scratch::with(&[]);
    let manifest = scratch.read("Cargo.toml");
    scratch.xtask("new https://codeforces.com/contest/4/problem/A").succeeds();
    assert_eq!(scratch.read("Cargo.toml"), manifest);
    scratch.xtask("bundle cf4_a").succeeds().says("Checked for codeforces");

    // A workspace may have a narrower glob of members, which does not match the new package.
    scratch.replace("Cargo.toml", "solutions/*", "solutions/cf*");
    scratch.xtask("new https://cses.fi/problemset/task/1068").succeeds();
    assert!(scratch.read("Cargo.toml").contains("\"solutions/cses1068\""));
    scratch.xtask("bundle cses1068").succeeds().says("Checked for cses");
}
