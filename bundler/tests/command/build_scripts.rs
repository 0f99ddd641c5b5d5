//! Tests that build scripts see the judge's compiler, and of crates that are too new for it.

use std::process::Command;

use crate::support::{run, Case};

#[test_gates::needs_boj_rustc]
#[test]
fn a_scripts_answer_for_one_compiler_is_not_used_for_another() {
    let case = Case::new(
        r#"args: --judge boj
-- app/build.rs --
fn main() {
    let said = std::process::Command::new(std::env::var("RUSTC").unwrap()).arg("-V").output();
    print!("cargo:rustc-env=SEEN={}", String::from_utf8(said.unwrap().stdout).unwrap());
}
-- app/src/main.rs --
fn main() { print!(env!("SEEN")) }"#,
    );
    let bundle = |flags: &[&str]| {
        let mut command = case.command(env!("CARGO_BIN_EXE_cargo-oj-bundle"));
        run(command.arg("oj-bundle").args(flags), "").output()
    };
    let local = format!("rustc {}", rustc_version::version().unwrap());
    for _ in 0..2 {
        assert!(bundle(&["--judge", "boj"]).contains("rustc 1.73"));
        assert!(bundle(&[]).contains(&local));
    }
    assert!(bundle(&["--judge", "boj", "--no-check"]).contains("rustc 1.73"));
    assert!(case.run_original().contains(&local));
}

#[test_gates::needs_boj_rustc]
#[test]
fn a_crate_that_is_too_new_is_traced_to_the_users_dependency() {
    let case = Case::new("args: --judge boj\n-- app/src/main.rs --\nfn main() { outer::go(); }");
    let package = |name, more| format!("[package]\nname = \"{name}\"\nversion = \"1.2.3\"\n{more}");
    let on_inner = "edition = \"2021\"\n[dependencies]\ninner = { path = \"inner\" }\n";
    case.write("outer/Cargo.toml", package("outer", on_inner));
    case.write("outer/src/lib.rs", "pub fn go() -> u8 { inner::shift(1) }");
    case.write("outer/inner/Cargo.toml", package("inner", ""));
    case.write("outer/inner/src/lib.rs", "pub fn shift(n: u8) -> u8 { n.unbounded_shl(9) }");
    case.depend_by_git("outer");
    // Cargo keeps its clones of git dependencies in `CARGO_HOME`, so the test has its own.
    let ran = run(case.bundler(&[]).env("CARGO_HOME", case.path("home")), "");
    ran.assert_refused(&["unbounded_shl", "inner 1.2.3, which your dependency outer needs"]);
}

/// One build script tests the compiler by compiling a sample. The other runs plain `rustc`, and
/// writes its choice into a file.
#[test_gates::needs_boj_rustc]
#[test]
fn a_script_compiles_its_samples_with_the_judges_compiler() {
    let case = Case::new(
        r#"args: --judge boj
-- kit/Cargo.toml --
[package]
name = "kit"
version = "0.1.0"
edition = "2021"
[build-dependencies]
autocfg = "=1.5.0"
-- kit/build.rs --
fn main() {
    let rustc = autocfg::new();
    rustc.emit_expression_cfg("1u8.unbounded_shl(1)", "has_unbounded");
    rustc.emit_expression_cfg("1u8.ilog2()", "has_ilog");
}
-- kit/src/lib.rs --
#[cfg(has_unbounded)]
pub fn shift(n: u8, by: u32) -> u8 { n.unbounded_shl(by) }
#[cfg(not(has_unbounded))]
pub fn shift(n: u8, by: u32) -> u8 { n.checked_shl(by).unwrap_or(0) }
#[cfg(has_ilog)]
pub fn log(n: u8) -> u32 { n.ilog2() }
#[cfg(not(has_ilog))]
pub fn log(_: u8) -> u32 { 0 }
-- app/build.rs --
fn main() {
    let said = std::process::Command::new("rustc").arg("-V").output().unwrap().stdout;
    let minor: u32 = String::from_utf8(said).unwrap().split('.').nth(1).unwrap().parse().unwrap();
    let home = if minor < 81 { "std" } else { "core" };
    std::fs::write(std::env::var("OUT_DIR").unwrap() + "/error.rs", format!("use {home}::error::Error;")).unwrap();
}
-- app/src/main.rs --
include!(concat!(env!("OUT_DIR"), "/error.rs"));
fn main() -> Result<(), Box<dyn Error>> {
    println!("{} {}", kit::shift(1, "9".parse()?), kit::log(8));
    Ok(())
}
-- stdout --
0 3"#,
    );
    assert_runs_on_boj(&case);
}

/// The build script of zerocopy leaves out what rustc 1.73 lacks.
#[test_gates::slow]
#[test_gates::needs_boj_rustc]
#[test]
fn rand_bundles_for_a_compiler_that_cargo_builds_it_with() {
    assert_runs_on_boj(&Case::new(
        r#"args: --judge boj
depends: rand = "=0.9.2"
-- app/src/main.rs --
fn main() { println!("{}", rand::random_range(5..6)); }
-- stdout --
5"#,
    ));
}

#[track_caller]
fn assert_runs_on_boj(case: &Case) {
    let source = case.bundle(&[]).output();
    let rustc = Command::new(std::env::var_os("BOJ_RUSTC").unwrap());
    assert_eq!(case.run_bundle_with(rustc, &source, "-O"), case.stream("stdout"));
}
