//! Tests that `test --all` runs only the solutions that a change can affect.

use crate::project::{Project, MANIFEST};
use crate::support::{run, Run};
use serde_json::{json, Value};
use std::fs;
use test_gates::slow;

const LIBRARY: &str = "pub fn a() -> u32 { 1 }\npub fn b() -> u32 { 1 }\n";

/// Creates solutions `a` and `b`, which have passed once. Each prints the result of the library
/// function with its name.
fn passed_once() -> Project {
    let project = Project::new();
    project.write("src/lib.rs", LIBRARY);
    for name in ["a", "b"] {
        solve(&project, name, &format!("println!(\"{{}}\", mine::{name}());"));
        project.write(&format!("samples/{name}/1.in"), "");
        project.write(&format!("samples/{name}/1.out"), "1");
    }
    assert_eq!(all_runs(&project), "a b");
    project
}

/// Writes a solution that leaves a file in `ran` whenever it runs.
fn solve(project: &Project, name: &str, body: &str) {
    let mark = format!("std::fs::write({:?}, \"\").unwrap();", project.path("ran").join(name));
    project.write(&format!("src/bin/{name}.rs"), format!("fn main() {{ {mark} {body} }}"));
}

/// Runs a command that must pass, and returns the names of the solutions that ran.
fn runs_of(project: &Project, command: impl FnOnce() -> Run) -> String {
    let _ = fs::remove_dir_all(project.path("ran"));
    fs::create_dir(project.path("ran")).unwrap();
    command().succeeds();
    project.list("ran").join(" ")
}

fn runs(project: &Project, arguments: &str) -> String {
    runs_of(project, || project.run(arguments))
}

fn all_runs(project: &Project) -> String {
    runs(project, "test --all")
}

#[test]
fn a_change_to_the_library_runs_only_the_bundles_that_it_reaches() {
    let project = passed_once();
    project.replace("src/lib.rs", "b() -> u32 { 1 }", "b() -> u32 { 2 - 1 }");
    let says_so = || {
        let ran = project.run("test --all").says("a is unchanged since it passed 1 sample");
        assert!(ran.stdout.ends_with("2 solutions passed: 1 now, 1 unchanged and not run\n"));
        ran
    };
    assert_eq!(runs_of(&project, says_so), "b");
    assert!(project.read("target/bundle/a/main.rs").contains("fn a()"));
    assert_eq!(all_runs(&project), "");
    project.replace("src/lib.rs", "2 - 1", "2");
    project.run("test --all").fails().says("failed: b");
}

#[slow]
#[test]
fn a_name_and_the_flag_always_run_and_their_pass_counts() {
    let project = passed_once();
    assert_eq!(runs(&project, "test a b"), "a b");
    assert_eq!(runs(&project, "test --all --force"), "a b");
    project.replace("src/lib.rs", "a() -> u32 { 1 }", "a() -> u32 { 2 - 1 }");
    assert_eq!(runs(&project, "test a"), "a");
    project.write("Cargo.toml", format!("{MANIFEST}[[bin]]\nname = 'b'"));
    assert_eq!(all_runs(&project), "");
}

#[slow]
#[test]
fn json_tells_what_was_not_run() {
    let project = passed_once();
    project.write("samples/b/1.in", "new");
    let ran = project.run("test --all --message-format json").succeeds();
    let fields = |line| {
        let object: Value = serde_json::from_str(line).unwrap();
        json!(["solution", "result", "unchanged", "not_run", "counts"].map(|it| &object[it]))
    };
    let expected = json!([
        ["a", "passed", true, 1, {}],
        ["b", null, null, null, null],
        ["b", "passed", false, 0, {"AC": 1}]
    ]);
    assert_eq!(Value::from_iter(ran.stdout.lines().map(fields)), expected);
}

#[slow]
#[test]
fn a_change_to_the_tests_the_settings_or_the_flags_runs_it_again() {
    let project = passed_once();
    let edits = [
        ("samples/a/1.in", "other"),
        ("samples/a/2.in", ""),
        ("samples/a/2.out", "1"),
        ("samples/a/problem.toml", "time-limit-seconds = 3"),
        ("samples/a/problem.toml", "judge = 'atcoder'"),
    ];
    for (file, text) in edits {
        project.write(file, text);
        assert_eq!(all_runs(&project), "a", "{file}");
        project.write(file, text);
        assert_eq!(all_runs(&project), "", "{file}");
    }
    fs::remove_file(project.path("samples/a/2.out")).unwrap();
    assert_eq!(all_runs(&project), "a");
    project.run("test --all").says("2 unchanged and not run (").says("1 sample with no answer");
    for flag in ["--time-limit 9", "--tolerance 0.5", "--debug", "--judge codeforces"] {
        assert_eq!(runs(&project, &format!("test --all {flag}")), "a b", "{flag}");
        assert_eq!(all_runs(&project), "a b", "after {flag}");
    }
}

