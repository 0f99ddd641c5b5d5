//! Whole programs on the plain functions and the macros, with real standard streams.
//!
//! Each test starts this executable again, with the name of the program that it is to be.

#[macro_use]
extern crate oj_io;

use libtest_mimic::{Arguments, Trial};
use oj_io::prelude::*;
use std::io::{BufRead, BufReader, Write};
use std::process::{self, Child, Command, Output, Stdio};
use std::{env, thread};

const PROGRAM: &str = "OJ_IO_PROGRAM";

fn main() {
    if let Ok(name) = env::var(PROGRAM) {
        return program(&name);
    }
    let tests: [(&str, fn()); 6] = [
        ("each_type_is_read_however_the_input_is_spaced", each_type_is_read),
        ("integers_are_read_as_parse_reads_them", integers_are_read_as_parse_reads_them),
        ("bad_input_panics_at_the_callers_line", bad_input_panics_at_the_callers_line),
        ("no_way_to_end_loses_output", no_way_to_end_loses_output),
        ("threads_share_the_input_and_tear_no_line", threads_share_the_input_and_tear_no_line),
        ("an_interactive_program_needs_no_flush", an_interactive_program_needs_no_flush),
    ];
    let trial = |(name, test): (&str, fn())| {
        Trial::test(name, move || {
            test();
            Ok(())
        })
    };
    libtest_mimic::run(&Arguments::from_args(), tests.map(trial).into()).exit();
}

/// Reads something that is not there, on a line whose number it prints first.
macro_rules! failing {
    ($read:expr) => {{
        println!("{}", line!());
        _ = $read;
    }};
}

fn program(name: &str) {
    let on_a_thread = |work: fn()| {
        let builder = thread::Builder::new().stack_size(64 << 20);
        thread::scope(|scope| drop(builder.spawn_scoped(scope, work)));
    };
    match name {
        "types" => {
            let (n, (letter, x), [a, b]): (u8, (char, f64), [i128; 2]) = read();
            let (word, bytes, chars): (String, Vec<u8>, Vec<char>) = read();
            println!("{n} {letter} {x} {a} {b} {word} {bytes:?} {chars:?}");
            println!("{:?} {}", read_matrix::<i8>(2, 2), read_index());
            println!("{}", join(read_vec::<usize>(read()), ","));
            while !at_end() {
                print!("[{}]", read_line());
            }
        }
        "lines" => println!("{} {:?}", read::<u8>(), Vec::from_iter(read_lines())),
        "integers" => {
            while !at_end() {
                println!("{:?}", std::panic::catch_unwind(read::<(u64, i8)>).ok());
            }
        }
        "tuple" => failing!(read::<(u8, u8)>()),
        "array" => failing!(read::<[u8; 2]>()),
        "vec" => failing!(read_vec::<u8>(usize::MAX)),
        "matrix" => failing!(read_matrix::<u8>(2, 1)),
        "index" => failing!((read_index(), read_index())),
        "line" => failing!((read_line(), read_line())),
        "return" => on_a_thread(|| print!("kept")),
        "exit" | "panic" | "exit elsewhere" => {
            print!("ke");
            on_a_thread(|| print!("pt"));
            match name {
                "exit elsewhere" => on_a_thread(|| process::exit(0)),
                "panic" => panic!(),
                _ => process::exit(0),
            }
        }
        "threads" => thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    for (a, b) in (0..5000).map(|_| read::<(u32, u32)>()) {
                        println!("{a} + {b} = {}", a + b);
                    }
                });
            }
        }),
        "interactive" => {
            for question in 1.. {
                println!("? {question}");
                if read::<String>() == "yes" || read_line() == "stop it" {
                    break;
                }
            }
        }
        _ => panic!("there is no program {name}"),
    }
}

