//! Runs each case file under `tests/cases` end to end, through the command, Cargo and rustc.
//! `tests/cases/README.md` describes the format and the settings of a case.

mod support;

use std::env;
use std::process::Command;

use libtest_mimic::{Arguments, Trial};
use rustc_version::Version;
use support::Case;

/// The cases that run without `RUN_SLOW_TESTS=1`. Most of them cover code that the in-memory tests
/// in `src/tests/` cannot reach.
const QUICK: [&str; 11] = [
    "inline/build-script",
    "macros/precedence",
    "meaning/gen-is-stringified",
    "meaning/tail-temporary-solution",
    "refuse/type-error",
    "refuse/which-binary",
    "registry/rustc-hash",
    "shake/inferred-impl",
    "tight/own-modules",
    "typed/method-of-same-name",
    "valid/difference-that-never-runs",
];

const READABLE: &[&str] = &[];
const MINIFIED: &[&str] = &["--minify"];
/// With these flags no remedy can repair the first draft, and the bundle is not shaken by types.
const UNCHECKED: &[&str] = &["--minify", "--no-check"];

fn main() {
    let runs_slow = env::var_os("RUN_SLOW_TESTS").is_some_and(|it| it == "1");
    let rustc = rustc_version::version().unwrap();
    let cases = support::all_cases();
    for name in QUICK {
        assert!(cases.contains_key(name), "there is no case {name}");
    }
    let mut trials = Vec::new();
    for (name, case) in &cases {
        let first_without = case.setting("before").map(|it| it.parse::<Version>().unwrap());
        let is_valid = first_without.is_none_or(|first| rustc.minor < first.minor);
        let runs = is_valid && (runs_slow || QUICK.contains(&name.as_str()));
        trials.push(trial(name, name, check).with_ignored_flag(!runs));
        // A change of edition needs rustc's lints, so the in-memory tests skip such a case. It gets
        // a cheap test here when its full test does not run.
        let is_plain = ["depends", "needs", "refuse"].iter().all(|it| case.setting(it).is_none());
        if case.setting("editions").is_some() && is_plain && !runs {
            trials.push(trial(&format!("{name}/unchecked"), name, check_unchecked));
        }
        if case.setting("older").is_some() {
            let has_older_rustc = is_set(case.boj_rustc_variable());
            let older = trial(&format!("{name}/older-rustc"), name, check_on_older_rustc);
            trials.push(older.with_ignored_flag(!(runs && has_older_rustc)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn is_set(variable: &str) -> bool {
    env::var_os(variable).is_some_and(|it| !it.is_empty())
}

fn trial(title: &str, case: &str, check: fn(&Case)) -> Trial {
    let path = format!("{case}.txtar");
    Trial::test(title, move || {
        check(&Case::read(path));
        Ok(())
    })
}

/// Checks that the original prints the case's `stdout`, and that each style of bundle prints the
/// same, or is refused if the case says so.
fn check(case: &Case) {
    let is_refused = case.setting("refuse").is_some();
    // Published crates are pinned and slow to build, so the recorded output is trusted for them.
    if case.setting("depends").is_none() && (!is_refused || case.has_file("stdout")) {
        assert_eq!(
            case.run_original(),
            case.stream("stdout"),
            "the original differs from the case"
        );
    }
    let mut styles = vec![READABLE, MINIFIED];
    match (case.setting("unchecked"), case.setting("needs")) {
        (Some(fault), _) => check_fault_without_check(case, fault),
        (None, Some(_)) => {}
        (None, None) => styles.push(UNCHECKED),
    }
    if is_refused {
        for flags in styles {
            case.bundle(flags).assert_refused(&case.words("refuse"));
        }
    } else {
        check_bundles(case, &styles);
    }
}

fn check_bundles(case: &Case, styles: &[&[&str]]) {
    let mut seen = Vec::new();
    for &flags in styles {
        let source = case.bundle(flags).output();
        if let (Some(limit), MINIFIED) = (case.setting("limit"), flags) {
            assert!(source.len() <= limit.parse().unwrap(), "it is {} bytes", source.len());
        }
        if seen.contains(&source) {
            continue;
        }
        assert_eq!(
            case.run_bundle(&source, "-O"),
            case.stream("stdout"),
            "with {flags:?}:\n{source}"
        );
        case.assert_shaken(&source);
        if flags == READABLE {
            case.assert_has("comments", &source);
        }
        seen.push(source);
    }
}

/// Shows that the bundler is right to refuse the case: the bundle from `--no-check` has this fault,
/// which is either "differs" or one of rustc's error codes.
fn check_fault_without_check(case: &Case, fault: &str) {
    let source = case.bundle(UNCHECKED).output();
    let ran = case.try_bundle(Command::new("rustc"), &source, "-O");
    match fault {
        "differs" => {
            assert!(!ran.stderr.contains("aborting due to"), "{}", ran.stderr);
            assert_ne!(ran.stdout, case.stream("stdout"), "in:\n{source}");
        }
        error_code => ran.assert_refused(&[error_code]),
    }
}

/// Runs only the cheapest part of `check`: the `--no-check` bundle, built without optimisation.
fn check_unchecked(case: &Case) {
    let source = case.bundle(UNCHECKED).output();
    let printed = case.run_bundle(&source, "-Cdebug-assertions=off");
    assert_eq!(printed, case.stream("stdout"), "in:\n{source}");
    case.assert_shaken(&source);
}

/// Checks that the bundle prints the case's `stdout` when BOJ's compiler builds it.
fn check_on_older_rustc(case: &Case) {
    let rustc = Command::new(env::var_os(case.boj_rustc_variable()).unwrap());
    let source = case.bundle(MINIFIED).output();
    assert_eq!(case.run_bundle_with(rustc, &source, "-O"), case.stream("stdout"), "in:\n{source}");
}
