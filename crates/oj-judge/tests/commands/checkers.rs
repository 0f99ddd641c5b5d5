//! Tests checkers and interactors of each style, as contests publish them. The problem is to print
//! 6.

use crate::project::{printing, Project};
use crate::support::run;
use test_gates::slow;

const BOJ_CHECKER: &str = r#"#include <cassert>
#include <fstream>
#include "limit.h"
int main(int, char **paths) {
    long output = 0;
    std::ifstream(paths[3]) >> output;
    assert(output == WANTED);
}
"#;

fn printing_six() -> Project {
    let project = Project::solving(&printing("6"));
    project.sample("1", "3", "6");
    project
}

#[slow]
#[test]
fn a_checker_in_cpp_is_compiled_once_and_again_when_its_header_changes() {
    let project = printing_six();
    project.set("checker = 'spj.cpp'\nchecker-style = 'boj'");
    project.write("samples/a/spj.cpp", BOJ_CHECKER);
    project.write("samples/a/limit.h", "#define WANTED 6");
    project.write("samples/a/fstream", "a file with the name of a standard header");
    project.run("test a -v").succeeds().says("Compiling spj.cpp");
    project.run("test a -v").succeeds().never_says("Compiling");
    for file in project.list("target/oj-judge/.helpers") {
        project.write(&format!("target/oj-judge/.helpers/{file}"), "");
    }
    project.run("test a -v").succeeds().says("Compiling spj.cpp");
    project.write("samples/a/limit.h", "#define WANTED 7");
    project.run("test a").fails().gives("1", "WA");

    run(project.command("test a").env("CXX", "none"), "").fails().says("install g++");
    project.write("samples/a/limit.h", "#include \"testlib.h\"");
    project.run("test a").fails().says("it needs testlib.h").never_says("CE");
    project.write(".oj-judge/testlib.h", "#define WANTED 6");
    project.run("test a").succeeds();
}

#[slow]
#[test]
fn a_header_that_only_the_compiler_can_find_is_followed() {
    let project = printing_six();
    project.set("checker = 'spj.cpp'\nchecker-style = 'boj'");
    let source = BOJ_CHECKER.replace("#include \"limit.h\"", "#define H <limit.h>\n#include H");
    project.write("samples/a/spj.cpp", source);
    let test = |folder| run(project.command("test a -v").env("CPATH", project.path(folder)), "");
    project.write("my headers/limit.h", "#define WANTED 6");
    test("my headers").succeeds();
    test("my headers").succeeds().never_says("Compiling spj");
    project.write("other/limit.h", "#define WANTED 7");
    test("other").fails().gives("1", "WA");
    project.write("my headers/limit.h", "#define WANTED 7");
    test("my headers").fails().gives("1", "WA");
}

#[slow]
#[test]
fn a_checker_in_bojs_order_is_stopped_however_it_rejects() {
    let project = printing_six();
    project.write("src/bin/a.rs", printing("7"));
    project.write("six.sh", "echo 6");
    let rust = "fn main() {
        let text = |n| std::fs::read_to_string(std::env::args().nth(n).unwrap()).unwrap();
        assert_eq!(text(2).lines().count(), text(3).lines().count());
        assert_eq!(text(3).trim(), \"6\");
    }";
    let python = "import sys\nanswer, output = (int(open(it).read()) for it in sys.argv[2:])\n\
                  assert output == 6";
    for (file, source, reason) in [
        ("spj.rs", rust, "fails on an empty output"),
        ("spj.py", python, "fails on an empty output"),
        ("spj.sh", "[ -s \"$2\" ] && grep -q 6 \"$3\"", "swapped with the answer"),
        ("spj.sh", "echo points $(grep -c 6 \"$3\") >&2; exit 7", "the points of the answer"),
    ] {
        project.write(file, source);
        project.set("");
        for command in ["test a", "stress a --generator echo --reference six.sh"] {
            let output = project.run(&format!("{command} --checker {file}")).fails();
            output.says(reason).says("set `checker-style`");
        }
        project.set("checker-style = 'boj'");
        project.run(&format!("test a --checker {file}")).fails().gives("1", "WA");
    }
    project.set("");
    project.write("spj.sh", "grep -q 7 \"$3\"");
    let output = project.run("stress a --generator echo --checker spj.sh").fails();
    output.says("only in the place of the answer").never_says("fails on seed");
}

