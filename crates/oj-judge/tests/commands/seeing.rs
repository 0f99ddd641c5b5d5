//! Tests what `test` shows of a failure, and its debug build.

use crate::project::{Project, MANIFEST};
use crate::support::run;

const SQUARE: &str = "fn main() {
    let unused = 0;
    let n: i32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    dbg!(n);
    println!(\"{}\", n * n);
}
";

#[test_gates::slow]
#[test]
fn a_failure_shows_its_input_and_the_lines_round_the_difference() {
    let project = Project::moody();
    let lines = |wrong| -> String {
        (1..=500)
            .map(|n| if n == 300 { format!("{wrong}\n") } else { format!("{n}\t.\n") })
            .collect()
    };
    project.sample("long", &format!("echo\n{}", lines("mine")), &lines("theirs"));
    project.sample("fine", "echo\n\"a\" b\n", "\"a\" b\n");
    let output = project.run("test a").fails().says("      echo\n        1\t.\n");
    let output = output.says("long.in:").says("300 | theirs").says("300 | mine").says("297 | 297");
    let output = output.never_says("296 |").never_says("\"a\" b").says("… 481 more lines");
    assert!(output.stdout.lines().count() < 60, "{}", output.stdout);
    output.says("long.stdout:");
    assert_eq!(project.read("target/oj-judge/a/runs/long.stdout"), lines("mine"));

    project.run("test a --sample fine").succeeds().never_says("long").never_says("paste");
    assert!(!project.path("target/oj-judge/a/runs/long.stdout").exists());
    project.run("test a --sample samples/a/fine.in --verbose").succeeds().says("  \"a\" b\n");
    project.run("test a --sample lnog").fails().says("it has fine, long");
}

#[test_gates::slow]
#[test]
fn an_overflow_is_explained_and_the_verdict_is_still_the_bundles() {
    let project = Project::solving(SQUARE);
    project.sample("big", "100000", "10000000000");
    project.sample("small", "7", "49");
    project.sample("word", "x", "");
    let output = project.run("test a").fails().gives("big", "WA").gives("word", "RE");
    let output = output.says("attempt to multiply with overflow at src/bin/a.rs:5");
    let output = output.says("InvalidDigit } at src/bin/a.rs:3").says("n = 100000");
    output.never_says("n = 7").never_says("RUST_BACKTRACE=1").never_says("unused");
    project.run("test a --sample small --verbose").succeeds().says("n = 7");

    let output = project.run("test a --debug").fails().gives("big", "RE").gives("small", "AC");
    output.says("unused variable").says("RUST_BACKTRACE=1").never_says("stack backtrace");
    let mut command = project.command("test a --debug --sample big");
    let output = run(command.env("RUST_BACKTRACE", "1"), "").fails();
    output.says("stack backtrace").says("a::main").says("unused variable");
    project.replace("src/bin/a.rs", "n * n", "m");
    project.run("test a --debug").fails().says("CE").says("a.rs:5");
}

#[test_gates::slow]
#[test]
fn a_panic_in_a_library_or_in_std_is_traced_to_the_users_line() {
    let project = Project::solving(
        "fn main() {
    match std::io::stdin().lines().next().unwrap().unwrap().as_str() {
        \"library\" => println!(\"{}\", util::double(1 << 30)),
        \"std\" => println!(\"{}\", [i32::MAX, 1].iter().sum::<i32>()),
        _ => while cfg!(debug_assertions) {},
    }
}",
    );
    let profile = "[profile.dev]\ndebug = false\noverflow-checks = false";
    project.write("Cargo.toml", format!("{MANIFEST}[dependencies]\nutil.path = 'util'\n{profile}"));
    project.write("util/Cargo.toml", MANIFEST.replace("mine", "util"));
    project.write("util/src/lib.rs", "pub fn double(n: i32) -> i32 {\n    n * 2\n}\n");
    project.set("time-limit-seconds = 0.2");
    for name in ["library", "std", "endless"] {
        project.sample(name, name, "0");
    }
    let output = project.run("test a").fails().says("failed 3 of 3").gives("endless", "WA");
    let output = output.says("overflow at util/src/lib.rs:2, called from src/bin/a.rs:3");
    output.says("attempt to add with overflow at src/bin/a.rs:4");
}

#[test]
fn a_sample_is_added_from_piped_or_given_text_and_replaces_nothing() {
    let project = Project::solving(SQUARE);
    project.write("samples/a/1.out", "mine");
    let add = |arguments: &str, input: &[u8]| run(&mut project.command(arguments), input);
    add("add a --answer -4", b"\xff\xfe2\0\r\0\n\0-\0-\0-\0").succeeds().says("2.in");
    assert_eq!(
        [project.read("samples/a/2.in"), project.read("samples/a/2.out")],
        ["2\n---\n", "-4\n"]
    );
    add("add a --name edge --input -1 --answer-file samples/a/1.out", b"").succeeds();
    assert_eq!(
        project.read("samples/a/edge.in") + &project.read("samples/a/edge.out"),
        "-1\nmine\n"
    );
    add("add a", b"3").succeeds().says("its answer goes in");

    add("add a", b"").fails().says("no text came");
    add("add a --name edge", b"9").fails().says("already");
    add("add a --name ../up", b"9").fails().says("cannot be a sample's name");
    add("add a --name boj-1", b"9").fails().says("received samples");
    assert_eq!(
        project.list("samples/a"),
        ["1.out", "2.in", "2.out", "3.in", "edge.in", "edge.out"]
    );
}
