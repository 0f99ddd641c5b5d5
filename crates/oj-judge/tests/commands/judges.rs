//! Each problem is built for the judge that it remembers.

use crate::project::{printing, Project, MANIFEST};

#[test_gates::slow]
#[test]
fn the_judges_flags_and_limit_apply() {
    let project = Project::solving("fn main() { println!(\"{}\", cfg!(ONLINE_JUDGE)); }");
    project.sample("1", "", "true");
    project.set("judge = 'codeforces'");
    project.run("test a").succeeds();
    project.run("test a --judge atcoder").fails().gives("1", "WA");

    project.write("src/bin/a.rs", printing(&"*".repeat(530_000)));
    project.run("bundle a").fails().says("codeforces's limit of 64000");
    project.run("bundle a --judge boj").fails().says("boj's limit of 524288");
    project.set("judge = 'codeforcse'");
    project.run("bundle a").fails().says("problem.toml").says("no judge is named `codeforcse`");
}

#[test_gates::slow]
#[test]
fn a_crate_that_the_judge_provides_stays_out_and_the_program_still_runs() {
    let project = Project::solving(
        "fn main() { println!(\"{}\", hash::FxHashSet::from_iter([1, 1]).len()); }",
    );
    let dependency = "hash = { package = 'rustc-hash', version = '2' }";
    let profile = "[profile.release]\nlto = true\npanic = 'abort'";
    project.write("Cargo.toml", format!("{MANIFEST}[dependencies]\n{dependency}\n{profile}"));
    project.sample("1", "", "1");
    project.set("judge = 'atcoder'");
    project.run("test a").succeeds();
    assert!(!project.read("target/bundle/a/main.rs").contains("FxHasher"));
    let older = "\n[package.metadata.oj-bundle.judges.atcoder]\ncrates.rustc-hash = '2.0.0'";
    project.write("Cargo.toml", project.read("Cargo.toml") + older);
    project.run("test a").succeeds().says("which is newer than the judge's)");
}

#[test_gates::slow]
#[test]
fn a_project_can_add_a_judge_with_its_addresses_and_rules() {
    let project = Project::new();
    let judge = "[package.metadata.oj-bundle.judges.school]\ncompare = 'exact'\n\
                 verdicts.PE = 'untidy'\naddresses.'oj.test/task/{number}' = 'task{number}'";
    project.write("Cargo.toml", format!("{MANIFEST}{judge}"));
    project.run("new http://oj.test/task/7").succeeds();
    project.write("samples/task7/1.in", "a b");
    project.write("samples/task7/1.out", "a b");
    project
        .run("test http://oj.test/task/7 -v")
        .fails()
        .says("Checked for school")
        .says("PE untidy");
}

#[test_gates::slow]
#[test]
fn the_debug_build_has_the_judges_flags_in_its_libraries_too() {
    let project = Project::solving("fn main() { println!(\"{}\", mine::IS_ONLINE); }");
    project.write("src/lib.rs", "pub const IS_ONLINE: bool = cfg!(ONLINE_JUDGE);");
    project.sample("1", "", "true");
    project.run("test a --debug --judge codeforces").succeeds();
    project.run("test a --debug").fails().gives("1", "WA");
}
