//! Tests `new`.

use crate::project::{Project, MANIFEST};

#[test_gates::slow]
#[test]
fn a_package_gets_a_binary_that_needs_only_std() {
    for extra in ["", "[workspace]\n", "autobins = false\n"] {
        let project = Project::new();
        project.write("Cargo.toml", format!("{MANIFEST}{extra}"));
        let url = "https://atcoder.jp/contests/abc300/tasks/abc300_a";
        project.run(&format!("new {url}")).succeeds().says("cargo oj-judge test abc300_a");
        assert!(project.read("src/bin/abc300_a.rs").contains(url));
        assert_eq!(
            project.read("samples/abc300_a/problem.toml"),
            format!(
                "judge = \"atcoder\"\nurl = \"{url}\"\n\
                 # To use a setting below, remove the # before it.\n\
                 # time-limit-seconds = 2\n# memory-limit-mb = 256\n# tolerance = 0.000001\n"
            )
        );
        project.write("samples/abc300_a/1.in", "a b");
        project.write("samples/abc300_a/1.out", "a\nb");
        project.run("test abc300_a -v").succeeds().says("Checked for atcoder");
    }
}

#[test_gates::slow]
#[test]
fn the_user_sets_the_template_and_the_dependencies() {
    let project = Project::new();
    project.write(
        "Cargo.toml",
        format!("{MANIFEST}[dependencies]\nkept = {{ path = 'kept' }} # mine\n"),
    );
    for library in ["kept", "added"] {
        project.write(&format!("{library}/Cargo.toml"), MANIFEST.replace("mine", library));
        project.write(&format!("{library}/src/lib.rs"), "pub const N: u8 = 1;");
    }
    let template = "\u{feff}/* %url% */\r\nfn main() { println!(\"%name% {}\", added::N); }";
    project.write(".oj-judge/template.rs", template);
    project.write(".oj-judge/dependencies.toml", "kept = '9'\nadded = { path = 'added' }");
    project.run("new a --judge BOJ").succeeds();
    assert!(project.read("Cargo.toml").contains("kept = { path = 'kept' } # mine\n"));
    assert_eq!(project.read("src/bin/a.rs"), "fn main() { println!(\"a {}\", added::N); }\n");
    project.sample("1", "", "a 1");
    project.run("test a -v").succeeds().says("Checked for boj");

    project.run("new http://oj.test/*/\"x").succeeds();
    assert!(project.read("src/bin/oj_x.rs").starts_with("/* http://oj.test/%2A/%22x */\n"));
}

#[test]
fn a_packages_limits_win_over_the_defaults_but_not_over_a_limit_that_is_set() {
    let project = Project::new();
    project.run("new a").succeeds();
    project.write("t/problem.yaml", "limits: {time_limit: 3, memory: 512}");
    project.write("t/data/secret/1.in", "");
    project.write("t/data/secret/1.ans", "");
    project.run("test a --tests t").succeeds().says("1 test, 3 s, 512 MB");

    // The limit is the user's even though it equals the default, whatever comments the file has.
    project.replace("samples/a/problem.toml", "# time", "time");
    project.replace("samples/a/problem.toml", "0.000001", "1e-6");
    project.run("test a --tests t").succeeds().says("1 test, 2 s, 512 MB").says("win over 3 s");
}

#[test]
fn a_usual_name_brings_its_judge_and_its_address() {
    let project = Project::new();
    let settings = |arguments: &str| {
        project.run(&format!("new {arguments}")).succeeds();
        project.read(&format!("samples/{}/problem.toml", arguments.split(' ').next().unwrap()))
    };
    let url = "https://atcoder.jp/contests/abc401/tasks/abc401_a";
    assert!(settings("abc401_a").starts_with(&format!("judge = \"atcoder\"\nurl = \"{url}\"")));
    assert!(settings("cf4_a").contains("codeforces.com/contest/4/problem/A"));
    assert!(settings("abc401_b --judge boj").starts_with("judge = \"boj\"\n#"));
    assert!(settings("abc_tool").starts_with('#'));
    project.listen().post(crate::support::problem_with("url", url));
    assert_eq!(project.list("src/bin").len(), 4);
}

#[test]
fn nothing_is_overwritten_and_a_bad_name_is_refused() {
    let project = Project::solving("my work");
    project.set("url = 'https://boj.kr/1'");
    project.write("examples/b.rs", "my example");
    for taken in ["a", "b", "1", "https://www.acmicpc.net/problem/1"] {
        project.run(&format!("new {taken}")).fails().says("already exists");
    }
    for name in ["../3", "0", "build", "a.b", "별"] {
        project.run(&format!("new {name}")).fails().says("a name that Cargo accepts");
    }
    project.run("new https://atcoder.jp/contests/abc300").fails().says("not the page of one");
    project.run("new c --judge nowhere").fails().says("no judge is named `nowhere`");
    assert_eq!(project.read("src/bin/a.rs"), "my work");
    assert_eq!([project.list("src/bin"), project.list("samples")], [["a.rs"], ["a"]]);
}