#[slow]
#[test]
fn a_checker_in_testlibs_order_may_accept_another_output_than_the_answer() {
    let project = printing_six();
    project.set("checker = 'check.sh'");
    for (answer, script) in [
        // This checker reads only the output.
        ("8", "grep -q '[68]' \"$2\""),
        // For this checker the answer file is a hint, and is not itself a valid output.
        ("3", "[ \"$(cat \"$2\")\" = $((2 * $(cat \"$3\"))) ]"),
        // This checker allows an output that is better than the answer.
        ("8", "[ -s \"$3\" ] || exit 3; [ -s \"$2\" ] && [ $(cat \"$2\") -le $(cat \"$3\") ]"),
    ] {
        project.sample("1", "3", answer);
        project.write("samples/a/check.sh", script);
        project.run("test a").succeeds().gives("1", "AC");
    }
}

#[slow]
#[test]
fn a_score_of_zero_fails_unless_the_settings_allow_it() {
    let project = printing_six();
    project.write(".oj-judge/settings.toml", "submit = ['touch', 'sent']");
    project.write("check.sh", "echo 'points 0 wrong' >&2; exit 7");
    project.set("checker = 'check.sh'");
    let output = project.run("submit a").fails().gives("1", "WA");
    output.says("checker: points 0 wrong").says("`may-score-zero`");
    assert!(!project.path("sent").exists());

    project.set("checker = 'check.sh'\nmay-score-zero = 'samples'");
    project.run("test a").succeeds().says("scored 0 points");
    project.write("more/1.in", "");
    project.run("test a --tests more").fails().gives("1", "WA");
    project.run("stress a --generator echo --runs 2").fails().says("fails on seed 1");
    project.run("test a").fails().gives("1", "scored").gives("stress-1", "WA");

    project.set("checker = 'check.sh'\nmay-score-zero = 'all'");
    project.run("test a").succeeds();
    project.run("stress a --generator echo --runs 2").succeeds();

    project.set("interactor = ['sh', '-c', 'read n; echo points 0 >&2; exit 7']\nchecker = 'true'");
    project.run("test a").fails().gives("1", "WA");
}

#[slow]
#[test]
fn a_validators_multiplier_and_message_for_the_team_are_read() {
    let project = printing_six();
    project.set("checker = 'check.sh'\nchecker-style = 'kattis'");
    let test = |script: &str| {
        project.write("check.sh", format!("cd \"$3\"; {script}; exit 42"));
        project.run("test a").fails()
    };
    let script = "echo 0 > score_multiplier.txt; echo too long > teammessage.txt";
    test(script).gives("1", "WA").says("checker: too long");
    test("echo 2 > score_multiplier.txt").says("the checker failed");
    test("echo 1 | tee score.txt > score_multiplier.txt").says("the checker failed");
}

#[slow]
#[test]
fn a_checker_of_another_style_passes_nothing() {
    let project = printing_six();
    project.write("src/bin/a.rs", printing("7"));
    project.write("samples/a/six.sh", "echo 6");
    project.set("checker = 'spj.sh'");
    for script in ["grep -q 6 \"$3\"", "grep -q 6 \"$2\" || kill -ABRT $$"] {
        project.write("samples/a/spj.sh", script);
        for command in ["test a", "stress a --generator echo --reference six.sh"] {
            project.run(command).fails().says("an empty output").says("set `checker-style`");
        }
    }
    project.write("samples/a/spj.sh", "exit 42");
    project.run("test a").fails().says("checker-style = \"kattis\"");
}

