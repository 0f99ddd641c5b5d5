//! Tests packages of Kattis, DOMjudge and Polygon. The problem is to double a number, and the
//! solution is wrong for 5.

use crate::finding::{doubling, verdicts, write_zip};
use crate::project::Project;
use test_gates::slow;

const POLYGON: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<problem short-name="twice">
  <judging input-file="" output-file="" run-count="1">
    <testset name="tests">
      <time-limit>3000</time-limit> <memory-limit>67108864</memory-limit> <test-count>2</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests> <test method="manual" sample="true"/> <test method="generated" cmd="gen 5"/> </tests>
    </testset>
  </judging>
  <assets></assets>
</problem>"#;

fn polygon() -> Project {
    doubling(&[
        ("t/problem.xml", POLYGON),
        ("t/tests/01", "3"),
        ("t/tests/01.a", "6"),
        ("t/tests/02", "5"),
        ("t/tests/02.a", "10"),
        ("t/tests/03", "left from an older revision"),
        ("t/statements/english/example.01", "3"),
        ("t/statements/english/example.01.a", "6"),
        ("t/files/tests/validator-tests/01", "no number"),
    ])
}

fn kattis(files: &[(&str, &str)]) -> Project {
    doubling(&[&[("t/data/secret/1.in", "3"), ("t/data/secret/1.ans", "6")], files].concat())
}

#[slow]
#[test]
fn only_the_data_of_a_kattis_package_are_tests() {
    let project = kattis(&[
        ("t/b.out", "left by a compiler"),
        ("t/attachments/1.in", "5"),
        ("t/data/invalid_input/1.in", "no number"),
        ("t/data/sample/1.in", "1"),
        ("t/data/sample/1.out", "2"),
        ("t/data/sample/1.in.statement", "one"),
        ("t/data/secret/in/v1.2.in", "2"),
        ("t/data/secret/in/v1.2.ans", "4"),
        ("t/data/secret/out/v1.2.in", "4"),
        ("t/data/secret/out/v1.2.ans", "8"),
        ("t/data/secret/seeds_in.txt", "no number"),
        ("t/data/secret/testdata.yaml", "on_reject: break\nshuffle: true"),
    ]);
    let run = project.run("test a --tests t").succeeds().says("1 file skipped").says("seeds_in");
    let run = run.says("`shuffle` in t/data/secret/testdata.yaml").never_says("on_reject");
    assert_eq!(verdicts(&run), "sample/1=AC secret/1=AC secret/in/v1.2=AC secret/out/v1.2=AC");
}

#[slow]
#[test]
fn own_samples_run_beside_a_package_that_was_unpacked_among_them() {
    let project = doubling(&[
        ("samples/a/problem.yaml", "name: Twice"),
        ("samples/a/data/secret/1.in", "3"),
        ("samples/a/data/secret/1.ans", "6"),
        ("samples/a/submissions/accepted/a.out", ""),
        ("samples/a/b.out", "left by a compiler"),
        ("samples/a/secret/1.in", "1"),
        ("samples/a/secret/1.out", "2"),
    ]);
    project.sample("mine", "5", "10");
    assert_eq!(verdicts(&project.run("test a").fails()), "mine=WA secret/1=AC secret/1#2=AC");
}

#[test]
fn a_setting_that_cannot_be_used_is_named_with_its_file() {
    for (file, text, words) in [
        ("problem.yaml", "type: pass-fail submit-answer", "submit-answer problems"),
        ("problem.yaml", "libraries: [gmp]", "`libraries`"),
        ("problem.yaml", "limits: 5", "`limits`"),
        ("problem.yaml", "limits: {memory: -1}", "`limits.memory`"),
        ("problem.yaml", "limits: {time_limit: 0}", "`limits.time_limit`"),
        ("problem.yaml", "validator_flags: float_tolerance 1e6", "almost any number"),
        ("problem.yaml", "constants: {k: [1]}", "`constants`"),
        (".timelimit", "soon", "not a number"),
        ("domjudge-problem.ini", "timelimit = -1", "`timelimit`"),
        ("domjudge-problem.ini", "special_compare = 'float'", "`special_compare`"),
        ("domjudge-problem.ini", "special_run = guess", "`special_run`"),
        ("data/testdata.yaml", "output_validator_flags: sorted", "`sorted`"),
        ("data/secret/test_group.yaml", "static_validation_score: 5", "`static_validation_score`"),
        ("data/secret/1.yaml", "args: [--fast]", "`args`"),
        ("data/sample/1.interaction", "<1\n---\n>2", "multi-pass"),
    ] {
        let run = kattis(&[(&format!("t/{file}"), text)]).run("test a --tests t");
        run.fails().says(words).says(file).never_says("Cargo.toml");
    }
    let run = kattis(&[("t/data/sample/1.interaction", "<3\n>6")]).run("test a --tests t");
    run.fails().says("interactive problem, and it has no output validator");
    let run =
        doubling(&[("t/problem.yaml", ""), ("t/submissions/1.in", "")]).run("test a --tests t");
    run.fails().says("no tests in the package t");
    let run = kattis(&[("t/output_validators/v/V.java", "")]).run("test a --tests t");
    run.fails().says("output_validators/v has no program in a supported language");
}

