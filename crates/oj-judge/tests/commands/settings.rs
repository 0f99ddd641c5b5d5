//! Tests settings and samples that could make a verdict misleading.

use crate::project::{printing, Project, MANIFEST};
use test_gates::slow;

#[slow]
#[test]
fn one_problem_can_ignore_letter_case_or_heed_it() {
    let project = Project::solving(&printing("YES"));
    project.sample("1", "", "Yes");
    for (settings, verdict) in [
        ("judge = 'codeforces'", "WA"),
        ("judge = 'codeforces'\nignore-case = true", "AC"),
        ("compare = 'exact'\nignore-case = true", "AC"),
        ("judge = 'kattis'", "AC"),
        ("judge = 'kattis'\nignore-case = false", "WA"),
        ("judge = 'kattis'\ncompare = 'exact'", "WA"),
    ] {
        project.set(settings);
        let output = project.run("test a").gives("1", verdict);
        assert_eq!(output.stdout.contains("ignore-case = true"), verdict == "WA");
    }
}

#[slow]
#[test]
fn a_tolerance_of_one_in_the_older_table_gives_a_bundle_and_no_verdict() {
    let project = Project::solving(&printing("1"));
    project.write("Cargo.toml", format!("{MANIFEST}[package.metadata.boj]\ntolerance = 6"));
    project.run("add a --input 1 --answer 5").succeeds();
    project.run("bundle a").succeeds();
    for command in ["test a", "stress a --generator echo"] {
        project.run(command).fails().says("not judged").says("must be below 1");
    }
    project.set("tolerance = 1e-6");
    project.run("test a").fails().gives("1", "WA");
}

#[slow]
#[test]
fn a_sample_that_is_not_utf8_is_named_if_it_fails() {
    let project = Project::solving(
        "fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }",
    );
    project.write("samples/a/binary.in", b"\xff\0\x80\n");
    project.write("samples/a/binary.out", b"\xff\0\x80\n");
    project.run("test a").succeeds().never_says("UTF-8");
    project.sample("korean", "", "1\n가");
    project.write("samples/a/korean.in", b"1\n\xb0\xa1\n");
    project.sample("wide", "6", "6\0\n\0");
    let output = project.run("test a").fails().says("korean.in is not UTF-8 text: line 2");
    output.says("wide.out is not UTF-8 text: it has NUL bytes, as UTF-16");
}
