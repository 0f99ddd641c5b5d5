//! Tests the use of a clone of testcase.ac. The problem is to double a number from 1 to 1000.

use crate::project::{printing, Project};
use crate::support::run;
use test_gates::slow;

const FOLDER: &str = "clone/testcase/boj/9001";
const READ: &str =
    "let n: i64 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();";
const RIGHT: &str = "print(2 * int(input()))";
const FAILING: &str = "raise SystemExit(3)";

/// A checker that accepts any numbers whose sum is the answer, and fails if there is no answer.
const CHECKER: &str = r#"#include <cstdio>
#include "testlib.h"
int main(int, char **paths) {
    long sum = 0, number, answer;
    if (fscanf(fopen(paths[3], "r"), "%ld", &answer) != 1) return FAIL;
    for (FILE *output = fopen(paths[2], "r"); fscanf(output, "%ld", &number) == 1;) sum += number;
    return sum != answer;
}"#;

fn archive() -> Project {
    let project = Project::new();
    project.write(".oj-judge/settings.toml", "archives = ['clone']");
    project.write("clone/third_party/testlib/testlib.h", "#define FAIL 3");
    put(&project, "metadata.yaml", "title: \"두 배\"\ntimeLimitMs: 500\nmemoryLimitMb: 64\n");
    put(&project, "sample_1.in", "3\n");
    put(&project, "sample_1.out", "6\n");
    put(&project, "correct_2.py", RIGHT);
    put(&project, "generator_small.py", "import sys\nprint(int(sys.argv[1]) % 9 + 1)");
    project.run("new 9001").succeeds();
    wrong_when(&project, "false");
    project
}

fn put(project: &Project, name: &str, text: &str) {
    project.write(&format!("{FOLDER}/{name}"), text);
}

fn solve(project: &Project, body: &str) {
    project.write("src/bin/boj9001.rs", format!("fn main() {{ {READ} {body} }}"));
}

fn wrong_when(project: &Project, condition: &str) {
    solve(project, &format!("println!(\"{{}}\", if {condition} {{ 0 }} else {{ n * 2 }});"));
}

/// Returns Python code that appends a letter to the file `log` whenever it runs.
fn logging(project: &Project, letter: char) -> String {
    format!("open({:?}, 'a').write('{letter}')\n", project.path("log"))
}

#[slow]
#[test]
fn new_takes_the_title_the_limits_and_the_samples_which_then_run_once() {
    let project = archive();
    assert!(project.read("samples/boj9001/problem.toml").contains("두 배"));
    assert_eq!(project.read("samples/boj9001/boj-1.out"), "6\n");
    project.run("test 9001").succeeds().says("1 sample, 0.5 s, 64 MB").gives("boj-1", "AC");
    project.run("test 9001 --time-limit 3").succeeds().says("win over 0.5 s");
}

#[slow]
#[test]
fn a_right_solution_answers_fixed_and_large_inputs_once_and_only_after_the_samples() {
    let project = archive();
    put(&project, "additional_1.in", "1000\n");
    put(&project, "testcase_2.txt", "13\n");
    put(&project, "singlegen_big.py", &(logging(&project, 'g') + "import limit\nprint(limit.N)"));
    put(&project, "limit.py", "N = 999");
    put(
        &project,
        "correct_2.py",
        &(logging(&project, 'r') + "n = int(input())\nassert n != 13\nprint(2 * n)"),
    );
    let files = project.list(FOLDER);
    wrong_when(&project, "true");
    project.run("test 9001").fails().gives("boj-1", "WA").says("3 did not run");
    assert!(!project.path("log").exists());

    wrong_when(&project, "n == 1000");
    for _ in 0..2 {
        let ran = project.run("test 9001 -j 1").fails().gives("archive/additional_1", "WA");
        ran.gives("archive/singlegen_big", "AC").says("archive/testcase_2 has no answer");
        assert_eq!(project.read("log"), "rgrr");
    }
    assert_eq!(project.list(FOLDER), files);
    put(&project, "limit.py", "N = 1000");
    project.run("test 9001").fails().gives("archive/singlegen_big", "WA");
}

