//! Tests that `test` gives each run the right verdict.

use crate::project::Project;

#[test]
fn each_mistake_gets_its_verdict() {
    let project = Project::moody();
    let cases = [
        ("right", "echo\n* * \n\n", "AC"),
        ("stacked", "echo\n*\n*\n", "AC"),
        ("indented", "echo\n * *\n", "PE"),
        ("zero", "echo\n*\0*\n", "WA"),
        ("panic", "panic\n", "RE"),
        ("exit", "exit\n", "RE"),
        ("stray", "stray\n", "RE"),
        ("gulp", "gulp\n", "MLE"),
        ("flood", "flood\n", "OLE"),
    ];
    for (name, input, _) in cases {
        project.sample(name, input, "* *\n");
    }
    let mut output = project.run("test a").fails().says("failed 7 of 9");
    for (name, _, verdict) in cases {
        output = output.gives(name, verdict);
    }
    let output = output.says("1 extra leading space").says(r"*\0*");
    let output = output.says(if cfg!(windows) { "an access violation" } else { "SIGSEGV" });
    output.says("out of stars").says(": 3\n");
}

#[test_gates::slow]
#[test_gates::not_under_wine("an overflow's exit code")]
#[test]
fn a_deep_recursion_has_the_judges_stack_and_an_overflow_is_named() {
    let project = Project::moody();
    project.sample("deep", "dive\n200000\n", "200000\n");
    project.sample("endless", "dive\n4000000000\n", "");
    project.set("judge = 'boj'\nmemory-limit-mb = 128\ntime-limit-seconds = 20");
    let output = project.run("test a").fails().gives("deep", "AC").gives("endless", "RE");
    output.says("stack overflow: the stack of 128 MB is full");

    project.set("judge = 'codeforces'\nmemory-limit-mb = 1024\ntime-limit-seconds = 20");
    project.run("test a").fails().gives("endless", "RE").says("the stack of 256 MB");
    project.set("judge = 'kattis'\nmemory-limit-mb = 128\ntime-limit-seconds = 20");
    project
        .run("test a")
        .fails()
        .gives("deep", "AC")
        .gives("endless", "MLE")
        .says("stack overflow");
}

#[test_gates::slow]
#[test_gates::not_under_wine("peak memory")]
#[test]
fn memory_is_the_programs_own() {
    let project = Project::moody();
    project.sample("hold", "hold\n", "");
    project.sample("hoard", "hoard\n", "");
    // The tool holds this input in memory, which must not count as the solution's.
    project.sample("unread", &format!("quiet\n{}", "\n".repeat(20 << 20)), "");
    project.sample("quiet", "quiet\n", "");
    let output = project.run("test a").succeeds();
    let kb = |name| output.row(name)[3].parse::<u32>().unwrap();
    // A very small program measures as large as the supervisor's fork, which varies by a megabyte.
    assert!((7000..9500).contains(&(kb("hoard") - kb("hold"))), "{}", output.stdout);
    assert!(kb("quiet") < kb("hold") / 2 && kb("hold") < 12_000, "{}", output.stdout);
}

#[test_gates::slow]
#[test_gates::not_under_wine("CPU time")]
#[test]
#[cfg(any(target_os = "linux", windows))]
fn the_time_of_children_counts_even_if_nobody_waits_for_them() {
    let project = Project::moody();
    project.sample("1", "delegate\n", "");
    project.set("time-limit-seconds = 60");
    let output = project.run("test a").succeeds();
    assert!(output.row("1")[1].parse::<u32>().unwrap() >= 300, "{}", output.stdout);
}

#[test_gates::slow]
#[test]
fn samples_may_come_from_windows_or_lack_an_answer() {
    let project = Project::moody();
    project.write("samples/a/open.in", "echo\nlook at me\n");
    project.run("test a").fails().says("look at me").says("no sample has a .out");

    project.sample("1", "\u{feff}echo\r\na\r\nb", "\u{feff}a\r\nb\r\n");
    project.write("samples/a/2.res", "");
    let output = project.run("test a").succeeds().says("look at me");
    output.says("passed 1 sample").says("2.res").never_says("problem.toml");
}

#[test_gates::slow]
#[test]
fn trailing_spaces_are_judged_only_on_the_users_own_samples() {
    let project = Project::moody();
    project.sample("boj-1", "echo\n1 2\n", "1 2\n");
    project.run("test a").succeeds().never_says("trailing");

    project.sample("boj-2", "echo\n1   \n2\n", "1\n2\n");
    project.sample("boj-3", "echo\n*\n*\n", " *\n*\n");
    project.sample("boj-mine", "echo\n1   \n2\n", "1\n2\n");
    let output = project.run("test a").fails().says("trailing spaces were not judged");
    output.gives("boj-2", "AC").gives("boj-3", "PE").gives("boj-mine", "PE");
}

#[test_gates::slow]
#[test]
fn the_comparison_is_the_judges_unless_the_problem_sets_one() {
    let project = Project::moody();
    project.sample("spaced", "echo\n a  b", "a b\n");
    project.sample("split", "echo\na\nb\n", "a b\n");
    project.sample("upper", "echo\nA B\n", "a b\n");
    for (settings, [spaced, split, upper]) in [
        ("", ["AC", "AC", "WA"]),
        ("url = 'https://boj.kr/1'", ["PE", "AC", "WA"]),
        ("judge = 'kattis'", ["AC", "AC", "AC"]),
        ("judge = 'kattis'\ncompare = 'exact'", ["PE", "PE", "WA"]),
    ] {
        project.set(settings);
        project.run("test a").gives("spaced", spaced).gives("split", split).gives("upper", upper);
    }
}

#[test_gates::slow]
#[test]
fn a_tolerance_is_suggested_and_then_used() {
    let project = Project::moody();
    project.sample("1", "echo\n0.3333333\n", "0.333333333333\n");
    project.run("test a").fails().gives("1", "WA").says("`tolerance = 1e-6`");
    project.set("judge = 'boj'\ntolerance = 1e-6");
    project.run("test a").succeeds();
    project.set("tolerance = 1e6");
    project.run("test a").fails().says("problem.toml").says("must be below 1");
}

#[test]
fn a_compile_error_points_at_the_users_line() {
    let project = Project::new();
    project.write("src/bin/a/main.rs", "mod helper;\n\nfn main() {\n    helper::go();\n}\n");
    project.sample("1", "", "");
    for line in ["let _: u8 = \"\";", "let = ;", "missing();"] {
        project.write("src/bin/a/helper.rs", format!("// One.\npub fn go() {{\n    {line}\n}}\n"));
        project.run("test a").fails().says("CE").says("helper.rs:3");
    }
}
