//! Tests which solutions a command selects, and where it keeps their builds.

use crate::project::{printing, Project, MANIFEST};
use crate::support::run;

#[test]
fn a_source_file_of_no_program_is_refused() {
    let project = Project::new();
    project.write("src/main.rs", "mod part;\nfn main() { part::go() }");
    project.write("src/part.rs", "pub fn go() { println!(\"today\") }");
    project.write("src/bin/b/main.rs", printing("b"));
    for stray in ["src/solved/1000.rs", "src/old.rs", "src/bin/b/old.rs", "notes/try.rs"] {
        project.write(stray, printing("last week"));
        project.run(&format!("bundle {stray} --stdout")).fails().says("not part of one solution");
    }
    project.run("bundle src/part.rs --stdout").succeeds().says("today");
}

#[test]
fn a_flag_with_a_value_is_refused_when_given_twice() {
    let project = Project::solving(&printing("1"));
    for twice in ["test a --judge boj --judge cses", "test a -j 1 -j 2", "bundle a -o x -o y"] {
        assert_eq!(project.run(twice).says("multiple times").code, Some(2), "{twice}");
    }
    project.run("bundle a --stdout --no-docs --offline --no-docs --stdout --offline").succeeds();
}

#[test_gates::slow]
#[test]
fn test_takes_several_names() {
    let project = Project::new();
    for (name, answer) in [("a", "1"), ("b", "2"), ("c", "1")] {
        project.write(&format!("src/bin/{name}.rs"), printing("1"));
        project.write(&format!("samples/{name}/1.in"), "");
        project.write(&format!("samples/{name}/1.out"), answer);
    }
    project.run("test a c src/bin/a.rs").succeeds().says("2 solutions passed").never_says("b:");
    project.run("test b c").fails().says("c passed").says("failed: b");
    project.run("test a absent").fails().says("absent").never_says("a passed");
    assert_eq!(project.run("test a c --copy").code, Some(2));
}

#[test_gates::slow]
#[test]
fn all_skips_the_solutions_that_have_no_tests() {
    let project = Project::solving(&printing("1"));
    project.sample("1", "", "1");
    project.write("src/bin/tool.rs", printing("1"));
    project.run("new 1000").succeeds();
    let ran = project.run("test --all").succeeds().says("1 solution passed");
    ran.says("skipped, for lack of samples: tool, boj1000\n");
    project.run("test a 1000").fails().says("no samples");
}

#[test_gates::slow]
#[test]
fn workspaces_keep_their_builds_apart_in_a_shared_target_folder() {
    let projects = ["1", "2"].map(|answer| {
        let project = Project::solving(&printing(answer));
        project.write("Cargo.toml", format!("{MANIFEST}[workspace]"));
        project.sample("1", "", answer);
        project
    });
    let shared = projects[0].path("elsewhere");
    let test = |it: &Project| run(it.command("test a -v").env("CARGO_TARGET_DIR", &shared), "");
    for project in &projects {
        test(project).succeeds().never_says("Fresh");
    }
    for project in &projects {
        test(project).succeeds().says("Fresh");
        assert_eq!(project.list("target"), ["bundle"]);
    }
}
