//! Tests of the choice between a judge's editions, each of which has its own compiler.

use std::process::Command;

use crate::project;
use crate::support::{run, Case, Ran, BOJ_ON_1_73};

const PLAIN: &str = "fn main() { println!(\"{}\", shapes::double(4)); }";
/// A program that needs rustc 1.79.
const CONST_BLOCK: &str = "fn main() {\n    const { assert!(2 > 1) };\n    println!(\"8\");\n}";
/// A program that needs rustc 1.87.
const TOO_NEW_FOR_BOTH: &str = "fn main() {\n    println!(\"{}\", 4u8.unbounded_shl(1));\n}";
const IN_2024: &str = "editions: app=2024";

fn for_boj(case: &Case) -> Command {
    case.bundler(&["--judge", "boj"])
}

fn bundle(case: &Case) -> Ran {
    run(&mut for_boj(case), "")
}

/// Asserts that the bundle's first line and the command's last line name `edition`. Returns the
/// bundle.
#[track_caller]
fn assert_language(ran: Ran, edition: &str) -> String {
    let last = ran.stderr.lines().last().unwrap_or_default().trim().to_owned();
    let source = ran.output();
    assert_eq!(last, format!("Submit as Rust {edition}"));
    assert!(source.starts_with(&format!("// Submit as Rust {edition}.")), "{source}");
    source
}

#[test_gates::needs_boj_rustc]
#[test]
fn a_solution_keeps_its_edition_and_needs_only_that_editions_compiler() {
    for (settings, edition, version, other) in
        [("", "2021", "1.73", "BOJ_2024_RUSTC"), (IN_2024, "2024", "1.85", "BOJ_RUSTC")]
    {
        let case = project(settings, PLAIN);
        let ran = run(for_boj(&case).env(other, case.path("absent")), "");
        ran.assert_says(&[&format!("for boj with rustc {version}")]);
        assert_language(ran, edition);
    }
}

#[test_gates::needs_boj_rustc]
#[test_gates::slow]
#[test]
fn a_library_that_is_too_new_for_one_language_is_submitted_in_the_other() {
    let case = project("judge: 2024", PLAIN);
    case.write("shapes/src/lib.rs", "pub fn double(n: u8) -> u8 { n * const { 1 + 1 } }");
    let ran = bundle(&case);
    ran.assert_says(&["Switched to Rust 2024", "lib.rs:1", "with rustc 1.85"]);
    let rustc = Command::new(std::env::var_os("BOJ_2024_RUSTC").unwrap());
    assert_eq!(case.run_bundle_with(rustc, &assert_language(ran, "2024"), "-O"), "8\n");
}

#[test_gates::needs_boj_rustc]
#[test_gates::slow]
#[test]
fn a_refusal_names_the_newest_compiler_and_the_setting() {
    for settings in ["", IN_2024] {
        let case = project(settings, TOO_NEW_FOR_BOTH);
        let words = ["has rustc 1.85", "main.rs:2", "only the oldest", "`rustc.2024 = "];
        bundle(&case).assert_refused(&words);
    }
}

#[test_gates::needs_boj_rustc]
#[test_gates::slow]
#[test]
fn a_refusal_for_two_reasons_gives_both() {
    let case = project("", &CONST_BLOCK.replace("println", "let gen = 1; println"));
    bundle(&case).assert_refused(&["has rustc 1.73", "main.rs:2", "rustc 1.85", "`gen`"]);
}

#[test_gates::needs_boj_rustc]
#[test_gates::slow]
#[test]
fn one_version_in_the_settings_leaves_no_edition_2024() {
    let pinned =
        format!("{IN_2024}\n-- Cargo.toml --\n[workspace]\nmembers = [\"app\"]\n{BOJ_ON_1_73}");
    assert_language(bundle(&project(&pinned, PLAIN)), "2021");
    bundle(&project(&pinned, CONST_BLOCK)).assert_refused(&["has rustc 1.73", "`rustc = "]);
}

#[test_gates::needs_boj_rustc]
#[test_gates::slow]
#[test]
fn an_error_that_cargo_reports_too_does_not_change_the_language() {
    // Edition 2024 has `Future` in its prelude, and 2021 does not.
    let ran = bundle(&project("", "fn main() {\n    let _: Option<&dyn Future<Output = ()>>;\n}"));
    ran.assert_refused(&["the project does not compile", "Future"]);
    assert!(!ran.stderr.contains("tried too"), "{}", ran.stderr);
}

#[test_gates::needs_boj_rustc]
#[test_gates::slow]
#[test]
fn a_missing_compiler_does_not_change_the_language() {
    let ran = run(for_boj(&project(IN_2024, PLAIN)).env_remove("BOJ_2024_RUSTC"), "");
    assert_language(ran, "2024");
    // Only the judge's compiler sees that this impl is too new. It came with rustc 1.87.
    let case = project(IN_2024, "fn main() { let _ = String::try_from(vec![56u8]); }");
    run(for_boj(&case).env_remove("BOJ_RUSTC"), "").assert_refused(&["has rustc 1.85"]);
}

#[cfg(unix)]
#[test_gates::needs_boj_rustc]
#[test_gates::slow]
#[test]
fn a_broken_compiler_does_not_change_the_language() {
    let case = project(IN_2024, PLAIN);
    let real = std::env::var("BOJ_2024_RUSTC").unwrap();
    for (script, cause) in [
        ("exit 1".into(), "BOJ_2024_RUSTC"),
        (format!("[ \"$1\" = -vV ] && exec '{real}' -vV; kill -9 $$"), "stopped before"),
        (format!("exec '{real}' --sysroot=/absent \"$@\""), "standard library"),
    ] {
        case.write_script("broken", &script);
        let ran = run(for_boj(&case).env("BOJ_2024_RUSTC", case.path("broken")), "");
        ran.assert_refused(&[cause]);
    }
}

#[cfg(unix)]
#[test_gates::slow]
#[test]
fn cargos_own_compiler_without_its_std_is_not_the_programs_fault() {
    let case = project("", PLAIN);
    case.write_script("broken", "exec rustc --sysroot=/absent \"$@\"");
    let ran = run(case.bundler(&[]).env("RUSTC", case.path("broken")), "");
    ran.assert_refused(&["install that toolchain again"]);
}

#[test]
fn a_judge_with_one_edition_has_no_language_to_choose() {
    let ran = project("", PLAIN).bundle(&["--judge", "kattis", "--no-check"]);
    assert!(ran.success && !ran.stderr.contains("Submit"), "{}", ran.stderr);
}
