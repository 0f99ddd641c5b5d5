//! Tests `init`, and helpers that are single Rust files outside any Cargo target.

use crate::project::{printing, Project};
use test_gates::slow;

#[slow]
#[test]
fn a_new_checker_blames_the_solution_only_for_its_output() {
    let project = Project::solving(&printing("6"));
    project.sample("right", "3", "6");
    project.run("init checker a").succeeds().says("created");
    project.run("test a").succeeds().gives("right", "AC").never_says("skipped");
    project.sample("wrong", "4", "8");
    project.sample("short", "3", "6 6");
    project.run("test a").fails().gives("wrong", "WA").gives("short", "WA");

    let own = "let n: usize = input.read(); assert!(n > 0);
        assert_eq!(vec![0; 2 * n + 1][output.read::<usize>()], 0);
        answer.read::<u8>(); return;
        // Replace this";
    project.replace("samples/a/checker.rs", "// Replace this", own);
    project.sample("wrong", "1", "2");
    project.sample("bad-input", "3x", "6");
    project.sample("zero", "0", "0");
    project.sample("z-answer", "3", "six");
    project.set("checker = 'checker.rs'\nchecker-style = 'testlib'");
    let output = project.run("test a").fails().gives("right", "AC").gives("wrong", "WA");
    output.gives("bad-input", "not").gives("zero", "not").gives("z-answer", "not");
}

#[slow]
#[test]
fn a_new_interactor_talks_and_is_given_no_transcript() {
    let counting = r#"fn main() {
        for guess in 1.. {
            println!("{guess}");
            if std::io::stdin().lines().next().unwrap().unwrap() == "=" { return }
        }
    }"#;
    let project = Project::solving(counting);
    project.set("interactive = true");
    project.sample("atcoder-1", ">\n=", "1\n2");
    project.run("init interactor a").succeeds().says("created");
    project.run("test a").fails().says("only a transcript").says("add a");
    project.write("samples/a/near.in", "3");
    project.run("test a").succeeds().gives("near", "AC").says("left out 1 received sample");
    project.write("samples/a/far.in", "1000");
    project.write("samples/a/bad.in", "three");
    project.run("test a").fails().gives("far", "WA").says("too many guesses").gives("bad", "not");
}

#[test]
fn nothing_of_the_users_is_replaced() {
    let project = Project::solving("");
    project.write("samples/a/checker.rs", "mine");
    project.set("checker-style = 'boj'\n");
    project.run("init checker a").fails().says("another `checker-style`");
    project.set("interactor = 'talk.py'\n");
    for command in ["init checker a", "init checker a", "init interactor a"] {
        project.run(command).succeeds().says("kept");
    }
    assert_eq!(project.list("samples/a"), ["checker.rs", "problem.toml"]);
    assert_eq!(project.read("samples/a/checker.rs"), "mine");
    let settings = project.read("samples/a/problem.toml");
    assert_eq!(settings, "interactor = 'talk.py'\nchecker = \"checker.rs\"\n");
}

#[slow]
#[test]
fn a_loose_rust_file_is_any_helper_and_is_built_again_when_its_module_changes() {
    let project = Project::solving(&printing("6"));
    // Let chains need edition 2024.
    let generator = "fn main() {
        if let Some(seed) = std::env::args().nth(1) && !seed.is_empty() { println!(\"{seed}\") }
    }";
    project.write("tools/gen.v2.rs", generator);
    project.write("tools/brute.rs", "mod limit; fn main() { println!(\"{}\", limit::N) }");
    project.write("tools/limit.rs", "pub const N: u8 = 6;");
    let stress = || project.run("stress a -v --runs 2 -g tools/gen.v2.rs -r tools/brute.rs");
    stress().succeeds().says("Compiling brute.rs");
    stress().succeeds().never_says("Compiling");
    project.write("tools/limit.rs", "pub const N: u8 = 7;");
    stress().fails().says("fails on seed 1").never_says("Compiling gen");
    project.write("tools/limit.rs", "pub const N: u8 = ();");
    stress().fails().says("cannot build the reference").says("limit.rs:1").never_says("CE");
}

#[slow]
#[test]
fn a_module_of_a_loose_checker_is_in_the_runs_record() {
    let project = Project::solving(&printing("6"));
    project.sample("1", "3", "6");
    project.set("checker-style = 'testlib'");
    project.write("tools/part.rs", "");
    let checker = "mod part; fn main() { std::fs::write(\"tools/part.rs\", \"\").unwrap() }";
    project.write("tools/check.rs", checker);
    for _ in ["compiled", "kept"] {
        let output = project.run("test a --checker tools/check.rs").fails();
        output.says("part.rs changed during the run");
    }
}
