//! Tests how the solutions treat their input and their output stream.

use crate::scratch::{run, spawn, without_hanging, Run, Scratch};
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::Command;

/// Checks the handling of input and output that every solution must have. `small` and `large` are
/// valid inputs.
pub fn check(program: &Path, small: &str, large: &str) {
    let answer = run(&mut Command::new(program), small).succeeds().stdout;
    let bare = small.trim_end();
    for input in [
        bare.to_string(),
        format!(" \t{bare}\t \n\n"),
        format!("\n\r\n{small}").replace('\n', "\r\n"),
        format!("\u{feff}{small}"),
        format!("\u{a0}{bare}\u{a0}\n"),
        small.replace(' ', " \t").replace('\n', " \n\n"),
    ] {
        let output = run(&mut Command::new(program), &input).succeeds();
        assert_eq!(output.stdout, answer, "{input:?}");
    }
    let (forty_digits, endless) = ("9".repeat(40), "1".repeat(1 << 21));
    let bad = ["", " \n", "star", "-3", "2.5", "205891132094649", "\x1b[2J\0"];
    for input in bad.into_iter().chain([&*forty_digits, &*endless]) {
        assert_refused(run(&mut Command::new(program), input));
    }
    assert_refused(run(&mut Command::new(program), b"\xff\xfe3\0"));
    assert_answers_before_the_input_ends(program, small, &answer);
    assert_quiet_on_a_closed_pipe(program, large);
    #[cfg(target_os = "linux")]
    assert_reports_a_full_disk(program, small);
}

/// Checks that a solution refuses input that starts well and then goes wrong, or that breaks a rule
/// of its own problem.
pub fn check_refusals(program: &Path, problem: &str) {
    let refusals = [
        ("1074", "2 4 0", "r from 0 to 3, found 4"),
        ("1074", "2 3 -1", "c from 0 to 3, found -1"),
        ("1074", "2 3", "found nothing"),
        ("1992", "3", "a power of 2"),
        ("1992", "8192", "a power of 2"),
        ("1992", "2 01 1", "a row of 2 digits, each 0 or 1, found 1"),
        ("1992", "2 01 12", "found 12"),
        ("2630", "0", "a power of 2"),
        ("2630", "2 0 1 2 1", "from 0 to 1, found 2"),
        ("1780", "2", "a power of 3"),
        ("1780", "1 -2", "from -1 to 1, found -2"),
        ("1780", "6561 0", "found nothing"),
        ("13015", "1", "from 2 to"),
        ("15552", "1 5", "found nothing"),
        ("15552", "1 9223372036854775807 1", "A from"),
    ];
    for (_, input, cause) in refusals.into_iter().filter(|&(of, ..)| of == problem) {
        assert_refused(run(&mut Command::new(program), input).says(cause));
    }
}

/// A program that mixes the readers with a writer. A marker on standard error shows what was still
/// buffered.
const ECHO: &str = r#"
use fractal_core::{read_number, run, Numbers};

fn main() -> std::process::ExitCode {
    run(|out| {
        write!(out, "count? ")?;
        let count = read_number("a count", Some)?;
        let mut numbers = Numbers::default();
        for _ in 0..count {
            write!(out, "{} ", numbers.next_in("a digit", 0..=9)?)?;
        }
        eprint!("[marker]");
        let mut line = String::new();
        std::io::stdin().read_line(&mut line)?;
        write!(out, "{} ", line.trim())?;
        let mut input = oj_io::Input::stdin();
        loop {
            match input.read::<String>()?.as_str() {
                "exit" => std::process::exit(0),
                word => write!(out, "{word} ")?,
            }
        }
    })
}
"#;

#[test_gates::slow]
#[test]
fn small_writes_are_buffered_but_appear_before_a_wait_or_an_error() {
    let scratch = Scratch::solving(ECHO);
    let program = scratch.build("1");
    let both_streams = |input: &str| {
        scratch.write("input", input);
        let log = File::create(scratch.path("log")).unwrap();
        let mut command = Command::new(&program);
        command.stdin(File::open(scratch.path("input")).unwrap());
        command.stdout(log.try_clone().unwrap()).stderr(log).status().unwrap();
        scratch.read("log")
    };
    let error = "error: expected a word in UTF-8, found nothing\n";
    assert_eq!(both_streams("2\n1\n2\na b\nc\n"), format!("count? [marker]1 2 a b c {error}"));
    assert_eq!(both_streams("0\na\nb exit\n"), "count? [marker]a b ");

    let mut child = spawn(&mut Command::new(&program));
    let (mut stdin, mut stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let turns =
        [("", "count? "), ("3\n1\n\n2", "1 "), ("\n", "2 "), ("3\na\n", "3 a "), ("b\n", "b ")];
    without_hanging(move || {
        for (typed, reply) in turns {
            stdin.write_all(typed.as_bytes()).unwrap();
            let mut bytes = vec![0; reply.len()];
            stdout.read_exact(&mut bytes).unwrap();
            assert_eq!(bytes, reply.as_bytes());
        }
    });
    child.wait().unwrap();
}

/// A program that calls each reader that its argument lists, and prints in every available way.
const MIXED: &str = r#"
use fractal_core::{read_number, Numbers};
use oj_io::{print, println, run, Input};

struct Talkative;

impl std::fmt::Display for Talkative {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        print!("(");
        f.write_str(")")
    }
}