#[slow]
#[test]
fn a_problem_with_no_test_is_judged_on_generated_inputs() {
    let project = archive();
    project.write("bare/metadata.yaml", "timeLimitMs: 1000");
    project.write("bare/correct.py", RIGHT);
    project.write("bare/generator.py", "import sys\nprint(sys.argv[1])");
    wrong_when(&project, "n == 4");
    project.run("test 9001 --tests bare").fails().gives("seed-3", "AC").gives("seed-4", "WA");
}

#[slow]
#[test]
fn the_users_input_is_answered_only_if_the_validator_accepts_it() {
    let project = archive();
    let validator = "#include <cstdio>\nint main() { int n; scanf(\"%d\", &n); return n > 1000; }";
    put(&project, "validator.cpp", validator);
    project.write("samples/boj9001/valid.in", "500");
    project.write("samples/boj9001/invalid.in", "5000");
    wrong_when(&project, "n > 100");
    project.run("test 9001").fails().gives("valid", "WA").gives("invalid", "not");
    project.write("large.sh", "echo 5000");
    project.run("stress 9001 -g large.sh").fails().says("not valid").never_says("fails on seed");
}

#[slow]
#[test]
fn stress_uses_every_generator_and_passes_over_broken_helpers() {
    let project = archive();
    put(&project, "generator_wide.py", "import sys\nprint(int(sys.argv[1]) % 500 + 500)");
    put(&project, "generator_zero.py", FAILING);
    put(&project, "correct_0.cpp", "unfinished");
    put(&project, "correct_0.cs", "");
    put(&project, "correct_1.py", FAILING);
    project.run("stress 9001 --runs 3").succeeds().says("helpers from clone/").says("passed 3");
    wrong_when(&project, "n > 100");
    project.run("stress 9001 --runs 3").fails().gives("stress-1", "WA");
    assert_eq!(project.read("samples/boj9001/stress-1.out"), "1002\n");

    project.write("one.sh", "echo 1");
    project.run("stress 9001 --runs 1 -g one.sh").succeeds();
    put(&project, "correct_2.py", FAILING);
    project.run("stress 9001 --runs 2").fails().says("failed on every seed").never_says("WA");
}

#[slow]
#[test]
fn a_special_judge_uses_the_archives_checker_or_says_that_it_needs_one() {
    let project = archive();
    put(&project, "metadata.yaml", "isSpecialJudge: true");
    solve(&project, "println!(\"{n} {n}\");");
    for command in ["test 9001", "stress 9001"] {
        project.run(command).fails().says("needs a checker").never_says("WA");
    }
    put(&project, "checker.cpp", CHECKER);
    project.write("samples/boj9001/unanswered.in", "5");
    project.run("test 9001").succeeds().gives("boj-1", "AC").gives("unanswered", "not");
    project.run("stress 9001 --runs 3").succeeds();
}

#[slow]
#[test]
fn the_archives_checker_gets_no_trailing_space_and_no_last_line_break() {
    let project = archive();
    let checker = r#"#include <cstdio>
int main(int, char **paths) {
    char output[9] = {}, answer[9] = {};
    return fread(output, 1, 8, fopen(paths[2], "rb")) != 3
        || fread(answer, 1, 8, fopen(paths[3], "rb")) != 1;
}"#;
    put(&project, "checker.cpp", checker);
    solve(&project, "println!(\"{n} \\n{n} \\n\");");
    project.run("test 9001").succeeds().gives("boj-1", "AC");
}

#[slow]
#[test]
fn a_folder_with_only_a_title_and_a_checker_is_judged_with_that_checker() {
    let project = archive();
    put(&project, "metadata.yaml", "title: twice");
    put(&project, "checker.cpp", CHECKER);
    std::fs::remove_file(project.path(&format!("{FOLDER}/correct_2.py"))).unwrap();
    solve(&project, "println!(\"{n} {n}\");");
    project.run("test 9001").succeeds().gives("boj-1", "AC");
}

