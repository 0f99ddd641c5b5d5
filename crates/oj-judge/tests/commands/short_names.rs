//! Tests commands that are given no name, or only a problem's letter.

use crate::project::{Project, MANIFEST};
use crate::support::{problem_with, run};
use std::fs::File;
use std::time::{Duration, SystemTime};

/// Creates a project whose problems have no samples, and were saved in the order given.
fn with_problems(names: &[&str]) -> Project {
    let project = Project::new();
    for (index, name) in names.iter().enumerate() {
        project.write(&format!("samples/{name}/problem.toml"), "");
        save_at(&project, &format!("src/bin/{name}.rs"), index as u64);
    }
    project
}

fn save_at(project: &Project, path: &str, second: u64) {
    project.write(path, "fn main() {}");
    let file = File::options().write(true).open(project.path(path)).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000 + second)).unwrap();
}

#[track_caller]
fn assert_picks(project: &Project, arguments: &str, name: &str) {
    project.run(arguments).fails().says(&format!(" {name} has no "));
}

#[test]
fn no_name_means_the_solution_that_was_saved_last() {
    let project = with_problems(&["abc400_b", "abc400_a"]);
    save_at(&project, "src/bin/brute.rs", 7);
    save_at(&project, "src/lib.rs", 8);
    project.run("test").fails().says("taking abc400_a, which was saved last");
    assert_picks(&project, "stress", "abc400_a");

    project.write("samples/folder/problem.toml", "");
    save_at(&project, "src/bin/folder/main.rs", 0);
    save_at(&project, "src/bin/folder/part.rs", 9);
    assert_picks(&project, "test", "folder");
    save_at(&project, "src/bin/abc400_b.rs", 9);
    project.run("bundle").fails().says("saved together: folder, abc400_b");
}

#[test]
fn an_arrival_is_no_save() {
    let project = with_problems(&["abc400_a"]);
    project.listen().post(problem_with("tests", Vec::<u8>::new()));
    assert_picks(&project, "test", "abc400_a");
    save_at(&project, "src/bin/boj1074.rs", 5);
    assert_picks(&project, "test", "boj1074");
}

#[test]
fn a_letter_means_that_problem_of_the_current_contest() {
    let project = with_problems(&["abc401_a", "abc401_c", "abc400_a", "abc400_b"]);
    assert_picks(&project, "test a", "abc400_a");
    assert_picks(&project, "test B", "abc400_b");
    project.run("test c").fails().says("abc400 has no problem c; give the full name: abc401_c");
    save_at(&project, "src/bin/abc401_c.rs", 5);
    assert_picks(&project, "test a", "abc401_a");

    project.write("samples/boj1000/problem.toml", "");
    save_at(&project, "src/bin/boj1000.rs", 6);
    project.run("test a").fails().says("a may be any of abc400_a, abc401_a");
    assert_picks(&project, "test c", "abc401_c");
    project.write("src/bin/c.rs", "");
    assert_picks(&project, "test c", "c");
}

#[test]
fn a_letter_goes_by_the_later_of_a_save_and_a_contests_arrival() {
    let project = with_problems(&["abc400_a"]);
    let listener = project.listen();
    let click = |url: &str| {
        let mut problem = problem_with("tests", Vec::<u8>::new());
        problem["url"] = url.into();
        listener.post(problem);
    };
    click("https://www.acmicpc.net/problem/1000");
    assert_picks(&project, "test a", "abc400_a");
    click("https://atcoder.jp/contests/abc401/tasks/abc401_a");
    assert_picks(&project, "test a", "abc401_a");
    project.write("src/bin/abc400_a.rs", "fn main() {}");
    assert_picks(&project, "test a", "abc400_a");
    click("https://atcoder.jp/contests/abc401/tasks/abc401_a");
    assert_picks(&project, "test a", "abc401_a");
}

#[test]
fn an_alias_of_cargo_compete_is_a_short_name_and_a_package_keeps_to_its_own() {
    let project = Project::new();
    project.write("Cargo.toml", "[workspace]\nresolver = '2'\nmembers = ['abc1', 'abc2']");
    for (second, contest) in [(0, "abc1"), (5, "abc2")] {
        let mut manifest = MANIFEST.replace("mine", contest);
        for (later, letter) in [(0, "a"), (1, "b")] {
            manifest += &format!(
                "[[bin]]\nname = '{contest}-{letter}'\npath = '{letter}.rs'\n\
                 [package.metadata.cargo-compete.bin.{contest}-{letter}]\nalias = '{letter}'\n"
            );
            save_at(&project, &format!("{contest}/{letter}.rs"), second + later);
        }
        project.write(&format!("{contest}/Cargo.toml"), manifest);
    }
    assert_picks(&project, "test a", "abc2-a");
    project.replace("abc1/Cargo.toml", "alias = 'a'", "alias = 'ex'");
    project.run("test ex").fails().says("abc2 has no problem ex");
    run(project.command("test").current_dir(project.path("abc1")), "").says(" abc1-b has no ");
}
