//! Tests that a click on Competitive Companion keeps the user's edits, and says what it changed.

use crate::project::{Project, MANIFEST};
use crate::support::{assert_reply, problem, problem_with};
use test_gates::slow;

const SETTINGS: &str = "samples/boj1074/problem.toml";

#[test]
fn a_second_click_keeps_edits_and_updates_the_rest() {
    let project = Project::new();
    let listener = project.listen();
    assert_reply(&listener.post(problem()), 200, "created src");
    project.replace(SETTINGS, "seconds = 0.5", "seconds = 2");
    project.replace(SETTINGS, "\"Z\"", "'Mine'");
    let edited = project.read(SETTINGS);
    let response = listener.post(problem());
    assert_reply(&response, 200, "nothing changed in boj1074 (Z): 2 s, 512 MB");
    assert_reply(&response, 200, "your time limit of 2 s stays; the page says 0.5 s");
    assert_reply(&listener.post(problem_with("memoryLimit", 64)), 200, "updated samples");
    assert_eq!(project.read(SETTINGS), edited.replace("512", "64"));
}

#[test]
fn a_deleted_sample_does_not_come_back() {
    let project = Project::new();
    let listener = project.listen();
    assert_reply(&listener.post(problem()), 200, "2 new samples");
    for ending in ["in", "out"] {
        std::fs::remove_file(project.path(&format!("samples/boj1074/boj-1.{ending}"))).unwrap();
    }
    assert_reply(&listener.post(problem()), 200, "nothing changed");
    let mut more = problem();
    more["tests"].as_array_mut().unwrap().push(serde_json::json!({ "input": "d", "output": "d" }));
    assert_reply(&listener.post(more), 200, "1 new sample");
}

#[test]
fn the_first_click_fills_in_only_the_limits_that_are_commented_out() {
    let project = Project::new();
    project.run("new 1074").succeeds();
    project.replace(SETTINGS, "# memory-limit-mb = 256", "memory-limit-mb = 256\ntitle = 'Mine'");
    assert_reply(&project.listen().post(problem()), 200, "0.5 s, 256 MB");
    let settings = project.read(SETTINGS);
    assert!(settings.contains("'Mine'") && !settings.contains("# time"), "{settings}");
}

#[test]
fn a_limit_that_the_page_lacks_stays_commented_out() {
    let project = Project::new();
    let listener = project.listen();
    assert_reply(&listener.post(problem_with("memoryLimit", 0)), 200, "the default 256 MB");
    let limits = || {
        let settings = project.read(SETTINGS);
        Vec::from_iter(settings.lines().filter(|line| line.contains("-limit-"))).join("; ")
    };
    assert_eq!(limits(), "time-limit-seconds = 0.5; # memory-limit-mb = 256");
    listener.post(problem());
    assert_eq!(limits(), "time-limit-seconds = 0.5; memory-limit-mb = 512");
}

#[slow]
#[test]
fn edits_stay_where_no_click_was_recorded_and_in_the_older_table() {
    let project = Project::new();
    project.write("Cargo.toml", format!("{MANIFEST}[package.metadata.boj]\nmemory-limit-mb = 100"));
    project.write("src/bin/boj1074.rs", "fn main() {}");
    project.write(SETTINGS, "title = 'Z'\ntime-limit-seconds = 2\n");
    let listener = project.listen();
    for _ in 0..2 {
        assert_reply(&listener.post(problem()), 200, "): 2 s, 100 MB");
    }
}

#[slow]
#[test]
fn an_edited_title_does_not_make_it_another_problem_of_an_unknown_site() {
    let project = Project::new();
    let listener = project.listen();
    let click = || listener.post(problem_with("url", "https://oj.test/a"));
    click();
    project.replace("samples/oj_a/problem.toml", "\"Z\"", "'Mine'");
    assert_reply(&click(), 200, "nothing changed in oj_a ");
}

#[slow]
#[test]
fn an_interactive_problem_is_not_judged_as_an_ordinary_one() {
    let project = Project::new();
    let listener = project.listen();
    listener.post(problem_with("interactive", true));
    for command in ["test 1074", "test 1074 --debug", "stress 1074 --generator echo"] {
        let output = project.run(command).fails().says("is interactive; set `interactor`");
        output.says("init interactor ").never_says(" ms ");
    }
    project.run("bundle 1074").succeeds();
    project.replace(SETTINGS, "interactive = true", "interactive = false");
    listener.post(problem_with("interactive", true));
    project.run("test 1074").succeeds();
}