#[slow]
#[test]
fn domjudges_older_format_has_its_tests_at_the_top() {
    let ini = "timelimit = '3'\nspecial_compare = compare\ncolor = #ff0000";
    let project = doubling(&[("t/domjudge-problem.ini", ini), ("t/1.in", "3"), ("t/1.out", "6")]);
    project.run("test a --tests t").succeeds().says("3 s").gives("1", "AC").never_says("unknown");
}

#[slow]
#[test]
#[cfg(unix)]
fn a_validator_is_used_without_problem_yaml() {
    let validator = "import sys\nsys.exit(42 if int(input()) == 0 else 43)";
    let project = kattis(&[
        ("t/output_validators/zero/zero.py", validator),
        ("t/data/secret/2.in", "5"),
        ("t/data/secret/2.ans", "10"),
    ]);
    assert_eq!(verdicts(&project.run("test a --tests t").fails()), "secret/1=WA secret/2=AC");
    assert_eq!(verdicts(&project.run("test a --tests t/data/secret").fails()), "1=WA 2=AC");
    // In the legacy format, problem.yaml has to ask for the validator.
    project.write("t/problem.yaml", "name: Twice");
    assert_eq!(verdicts(&project.run("test a --tests t").fails()), "secret/1=AC secret/2=WA");
}

#[slow]
#[test]
#[cfg(unix)]
fn constants_reach_the_validator_and_its_arguments() {
    let validator = "import sys
sys.exit(42 if int(input()) == {{wanted}} and sys.argv[4:] == ['half a dozen'] else 43)";
    let problem = "problem_format_version: 2025-09
constants: {wanted: {value: 6, words: half a dozen}}";
    let project = kattis(&[
        ("t/problem.yaml", problem),
        ("t/output_validator/check.py", validator),
        ("t/data/secret/test_group.yaml", "output_validator_args: [{{wanted.words}}]"),
    ]);
    project.run("test a --tests t").succeeds();
    assert_eq!(project.read("t/output_validator/check.py"), validator);
    project.replace("t/problem.yaml", "value: 6", "value: 7");
    project.run("test a --tests t").fails().gives("secret/1", "WA");

    // A copy of the validator is run, but an edit to the original must still void the result.
    let edit = format!(
        "open({:?}, 'a').write('#')\nexit(42) # {{{{wanted}}}}",
        project.path("t/output_validator/check.py")
    );
    project.write("t/output_validator/check.py", edit);
    project.run("test a --tests t").fails().says("check.py changed during the run");
}

#[slow]
#[test]
fn a_link_to_nothing_in_a_zip_file_is_named_and_counted() {
    let project = doubling(&[]);
    let files = [
        ("data/secret/1.in", "3"),
        ("data/secret/1.ans", "6"),
        ("data/secret/2.in", "->../sample/1.in"),
        ("data/secret/2.ans", "10"),
    ];
    write_zip(&project, "t.zip", &files);
    let run = project.run("test a --tests t.zip").succeeds();
    let run = run.says("link to nothing: t.zip/data/secret/2.in").says("1 link to nothing");
    assert_eq!(verdicts(&run), "secret/1=AC");
}

#[slow]
#[test]
#[cfg(unix)]
fn a_link_to_nothing_is_named_and_the_other_tests_run() {
    let project = kattis(&[("t/data/secret/2.in", "5"), ("t/data/secret/3.ans", "10")]);
    project.sample("1", "3", "6");
    project.write("samples/a/2.in", "5");
    project.write("samples/a/3.out", "10");
    let in_package = ["t/data/sample", "t/data/secret/2.ans", "t/data/secret/3.in"];
    let in_folder = ["samples/a/more", "samples/a/2.out", "samples/a/3.in"];
    for (links, command, ran) in
        [(in_package, "test a --tests t", "secret/1=AC"), (in_folder, "test a", "1=AC")]
    {
        for link in links {
            std::os::unix::fs::symlink("unpublished", project.path(link)).unwrap();
        }
        let run = links.into_iter().fold(project.run(command).succeeds(), |run, it| run.says(it));
        assert_eq!(verdicts(&run), ran);
        assert!(run.stdout.lines().last().unwrap().contains("3 links to nothing"), "{run:?}");
    }
}

