//! Tests finding tests as people download them: in folders, zip files and packages. The problem is
//! to double a number.

use crate::project::{Project, MANIFEST};
use crate::support::{problem_with, Run};
use std::io::Write;
use test_gates::slow;
use zip::write::SimpleFileOptions;

/// A solution that is wrong only for the input 5.
const SOLUTION: &str = "fn main() {
    let n: f64 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    println!(\"{}\", if n == 5.0 { 0.0 } else { 2.0 * n });
}";

pub fn doubling(files: &[(&str, &str)]) -> Project {
    let project = Project::solving(SOLUTION);
    files.iter().for_each(|(path, text)| project.write(path, text));
    project
}

/// Writes a zip file. An entry whose text starts with `->` becomes a symbolic link.
pub fn write_zip(project: &Project, path: &str, files: &[(&str, &str)]) {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in files {
        match text.strip_prefix("->") {
            Some(target) => zip.add_symlink(*name, target, SimpleFileOptions::default()).unwrap(),
            None => {
                zip.start_file(*name, SimpleFileOptions::default()).unwrap();
                zip.write_all(text.as_bytes()).unwrap();
            }
        }
    }
    project.write(path, zip.finish().unwrap().into_inner());
}

/// Lists each test with its verdict, in the order in which they were shown.
pub fn verdicts(run: &Run) -> String {
    let rows = run.stdout.lines().map(|line| Vec::from_iter(line.split_whitespace()));
    let rows = rows.filter(|row| row.len() > 5 && row[2] == "ms" && row[4] == "KB");
    Vec::from_iter(rows.map(|row| format!("{}={}", row[0], row[5]))).join(" ")
}

#[slow]
#[test]
fn the_samples_folder_is_read_with_its_subfolders_and_zip_files() {
    let project = doubling(&[
        ("samples/a/10.in", "3"),
        ("samples/a/10.ans", "6"),
        ("samples/a/2.in", "1"),
        ("samples/a/big/in/1.txt", "5"),
        ("samples/a/big/out/1.txt", "10"),
        ("samples/a/big/README.txt", "notes"),
        ("samples/a/.old/1.out", ""),
        ("samples/a/more.tar.gz", ""),
        ("samples/a/problem.toml", "tests = 'elsewhere'"),
        ("elsewhere/sample/01", "4"),
        ("elsewhere/sample/01.a", "8"),
    ]);
    let files = [
        ("twice/twice.in.1", "2\r\n"),
        ("twice\\twice.out.1", "4\r\n"),
        ("twice/twice.in.2", "->twice.in.1"),
        ("twice/twice.out.2", "->../twice/twice.out.1"),
        ("__MACOSX/twice/._twice.out.9", ""),
    ];
    write_zip(&project, "samples/a/official.zip", &files);
    let run = project.run("test a").fails().says("skipped").says("more.tar.gz");
    assert_eq!(
        verdicts(&run),
        "2=not 10=AC elsewhere/sample/01=AC big/1=WA official.zip/twice.1=AC official.zip/twice.2=AC"
    );
    let run = project.run("test a --tests samples/a/official.zip").succeeds();
    assert_eq!(verdicts(&run), "twice.1=AC twice.2=AC");
    project.write("samples/a/big/out/1.txt", "0");
    let run = project.run("test a").succeeds();
    assert!(run.stdout.lines().last().unwrap().contains("1 file skipped"), "{run:?}");
}

#[slow]
#[test]
fn another_programs_samples_are_left_to_it() {
    let project = doubling(&[("src/main.rs", SOLUTION), ("samples/a/1.in", "5")]);
    project.write("samples/secret/1.in", "3");
    project.write("samples/secret/1.out", "6");
    assert_eq!(verdicts(&project.run("test mine").succeeds()), "secret/1=AC");
}

#[test]
fn what_cannot_be_paired_or_used_fails_the_run_and_is_named() {
    let package = |settings| [("t/problem.yaml", settings), ("t/data/secret/1.in", "")];
    let cases: [(&[(&str, &str)], &str); 8] = [
        (&[("t/1.in", ""), ("t/deep/2.ans", "")], "no input for t/deep/2.ans"),
        (&[("t/1.in", ""), ("t/1.out", ""), ("t/1.ans", "")], "t/1.in, t/1.ans, t/1.out"),
        (&[("t/notes.md", "")], "no tests in t"),
        (&package("type: [interactive, multi-pass]"), "multi-pass problems are not supported"),
        (&package("validator_flags: float_tolerance"), "`float_tolerance` needs a number"),
        (&package("validation: custom"), "output validator, and has none"),
        (&package("limits: [}"), "problem.yaml"),
        (&[("t/info.toml", ""), ("t/checker.cpp", "")], "generate.py"),
    ];
    for (files, words) in cases {
        doubling(files).run("test a --tests t").fails().says(words);
    }
}

