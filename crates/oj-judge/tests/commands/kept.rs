//! Tests what the tool keeps under the target folder, and for how long.

use crate::project::{printing, Project};
use crate::support::run;
use std::fs;
use test_gates::slow;

fn add_solution(project: &Project, name: &str) {
    project.write(&format!("src/bin/{name}.rs"), printing("1"));
    project.write(&format!("samples/{name}/1.in"), "");
    project.write(&format!("samples/{name}/1.out"), "1");
}

#[test]
fn a_kept_build_is_small_and_still_names_the_line_of_a_panic() {
    let project = Project::solving("fn main() {\n    None::<u8>.unwrap();\n}");
    project.sample("1", "", "1");
    project.run("test a").fails();
    project.run("test a -v").fails().says("Fresh").says("main.rs:").says("a.rs:2");
    let size = |file| project.path(&format!("target/oj-judge/a/build/{file}")).metadata().unwrap();
    let files = project.list("target/oj-judge/a/build");
    assert!(files.iter().map(|file| size(file).len()).sum::<u64>() <= 1_000_000);
}

#[slow]
#[test]
fn what_a_deleted_solution_leaves_is_removed_unless_it_may_be_missed() {
    let project = Project::new();
    ["a", "gone", "sent"].iter().for_each(|name| add_solution(&project, name));
    project.run("test --all -v").succeeds();
    let precious = ["sent/submitted/main.rs", "sent/runs/seed-1.in", "sent/build/notes.txt"];
    for file in precious {
        project.write(&format!("target/oj-judge/{file}"), "mine");
    }
    for name in ["gone", "sent"] {
        fs::remove_file(project.path(&format!("src/bin/{name}.rs"))).unwrap();
    }
    project.run("test a -v").succeeds().says("Fresh");
    assert_eq!(project.list("target/oj-judge"), ["a", "sent"]);
    assert_eq!(project.list("target/oj-judge/sent/build"), ["notes.txt"]);
    for file in precious {
        assert_eq!(project.read(&format!("target/oj-judge/{file}")), "mine");
    }
    assert_eq!(project.list("samples/gone"), ["1.in", "1.out"]);
}

#[slow]
#[test]
fn workspaces_that_share_a_target_folder_leave_each_others_builds() {
    let (owner, guest) = (Project::new(), Project::new());
    add_solution(&owner, "a");
    add_solution(&guest, "b");
    let as_guest =
        || run(guest.command("test b -v").env("CARGO_TARGET_DIR", owner.path("target")), "");
    as_guest().succeeds();
    owner.run("test a").succeeds();
    as_guest().succeeds().says("Fresh");
    owner.run("test a -v").succeeds().says("Fresh");
    #[cfg(unix)]
    {
        fs::remove_dir_all(guest.path("target")).unwrap();
        std::os::unix::fs::symlink(owner.path("target"), guest.path("target")).unwrap();
        guest.run("test b").succeeds();
        owner.run("test a -v").succeeds().says("Fresh");
    }
}