#[slow]
#[test]
fn a_polygon_package_has_the_tests_limits_and_files_that_it_lists() {
    let project = polygon();
    let run = project.run("test a --tests t").fails().says("3 s, 64 MB").never_says("unknown");
    assert_eq!(verdicts(&run), "tests/01=AC tests/02=WA");
    let run = project.run("test a --tests t/tests").fails().says("3 s, 64 MB");
    assert_eq!(verdicts(&run), "01=AC 02=WA");
    project.replace("t/problem.xml", r#"output-file="""#, r#"output-file="twice.out""#);
    project.run("test a --tests t").fails().says("output to twice.out").gives("tests/01", "WA");
}

#[slow]
#[test]
#[cfg(unix)]
fn a_polygon_package_brings_its_checker() {
    let project = polygon();
    let checker = r#"<assets><checker type="testlib"><source path="files/check.cpp"/></checker>"#;
    project.replace("t/problem.xml", "<assets>", checker);
    project.run("test a --tests t").fails().says("files/check.cpp, which is missing");
    let wants_zero = "#include <cstdio>
        int main(int, char **paths) { return fgetc(fopen(paths[2], \"r\")) != '0'; }";
    project.write("t/files/check.cpp", wants_zero);
    assert_eq!(verdicts(&project.run("test a --tests t").fails()), "tests/01=WA tests/02=AC");
}

#[test]
fn a_polygon_package_that_cannot_be_judged_is_refused() {
    let grader = r#"<files><resources><file path="files/grader.cpp">
        <assets><asset name="solution"/></assets></file></resources></files></problem>"#;
    for (old, new, words) in [
        ("<test-count>2", "<test-count>3", "tests/03.a; download the full package"),
        ("<test-count>2", "<test-count>99999999999", "over the limit"),
        (r#"run-count="1""#, r#"run-count="2""#, "`run-count`"),
        ("tests/%02d<", "../%02d<", "`input-path-pattern`"),
        ("3000", "soon", "`time-limit`"),
        (r#"input-file="""#, r#"input-file="../in""#, "`input-file`"),
        ("</problem>", grader, "files/grader.cpp"),
        ("</problem>", "", "cannot read"),
    ] {
        let project = polygon();
        project.replace("t/problem.xml", old, new);
        project.run("test a --tests t").fails().says(words).says("problem.xml");
    }
    for cut_short in ["", r#"<problem revision="1" short-name="twice"><names>"#] {
        let files = [("t/problem.xml", cut_short), ("t/tests/01", "3"), ("t/tests/01.a", "6")];
        doubling(&files).run("test a --tests t").fails().says("cannot read problem.xml");
    }
}

#[slow]
#[test]
#[cfg(unix)]
fn zero_points_fail_unless_the_package_allows_them() {
    let validator = "import sys\nopen(sys.argv[3] + '/score.txt', 'w').write('0')\nsys.exit(42)";
    let project = kattis(&[
        ("t/problem.yaml", "type: scoring\nvalidation: custom score\ngrading: {objective: max}"),
        ("t/output_validators/score.py", validator),
    ]);
    project.run("test a --tests t").fails().says("failed 1 of 1");
    project.replace("t/problem.yaml", "max", "min");
    project.run("test a --tests t").succeeds();
    project.set("tests = 't'");
    project.sample("mine", "1", "2");
    project.run("test a").succeeds().says("on 2 tests");
}

#[slow]
#[test]
fn a_validator_may_be_a_folder_of_rust_and_a_second_one_is_a_change() {
    let project = kattis(&[
        ("t/output_validators/v/main.rs", "fn main() { std::process::exit(42) }"),
        ("t/data/secret/1.in.png", "a picture"),
        ("t/data/secret/1.ans.png", "another"),
    ]);
    assert_eq!(verdicts(&project.run("test a --tests t").succeeds()), "secret/1=AC");
    let second = project.path("t/output_validators/second.py");
    project.write(
        "src/bin/a.rs",
        format!("fn main() {{ std::fs::write({second:?}, \"\").unwrap() }}"),
    );
    project.run("test a --tests t").fails().says("output_validators changed during the run");
}
