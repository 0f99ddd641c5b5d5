//! Tests that nothing passes, is copied or is submitted once a file that its run read has changed.

use crate::project::{printing, Project, MANIFEST};
use crate::support::{until, Killed};
use std::fs::File;
use test_gates::slow;

/// Returns a correct solution that first overwrites files, as a save during its run would.
fn editing(project: &Project, edits: &[(&str, &str)]) -> String {
    let write = |(path, text): &(&str, &str)| {
        format!("std::fs::write({:?}, {text:?}).unwrap();", project.path(path))
    };
    format!("fn main() {{ {} print!(\"1\") }}", String::from_iter(edits.iter().map(write)))
}

fn watching(project: &Project, arguments: &str) -> Killed {
    let log = File::create(project.path("log.txt")).unwrap();
    Killed(project.command(arguments).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap())
}

#[slow]
#[test]
fn a_change_during_the_run_is_named_and_nothing_is_copied() {
    let project = Project::new();
    project.add_recorder("clipboard");
    project.write(".cargo/config.toml", "");
    project.write(".oj-judge/settings.toml", "");
    project.write("build.rs", "fn main() { println!(\"cargo:rerun-if-changed=table.txt\") }");
    project.write("table.txt", "");
    project.sample("1", "", "1");
    for edits in [
        &[("samples/a/problem.toml", "time-limit-seconds = 9")][..],
        &[("samples/a/2.in", "")],
        &[("samples/a/1.in", "edited"), ("samples/a/1.in", "")],
        &[("table.txt", "edited")],
        &[(".cargo/config.toml", "# edited")],
        &[(".oj-judge/settings.toml", "# edited")],
        &[("Cargo.toml", MANIFEST)],
    ] {
        project.write("src/bin/a.rs", editing(&project, edits));
        let ran = project.run("test a --copy").fails().never_says("passed");
        ran.says(&format!("{} changed during the run", edits[0].0));
        assert!(!project.path("target/bundle/a/main.rs").exists());
    }
    assert!(project.recorded("clipboard").is_empty());
    let others = [("samples/a/notes", ""), ("src/bin/b.rs", "fn main() {}"), ("log.txt", "")];
    project.write("src/bin/a.rs", editing(&project, &others));
    let ran = project.run("test a --copy --message-format json");
    ran.succeeds().says("copied").says("\"edition\":2021");
}

#[cfg(unix)]
#[test]
fn a_checkers_scratch_file_is_no_change_but_its_data_is() {
    let project = Project::solving(&printing("1"));
    project.sample("1", "", "1");
    project.write("samples/a/check.sh", "echo $$ > \"$1\"; cat limit");
    project.write("samples/a/scratch", "");
    project.write("samples/a/limit", "1");
    project.set("checker = 'sh check.sh scratch'\nchecker-style = 'testlib'");
    project.run("test a").succeeds();
    project.write("src/bin/a.rs", editing(&project, &[("samples/a/limit", "2")]));
    project.run("test a").fails().says("samples/a/limit changed");
}

#[slow]
#[test]
fn a_solution_that_keeps_changing_its_inputs_ends_in_an_error() {
    let project = Project::new();
    project.sample("1", "", "1");
    project.write("src/bin/a.rs", editing(&project, &[("samples/a/1.in", "")]));
    let _child = watching(&project, "test a --watch");
    until(|| project.read("log.txt").contains("waiting for a save"));
    let log = project.read("log.txt");
    assert!(log.contains("its inputs keep changing") && !log.contains("passed"), "{log}");
    project.write("src/bin/a.rs", printing("1"));
    until(|| project.read("log.txt").contains("passed 1 sample"));
}

#[test]
fn an_interactive_problem_with_no_interactor_is_compiled_and_copied_but_not_submitted() {
    let project = Project::solving("fn main() { let _: String = 1; }");
    project.add_recorder("clipboard");
    project.set("interactive = true");
    project.run("test a --copy").fails().says("CE");
    project.write("src/bin/a.rs", printing("1"));
    project.run("submit a").fails().says("nothing was submitted");
    assert!(project.recorded("clipboard").is_empty());
    project.run("test a --copy").fails().says("was not run").never_says("left as it was");
    assert_eq!(project.recorded("clipboard"), [[project.read("target/bundle/a/main.rs")]]);
}

#[slow]
#[test]
fn stress_does_not_pass_after_a_change_but_reads_no_sample() {
    let project = Project::new();
    project.sample("1", "", "1");
    project.write("src/bin/one.rs", printing("1"));
    let stress = |edits| {
        project.write("src/bin/a.rs", editing(&project, edits));
        project.run("stress a -g one -r one --runs 1")
    };
    stress(&[("samples/a/1.in", "edited"), ("samples/a/2.in", "")]).succeeds().says("passed 1 run");
    let ran = stress(&[("src/bin/a.rs", "fn main() {}")]).fails().never_says("passed");
    ran.says("src/bin/a.rs changed during the run");
}
