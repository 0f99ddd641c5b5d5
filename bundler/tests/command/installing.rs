//! Tests of installing the judge's compiler, with a mock of rustup.

use std::path::Path;
use std::process::Command;

use crate::support::{run, Case, Ran};

/// The mock's script. It uses files in the workspace: `log` records its calls, `default` names the
/// default toolchain, and `broken` makes an install fail. If `half` exists, the toolchain is
/// installed but has no standard library.
const RUSTUP: &str = r#"cd "$(dirname "$0")/.."; echo "$*" >> log
case "$*" in
    "toolchain install 1.73 --profile minimal --no-self-update")
        [ ! -e broken ] && touch installed && rm -f half && { [ -e default ] || echo 1.73-host > default; };;
    "toolchain list")
        [ "$RUSTUP_TERM_COLOR" != always ] || printf '\033[1m'
        [ ! -e installed ] || echo 1.73-host;;
    "which --toolchain 1.73-host rustc") [ -e half ] && echo "$PWD/no-std" || echo "$OLD_RUSTC";;
    default) cat default;;
    "default none") rm default;;
    *) exit 1;;
esac"#;

fn with_rustup(main: &str) -> Case {
    let case = crate::project("args: --judge boj", main);
    case.write_script("no-std", "exec \"$OLD_RUSTC\" --sysroot=/absent \"$@\"");
    case.write_script("mocks/rustup", RUSTUP);
    case
}

fn bundler(case: &Case, flags: &[&str]) -> Command {
    let path = format!("{}:{}", case.path("mocks").display(), std::env::var("PATH").unwrap());
    let mut command = case.bundler(flags);
    command.env("PATH", path).env("OLD_RUSTC", std::env::var_os("BOJ_RUSTC").unwrap());
    command.env_remove("BOJ_RUSTC").env_remove("RUSTUP_AUTO_INSTALL");
    command.env("CARGO_NET_OFFLINE", "false").env("RUSTUP_TERM_COLOR", "always");
    // The user's own settings for rustup must not reach the test, so it gets a folder of its own.
    // rustup's proxies would look for their toolchain there, so the real programs are named.
    let cargo = Path::new(env!("CARGO"));
    command.env("CARGO", cargo).env("RUSTC", cargo.with_file_name("rustc"));
    command.env("RUSTUP_HOME", case.path("rustup-home"));
    command
}

fn bundle(case: &Case) -> Ran {
    run(&mut bundler(case, &[]), "")
}

fn installs(case: &Case) -> usize {
    std::fs::read_to_string(case.path("log")).unwrap().matches("install").count()
}

#[test_gates::needs_boj_rustc]
#[test_gates::slow]
#[test]
fn a_missing_compiler_is_installed_unless_that_is_forbidden() {
    let case = with_rustup("fn main() { let _: Vec<u8> = Vec::from(&[6u8; 1]); }");
    for flag in ["--offline", "--no-check"] {
        run(&mut bundler(&case, &[flag]), "").output();
    }
    for (name, value) in [("RUSTUP_AUTO_INSTALL", "0"), ("CARGO_NET_OFFLINE", "true")] {
        run(bundler(&case, &[]).env(name, value), "").output();
    }
    case.write("rustup-home/settings.toml", "version = \"12\"\nauto_install = \"disable\"\n");
    bundle(&case).output();
    case.write("rustup-home/settings.toml", "auto_install = \"enable\"\n");
    assert_eq!(installs(&case), 0);
    bundle(&case).assert_refused(&["Installing rustc 1.73", "main.rs:1"]);
    bundle(&case).assert_refused(&["has rustc 1.73"]);
    assert_eq!(installs(&case), 1);
    assert!(!case.path("default").exists());
}

#[test_gates::needs_boj_rustc]
#[test_gates::slow]
#[test]
fn a_failed_install_is_not_repeated_and_a_later_one_is_found() {
    let case = with_rustup("fn main() {}");
    case.write("broken", "");
    case.write("default", "stable-host");
    for _ in 0..2 {
        bundle(&case).assert_says(&["the local rustc", "rustup toolchain install 1.73"]);
    }
    assert_eq!(installs(&case), 1);
    case.write("installed", "");
    bundle(&case).assert_says(&["for boj with rustc 1.73"]);
    assert!(case.path("default").exists());
}

#[test_gates::needs_boj_rustc]
#[test_gates::slow]
#[test]
fn a_toolchain_without_its_std_is_finished_or_else_not_used() {
    let case = with_rustup("fn main() {}");
    case.write("installed", "");
    case.write("half", "");
    let forbidden = run(bundler(&case, &[]).env("RUSTUP_AUTO_INSTALL", "0"), "");
    forbidden.assert_says(&["the local rustc"]);
    forbidden.output();
    bundle(&case).assert_says(&["Installing rustc 1.73", "for boj with rustc 1.73"]);
}
