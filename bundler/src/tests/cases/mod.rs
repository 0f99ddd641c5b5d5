//! Runs the cases under `tests/cases` that need neither Cargo nor the check. Each is bundled in
//! memory and compiled by calling rustc directly, which is much quicker than running the command.
//!
//! `manifests.rs` reads a case's manifests in place of Cargo.

mod manifests;
#[allow(dead_code)]
#[path = "../../../tests/support/running.rs"]
mod running;
#[allow(dead_code)]
#[path = "../../../tests/support/text.rs"]
mod text;

use std::thread;

use self::text::{all_cases, CaseText};
use super::MemoryFiles;
use crate::base::error::Result;
use crate::base::options::Style;
use crate::emit::{self, Recipe};
use crate::front::{self, Libraries};
use crate::project::crates::{Crates, SOLUTION};

/// The cases are split between two tests, so that they run in parallel.
#[test]
fn the_cases_of_inlining_pass() {
    check_all(|name| name.starts_with("inline/") || name.starts_with("meaning/"));
}

#[test]
fn the_other_cases_pass() {
    check_all(|name| !name.starts_with("inline/") && !name.starts_with("meaning/"));
}

/// A case that cannot run in memory is left to the slow tests. This test guards against a change
/// that silently leaves most cases to them.
#[test]
fn most_cases_that_need_no_command_fit_in_memory() {
    let mut cases = all_cases();
    cases.retain(|_, case| !needs_command(case));
    let fitting = cases.values().filter_map(crates_in_memory).count();
    println!("{fitting} of {} cases fit", cases.len());
    assert!(fitting * 2 > cases.len());
}

fn check_all(is_chosen: fn(&str) -> bool) {
    let mut failed = Vec::new();
    for (name, case) in all_cases().into_iter().filter(|(name, _)| is_chosen(name)) {
        let thread =
            thread::Builder::new().name(name.clone()).stack_size(crate::bundler::STACK_SIZE);
        let check = move || crates_in_memory(&case).map(|crates| check(&case, crates)).is_some();
        if thread.spawn(check).unwrap().join().is_err() {
            failed.push(name);
        }
    }
    assert_eq!(failed, [""; 0], "these cases failed");
}

/// Returns the case's crates, or `None` if the case needs the command, Cargo or the check.
fn crates_in_memory(case: &CaseText) -> Option<Crates> {
    if needs_command(case) {
        return None;
    }
    manifests::crates(&case.saved_files())
}

/// Whether the case's settings ask for a command-line argument, the check or a published crate.
fn needs_command(case: &CaseText) -> bool {
    let has_arguments = case.setting("args").is_some_and(|args| args != "--minify");
    let needs_check =
        case.setting("needs") == Some("the check") || case.setting("unchecked").is_some();
    has_arguments || needs_check || case.setting("depends").is_some()
}

fn check(case: &CaseText, crates: Crates) {
    let bundles = bundle(case, crates);
    if case.setting("refuse").is_some() {
        let error = bundles.err().expect("it was not refused");
        return case.assert_has("refuse", &error.to_string());
    }
    let Bundles { readable, minified } = bundles.unwrap();
    // A case that needs shaking by types keeps dead code here, but must still print the same.
    if case.setting("needs") != Some("types") {
        case.assert_shaken(&readable);
        case.assert_shaken(&minified);
    }
    case.assert_has("comments", &readable);
    // Optimisation would double the time, so only the `cfg` of a release build is used.
    let printed = case.run_bundle(&minified, "-Cdebug-assertions=off");
    assert_eq!(printed, case.stream("stdout"), "in:\n{minified}");
}

struct Bundles {
    readable: String,
    minified: String,
}

fn bundle(case: &CaseText, crates: Crates) -> Result<Bundles> {
    let files = case.saved_files().into_iter().map(|(name, text)| (name.into(), text));
    let edition = crates[SOLUTION].edition;
    let program = front::read(crates, edition, Libraries::Named, &MemoryFiles(files.collect()))?;
    let print = |style: Style| -> Result<String> {
        Ok(emit::draft(&program, &Recipe::new(&style))?.printed.source)
    };
    let minified = print(Style { minify: true, ..Style::default() })?;
    Ok(Bundles { readable: print(Style::default())?, minified })
}