#[slow]
#[test]
fn a_computed_answers_spaces_and_rounding_give_no_false_verdict() {
    let project = archive();
    put(&project, "additional_1.in", "7\n");
    put(&project, "correct_2.py", "print('0.13   ', end='\\r\\n\\r\\n')");
    solve(&project, "println!(\"{}\", if n == 3 { 6.0 } else { 0.12 });");
    project.run("test 9001").succeeds().says("last digits of decimals not judged");
    project.run("stress 9001 --seed 3 --runs 2").succeeds();
}

#[slow]
#[test]
fn a_folder_can_be_named_and_no_archive_is_used_unasked() {
    let project = archive();
    project.write(".oj-judge/settings.toml", "");
    project.run("stress 9001").fails().says("git clone").says("archives = [");
    project.run(&format!("stress 9001 --runs 2 --tests {FOLDER}")).succeeds().says("passed 2");

    project.write("hello/metadata.yaml", "outputOnly: true\ntimeLimitMs: 0");
    project.write("hello/correct.py", "print('hello')");
    project.write("src/bin/a.rs", printing("hullo"));
    project.run("test a --tests hello").fails().gives("no-input", "WA");
}

#[slow]
#[test]
fn cpp_gets_the_sites_flags_and_what_an_older_compiler_lacks() {
    let project = archive();
    // This mock compiler does not know C++23, and finds the tool's headers before its own.
    project.write_script(
        "cxx",
        r#"for word; do shift; case $word in
            -std=gnu++23 | -std=gnu++2b) echo "unknown option $word" >&2; exit 1;;
            -idirafter) word=-I;;
        esac; set -- "$@" "$word"; done; exec c++ "$@""#,
    );
    let source = |condition: &str| {
        format!("#if defined BOJ && defined ONLINE_JUDGE && {condition}\nint main() {{ puts(\"2\"); }}\n#endif")
    };
    let modern = source("defined OJ_JUDGE_STDCXX_H && __cplusplus > 201703L");
    put(&project, "correct_1.cpp", &format!("#include <bits/stdc++.h>\n{modern}"));
    put(
        &project,
        "singlegen.cpp",
        &format!("#include <stdio.h>\n{}", source("__cplusplus == 201402L")),
    );
    put(&project, "metadata.yaml", "codes: {singlegen.cpp: cpp14}");
    let ran = run(project.command("test 9001").env("CXX", project.path("cxx")), "");
    // The right solution in Python would have answered 4.
    ran.fails().never_says("cannot build").gives("archive/singlegen", "WA");
}

#[slow]
#[test]
fn a_change_of_the_archive_during_the_run_is_no_pass() {
    let project = archive();
    put(&project, "additional_1.in", "7\n");
    for name in ["correct_2.py", "correct_3.py", "metadata.yaml"] {
        let path = project.path(&format!("{FOLDER}/{name}"));
        let edit = format!("if n == 7 {{ std::fs::write({path:?}, {RIGHT:?}).unwrap() }}");
        solve(&project, &format!("{edit} println!(\"{{}}\", n * 2);"));
        project.run("test 9001").fails().says("changed during the run").never_says("passed");
    }
}

#[slow]
#[test]
fn a_copy_of_an_input_does_not_hide_the_archives_verdict_and_submit_refuses() {
    let project = archive();
    project.add_recorder("clipboard");
    put(&project, "additional_1.in", "7\n");
    project.write("samples/boj9001/copy.in", "7\n");
    wrong_when(&project, "n == 7");
    let ran = project.run("submit 9001").fails().says("nothing was submitted");
    ran.gives("archive/additional_1", "WA");
    assert!(project.recorded("clipboard").is_empty());
}

#[slow]
#[test]
fn the_archives_checker_keeps_its_style_and_can_judge_a_saved_failure() {
    let project = archive();
    put(&project, "checker.cpp", CHECKER);
    project.write(".oj-judge/settings.toml", "");
    wrong_when(&project, "true");
    let ran = project.run(&format!("stress 9001 --runs 1 --tests {FOLDER}")).fails();
    ran.says(&format!("set `tests` in problem.toml to {FOLDER}"));
    let settings = format!("tests = '{FOLDER}'\nchecker-style = 'boj'");
    project.write("samples/boj9001/problem.toml", settings);
    solve(&project, "println!(\"{n} {n}\");");
    project.run("test 9001").succeeds().gives("stress-1", "AC");
}