fn main() -> std::process::ExitCode {
    run(|out| {
        let (mut first, mut second, mut numbers) = (Input::stdin(), Input::stdin(), Numbers::default());
        let on_a_thread = |work: fn()| {
            std::thread::Builder::new().stack_size(64 << 20).spawn(work).unwrap().join().unwrap()
        };
        for step in std::env::args().nth(1).unwrap().chars() {
            match step {
                'a' => print!("{} ", first.read::<u8>()?),
                'b' => write!(out, "{} ", second.read::<u8>()?)?,
                'n' => print!("{} ", numbers.next_in("a digit", 0..=9)?),
                'r' => write!(out, "{} ", read_number("a number", Some)?)?,
                'l' => print!("[{}] ", first.read_line()?),
                't' => on_a_thread(|| print!("{} ", Input::stdin().read::<u8>().unwrap())),
                'd' => println!("{Talkative}"),
                'x' => on_a_thread(|| oj_io::exit(3)),
                _ => panic!(),
            }
        }
        println!();
        Ok(())
    })
}
"#;

#[test_gates::slow]
#[test]
fn any_reader_may_follow_any_other_and_output_keeps_its_order() {
    let scratch = Scratch::solving(MIXED);
    let program = scratch.build("1");
    let run = |steps: &str, input: &str| run(Command::new(&program).arg(steps), input);
    for first in "abnrt".chars() {
        for second in "abnrt".chars() {
            let steps = format!("{first}{second}{first}{second}");
            assert_eq!(run(&steps, "\u{feff}1\r\n\n2\u{a0}\n3\n4").stdout, "1 2 3 4 \n", "{steps}");
        }
    }
    assert_eq!(run("nanbtr", "1 2 3 4 5 6\n").stdout, "1 2 3 4 5 6 \n");
    assert_eq!(run("nlrlnl", "1 \n a\n2\n\n3 b\n").stdout, "1 [ a] 2 [] 3 [b] \n");
    assert_eq!(run("d", "").stdout, "()\n\n");
    assert_eq!(run("abx", "1 2").stdout, "1 2 ");
    assert_eq!(run("ab!", "1 2").stdout, "1 2 ");

    // Once `Input` has consumed the lines that std had buffered, the next read really blocks.
    let mut child = spawn(Command::new(&program).arg("rarr"));
    let (mut stdin, mut stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    stdin.write_all(b"1\n2\n3\n").unwrap();
    let mut reply = [0; 6];
    assert_eq!(
        &without_hanging(move || stdout.read_exact(&mut reply).map(|()| reply)).unwrap(),
        b"1 2 3 "
    );
    drop(stdin);
    child.wait().unwrap();
}

#[test_gates::slow]
#[test]
fn a_carpet_has_a_power_of_three_for_its_side_even_beyond_the_judges_range() {
    let scratch = Scratch::with(&["2447"]);
    let program = scratch.build("2447");
    for input in ["0", "4", "177147", "3 3"] {
        assert_refused(run(&mut Command::new(&program), input).says("a power of 3"));
    }
    let mut child = spawn(&mut Command::new(&program));
    child.stdin.take().unwrap().write_all(b"19683\n").unwrap();
    let bytes = io::copy(child.stdout.as_mut().unwrap(), &mut io::sink()).unwrap();
    assert_eq!(bytes, 19683 * 19684);
    assert!(child.wait().unwrap().success());
}

#[test_gates::slow]
#[test]
fn answers_before_a_bad_value_are_kept() {
    let scratch = Scratch::with(&["4779", "6555"]);
    for (problem, first) in [("4779", "- -\n"), ("6555", " /\\\n/__\\\n\n")] {
        let program = scratch.build(problem);
        assert_answers_before_the_input_ends(&program, "1\n", first);
        for bad in ["oops", "99"] {
            let output = run(&mut Command::new(&program), format!("1\n\n1\n{bad}\n2\n"));
            let output = output.fails().says(&format!("found {bad}"));
            assert_eq!(output.stdout, first.repeat(2));
        }
    }
}

#[track_caller]
fn assert_refused(output: Run) {
    let output = output.fails().says("expected ");
    assert_eq!(output.stdout, "");
    let line = output.stderr.strip_suffix('\n').unwrap();
    assert!(line.len() < 200 && !line.contains(char::is_control), "{line}");
}

fn assert_answers_before_the_input_ends(program: &Path, input: &str, answer: &str) {
    let mut child = spawn(&mut Command::new(program));
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(input.as_bytes()).unwrap();
    let (mut stdout, mut bytes) = (child.stdout.take().unwrap(), vec![0; answer.len()]);
    let bytes = without_hanging(move || stdout.read_exact(&mut bytes).map(|()| bytes));
    assert_eq!(bytes.unwrap(), answer.as_bytes());
    drop(stdin);
    assert!(child.wait().unwrap().success());
}

fn assert_quiet_on_a_closed_pipe(program: &Path, input: &str) {
    let mut child = spawn(&mut Command::new(program));
    drop(child.stdout.take());
    let stdin = child.stdin.as_mut().unwrap();
    stdin.write_all(input.as_bytes()).unwrap();
    let output = Run::from(child.wait_with_output().unwrap());
    assert_eq!(output.succeeds().stderr, "");
}

#[cfg(target_os = "linux")]
fn assert_reports_a_full_disk(program: &Path, input: &str) {
    let mut shell = Command::new("sh");
    shell.args(["-c", r#""$0" > /dev/full"#]).arg(program);
    run(&mut shell, input).fails().says("No space left");
}
