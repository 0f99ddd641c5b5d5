//! Tests that a full disk is reported as an error, and never becomes a verdict.

use crate::project::{printing, Project};
use crate::support::{run, Run};
use test_gates::{needs_own_mounts, slow};

/// Runs the tool with a small disk at `folder`, and then lists what is on it in the file `left`.
fn on_small_disk(project: &Project, folder: &str, kilobytes: u32, arguments: &str) -> Run {
    let script = format!(
        "mkdir -p tmp {folder} && mount -t tmpfs -o size={kilobytes}k tmpfs {folder} || exit 9
        TMPDIR=\"$PWD/tmp\" \"$0\" {arguments}; status=$?; ls -A {folder} > left; exit $status"
    );
    let mut command = project.command_for("unshare", "-rm sh -c");
    run(command.args([&script, env!("CARGO_BIN_EXE_cargo-oj-judge")]), "")
}

#[track_caller]
fn assert_full(output: Run) {
    let mut output = output.fails().says("o space left on device").never_says("does not compile");
    for verdict in ["AC", "WA", "PE", "RE", "TLE", "OLE", "CE"] {
        output = output.never_says(&format!(" {verdict} "));
    }
}

#[needs_own_mounts]
#[slow]
#[test]
fn output_that_does_not_fit_gets_no_verdict_and_a_flood_gets_ole() {
    let project = Project::solving(
        r#"use std::io::{stderr, stdin, stdout, Write};
        fn main() {
            let large = vec![b'x'; 50 << 20];
            match std::io::read_to_string(stdin()).unwrap().trim() {
                "checked" => stdout().write_all(&large).unwrap(),
                "unchecked" => drop(stdout().write_all(&large)),
                "stderr" => stderr().write_all(&large).unwrap(),
                _ => {}
            }
        }"#,
    );
    project.sample("quiet", "", "");
    project.run("test a").succeeds();
    let test = |arguments: &str| on_small_disk(&project, "tmp", 20_000, arguments);
    for mood in ["checked", "unchecked", "stderr"] {
        project.write(&format!("samples/a/{mood}.in"), mood);
        assert_full(test(&format!("test a --sample {mood}")));
    }
    project.sample("flood", "checked", "x");
    test("test a --sample flood").fails().gives("flood", "OLE");

    project.write_script("say", "echo checked");
    project.write_script("fill", "head -c 50000000 /dev/zero > \"$2\"");
    // Repeat this, since one parallel run may free the space that another lacked.
    for _ in 0..10 {
        assert_full(test("stress a --generator ./say --jobs 4"));
    }
    assert!(!project.path("samples/a/stress-1.in").exists());
    for role in ["checker", "interactor"] {
        project.set(&format!("{role} = ['./fill']"));
        assert_full(test("test a --sample quiet"));
    }
}

#[needs_own_mounts]
#[slow]
#[test]
fn a_compiler_without_room_gives_no_ce() {
    let project = Project::solving(&printing("1"));
    project.sample("1", "", "1");
    for kilobytes in [8, 24, 200] {
        assert_full(on_small_disk(&project, "tmp", kilobytes, "test a"));
    }
    for kilobytes in [8, 1000] {
        assert_full(on_small_disk(&project, "target", kilobytes, "test a --debug"));
    }
    project.write("src/bin/a.rs", "extern \"C\" { fn gone(); } fn main() { unsafe { gone() } }");
    project.run("test a").fails().says("gone").never_says("disk is full");
}

#[needs_own_mounts]
#[slow]
#[test]
fn a_sample_that_does_not_fit_leaves_no_half() {
    let project = Project::solving(&printing("1"));
    project.write("large", "1\n".repeat(50_000));
    for arguments in ["add a --answer 1 < large", "add a --input 1 --answer-file large"] {
        assert_full(on_small_disk(&project, "samples/a", 16, arguments));
        assert_eq!(project.read("left"), "");
    }
}