#[test]
fn a_zip_file_stays_in_its_folder_and_within_the_limit() {
    let project = doubling(&[("bad.zip", "not a zip")]);
    project.run("test a --tests bad.zip").fails().says("cannot unpack bad.zip");
    for name in ["../../1.in", "/1.in", "a\\..\\..\\1.in"] {
        write_zip(&project, "t.zip", &[(name, "1")]);
        project.run("test a --tests t.zip").fails().says("leads out of it");
    }
    write_zip(&project, "t.zip", &[("1.in", "->../../secret"), ("1.out", "1")]);
    project.run("test a --tests t.zip").fails().says("link to nothing: t.zip/1.in");

    write_zip(&project, "t.zip", &[("1.in", "1"), ("2.in", "1"), ("3.in", "1")]);
    let mut bytes = std::fs::read(project.path("t.zip")).unwrap();
    // Give each file a size of 4 GB in the zip file's central directory.
    for at in 0..bytes.len() - 28 {
        if bytes[at..].starts_with(b"PK\x01\x02") {
            bytes[at + 24..at + 28].copy_from_slice(&4_000_000_000_u32.to_le_bytes());
        }
    }
    project.write("t.zip", bytes);
    project.run("test a --tests t.zip").fails().says("over the limit of 8 GiB");
}

#[slow]
#[test]
fn a_kattis_package_brings_its_settings_and_the_users_own_win() {
    let project = doubling(&[
        (
            "t/problem.yaml",
            "limits:\n  memory: 512\nvalidator_flags: float_absolute_tolerance 1e-2",
        ),
        ("t/data/testdata.yaml", "accept_score: 1\naccept_score: .inf"),
        ("t/.timelimit", "3\n"),
        ("t/data/secret/1.in", "1000"),
        ("t/data/secret/1.ans", "2000.5"),
        ("t/data/secret/1.desc", "a relative error is not enough"),
        ("t/data/sample/1.in", "3"),
        ("t/data/sample/1.ans", "6.001"),
        ("t/data/sample/1.out", "6"),
        ("t/submissions/accepted/a.out", ""),
    ]);
    project.write("samples/a/problem.toml", "time-limit-seconds = 2\n# tolerance = 1e-6");
    let run = project.run("test a --tests t").fails().says("3 s, 512 MB").says("1e-2 (absolute)");
    assert_eq!(verdicts(&run), "sample/1=AC secret/1=WA");
    project.run("test a --tests t/data/sample").succeeds().says("took from");
    project.set("time-limit-seconds = 2\ntolerance = 1e-3");
    project.run("test a --tests t").succeeds().says("2 s, 512 MB").says("win over 3 s");
}

#[slow]
#[test]
#[cfg(unix)]
fn a_package_in_a_zip_file_brings_its_validator() {
    let validator = "import sys
open(sys.argv[3] + '/judgemessage.txt', 'w').write('flag ' + sys.argv[4])
sys.exit(42 if int(input()) == 2 * int(open(sys.argv[1]).read()) else 43)";
    let project = doubling(&[]);
    let files = [
        ("twice/problem.yaml", "validation: custom\nvalidator_flags: strict"),
        ("twice/output_validators/sum/validate.py", validator),
        ("twice/data/secret/g/1.in", "3"),
        ("twice/data/secret/g/1.ans", "anything"),
        ("twice/data/secret/g/2.in", "5"),
        ("twice/data/secret/g/2.ans", "0"),
    ];
    write_zip(&project, "samples/a/twice.zip", &files);
    let run = project.run("test a").fails().says("the checker sum").says("flag strict");
    assert_eq!(verdicts(&run), "twice.zip/secret/g/1=AC twice.zip/secret/g/2=WA");
}

#[slow]
#[test]
fn a_package_of_cargo_compete_works_as_it_stands() {
    let url = "https://atcoder.jp/contests/abc300/tasks/abc300_a";
    let manifest = format!(
        "{MANIFEST}[package.metadata.cargo-compete.bin]\n\
         abc300-a = {{ alias = 'a', problem = '{url}' }}\n\
         [[bin]]\nname = 'abc300-a'\npath = 'src/bin/a.rs'"
    );
    let cases = "---\ntype: Batch\ntimelimit: 2s 500ms\n\
        match:\n  Float:\n    relative_error: ~\n    absolute_error: 1e-6\n\n\
        cases:\n  - name: sample1\n    in: |\n      3\n    out: |\n      6.0000001\n  - in: 1.50\n    out: 3\n\n\
        extend:\n  - type: Text\n    path: \"./a\"\n    in: /in/*.txt\n    out: /out/*.txt\n";
    let project = doubling(&[("Cargo.toml", &manifest), ("testcases/a.yml", cases)]);
    project.run("test --all -v").succeeds().says("2.5 s").says("Checked for atcoder");
    project.write("testcases/a/in/x.txt", "5");
    project.write("testcases/a/out/x.txt", "10");
    for name in ["a", url] {
        assert_eq!(verdicts(&project.run(&format!("test {name}"))), "sample1=AC #2=AC a/x=WA");
    }
    project.listen().post(problem_with("url", url));
    assert_eq!(project.list("src/bin"), ["a.rs"]);
    assert!(project.path("samples/abc300-a/problem.toml").exists());
}

#[slow]
#[test]
fn the_folder_of_online_judge_tools_is_found() {
    let project = doubling(&[("test/sample-1.in", "5"), ("test/sample-1.out", "10")]);
    assert_eq!(verdicts(&project.run("test a").fails()), "sample-1=WA");
}
