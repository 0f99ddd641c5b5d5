//! Attributes that go above `#[test]` and show the test as ignored where it is not to run.
//!
//! They read the environment as this crate is compiled. Cargo tracks that, and builds the tests again when it changes.

use proc_macro::TokenStream;

/// The test runs only with `RUN_SLOW_TESTS=1`.
#[proc_macro_attribute]
pub fn slow(_: TokenStream, test: TokenStream) -> TokenStream {
    if option_env!("RUN_SLOW_TESTS") == Some("1") {
        test
    } else {
        ignore(test, "slow: set RUN_SLOW_TESTS=1")
    }
}

/// The test runs only where `BOJ_RUSTC` and `BOJ_2024_RUSTC` name BOJ's two compilers.
#[proc_macro_attribute]
pub fn needs_boj_rustc(_: TokenStream, test: TokenStream) -> TokenStream {
    let paths = [option_env!("BOJ_RUSTC"), option_env!("BOJ_2024_RUSTC")];
    if paths.iter().all(|path| path.is_some_and(|path| !path.is_empty())) {
        test
    } else {
        ignore(test, "set BOJ_RUSTC to the path of rustc 1.73, and BOJ_2024_RUSTC to that of 1.85")
    }
}

/// The test runs only where a process can mount a small disk that it alone sees.
#[proc_macro_attribute]
pub fn needs_own_mounts(_: TokenStream, test: TokenStream) -> TokenStream {
    let mut mount = std::process::Command::new("unshare");
    mount.args(["-rm", "mount", "-t", "tmpfs", "tmpfs"]).arg(std::env::temp_dir());
    if mount.output().is_ok_and(|output| output.status.success()) {
        test
    } else {
        ignore(test, "`unshare -rm` cannot mount a tmpfs here")
    }
}

/// The test is skipped by `.ci/wine`. The argument names what Wine gets wrong, such as `"CPU time"`.
#[proc_macro_attribute]
pub fn not_under_wine(fault: TokenStream, test: TokenStream) -> TokenStream {
    match option_env!("UNDER_WINE") {
        Some("1") => {
            ignore(test, &format!("Wine gets {} wrong", fault.to_string().trim_matches('"')))
        }
        _ => test,
    }
}

fn ignore(test: TokenStream, reason: &str) -> TokenStream {
    // Both gates may ignore one test, and rustc warns of the second attribute.
    let attributes = format!("#[allow(unused_attributes)] #[ignore = {reason:?}]");
    let mut tokens: TokenStream = attributes.parse().expect("these are attributes");
    tokens.extend(test);
    tokens
}
