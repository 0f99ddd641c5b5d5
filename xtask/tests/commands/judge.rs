//! `cargo xtask test`

use crate::scratch::{Run, Scratch};
use std::fs;
use std::path::Path;
use sysinfo::{Pid, ProcessStatus, ProcessesToUpdate, System};

const MANIFEST: &str = "solutions/boj1/Cargo.toml";

fn moody() -> Scratch {
    Scratch::solving(include_str!("../fixtures/moody.rs"))
}

fn add_sample(scratch: &Scratch, name: &str, input: &str, expected: &str) {
    scratch.write(&format!("solutions/boj1/samples/{name}.in"), input);
    scratch.write(&format!("solutions/boj1/samples/{name}.out"), expected);
}

/// The words of a sample's line: its name, time, `ms`, memory, `KB` and verdict.
fn row<'a>(output: &'a Run, name: &str) -> Vec<&'a str> {
    let start = format!("  {name} ");
    let line = output.stdout.lines().find(|line| line.starts_with(&start));
    line.expect(&output.stdout).split_whitespace().collect()
}

/// Whether a process that is named in the file is still running.
fn any_alive(pids: &Path) -> bool {
    let mut system = System::new();
    system.refresh_processes(ProcessesToUpdate::All, true);
    let pids = fs::read_to_string(pids).unwrap();
    let pids = pids.split_whitespace().map(|pid| pid.parse::<Pid>());
    let mut found = pids.filter_map(|pid| system.process(pid.unwrap()));
    found.any(|process| process.status() != ProcessStatus::Zombie)
}

#[test]
fn the_solutions_pass_their_samples() {
    let problems = "1030 2447 2448 4779 6555 10993 10994 10997 16505 30678";
    let scratch = Scratch::with(&problems.split(' ').collect::<Vec<_>>());
    let output = scratch.xtask("test --all").succeeds();
    assert_eq!(output.stdout.matches(" passed ").count(), 10);
}

#[test]
fn each_mistake_gets_its_verdict() {
    let scratch = moody();
    let cases = [
        ("right", "echo\n* * \n\n", "AC"),
        ("indented", "echo\n * *\n", "PE"),
        ("nul", "echo\n*\0*\n", "WA"),
        ("panic", "panic\n", "RE"),
        ("exit", "exit\n", "RE"),
        ("gulp", "gulp\n", "MLE"),
        ("flood", "flood\n", "OLE"),
    ];
    for (name, input, _) in cases {
        add_sample(&scratch, name, input, "* *\n");
    }
    let output = scratch.xtask("test 1").fails().says("failed 6 of 7");
    for (name, _, verdict) in cases {
        assert_eq!(row(&output, name)[5], verdict, "{}", output.stdout);
    }
    let output = output.says("1 extra leading space").says(r"*\0*");
    output.says("out of stars").says(": 3; stderr");
}

#[test]
fn a_runaway_is_stopped_and_leaves_no_process() {
    let scratch = moody();
    let pids = |mood| scratch.path(&format!("{mood}.pids"));
    let check = |cases: &[(&'static str, &str)]| {
        for &(mood, _) in cases {
            add_sample(&scratch, mood, &format!("{mood}\n{}", pids(mood).display()), "");
        }
        let output = scratch.xtask("test 1").fails();
        for &(mood, verdict) in cases {
            assert_eq!(row(&output, mood)[5], verdict, "{}", output.stdout);
            assert!(!any_alive(&pids(mood)), "{mood}");
        }
    };
    scratch.replace(MANIFEST, "mb = 256", "mb = 32");
    check(&[("eat", "MLE"), ("quiet", "AC")]);
    scratch.replace(MANIFEST, "seconds = 2", "seconds = 0.2");
    check(&[("spin", "TLE"), ("sleep", "TLE")]);
}

#[test]
#[cfg(unix)]
fn an_interrupted_run_leaves_no_process() {
    use crate::scratch::{spawn, without_hanging};
    use std::{thread::sleep, time::Duration};

    let scratch = moody();
    let pids = scratch.path("pids");
    scratch.replace(MANIFEST, "seconds = 2", "seconds = 500");
    add_sample(&scratch, "1", &format!("sleep\n{}", pids.display()), "");
    let mut xtask = spawn(scratch.command("test 1").env("TMPDIR", scratch.path("")));
    without_hanging(move || {
        while !fs::read_to_string(&pids).is_ok_and(|text| text.ends_with('\n')) {
            sleep(Duration::from_millis(20));
        }
        assert!(any_alive(&pids));
        xtask.kill().unwrap();
        xtask.wait().unwrap();
        while any_alive(&pids) {
            sleep(Duration::from_millis(20));
        }
    });
}

#[test]
fn memory_is_the_programs_own() {
    let scratch = moody();
    add_sample(&scratch, "hold", "hold\n", "");
    // The judge holds this input in memory, which must not count.
    add_sample(&scratch, "unread", &"\n".repeat(20 << 20), "");
    add_sample(&scratch, "quiet", "quiet\n", "");
    let output = scratch.xtask("test 1");
    let kb = |name| row(&output, name)[3].parse::<u32>().unwrap();
    let extra = kb("hold") - kb("quiet");
    assert!((7000..9500).contains(&extra), "{}", output.stdout);
}

#[test]
fn samples_may_come_from_windows_or_lack_an_answer() {
    let scratch = moody();
    scratch.write("solutions/boj1/samples/open.in", "echo\nlook at me\n");
    scratch.xtask("test 1").fails().says("look at me").says("no sample has a .out");

    add_sample(&scratch, "1", "\u{feff}echo\r\na\r\nb", "\u{feff}a\r\nb\r\n");
    scratch.write("solutions/boj1/samples/2.in.txt", "");
    let output = scratch.xtask("test 1").succeeds().says("look at me");
    output.says("passed 1 sample").says("2.in.txt");
}

#[test]
fn the_manifest_sets_a_tolerance() {
    let scratch = moody();
    add_sample(&scratch, "1", "echo\n0.3333333\n", "0.333333333333\n");
    scratch.xtask("test 1").fails().says("WA");
    scratch.replace(MANIFEST, "# tolerance", "tolerance");
    scratch.xtask("test 1").succeeds().says("AC");
    scratch.replace(MANIFEST, "tolerance", "tolerence");
    scratch.xtask("test 1").fails().says("unknown field `tolerence`");
}

#[test]
fn a_compile_error_points_at_the_users_line() {
    let scratch = Scratch::solving("mod helper;\n\nfn main() {\n    helper::go();\n}\n");
    add_sample(&scratch, "1", "", "");
    for line in ["let _: u8 = \"\";", "let = ;", "missing();"] {
        let helper = format!("// One.\npub fn go() {{\n    {line}\n}}\n");
        scratch.write("solutions/boj1/src/helper.rs", helper);
        scratch.xtask("test 1").fails().says("CE").says("helper.rs:3");
    }
}