#[slow]
#[test]
fn points_come_from_each_style_and_stress_adds_them_up() {
    let project = printing_six();
    for (style, script, points) in [
        ("testlib", "echo 'points 2.5 good' >&2; seq 5000 >&2; exit 7", "2.5 points"),
        ("testlib", "echo 'partially correct (0) poor' >&2", "0 points"),
        ("testlib", "echo 'partially correct (2) fair' >&2; exit 2", "2 points"),
        ("kattis", "echo 0.25 > \"$3\"score_multiplier.txt; exit 42", "0.25 points"),
        ("kattis", "cat > \"$3\"score.txt; exit 42", "6 points"),
    ] {
        let zero = "may-score-zero = 'samples'";
        project.set(&format!("checker = 'sh score.sh'\nchecker-style = '{style}'\n{zero}"));
        project.write("samples/a/score.sh", script);
        project.run("test a").succeeds().says(&format!("a scored {points}")).never_says("passed");
    }
    project.write("samples/a/score.sh", "cat \"$1\" > \"$3\"score.txt; exit 42");
    let stress = project.run("stress a --generator echo --runs 4").succeeds();
    stress.says("scored 10 points in 4 runs, a mean of 2.5 points");
}

#[slow]
#[test]
fn an_interactive_validator_is_built_by_its_own_script_away_from_the_download() {
    let project = printing_six();
    project.write("t/problem.yaml", "validation: custom interactive\nvalidator_flags: '6'");
    project.write("t/data/secret/1.in", "");
    project.write("t/output_validators/v/build", "cp source run");
    let validator =
        "read n; echo \"got $n\" > \"$3/judgemessage.txt\"; [ $n = $4 ] && exit 42; exit 43";
    project.write("t/output_validators/v/source", validator);
    project.run("test a --tests t").succeeds().says("the interactor v 6");
    project.write("src/bin/a.rs", printing("7"));
    project.run("test a --tests t").fails().gives("secret/1", "WA").says("interactor: got 7");
    assert_eq!(project.list("t/output_validators/v"), ["build", "source"]);
}

#[slow]
#[test]
fn a_checkers_status_decides_whatever_it_quotes() {
    let project = printing_six();
    for (style, script) in
        [("testlib", "echo 'partially correct (50)' >&2; exit 1"), ("boj", "exit 255")]
    {
        project.set(&format!("checker = 'sh check.sh'\nchecker-style = '{style}'"));
        project.write("samples/a/check.sh", script);
        project.run("test a").fails().gives("1", "WA");
    }
}

#[cfg(unix)]
#[slow]
#[test]
fn a_script_that_is_marked_executable_needs_no_first_line_and_writes_nothing_into_a_package() {
    use std::os::unix::fs::PermissionsExt;
    let project = printing_six();
    project.write("samples/a/problem.yaml", "validation: custom");
    project.write("samples/a/data/secret/1.in", "");
    project.write("samples/a/data/secret/1.ans", "6");
    let script = "samples/a/output_validators/check.sh";
    project.write(script, "echo seen > log; exit 42");
    std::fs::set_permissions(project.path(script), PermissionsExt::from_mode(0o755)).unwrap();
    let before = project.list("samples/a");
    project.run("test a --tests samples/a").succeeds().says("check.sh");
    assert_eq!(project.list("samples/a"), before);
}

#[slow]
#[test]
fn workspaces_that_share_a_target_folder_keep_their_own_checkers() {
    let (right, wrong) = (printing_six(), printing_six());
    for (project, wanted) in [(&right, 6), (&wrong, 7)] {
        // The header is named by a macro, so the two sources look alike to the judge.
        let source =
            BOJ_CHECKER.replace("#include \"limit.h\"", "#define H \"limit.h\"\n#include H");
        assert_ne!(source, BOJ_CHECKER);
        project.write("samples/a/spj.cpp", source);
        project.write("samples/a/limit.h", format!("#define WANTED {wanted}"));
        let output = "std::fs::read_to_string(std::env::args().nth(3).unwrap()).unwrap()";
        let source = format!("fn main() {{ assert_eq!({output}.trim(), \"{wanted}\") }}");
        project.write("src/bin/spj.rs", source);
    }
    let test = |project: &Project| {
        run(project.command("test a").env("CARGO_TARGET_DIR", right.path("shared")), "")
    };
    for checker in ["spj.cpp", "src/bin/spj.rs"] {
        for project in [&right, &wrong] {
            project.set(&format!("checker = '{checker}'\nchecker-style = 'boj'"));
        }
        test(&right).succeeds();
        test(&wrong).fails().gives("1", "WA");
        test(&right).succeeds();
    }
    assert!(right.path("shared/oj-judge/.helpers").is_dir());
}