#[slow]
#[test]
fn a_large_test_that_is_written_again_is_a_change() {
    let project = passed_once();
    project.write("samples/a/1.in", "1".repeat(2 << 20));
    assert_eq!([all_runs(&project), all_runs(&project)], ["a", ""]);
    project.write("samples/a/1.in", "2".repeat(2 << 20));
    assert_eq!(all_runs(&project), "a");
}

#[slow]
#[test]
fn a_pass_on_some_tests_or_on_other_tests_does_not_count() {
    let project = passed_once();
    project.sample("2", "", "2");
    project.write("other/1.in", "");
    project.write("other/1.out", "1");
    for command in ["test a --sample 1", "test a --tests other"] {
        project.run(command).succeeds();
        project.run("test --all").fails().gives("2", "WA");
    }
}

#[slow]
#[test]
fn a_later_failure_or_a_change_during_the_run_leaves_no_pass() {
    let project = passed_once();
    let (flaw, order, sample) =
        (project.path("flaw"), project.path("order"), project.path("samples/a/1.in"));
    let body = format!(
        "assert!(!std::path::Path::new({flaw:?}).exists());
         if std::fs::remove_file({order:?}).is_ok() {{
             std::fs::write({sample:?}, \"edited\").unwrap();
             std::fs::write({sample:?}, \"\").unwrap();
         }}
         println!(\"1\");"
    );
    solve(&project, "a", &body);
    for (file, command) in [("flaw", "test a"), ("flaw", "test a --sample 1"), ("order", "test a")]
    {
        assert_eq!([all_runs(&project), all_runs(&project)], ["a", ""]);
        project.write(file, "");
        project.run(command).fails();
        let _ = fs::remove_file(project.path(file));
    }
    assert_eq!(all_runs(&project), "a");
}

#[slow]
#[test]
fn the_same_bundle_fails_if_cargo_no_longer_builds_the_solution() {
    let project = passed_once();
    let library = format!(
        "{LIBRARY}pub trait Take<T> {{ fn take(self, _: T) -> u32; }}
         impl Take<u8> for u32 {{ fn take(self, _: u8) -> u32 {{ self }} }}
         pub struct Unused;\n"
    );
    project.write("src/lib.rs", &library);
    solve(&project, "a", "println!(\"{}\", mine::Take::take(1u32, Default::default()));");
    assert_eq!(all_runs(&project), "a");
    let ambiguous = "impl Take<Unused> for u32 { fn take(self, _: Unused) -> u32 { 0 } }";
    for (addition, failed) in [(ambiguous, "failed: a\n"), ("fn unused() { nil }", "failed: a, b")]
    {
        project.write("src/lib.rs", format!("{library}{addition}"));
        project.run("test --all").fails().says("CE").says(failed);
    }
}

#[slow]
#[test]
fn code_that_only_the_check_puts_into_the_bundle_counts() {
    let project = passed_once();
    // Only type inference leads to `Unnamed`, so the first draft lacks it.
    let library = format!(
        "{LIBRARY}pub trait Take<T> {{ fn take(self, _: T) -> u32; }}
         #[derive(Default)] pub struct Unnamed;
         impl Take<Unnamed> for u32 {{ fn take(self, _: Unnamed) -> u32 {{ 10 - 9 }} }}\n"
    );
    project.write("src/lib.rs", &library);
    solve(&project, "a", "println!(\"{}\", mine::Take::take(1u32, Default::default()));");
    assert_eq!(all_runs(&project), "a");
    project.write("src/lib.rs", format!("{library}pub fn unused() {{}}"));
    assert_eq!(all_runs(&project), "");
    project.replace("src/lib.rs", "10 - 9", "10 - 8");
    project.run("test --all").fails().gives("1", "WA");
}

#[slow]
#[test]
fn solutions_in_packages_of_their_own_are_checked_by_one_run_of_cargo() {
    let project = Project::new();
    project.write("Cargo.toml", format!("{MANIFEST}[workspace]\nmembers = ['a', 'b']"));
    project.write("src/lib.rs", LIBRARY);
    for name in ["a", "b"] {
        let package =
            format!("name = '{name}'\nedition = '2021'\n[dependencies]\nmine.path = '..'");
        project.write(&format!("{name}/Cargo.toml"), format!("[package]\n{package}"));
        let source = format!("fn main() {{ println!(\"{{}}\", mine::{name}()); }}");
        project.write(&format!("{name}/src/main.rs"), source);
        project.write(&format!("{name}/samples/1.in"), "");
        project.write(&format!("{name}/samples/1.out"), "1");
    }
    project.run("test --all").succeeds();
    project.write("src/lib.rs", format!("{LIBRARY}pub fn unused() {{}}"));
    let ran = run(project.command("test --all").env("OJ_LOG", "debug"), "");
    let log = ran.succeeds().says("0 now, 2 unchanged").stderr;
    assert_eq!(log.matches("\"check\"").count(), 1, "{log}");
}

#[slow]
#[test]
fn another_edition_may_make_another_bundle_of_the_same_draft() {
    let project = passed_once();
    let manifest = |edition| format!("[package]\nname = 'kit'\nedition = '{edition}'");
    project.write("Cargo.toml", format!("{MANIFEST}[dependencies]\nkit.path = 'kit'"));
    project.write("kit/Cargo.toml", manifest(2021));
    // From edition 2024 on, the temporary of the last expression is dropped before the variable.
    project.write(
        "kit/src/lib.rs",
        "struct Loud(&'static str);
         impl Drop for Loud { fn drop(&mut self) { print!(\"{}\", self.0) } }
         pub fn order() -> usize { let _variable = Loud(\"v\"); Loud(\"t\").0.len() }",
    );
    solve(&project, "a", "kit::order();");
    project.sample("1", "", "vt");
    assert_eq!(all_runs(&project), "a");
    project.write("kit/Cargo.toml", manifest(2024));
    project.run("test --all").fails().gives("1", "WA");
}

#[slow]
#[test]
fn a_variable_counts_only_if_the_bundle_names_it() {
    let project = passed_once();
    solve(&project, "a", "let _ = std::env::var(\"MY_MODE\"); println!(\"1\");");
    assert_eq!(all_runs(&project), "a");
    for (name, expected) in [("ANOTHER", ""), ("MY_MODE", "a")] {
        let command = || run(project.command("test --all").env(name, "1"), "");
        assert_eq!(runs_of(&project, command), expected);
    }
}

#[slow]
#[test]
fn a_checker_in_the_package_counts_by_its_program_and_its_data() {
    let project = passed_once();
    project.write(
        "src/bin/check.rs",
        "fn main() {
            let output = std::fs::read_to_string(std::env::args().nth(2).unwrap()).unwrap();
            let wanted = std::fs::read_to_string(\"wanted.txt\").unwrap();
            std::process::exit((output.trim() != wanted) as i32);
        }",
    );
    project.write("samples/a/wanted.txt", "1");
    project.set("checker = 'check'");
    assert_eq!([all_runs(&project), all_runs(&project)], ["a", ""]);
    project.replace("src/bin/check.rs", "output.trim()", "output.trim().trim_matches('x')");
    assert_eq!(all_runs(&project), "a");
    project.write("samples/a/wanted.txt", "2");
    project.run("test --all").fails().says("failed: a");
}

#[cfg(unix)]
#[slow]
#[test]
fn what_a_checker_includes_or_imports_counts() {
    let project = passed_once();
    let files = [
        ("check.py", "import first"),
        ("first.py", "from inner.second import *"),
        ("inner/second.py", "exit(int(open('table/' + 'status').read()))"),
        ("table/status", "0"),
        ("check.c", "#include \"status.h\"\nint main() { return STATUS; }"),
        ("status.h", "#define STATUS 0"),
    ];
    files.iter().for_each(|(file, text)| project.write(&format!("samples/a/{file}"), text));
    for (checker, file) in [("check.py", "table/status"), ("check.c", "status.h")] {
        project.set(&format!("checker = '{checker}'\nchecker-style = 'testlib'"));
        assert_eq!([all_runs(&project), all_runs(&project)], ["a", ""]);
        project.replace(&format!("samples/a/{file}"), "0", "1");
        project.run("test --all").fails().gives("1", "WA");
    }
}

#[cfg(unix)]
#[slow]
#[test]
fn an_archives_right_solution_counts_and_a_missing_answer_is_tried_again() {
    let project = passed_once();
    let right = "clone/testcase/boj/9001/correct_1.py";
    project.write(".oj-judge/settings.toml", "archives = ['clone']");
    project.write("clone/testcase/boj/9001/metadata.yaml", "title: one\ntimeLimitMs: 2000\n");
    project.write("clone/testcase/boj/9001/additional_1.in", "5\n");
    project.set("url = 'https://www.acmicpc.net/problem/9001'");
    project.write(right, "exit(1)");
    assert_eq!([all_runs(&project), all_runs(&project)], ["a b", "a"]);
    project.write(right, "print(1)");
    assert_eq!([all_runs(&project), all_runs(&project)], ["a", ""]);
    project.write(right, "print(2)");
    project.run("test --all").fails().says("failed: a");
}
