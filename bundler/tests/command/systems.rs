//! Tests of code that is written for an operating system other than the judge's.

use crate::project;

fn assert_refused(main: &str) {
    let ran = project("", &format!("fn main() {{}}\n{main}")).bundle(&UNCHECKED);
    ran.assert_refused(&["main.rs:2", "runs on Windows"]);
}

const UNCHECKED: [&str; 3] = ["--judge", "codeforces", "--no-check"];

#[test]
fn a_module_that_the_judges_system_lacks_is_refused() {
    assert_refused("use std::os::unix::io::AsRawFd;");
    let case = project("", "fn main() {}\nuse std::os::windows::io::RawHandle;");
    case.bundle(&UNCHECKED).output();
    case.bundle(&["--judge", "cses", "--no-check"]).assert_refused(&["main.rs:2", "runs on Linux"]);
}

#[test_gates::slow]
#[test]
fn every_spelling_of_it_is_refused() {
    for line in [
        "use std::{io, os::unix::io::AsRawFd};",
        "use std::os::{fd::{self}, raw};",
        "use std::os::linux::fs::*;",
        "use std::os; type A = os::unix::io::RawFd;",
        "use std::os as system; type A = system::fd::RawFd;",
        "use std::os::*; type A = fd::RawFd;",
        "use std::os::*; use fd as other;",
        "use std::*; type A = os::fd::RawFd;",
        "extern crate std as base; type A = base::os::fd::RawFd;",
        "mod a { pub use std::os; } use a::*; type A = os::fd::RawFd;",
        "type A = ::std::os::fd::RawFd;",
        "fn f<T: std::os::fd::AsRawFd>() {}",
        "fn f() { println!(\"{}\", 1 as std::os::fd::RawFd); }",
        "macro_rules! m { ($m:ident) => { use std::os::$m::*; } } m!(fd);",
        "#[cfg(ONLINE_JUDGE)] use std::os::fd;",
        "#[cfg(not(local))] use std::os::fd;",
        "#[cfg(any(unix, windows))] use std::os::fd;",
        "#[cfg_attr(unix, cfg(unix))] use std::os::fd;",
    ] {
        assert_refused(line);
    }
}

#[test_gates::slow]
#[test]
fn code_that_the_judge_does_not_compile_may_name_it() {
    for line in [
        "#[cfg(unix)] use std::os::fd;",
        "#[cfg(not(windows))] fn f(_: std::os::fd::RawFd) {}",
        "#[cfg(not(ONLINE_JUDGE))] mod a { use std::os::fd; }",
        "#[cfg(debug_assertions)] use std::os::fd;",
        "#[cfg(target_os = \"linux\")] use std::os::linux;",
        "#[cfg_attr(windows, cfg(unix))] use std::os::fd;",
        "mod a { #![cfg(unix)] use std::os::fd; }",
        "fn f() { #![cfg(unix)] use std::os::fd; }",
        "fn f() { #[cfg(unix)] let _: std::os::fd::RawFd; #[cfg(unix)] { use std::os::fd; } }",
        "fn f() { #[cfg(unix)] println!(\"{}\", 1 as std::os::fd::RawFd); }",
        "fn f(#[cfg(unix)] _: std::os::fd::RawFd) {}",
        "struct A { #[cfg(unix)] a: std::os::fd::RawFd } enum B { #[cfg(unix)] C(std::os::fd::RawFd) }",
        "struct A { #[cfg(unix)] a: i32 } const B: A = A { #[cfg(unix)] a: 1 as std::os::fd::RawFd };",
        "fn f() -> i32 { match 1 { #[cfg(unix)] 1 => 1 as std::os::fd::RawFd, _ => 2 } }",
        "struct A; impl A { #[cfg(unix)] fn f(_: std::os::fd::RawFd) {} }",
        "struct A; #[cfg(unix)] impl std::os::fd::AsRawFd for A { fn as_raw_fd(&self) -> i32 { 0 } }",
        "macro_rules! m { () => { use std::os::fd; } } #[cfg(unix)] m!();",
        "#[cfg(unix)] macro_rules! m { () => { use std::os::fd; } } #[cfg(windows)] macro_rules! m { () => {} } m!();",
        "mod os { pub mod unix { pub struct A; } } use os::unix::A; use os::*; type B = unix::A;",
        "unknown! { #[cfg(unix)] use std::os::fd; }",
        "use std::os::*; fn f(fd: raw::c_int) -> i32 { fd }",
        "const A: [&str; 2] = [\"std::os::fd\", stringify!(std::os::fd)]; // std::os::unix",
    ] {
        project("", &format!("fn main() {{}}\n{line}")).bundle(&UNCHECKED).output();
    }
}

#[cfg(unix)]
#[test_gates::slow]
#[test]
fn only_the_live_code_of_a_library_counts() {
    let case = project("", "fn main() { shapes::portable() }");
    let library = "pub fn portable() {}\npub fn raw() -> std::os::fd::RawFd { 1 }";
    case.write("shapes/src/lib.rs", library);
    case.bundle(&["--judge", "codeforces"]).output();
    case.write("app/src/main.rs", "fn main() { shapes::raw(); }");
    for style in ["--no-docs", "--minify"] {
        case.bundle(&["--judge", "codeforces", style]).assert_refused(&["lib.rs:2", "Windows"]);
    }
}

#[cfg(unix)]
#[test_gates::slow]
#[test]
fn a_dependency_of_another_platform_may_name_it() {
    let case = project("", "fn main() { #[cfg(unix)] shapes::raw(); }");
    case.write("shapes/src/lib.rs", "pub fn raw() -> std::os::fd::RawFd { 1 }");
    let manifest = std::fs::read_to_string(case.path("app/Cargo.toml")).unwrap();
    let manifest = manifest.replace("[dependencies]", "[target.'cfg(unix)'.dependencies]");
    case.write("app/Cargo.toml", manifest);
    assert!(case.bundle(&UNCHECKED).output().contains("RawFd"));
}

#[cfg(unix)]
#[test_gates::slow]
#[test]
fn published_crates_that_choose_by_platform_are_not_refused() {
    let main =
        "cfg_if::cfg_if! { if #[cfg(unix)] { use std::os::fd; } else { use std::os::raw; } }\n\
        fn main() { rand::random::<u8>(); }";
    let case = project("depends: cfg-if = \"1\"; rand = \"0.8\"", main);
    case.write(
        "Cargo.toml",
        "[workspace]\nresolver = \"2\"\nmembers = [\"app\"]\n\
        [workspace.metadata.oj-bundle]\njudges.codeforces.source-limit = false",
    );
    case.bundle(&UNCHECKED).output();
}

#[cfg(unix)]
#[test]
fn a_librarys_code_for_windows_stays_only_if_the_judge_may_run_it() {
    let case = crate::project("", "fn main() { println!(\"{}\", shapes::SYSTEM); }");
    let constant = |cfg, name| format!("#[cfg({cfg})] pub const SYSTEM: &str = \"{name}\";\n");
    case.write("shapes/src/lib.rs", constant("windows", "NT") + &constant("not(windows)", "other"));
    let has_windows = |flags: &[&str]| case.bundle(flags).output().contains("NT");
    assert!(has_windows(&[]) && has_windows(&["--judge", "codeforces"]));
    assert!(!has_windows(&["--judge", "boj"]));
}
