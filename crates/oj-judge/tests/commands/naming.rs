//! Tests the ways to name a problem, and where its samples are looked for.

use crate::project::{printing, Project};
use crate::support::run;

/// Checks which solution `test` picks, by its error about missing samples.
#[track_caller]
fn assert_picks(project: &Project, dir: &str, arguments: &str, name: &str, samples: &str) {
    let output = run(project.command(arguments).current_dir(project.path(dir)), "").fails();
    let expected = format!("{samples}/1.in").replace('/', std::path::MAIN_SEPARATOR_STR);
    output.says(&format!(" {name} has no samples")).says(&expected);
}

#[test]
fn a_problem_is_named_by_target_path_url_or_number() {
    let project = Project::solving("");
    for source in ["src/main.rs", "src/bin/boj1000.rs", "src/bin/b/main.rs", "examples/c.rs"] {
        project.write(source, "");
    }
    project.write("src/bin/b/part.rs", "");
    project.set("url = 'https://codeforces.com/contest/4/problem/A'");
    for (arguments, name, samples) in [
        ("test a", "a", "samples/a"),
        ("test ./src/bin/a.rs", "a", "samples/a"),
        ("test a.rs", "a", "samples/a"),
        ("test samples/a/problem.toml", "a", "samples/a"),
        ("test https://m1.codeforces.com/problemset/problem/4/a?locale=en", "a", "samples/a"),
        ("test src/bin/b/part.rs", "b", "samples/b"),
        ("test examples/c.rs", "c", "samples/c"),
        ("test src/main.rs", "mine", "samples"),
        ("test 1000", "boj1000", "samples/boj1000"),
        ("test https://www.acmicpc.net/problem/1000", "boj1000", "samples/boj1000"),
    ] {
        assert_picks(&project, "", arguments, name, samples);
    }
    assert_picks(&project, "src/bin", "test a.rs", "a", "samples/a");
    assert_picks(&project, "src/bin/b", "test", "b", "samples/b");

    let elsewhere = Project::new();
    run(elsewhere.command("test").arg(project.path("src/bin/a.rs")), "").says("a has no samples");
}

#[test]
fn a_mistyped_name_gets_the_nearest_few() {
    let project = Project::new();
    for number in 100..140 {
        project.write(&format!("src/bin/abc{number}_a.rs"), "");
    }
    project.write("src/bin/segment_tree.rs", "");
    project.run("test segmnet_tree").fails().says("nearest names: segment_tree\n");
    let output = project.run("bundle abc123a").fails().says("nearest names: abc123_a, ");
    assert_eq!(output.stderr.matches("_a").count(), 3);
    project.run("test zzz").fails().says("and 29 more");
}

#[test]
fn one_name_in_two_packages_is_told_apart_by_path_or_folder() {
    let project = Project::new();
    project.write("Cargo.toml", "[workspace]\nresolver = '2'\nmembers = ['one', 'two']");
    for package in ["one", "two"] {
        project.write(&format!("{package}/Cargo.toml"), format!("[package]\nname = '{package}'"));
        project.write(&format!("{package}/src/bin/a.rs"), "");
    }
    project.run("test a").fails().says("several programs are named a");
    assert_picks(&project, "", "test two/src/bin/a.rs", "two/a", "two/samples/a");
    assert_picks(&project, "one", "test a", "one/a", "samples/a");
}

#[test_gates::slow]
#[test]
fn all_takes_binaries_and_examples_that_have_samples() {
    let project = Project::new();
    project.write("src/main.rs", printing("main"));
    project.write("examples/a.rs", printing("example"));
    project.write("src/bin/brute.rs", "fn main() { unfinished }");
    project.write("samples/1.in", "");
    project.write("samples/1.out", "main");
    project.sample("1", "", "example");
    let output = project.run("test --all").succeeds().never_says("warning");
    output
        .says("mine passed 1 sample")
        .says("a passed 1 sample")
        .says("skipped, for lack of samples: brute\n");
}
