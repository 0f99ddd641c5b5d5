//! Tests `run`.

use crate::project::Project;
use crate::support::run;

#[test]
fn the_program_has_our_streams_and_the_judges_stack_and_gives_its_status() {
    let project = Project::moody();
    let given = |input: &str| run(&mut project.command("run a"), input);
    let ran = given("echo\none two").succeeds();
    assert_eq!((&*ran.stdout, &*ran.stderr), ("one two", ""));
    // This recursion takes over 40 MB of stack.
    assert_eq!(given("dive\n200000").succeeds().stdout, "200000\n");
    assert_eq!(given("exit\n").says("a failed").code, Some(3));
    assert_eq!(given("panic\n").says("out of stars").code, Some(101));
}

#[test_gates::not_under_wine("an overflow's exit code")]
#[test]
fn the_program_has_no_more_than_the_judges_stack() {
    let project = Project::moody();
    project.set("judge = 'boj'\nmemory-limit-mb = 16");
    assert_ne!(run(&mut project.command("run a"), "dive\n200000").says("overflow").code, Some(0));
}

#[test]
fn the_program_has_the_judges_flags_and_needs_no_sample_or_interactor() {
    let project = Project::solving("fn main() { print!(\"{}\", cfg!(ONLINE_JUDGE)); }");
    project.set("judge = 'codeforces'\ninteractive = true");
    assert_eq!(project.run("run").succeeds().stdout, "true");
}
