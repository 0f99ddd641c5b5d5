//! Tests that no process and no temporary folder outlives a command.

use crate::project::Project;
use std::fs;
use std::path::Path;
use sysinfo::{Pid, ProcessStatus, ProcessesToUpdate, System};

/// Returns whether any process whose id is in the file is still running.
fn any_alive(pids: &Path) -> bool {
    let mut system = System::new();
    system.refresh_processes(ProcessesToUpdate::All, true);
    let pids = fs::read_to_string(pids).unwrap();
    let pids = pids.split_whitespace().map(|pid| pid.parse::<Pid>());
    let mut found = pids.filter_map(|pid| system.process(pid.unwrap()));
    found.any(|process| process.status() != ProcessStatus::Zombie)
}

#[test_gates::slow]
#[test]
fn a_runaway_is_stopped_and_leaves_no_process() {
    let project = Project::moody();
    let pids = |mood| {
        project.path(&format!("{mood}.{}", if mood == "abandon" { "grandchild" } else { "pids" }))
    };
    let check = |cases: &[(&'static str, &str)]| {
        for &(mood, _) in cases {
            project.sample(mood, &format!("{mood}\n{}", pids(mood).display()), "");
        }
        let mut output = project.run("test a").fails();
        for &(mood, verdict) in cases {
            output = output.gives(mood, verdict);
            assert!(!any_alive(&pids(mood)), "{mood}");
        }
    };
    project.set("memory-limit-mb = 32");
    check(&[("eat", "MLE"), ("quiet", "AC"), ("abandon", "AC")]);
    project.set("time-limit-seconds = 0.2");
    check(&[("spin", "TLE"), ("sleep", "TLE")]);
}

#[cfg(unix)]
mod signals {
    use super::*;
    use crate::support::{spawn, until};
    use nix::sys::signal::{killpg, Signal};
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    /// Waits until `file` is written, and then sends a signal to the command's whole process group,
    /// as a terminal does.
    fn signal_at(
        project: &Project,
        mut command: Command,
        file: &str,
        signal: Signal,
    ) -> Option<i32> {
        fs::create_dir_all(project.path("tmp")).unwrap();
        let mut child = spawn(command.env("TMPDIR", project.path("tmp")).process_group(0));
        until(|| fs::read_to_string(project.path(file)).is_ok_and(|text| text.ends_with('\n')));
        assert!(any_alive(&project.path(file)) && !project.list("tmp").is_empty());
        killpg(nix::unistd::Pid::from_raw(child.id() as i32), signal).unwrap();
        child.wait().unwrap().code()
    }

    #[test_gates::slow]
    #[test]
    fn a_run_that_is_interrupted_or_killed_leaves_nothing() {
        let project = Project::moody();
        let pids = project.path("pids");
        project.set("time-limit-seconds = 500");
        project.sample("1", &format!("sleep\n{}", pids.display()), "");
        assert_eq!(
            signal_at(&project, project.command("test a"), "pids", Signal::SIGINT),
            Some(130)
        );
        assert!(!any_alive(&pids) && project.list("tmp").is_empty());

        fs::remove_file(&pids).unwrap();
        assert_eq!(signal_at(&project, project.command("test a"), "pids", Signal::SIGKILL), None);
        until(|| !any_alive(&pids) && project.list("tmp").is_empty());
    }

    #[test_gates::slow]
    #[test]
    fn an_interrupted_stress_test_leaves_no_helper() {
        let project = Project::moody();
        project.write_script("slow", "echo $$ >> pids\nexec sleep 500");
        for settings in ["reference = './slow'", "interactor = ['./slow']"] {
            project.set(&format!("time-limit-seconds = 500\n{settings}"));
            let stress = project.command("stress a --generator echo --jobs 3");
            assert_eq!(signal_at(&project, stress, "pids", Signal::SIGINT), Some(130));
            assert!(!any_alive(&project.path("pids")) && project.list("tmp").is_empty());
            fs::remove_file(project.path("pids")).unwrap();
        }
    }

    /// Simulates Ctrl-C while a mock of the judge's compiler runs `script`, which must write
    /// `pids`.
    fn interrupt_compiler(project: &Project, script: &str) {
        project.sample("1", "quiet\n", "");
        let version = "[ \"$1\" = -vV ] && rustc -vV | sed 's/^release.*/release: 1.73.0/' && exit";
        project.write_script("slow-rustc", &format!("{version}\n{script}"));
        let mut command = project.command("test a");
        command.env("BOJ_RUSTC", project.path("slow-rustc"));
        assert_eq!(signal_at(project, command, "pids", Signal::SIGINT), Some(130));
    }

    #[test_gates::slow]
    #[test]
    fn an_interrupted_compiler_leaves_nothing() {
        let project = Project::moody();
        interrupt_compiler(&project, "echo $$ >> pids\nexec sleep 500");
        assert_eq!(project.list("tmp"), [""; 0]);
    }

    #[test_gates::slow]
    #[test]
    fn a_compiler_that_missed_the_signal_does_not_bring_the_folder_back() {
        let project = Project::moody();
        let late = "trap '' INT\necho $$ >> pids\n\
                    while [ -e hold ]; do sleep 0.1; done\nexec rustc \"$@\" 2>/dev/null";
        project.write("hold", "");
        interrupt_compiler(&project, late);
        fs::remove_file(project.path("hold")).unwrap();
        until(|| !any_alive(&project.path("pids")));
        assert_eq!(project.list("tmp"), [""; 0]);
    }
}
