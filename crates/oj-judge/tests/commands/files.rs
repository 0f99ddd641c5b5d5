//! Tests problems that read and write named files.

use crate::project::Project;
use crate::support::{assert_reply, problem_with};
use serde_json::json;
use test_gates::slow;

/// A solution that copies its input, unless the input says otherwise. Its files have the same names
/// as the tool's own.
const COPIER: &str = r#"use std::io::Write;
fn main() {
    assert_eq!(std::io::read_to_string(std::io::stdin()).unwrap(), "");
    let text = std::fs::read_to_string("stdout").unwrap();
    print!("{text}");
    if text.trim() == "lazy" { return; }
    let mut file = std::fs::File::create("stderr").unwrap();
    while text.trim() == "flood" { file.write_all(&[b'x'; 4096]).unwrap(); }
    file.write_all(text.replace('3', "4").as_bytes()).unwrap();
}"#;

fn copier() -> Project {
    let project = Project::solving(COPIER);
    project.set("input-file = 'stdout'\noutput-file = 'stderr'");
    project
}

#[test]
fn a_click_remembers_the_files_and_refuses_a_path() {
    let project = Project::new();
    let listener = project.listen();
    let click = |name| {
        let mut problem = problem_with("input", json!({"type": "file", "fileName": name}));
        problem["output"] = json!({"type": "stdout"});
        listener.post(problem)
    };
    assert_reply(&click("../input.txt"), 400, "not a plain file name");
    assert_reply(&click("input.txt"), 200, "must read input.txt");
    let settings = project.read("samples/boj1074/problem.toml");
    assert!(settings.contains("input-file = \"input.txt\"") && !settings.contains("output-file"));
}

#[slow]
#[test]
fn the_output_file_is_what_is_judged() {
    let project = copier();
    for text in ["1", "3", "lazy", "flood"] {
        project.sample(text, text, text);
    }
    for command in ["test a", "test a --debug"] {
        let output = project.run(command).fails().gives("1", "AC").gives("3", "WA");
        output.gives("flood", "OLE").gives("lazy", "WA").says("the program did not write");
    }
}

#[slow]
#[test]
fn either_side_may_be_a_file_alone() {
    let project = Project::solving(
        r#"fn main() { match std::fs::read_to_string("in.txt") {
            Ok(text) => print!("{text}"),
            Err(_) => std::fs::write("out.txt", std::io::read_to_string(std::io::stdin()).unwrap()).unwrap(),
        } }"#,
    );
    project.sample("1", "5", "5");
    for settings in ["input-file = 'in.txt'", "output-file = 'out.txt'"] {
        project.set(settings);
        project.run("test a").succeeds();
    }
}

#[slow]
#[test]
#[cfg(unix)]
fn a_reference_may_use_the_files_or_the_streams() {
    let project = copier();
    project.write("stdout", "stale");
    for script in ["cat", "cp stdout stderr"] {
        project.write("samples/a/brute.sh", script);
        project.set("input-file = 'stdout'\noutput-file = 'stderr'\nreference = 'sh brute.sh'");
        project.run("stress a --generator echo --runs 5").fails().says("fails on seed 3");
        assert_eq!(project.read("samples/a/stress-1.out"), "3\n");
        assert!(!project.path("samples/a/stderr").exists());
    }
}
