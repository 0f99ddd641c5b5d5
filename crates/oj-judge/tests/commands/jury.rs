//! Tests checkers and interactors.

use crate::project::Project;

const JURY: &str = include_str!("../fixtures/jury.rs");

fn guessing(moods: &[&str], settings: &str) -> Project {
    let project = Project::solving(include_str!("../fixtures/guesser.rs"));
    project.write("src/bin/jury.rs", JURY);
    project.set(&format!("interactor = 'jury'\n{settings}"));
    for mood in moods {
        project.write(&format!("samples/a/{mood}.in"), format!("{mood} 3"));
    }
    project
}

#[test_gates::slow]
#[test]
fn a_checkers_exit_status_is_the_verdict_and_its_failure_is_not() {
    let project = Project::moody();
    project.write("src/bin/jury.rs", JURY);
    project.set("checker = 'jury'\nchecker-style = 'testlib'\ntime-limit-seconds = 1");
    let add = |last_line: &str| {
        project.write(&format!("samples/a/{last_line}.in"), format!("echo\r\n{last_line}"));
    };
    add("0");
    project.run("test a").succeeds().gives("0", "AC").says("checker: saw 0");
    project.write("samples/a/0.out", "another answer");
    for last_line in ["3", "hang", "python", "panic"] {
        add(last_line);
    }
    let output = project.run("test a").fails().gives("0", "AC").says("a was not fully judged");
    assert_eq!(output.stdout.matches("not judged: the checker failed").count(), 4);
    output.says("saw 3").says("the checker `jury` failed: it was still running");

    std::fs::remove_file(project.path("samples/a/hang.in")).unwrap();
    for last_line in ["1", "2", "4"] {
        add(last_line);
    }
    project.write("samples/a/exit.in", "exit\n0");
    let output = project.run("test a").fails().says("checker: saw 1").says("failed 4 of 5");
    output.gives("1", "WA").gives("2", "PE").gives("4", "PE").gives("exit", "RE");

    project.set("checker = 'jruy'");
    project.run("test a").fails().says("problem.toml").says("nearest names: jury");
}

#[test_gates::slow]
#[test]
#[cfg(unix)]
fn a_checker_can_be_any_command_and_gets_input_output_and_answer() {
    let project = Project::moody();
    project.sample("1", "echo\nmine", "\u{feff}theirs\r\n");
    project.write_script("samples/a/check", "cat \"$@\" | tr '\\n' , >&2; exit 1");
    project.set("checker = ['./check']");
    project.run("test a").fails().gives("1", "WA").says("checker: echo,mine,mine,theirs,");
    project.set("checker = ['python3', 'absent.py']");
    project.run("test a").fails().says("absent.py").never_says("PE");
}

#[test_gates::slow]
#[test_gates::not_under_wine("CPU time")]
#[test]
fn an_interactive_failure_is_blamed_on_whoever_caused_it() {
    let moods = ["right", "wild", "crash", "quit", "late", "spin", "buffered", "broken"];
    let project = guessing(&moods, "time-limit-seconds = 0.5");
    let output = project.run("test a").fails().says("failed 6 of 7");
    let output = output.gives("right", "AC").gives("wild", "WA").gives("crash", "RE");
    let output = output.gives("quit", "WA").gives("late", "RE").gives("spin", "TLE");
    let output = output.gives("buffered", "TLE").gives("broken", "not").says("no such test");
    assert_eq!(output.stdout.matches("flush the output").count(), 1);
    let output = output.says("interactor: out of range").says("> 999999\n        < -1");
    // A panic that follows the interactor's rejection is only a consequence, so it is not shown.
    assert_eq!(output.stdout.matches("the debug build panics").count(), 1);
    output.says("lost count at src/bin/a.rs:12");
}

#[test_gates::slow]
#[test]
#[cfg(unix)]
fn a_rejection_stands_even_if_the_interactor_is_slow_to_exit() {
    let project = guessing(&["1"], "");
    for slow_end in ["echo -1; sleep 0.5", "exec >&-; sleep 2"] {
        project.set(&format!("interactor = ['sh', '-c', 'echo go; read n; {slow_end}; exit 1']"));
        project.run("test a").fails().gives("1", "WA").never_says("debug build");
    }
}

#[test_gates::slow]
#[test]
fn an_interactor_that_hangs_is_not_the_solutions_fault() {
    let output = guessing(&["asleep"], "time-limit-seconds = 0.2").run("test a").fails();
    output.says("the interactor `jury` failed: it was still running").never_says("TLE");
}

#[test_gates::slow]
#[test]
#[cfg(unix)]
fn a_long_dialogue_passes_and_a_checker_reads_what_the_interactor_wrote() {
    let checker =
        "checker = ['sh', '-c', 'cat \"$2\" >&2; [ ! -s \"$3\" ] || cmp -s \"$3\" \"$2\"', '-']";
    let project = guessing(&[], &format!("time-limit-seconds = 5\n{checker}"));
    project.write("samples/a/long.in", "right 20000");
    let output = project.run("test a --verbose").succeeds().says("checker: 20000 guesses");
    output.says("> 20000\n        < =").says("… 39989 more lines");

    project.write_script("gen", "echo right $1");
    project.write_script("wrong", "echo 999999");
    project.run("stress a -g ./gen --runs 3").succeeds().says("passed 3 runs");
    project.run("stress a -g ./gen -r ./wrong").fails().says("the reference `./wrong` got WA");
}

#[test_gates::slow]
#[test]
fn the_built_in_template_answers_before_its_input_has_ended() {
    let project = Project::new();
    project.run("new a").succeeds();
    let asker = r#"fn main() {
        for word in ["one", "two"] {
            println!("{word}");
            assert_eq!(std::io::stdin().lines().next().unwrap().unwrap(), word);
        }
    }"#;
    project.write("src/bin/asker.rs", asker);
    project.set("interactor = 'asker'");
    project.write("samples/a/1.in", "");
    project.run("test a").succeeds().gives("1", "AC");
}
