//! Tests that a pass prints little, and that a terminal shows progress.

use crate::project::{printing, Project};

#[test]
fn a_pass_is_a_heading_its_samples_and_a_last_line() {
    let project = Project::solving(&printing("1"));
    project.sample("1", "", "1");
    project.sample("2", "", "1");
    for _ in ["built", "kept"] {
        let ran = project.run("test a").succeeds();
        assert_eq!((ran.stdout.lines().count(), &*ran.stderr), (4, ""), "{ran:?}");
        ran.never_says("stderr");
    }
    project.run("test a --verbose").succeeds().says("Fresh").says("Compared");
}

#[test]
fn the_last_line_of_a_pass_says_how_much_went_to_stderr() {
    let project = Project::solving("fn main() { eprint!(\"{:1024}\", ' '); println!(\"1\"); }");
    project.write("src/bin/make.rs", printing("1"));
    project.sample("1", "", "1");
    project.sample("2", "", "1");
    for (command, size) in [("test a", "2.0 KB"), ("stress a -g make --runs 3", "3.0 KB")] {
        let ran = project.run(command).succeeds();
        assert!(ran.stdout.ends_with(&format!(" (wrote {size} to stderr)\n")), "{ran:?}");
    }
}

#[test]
#[cfg(unix)]
fn a_terminal_sees_each_slow_step_and_keeps_none() {
    use crate::support::Killed;
    use std::io::Read;
    let project = Project::solving(
        "fn main() { std::thread::sleep(std::time::Duration::from_millis(1500)); }",
    );
    project.sample("1", "", "1");
    let pty = nix::pty::openpty(None, None).unwrap();
    let mut command = project.command("test a");
    command.stdout(pty.slave.try_clone().unwrap()).stderr(pty.slave);
    let _child = Killed(command.spawn().unwrap());
    let (mut terminal, mut seen) = (std::fs::File::from(pty.master), Vec::new());
    // From here on, reading fails if the tool has ended.
    drop(command);
    while !(seen.ends_with(b"\n") && String::from_utf8_lossy(&seen).contains("error: ")) {
        let mut byte = [0];
        terminal.read_exact(&mut byte).unwrap();
        seen.extend(byte);
    }
    let seen = String::from_utf8(seen).unwrap();
    for step in ["Judging: 0 of 1 sample", "Trying the debug build"] {
        assert!(seen.contains(step), "{seen}");
    }
    for line in seen.split("\r\n") {
        let wiped = line.rsplit('\r').nth(1).unwrap_or_default();
        assert_eq!(wiped.trim(), "", "{seen}");
    }
}
