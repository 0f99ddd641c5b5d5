//! Tests that each problem is built for the judge that its settings name.

use crate::project::{printing, Project, MANIFEST};
use crate::support::run;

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

#[test_gates::needs_boj_rustc]
#[test_gates::slow]
#[test]
fn the_last_line_says_which_language_to_choose() {
    let project = Project::solving(&printing("1"));
    project.sample("1", "", "1");
    project.set("judge = 'boj'");
    project.run("test a").succeeds().says("paste target/bundle/a/main.rs as Rust 2021\n");

    // Only the compiler of BOJ's Rust 2024 has `const` blocks.
    project.write("src/bin/a.rs", "fn main() { println!(\"{}\", const { 1 }); }");
    project.run("test a").succeeds().says("paste target/bundle/a/main.rs as Rust 2024\n");
    project.run("test a -v").succeeds().says("Fresh").says("rustc 1.85").says("as Rust 2024\n");
    project.run("bundle a").succeeds().says(" bytes); submit as Rust 2024\n");
    project.run("submit src/bin/a.rs").succeeds().says("submit it as Rust 2024;");
    project.run("test a --judge kattis").succeeds().never_says("as Rust");

    let broken = run(project.command("test a").env("BOJ_2024_RUSTC", project.path("absent")), "");
    broken.fails().says("BOJ_2024_RUSTC").never_says("CE");
    let pinned = "[package.metadata.oj-bundle.judges.boj]\nrustc = '1.73'";
    project.write("Cargo.toml", format!("{MANIFEST}{pinned}"));
    project.run("test a").fails().says("CE").says("has rustc 1.73");
}

#[test_gates::not_under_wine("peak memory")]
#[test_gates::slow]
#[test]
fn boj_gives_rust_16_megabytes_beyond_the_limit() {
    let project = Project::solving(
        "fn main() {
            let text = std::io::read_to_string(std::io::stdin()).unwrap();
            std::hint::black_box(vec![1u8; text.trim().parse::<usize>().unwrap() << 20]);
        }",
    );
    project.sample("within", "70", "");
    project.sample("beyond", "85", "");
    project.set("judge = 'boj'\nmemory-limit-mb = 64");
    let ran = project.run("test a").fails().says("2 s, 64 MB").says("16 MB beyond");
    ran.gives("within", "AC").gives("beyond", "MLE");
    project.run("test a --judge atcoder").fails().gives("within", "MLE");
}
