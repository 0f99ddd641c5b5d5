//! Tests what is left behind when every process of the tool gets a signal.
#![cfg(target_os = "linux")]

use crate::project::{printing, Project};
use crate::support::{run, spawn, until};
use nix::sys::signal::{kill, Signal};
use nix::unistd::Pid;
use std::fs::{self, File};
use std::process::Command;
use test_gates::slow;

/// Returns a process's state and its parent's id, or `None` if it does not exist.
fn state_and_parent(pid: Pid) -> Option<(String, Pid)> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    let mut fields = stat.rsplit(") ").next()?.split(' ');
    Some((fields.next()?.into(), Pid::from_raw(fields.next()?.parse().ok()?)))
}

fn has_ended(pid: Pid) -> bool {
    state_and_parent(pid).is_none_or(|(state, _)| state == "Z")
}

/// Waits for the solution from `fixtures/moody.rs` to start, and returns its id and its child's.
fn started(project: &Project) -> [Pid; 2] {
    until(|| fs::read_to_string(project.path("pids")).is_ok_and(|it| it.ends_with('\n')));
    let text = project.read("pids");
    fs::remove_file(project.path("pids")).unwrap();
    let pids = text.split_whitespace().map(|pid| Pid::from_raw(pid.parse().unwrap()));
    Vec::from_iter(pids).try_into().unwrap()
}

fn in_own_tmp(project: &Project, mut command: Command) -> Command {
    fs::create_dir_all(project.path("tmp")).unwrap();
    command.env("TMPDIR", project.path("tmp"));
    command
}

#[slow]
#[test]
fn no_solution_loops_on_and_the_folder_goes_by_the_next_run() {
    let project = Project::moody();
    project.set("time-limit-seconds = 100");
    project.sample("1", &format!("spin\n{}", project.path("pids").display()), "");
    for signal in [Signal::SIGTERM, Signal::SIGHUP, Signal::SIGKILL] {
        let mut tool = spawn(&mut in_own_tmp(&project, project.command("test a")));
        let [solution, child] = started(&project);
        let limits = fs::read_to_string(format!("/proc/{solution}/limits")).unwrap();
        assert!(limits.lines().any(|it| it.starts_with("Max cpu time") && it.contains(" 103 ")));
        let (_, supervisor) = state_and_parent(solution).unwrap();
        let both = [supervisor, Pid::from_raw(tool.id() as i32)];
        // Stop both processes first, so that neither cleans up for the other before its own signal
        // comes.
        for signal in [Signal::SIGSTOP, signal, Signal::SIGCONT] {
            both.into_iter().for_each(|pid| _ = kill(pid, signal));
        }
        tool.wait().unwrap();
        until(|| has_ended(solution));
        if signal == Signal::SIGKILL {
            kill(child, Signal::SIGKILL).unwrap();
            assert_eq!(project.list("tmp").len(), 1);
            run(&mut in_own_tmp(&project, project.command("bundle a")), "").succeeds();
        }
        until(|| has_ended(child));
        assert_eq!(project.list("tmp"), [""; 0], "{signal}");
    }
}

#[slow]
#[test]
fn under_nohup_a_hangup_is_ignored() {
    let project = Project::moody();
    project.sample("1", &format!("sleep\n{}", project.path("pids").display()), "");
    let mut command = project.command_for("nohup", "--");
    let tool = spawn(command.args([env!("CARGO_BIN_EXE_cargo-oj-judge"), "test", "a"]));
    started(&project);
    kill(Pid::from_raw(tool.id() as i32), Signal::SIGHUP).unwrap();
    crate::support::Run::from(tool.wait_with_output().unwrap()).fails().gives("1", "TLE");
}

#[slow]
#[test]
fn only_abandoned_folders_of_ours_are_removed() {
    let project = Project::solving(&printing("1"));
    for name in ["oj-judge-session-ended", "oj-judge-session-live", "theirs"] {
        project.write(&format!("tmp/{name}/owner.lock"), "");
    }
    project.write("tmp/oj-judge-session-unclaimed/file", "");
    std::os::unix::fs::symlink("theirs", project.path("tmp/oj-judge-session-link")).unwrap();
    let live = File::open(project.path("tmp/oj-judge-session-live/owner.lock")).unwrap();
    live.lock().unwrap();
    run(&mut in_own_tmp(&project, project.command("bundle a")), "").succeeds();
    let left = project.list("tmp").join(" ").replace("oj-judge-session-", "");
    assert_eq!(left, "link live unclaimed theirs");
}
