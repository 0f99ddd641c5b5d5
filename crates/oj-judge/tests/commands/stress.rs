//! Tests `stress`.

use crate::project::Project;

/// A generator that prints a line of ones. Its length jumps around as the seed grows.
const GENERATOR: &str = "fn main() {
    let seed: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    println!(\"{}\", \"1\".repeat(seed * 37 % 101));
}";

/// A solution that counts the ones. It is wrong from 50 up, and panics at 100.
const SOLUTION: &str = "fn main() {
    let ones = std::io::read_to_string(std::io::stdin()).unwrap().trim().len();
    assert!(ones != 100);
    println!(\"{}\", ones.min(49));
}";

#[test_gates::slow]
#[test]
fn the_shortest_failing_input_is_saved_with_the_references_answer() {
    let project = Project::solving(SOLUTION);
    // A binary of the project wins over a system command of the same name.
    project.write("src/bin/echo.rs", GENERATOR);
    project.write("src/bin/brute.rs", SOLUTION.replace(".min(49)", "").replace("100", "999"));
    project.write("samples/a/stress-1.out", "mine");
    let stress = |more: &str| project.run(&format!("stress a -g echo -r brute{more}"));
    stress(" --runs 1").succeeds().says("1 of 1 runs").says("passed 1 run");

    // 15 * 37 is 50, modulo 101.
    let output = stress("").fails().says("seed 2 gives WA").says("fails on seed 15, now saved");
    output.gives("stress-2", "WA");
    assert_eq!(project.read("samples/a/stress-2.in"), "1".repeat(50) + "\n");
    assert_eq!(project.read("samples/a/stress-2.out"), "50\n");

    project.set("generator = 'echo'\nreference = 'src/bin/brute.rs'");
    project
        .run("stress a --seed 15 --jobs 1")
        .fails()
        .says("seed 15, whose input is already sample stress-2");
    assert_eq!(project.list("samples/a").len(), 4);
    project.write("samples/a/stress-1.in", "1");
    project.run("test a").fails().gives("stress-2", "WA");

    project.set("generator = 'echo'");
    project.run("stress a --runs 20").succeeds().says("no answer was judged");
    project.run("stress a").fails().gives("stress-3", "RE").says("at src/bin/a.rs:3");
    assert!(!project.path("samples/a/stress-3.out").exists());

    project.write("src/bin/brute.rs", "fn main() { unfinished }");
    stress("").fails().says("cannot build the reference `brute`").never_says("CE");
    project.run("stress a -g ehco").fails().says("nearest names: echo");
    project.set("");
    project.run("stress a").fails().says("give --generator");
}

#[test_gates::slow]
#[test]
#[cfg(unix)]
fn commands_serve_as_helpers_and_their_failures_are_their_own() {
    let project = Project::moody();
    project.write("samples/a/my gen.sh", "printf 'echo\\r\\n%s' $1");
    project.write("right.sh", "tail -n 1");
    let stress = |settings: &str| {
        project.set(&format!("time-limit-seconds = 0.2\n{settings}"));
        project.run("stress a --runs 5 --seed 8")
    };
    let generator = "generator = 'sh \"my gen.sh\"'";
    stress(&format!("{generator}\nreference = ['sh', 'right.sh']")).succeeds().says("passed 5");

    for (settings, complaint) in [
        ("generator = 'sh -c \"echo oops >&2; exit 1\"'", "the generator `sh -c"),
        ("generator = 'yes'", "the generator `yes` failed: it printed more than"),
        (&format!("{generator}\nreference = 'false'"), "on seed 8: the reference `false` failed"),
        (&format!("{generator}\nchecker = ['sh', '-c', 'exit 3']"), "the checker `sh -c exit 3`"),
        (&format!("{generator}\nreference = 'sh wrong.sh'"), "there is no"),
    ] {
        stress(settings).fails().says(complaint).never_says("fails on seed");
    }
    assert_eq!(project.list("samples/a"), ["my gen.sh", "problem.toml"]);

    stress("generator = ['sh', '-c', 'echo quiet']").succeeds().says("same input for every seed");
    stress("generator = ['sh', '-c', 'echo spin']").fails().gives("stress-1", "TLE");
    let checker = "checker = ['sh', '-c', '! grep -q 10 \"$2\"', 'checker']";
    stress(&format!("{generator}\n{checker}")).fails().gives("stress-2", "WA").says("seed 10,");
}

#[test_gates::slow]
#[test]
#[cfg(unix)]
fn a_reference_whose_runs_share_a_file_gives_no_false_failure() {
    let echo = "fn main() { print!(\"{}\", std::io::read_to_string(std::io::stdin()).unwrap()) }";
    let project = Project::solving(echo);
    project.write_script("brute", "cat > shared; sleep 0.2; cat shared");
    project.run("stress a --generator echo --reference ./brute --runs 4 --jobs 4").succeeds();
}