fn start(name: &str) -> Child {
    let mut command = Command::new(env::current_exe().unwrap());
    command.env(PROGRAM, name).env("RUST_BACKTRACE", "0");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn run(name: &str, input: &str) -> (String, String) {
    let mut child = start(name);
    let mut stdin = child.stdin.take().unwrap();
    let Output { stdout, stderr, .. } = thread::scope(|scope| {
        // A program that fails need not read all its input.
        scope.spawn(move || stdin.write_all(input.as_bytes()));
        child.wait_with_output().unwrap()
    });
    (String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

fn each_type_is_read() {
    let words = format!("7 별 -1.5 {} +0\nab cd 가나\n1 -2\n3 4\n1\n2 10 20\n", i128::MIN);
    let expected = format!(
        "7 별 -1.5 {} 0 ab [99, 100] ['가', '나']\n[[1, -2], [3, 4]] 0\n10,20\n[ x y][][z]",
        i128::MIN
    );
    let lines = " x y\n\nz\n\n";
    for input in [
        format!("{words}{lines}"),
        format!("\u{feff}{words}{lines}").replace('\n', "\r\n"),
        format!("{}{lines}", words.replace(' ', "\u{a0}")),
        format!("{}{}", words.replace('\n', " \t\n"), lines.trim_end()),
    ] {
        assert_eq!(run("types", &input), (expected.clone(), String::new()), "{input:?}");
    }
    assert_eq!(run("lines", "1\r\n a\r\n\r\n  \r\n").0, "1 [\" a\", \"\", \"  \"]\n");
}

fn integers_are_read_as_parse_reads_them() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut input, mut expected) = (String::new(), String::new());
    for _ in 0..20_000 {
        let digits = String::from_iter((0..random.usize(1..=21)).map(|_| random.digit(10)));
        let small = random.i16(-130..=130).to_string();
        // A refused word ends the pair, so the second word is left out.
        let first = digits.parse::<u64>().ok();
        input += &format!("{digits} {}\n", if first.is_some() { &small } else { "" });
        expected += &format!("{:?}\n", first.zip(small.parse::<i8>().ok()));
    }
    assert!(run("integers", &input).0 == expected);
}

fn bad_input_panics_at_the_callers_line() {
    for (name, input, message) in [
        ("tuple", "1 256\n", "expected u8, found 256"),
        ("array", "1 x\n", "expected u8, found x"),
        ("vec", "1 2 3\n", "expected u8, found nothing"),
        ("matrix", "1\n-1\n", "expected u8, found -1"),
        ("index", "1 0\n", "expected an index from 1 up, found 0"),
        ("line", "one\n", "expected a line, found nothing"),
    ] {
        let (line, stderr) = run(name, input);
        let place = format!("{}:{}:", file!(), line.trim());
        assert!(stderr.contains(&place) && stderr.contains(message), "{name}: {stderr}");
    }
}

fn no_way_to_end_loses_output() {
    // A scoped thread may still be ending when `main` returns, so one run would prove little.
    let endings = ["return"; 30].into_iter().chain(["exit", "panic", "exit elsewhere"]);
    for name in endings {
        assert_eq!(run(name, "").0, "kept", "{name}");
    }
}

fn threads_share_the_input_and_tear_no_line() {
    let input: String = (0..20_000).map(|n| format!("{n} {n}\n")).collect();
    let output = run("threads", &input).0;
    let mut lines = Vec::from_iter(output.lines());
    let mut expected = Vec::from_iter((0..20_000).map(|n| format!("{n} + {n} = {}", 2 * n)));
    lines.sort_unstable();
    expected.sort_unstable();
    assert!(lines == expected);
}

fn an_interactive_program_needs_no_flush() {
    let mut child = start("interactive");
    let mut stdin = child.stdin.take().unwrap();
    let stdout = BufReader::new(child.stdout.take().unwrap());
    let (sender, questions) = std::sync::mpsc::channel();
    thread::spawn(move || stdout.lines().try_for_each(|line| sender.send(line.unwrap())));
    for (question, reply) in [("? 1", "no go on\n"), ("? 2", "no\r\ngo on\r\n"), ("? 3", "yes\n")] {
        let asked = questions.recv_timeout(std::time::Duration::from_secs(60));
        assert_eq!(asked.unwrap(), question);
        stdin.write_all(reply.as_bytes()).unwrap();
    }
    assert!(child.wait().unwrap().success());
}
