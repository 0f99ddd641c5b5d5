//! Tests that a program is charged for its work and its sleep, but not for waiting for a processor.
#![cfg(target_os = "linux")]

use crate::project::Project;
use crate::support::{run, spawn, Killed, Run};
use std::process::Command;
use test_gates::slow;

fn worker(settings: &str, moods: &[&str]) -> Project {
    let project = Project::solving(include_str!("../fixtures/worker.rs"));
    project.set(settings);
    for mood in moods {
        project.sample(mood, mood, "");
    }
    project
}

/// Runs `test` on one processor, in competition with seven other programs.
fn test_in_a_crowd(project: &Project) -> Run {
    project.run("test a");
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let allowed = status.split("Cpus_allowed_list:").nth(1).unwrap().trim_start();
    let core = allowed.split(|it: char| !it.is_ascii_digit()).next().unwrap();
    let spin = ["-c", core, "sh", "-c", "while :; do :; done"];
    let _crowd = [(); 7].map(|()| Killed(spawn(Command::new("taskset").args(spin))));
    let mut command = project.command_for("taskset", &format!("-c {core}"));
    run(command.args([env!("CARGO_BIN_EXE_cargo-oj-judge"), "test", "a"]), "")
}

#[slow]
#[test]
fn a_busy_machine_gives_tle_only_to_a_program_that_hangs() {
    let project = worker("time-limit-seconds = 0.5", &["main", "thread", "child", "deadlock"]);
    let output = test_in_a_crowd(&project).gives("main", "AC").gives("thread", "AC");
    output.gives("child", "AC").gives("deadlock", "TLE");
}

#[slow]
#[test]
fn a_busy_machine_gives_no_tle_in_a_dialogue() {
    let settings = "time-limit-seconds = 0.5\ninteractor = ['sh', '-c', 'echo thread']";
    test_in_a_crowd(&worker(settings, &["1"])).succeeds().gives("1", "AC");
}

#[slow]
#[test]
fn sleep_and_work_add_up() {
    let project = worker("time-limit-seconds = 1", &["turns"]);
    project.run("test a").fails().gives("turns", "TLE").says("still running");
}
