//! Tests with Cargo's settings, with other versions of Cargo, and with tools that fail.

use std::path::Path;

use walkdir::WalkDir;

use crate::support::{run, Case};
use crate::{doubling, project};

/// Makes a project with a 2018 library. Only rustc's lints find that it has to be rewritten.
fn older_library() -> Case {
    let case = project("editions: shapes=2018", "fn main() { shapes::show([1]); }");
    case.write(
        "shapes/src/lib.rs",
        "pub fn show(all: [u8; 1]) { print!(\"{}\", size_of_val(&all.into_iter().next().unwrap()) > 1) }",
    );
    case
}

#[test_gates::slow]
#[test]
fn a_killed_compiler_is_an_error_and_leaves_nothing_in_the_cache() {
    let case = older_library();
    case.write_script(
        "bin/rustc",
        r#"case "$*" in *compatibility*) kill -9 $$ ;; esac; exec rustc "$@""#,
    );
    let killed = run(case.bundler(&["--no-check"]).env("RUSTC", case.path("bin/rustc")), "");
    killed.assert_refused(&["rustc stopped"]);
    assert_eq!(case.run_bundle(&case.bundle(&["--no-check"]).output(), "-O"), "true");
}

#[test_gates::slow]
#[test]
fn a_damaged_cache_is_made_again() {
    let damage = |case: &Case| {
        let right = case.bundle(&["--no-check"]).output();
        let files = WalkDir::new(case.path("target/oj-bundle")).into_iter().map(Result::unwrap);
        let files: Vec<_> =
            files.filter(|it| it.path().extension().is_some_and(|it| it != "sum")).collect();
        assert!(!files.is_empty());
        files.iter().for_each(|file| std::fs::write(file.path(), "[]").unwrap());
        assert_eq!(case.bundle(&["--no-check"]).output(), right);
    };
    damage(&older_library());
    damage(&Case::read("valid/proc-macro-wraps.txtar"));
}

#[test]
fn the_compiler_that_cargo_is_given_checks_the_bundle() {
    let case = doubling();
    case.write_script("app/tools/rustc", r#"exec rustc --cfg own "$@""#);
    case.write("app/.cargo/config.toml", "build.rustc = \"tools/rustc\"");
    case.write("app/src/main.rs", "#[cfg(own)] fn main() {}");
    case.bundle(&[]).assert_says(&["1 function matched"]);
}

#[test]
fn variables_come_from_every_file_that_cargo_reads() {
    let names = ["HOME_ONLY", "NEAREST", "INCLUDED"].map(|it| format!("option_env!(\"{it}\")"));
    let case = project("", &format!("fn main() {{ print!(\"{{:?}}\", [{}]); }}", names.join(",")));
    case.write("home/config.toml", "[env]\nHOME_ONLY = \"1\"\nNEAREST = \"far\"");
    case.write(".cargo/config.toml", "include = [\"more.toml\"]\n[env]\nNEAREST = \"2\"");
    case.write(".cargo/more.toml", "[env]\nINCLUDED = \"3\"\nNEAREST = \"hidden\"");
    let source = run(case.bundler(&[]).env("CARGO_HOME", case.path("home")), "").output();
    assert_eq!(case.run_bundle(&source, "-O"), r#"[Some("1"), Some("2"), Some("3")]"#);
}

#[test_gates::slow]
#[test]
fn settings_that_a_judge_ignores_get_one_warning() {
    let profile = "[profile.release]\noverflow-checks = true\npanic = \"abort\"";
    let case = project(
        &format!("-- Cargo.toml --\n[workspace]\nmembers = [\"app\"]\n{profile}"),
        "fn main() { print!(\"{}\", shapes::double(4) + 1) }",
    );
    let ran = case.bundle(&[]);
    ran.assert_says(&["overflow-checks", "panic", "matched"]);
    assert_eq!(ran.stderr.matches("warning").count(), 1, "{}", ran.stderr);
    assert!(!doubling().bundle(&[]).stderr.contains("warning"));
}

#[test_gates::slow]
#[test]
fn unstable_features_are_refused_for_a_judge() {
    let case = project("", "#![feature(never_type)]\nfn main() {}");
    let nightly = |flags| run(case.bundler(flags).env("RUSTC_BOOTSTRAP", "1"), "");
    nightly(&[]).output();
    nightly(&["--judge", "codeforces"]).assert_refused(&["main.rs:1", "stable rustc"]);
}

#[cfg(target_os = "linux")]
#[test_gates::slow]
#[test]
fn an_unchecked_bundle_needs_little_address_space() {
    let case = doubling();
    let mut shell = case.command("sh");
    shell.args(["-c", "ulimit -v 900000 && exec \"$0\" oj-bundle --no-check"]);
    let source = run(shell.arg(env!("CARGO_BIN_EXE_cargo-oj-bundle")), "").output();
    assert_eq!(case.run_bundle(&source, "-O"), "8\n");
}

/// The old toolchain's Cargo is found in the same folder as `BOJ_RUSTC`.
#[test_gates::needs_boj_rustc]
#[test_gates::slow]
#[test]
fn a_project_may_be_pinned_to_bojs_toolchain() {
    let rustc = std::env::var_os("BOJ_RUSTC").expect("BOJ_RUSTC is not set");
    let names = [
        "meaning/proc-macro-debug-assertions",
        "valid/example-target",
        "valid/generated-file-in-macro",
        "typed/std-may-call-more",
        "registry/acl-convolution",
    ];
    for name in names {
        let case = Case::read(format!("{name}.txtar"));
        let mut bundler = case.bundler(&[]);
        bundler.env("RUSTC", &rustc).env("CARGO", Path::new(&rustc).with_file_name("cargo"));
        let ran = run(&mut bundler, "");
        ran.assert_says(&["matched"]);
        assert_eq!(case.run_bundle(&ran.output(), "-O"), case.stream("stdout"));
    }
}
