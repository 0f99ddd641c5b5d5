//! One test for each file under `tests/cases`.

mod support;

use std::process::Command;

use libtest_mimic::{Arguments, Trial};
use support::Case;

fn main() {
    let mut trials = Vec::new();
    for folder in support::cases().read_dir().unwrap().flatten().filter(|it| it.path().is_dir()) {
        let kind = folder.file_name().into_string().unwrap();
        for path in folder.path().read_dir().unwrap().flatten().map(|file| file.path()) {
            let name = format!("{kind}/{}", path.file_stem().unwrap().display());
            let trial = Trial::test(name, move || {
                check(&Case::read(path));
                Ok(())
            });
            trials.push(trial.with_ignored_flag(kind == "atcoder"));
        }
    }
    trials.sort_by(|a, b| a.name().cmp(b.name()));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn check(case: &Case) {
    if case.setting("refuse").is_some() {
        return case.bundle(&[]).assert_refused(&case.words("refuse"));
    }
    // Published crates are pinned, so their recorded output stands in for a slow build.
    if case.setting("depends").is_none() {
        assert_eq!(
            case.run_original(),
            case.stream("stdout"),
            "the original differs from the case"
        );
    }
    // Unchecked, a bundle has nothing to fall back on. Only a checked one is shaken by types.
    let mut styles = vec![&[][..], &["--minify"]];
    if case.setting("needs").is_none() && case.setting("tolerates").is_none() {
        styles.push(&["--minify", "--no-check"]);
    }
    let older_rustc = std::env::var_os("BOJ_RUSTC");
    let mut seen = Vec::new();
    for flags in styles {
        let ran = case.bundle(flags);
        if case.setting("tolerates").is_some() && !ran.success {
            return ran.assert_refused(&[".rs:"]);
        }
        let source = ran.output();
        if let (Some(limit), ["--minify"]) = (case.setting("limit"), flags) {
            assert!(source.len() <= limit.parse().unwrap(), "it is {} bytes", source.len());
        }
        if let (Some(rustc), Some(_), ["--minify"]) = (&older_rustc, case.setting("older"), flags) {
            let printed = case.run_bundle_with(Command::new(rustc), &source, "-O");
            assert_eq!(printed, case.stream("stdout"), "on the older rustc:\n{source}");
        }
        if seen.contains(&source) {
            continue;
        }
        seen.push(source.clone());
        assert_eq!(
            case.run_bundle(&source, "-O"),
            case.stream("stdout"),
            "with {flags:?}:\n{source}"
        );

        // A published crate may have such a name for reasons of its own.
        let own = if case.setting("depends").is_none() { source.as_str() } else { "" };
        let names = own.split(|c: char| !c.is_alphanumeric() && c != '_');
        let is_dead = |name: &&str| name.to_lowercase().contains("dead_") && *name != "dead_code";
        assert_eq!(names.filter(is_dead).collect::<Vec<_>>(), [""; 0], "in:\n{source}");
        let comments = if flags.is_empty() { case.words("comments") } else { Vec::new() };
        for word in case.words("keeps").into_iter().chain(comments) {
            assert!(source.contains(word), "no `{word}` in:\n{source}");
        }
    }
}
