//! Tests programs that a comment marks as verifying a library.

use crate::project::{printing, Project};

const LIBRARY_CHECKER: &str = "https://judge.yosupo.jp/problem";

/// Creates a library, and a clone of Library Checker in which only `twice` has its tests.
fn library() -> Project {
    let project = Project::new();
    project.write("src/lib.rs", "pub fn twice(n: i64) -> i64 { n * 2 }");
    project.write(".oj-judge/settings.toml", "archives = ['clone']");
    project.write("clone/generate.py", "");
    for problem in ["math/twice", "math/thrice", "tree/lca"] {
        project.write(&format!("clone/{problem}/info.toml"), "timelimit = 5.0");
    }
    project.write("clone/math/twice/in/random_00.in", "");
    project.write("clone/math/twice/out/random_00.out", "10");
    project
}

fn mark(project: &Project, name: &str, comment: &str) {
    let source = format!("// {comment}\nfn main() {{ println!(\"{{}}\", mine::twice(5)); }}");
    project.write(&format!("examples/{name}.rs"), source);
}

#[test_gates::slow]
#[test]
fn all_verifies_the_library_and_says_how_to_get_the_missing_tests() {
    let project = library();
    mark(&project, "doubles", &format!("competitive-verifier: PROBLEM {LIBRARY_CHECKER}/twice"));
    for (name, problem) in [("b", "thrice"), ("c", "lca"), ("d", "lca"), ("e", "absent")] {
        mark(&project, name, &format!("verification-helper: PROBLEM {LIBRARY_CHECKER}/{problem}"));
    }
    mark(
        &project,
        "aizu",
        "verification-helper: PROBLEM https://onlinejudge.u-aizu.ac.jp/problems/1",
    );
    project.write("samples/e/1.in", "");
    project.write("samples/e/1.out", "10");
    project.write("examples/old.rs", "// verification-helper: IGNORE\nfn main() { broken }");

    let ran = project.run("test --all").succeeds().never_says("skipped");
    ran.says("doubles: 1 test, 5 s, 1024 MB")
        .says("1 verified")
        .says("3 not verified: their tests have not been generated")
        .says("1 not verified: no clone")
        .says("1 not verified: their judge has no local tests")
        .says("1 marked IGNORE")
        .says("clone/generate.py -p lca thrice\n")
        .says("5 not verified)\n");
    let again = project.run("test --all").succeeds().says("1 verified (1 unchanged and not run)");
    again.says("1 not verified: no clone").says("5 not verified)\n");
    project.write("src/lib.rs", "pub fn twice(n: i64) -> i64 { n + 2 }");
    project.run("test --all").fails().gives("archive/random_00", "WA").says("failed: e, doubles");
}

#[test]
fn an_address_finds_the_program() {
    let project = library();
    let url = format!("{LIBRARY_CHECKER}/lca");
    mark(&project, "first", &format!("verification-helper: PROBLEM {url}"));
    project.run(&format!("test {url}")).fails().says("generate.py -p lca` makes them");
    mark(&project, "second", &format!("verification-helper: PROBLEM {url}"));
    project.run(&format!("test {url}")).fails().says("name one or more of them: first second");
}

#[test_gates::slow]
#[test]
fn own_samples_run_with_the_comments_tolerance_while_the_clone_has_no_tests() {
    let project = library();
    let marked = |error: &str| {
        let problem = format!("// verification-helper: PROBLEM {LIBRARY_CHECKER}/lca");
        let source =
            format!("{problem}\n// verification-helper: ERROR {error}\n{}", printing("0.33"));
        project.write("src/bin/a.rs", source);
        project.run("test a")
    };
    project.sample("1", "", "0.333333");
    marked("1e-2").succeeds().says("generate.py -p lca");
    marked("1e-6").fails().gives("1", "WA");
    marked("tiny").fails().says("ERROR in src/bin/a.rs");
}
