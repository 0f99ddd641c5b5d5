//! The work of the command `test`: builds solutions, judges them on their tests, and reports.
//!
//! It takes the selected solutions and the [`Options`], prints the results, and fails unless all
//! pass. It also leaves a [`Run`] for each solution, which `test --watch` and `contest` act on.
//! Before a pass is announced or a bundle is copied, `gate` checks that no file has changed since
//! it was read, so a pass always describes the code that is on disk.
//!
//! - `test_run.rs` takes one solution from finding its tests to the summary.
//! - `scheduler.rs` decides which tests run in parallel, and which alone.
//! - `last_pass.rs` lets `test --all` skip a solution that is unchanged since it passed.
//! - `options.rs` has the flags, `pick.rs` resolves `--sample`, and `run.rs` defines [`Run`].
//! - `verification.rs` prints the table for programs that verify a library.

mod last_pass;
mod options;
mod pick;
mod run;
mod scheduler;
mod test_run;
mod verification;

pub use options::Options;
pub use run::{CopyableBundle, Outcome, Run};
pub use scheduler::usual_jobs;

use crate::build::{self, CannotBuild, Helpers};
use crate::bundle::NOT_COPIED;
use crate::caveats::Caveats;
use crate::gate;
use crate::helper::FoundHelper;
use crate::judge::Verdict;
use crate::project::{NoTests, Purpose, Repository, Selection, Settings, Solution};
use crate::report::{json, Format, Tally};
use crate::terminal::{say, warn};
use crate::text::count;
use anyhow::{Context, Result};
use last_pass::LastPass;
use std::cell::{OnceCell, RefCell};
use std::io::{stderr, stdout, IsTerminal};
use test_run::{NotRun, Passed, TestRun};
use verification::Verification;

/// Judges each selected solution, and appends a [`Run`] for it to `runs`.
pub fn test_each(selection: &Selection, options: &Options, runs: &mut Vec<Run>) -> Result<()> {
    let purpose = if options.debug { Purpose::Other } else { Purpose::NewBundle };
    let for_selection = OnceCell::new();
    let verification = RefCell::new(Verification::default());
    let unchanged = RefCell::new(Vec::new());
    let skip = |mut names: Vec<&str>| {
        names.retain(|name| !verification.borrow().has(name));
        if !names.is_empty() {
            say(format_args!("skipped, for lack of samples: {}", names.join(", ")));
        }
        verification.borrow().show(&unchanged.borrow());
    };
    let mut has_summary = false;
    let passed = selection.try_each(purpose, skip, |repository, name, solution| {
        let options = for_selection.get_or_init(|| options.for_selection(selection, repository));
        let mut tally = Tally::default();
        let mut judge = |solution| test(repository, name, solution, options, &mut tally, runs);
        let result = match solution {
            Ok(it) if selection.all => verification.borrow_mut().count(it, |it| judge(Ok(it))),
            other => judge(other),
        };
        if result.is_ok() && tally.is_unchanged {
            unchanged.borrow_mut().push(name.to_owned());
        }
        let edition = runs.last().and_then(|run| Some(run.bundle.as_ref()?.edition));
        if !result.as_ref().is_err_and(|error| selection.skips(error)) {
            json::summary(options.message_format, Some(name), &tally, result.as_ref(), edition);
            has_summary = true;
        }
        result
    });
    if let (Err(error), false) = (&passed, has_summary) {
        json::general_error(options.message_format, error);
    }
    if passed.is_err() && options.copy && runs.iter().all(|run| run.bundle.is_none()) {
        warn(NOT_COPIED);
    }
    let passed = passed?;
    if selection.is_several() {
        // An earlier solution may have changed while the later ones ran.
        let current = runs.iter().try_for_each(|run| Ok(gate::check(&run.record)?));
        current.inspect_err(|error| json::general_error(options.message_format, error))?;
        let solutions = count(passed.len(), "solution");
        let split = match unchanged.borrow().len() {
            0 => String::new(),
            number => format!(": {} now, {number} unchanged and not run", passed.len() - number),
        };
        let mut caveats = passed.into_iter().fold(Caveats::default(), Caveats::join);
        if let unverified @ 1.. = verification.borrow().unverified() {
            caveats.add(format!("{unverified} not verified"));
        }
        say(format_args!("{solutions} passed{split}{caveats}"));
    }
    Ok(())
}

/// Builds a solution and its helpers in parallel. Prints the verdict CE if the solution does not
/// compile.
pub fn build_all<T>(
    solution: &Solution,
    settings: &Settings,
    helpers: &[FoundHelper],
    build_solution: impl FnOnce() -> Result<T>,
) -> Result<(T, Helpers)> {
    build::beside_helpers(solution, settings, helpers, || with_verdict(solution, build_solution()))
}

/// Passes on the result of a solution's build. Prints the verdict CE for a compile error, and adds
/// [`CannotBuild`] to any error.
fn with_verdict<T>(solution: &Solution, built: Result<T>) -> Result<T> {
    if built.as_ref().is_err_and(build::is_compile_error) {
        say(format_args!("  {}", Verdict::CompileError.announce(solution.judge.as_ref())));
    }
    built.with_context(|| CannotBuild::solution(solution))
}

/// Judges one solution as `test` does, and appends its [`Run`] to `runs`.
pub fn test_one(
    repository: &Repository,
    solution: &Solution,
    options: &Options,
    runs: &mut Vec<Run>,
) -> Result<()> {
    let name = &solution.name;
    test(repository, name, Ok(solution.clone()), options, &mut Tally::default(), runs).map(drop)
}

/// Judges one solution and appends its [`Run`], even if `solution` is the error from opening it.
fn test(
    repository: &Repository,
    name: &str,
    solution: Result<Solution>,
    options: &Options,
    tally: &mut Tally,
    runs: &mut Vec<Run>,
) -> Result<Caveats> {
    let (mut record, mut bundle) = Default::default();
    let result = solution.and_then(|solution| {
        let result = judge_and_copy(repository, &solution, options, tally, &mut bundle);
        record = solution.record();
        result
    });
    let error = result.as_ref().err();
    let has_results =
        (tally.ran() > 0 || tally.is_unchanged) && !error.is_some_and(|it| it.is::<CannotBuild>());
    let is_complete =
        has_results || error.is_some_and(|it| it.is::<NotRun>() || it.is::<NoTests>());
    let outcome = error.map_or(Outcome::Passed, |error| Outcome::of_failure(error, tally));
    runs.push(Run { name: name.into(), record, is_complete, outcome, bundle });
    result
}

/// Judges a solution, copies its bundle under `--copy`, and prints the last line of a pass.
///
/// Sets `copyable` if the bundle may be copied: it passed, or it compiles but could not be run for
/// lack of an interactor.
fn judge_and_copy(
    repository: &Repository,
    solution: &Solution,
    options: &Options,
    tally: &mut Tally,
    copyable: &mut Option<CopyableBundle>,
) -> Result<Caveats> {
    if options.debug {
        LastPass::forget(solution);
        let test_run = TestRun::start(repository, solution, options, tally);
        let passed = through_gate(solution, test_run.and_then(|it| it.judge_debug_build(tally)))?;
        say(passed.last_line);
        return Ok(passed.caveats);
    }
    let passed = test_bundle(repository, solution, options, tally);
    *copyable = match &passed {
        Ok(passed) => Some(CopyableBundle::of(&passed.bundle, &solution.bundle_path)),
        Err(error) => error.downcast_ref().map(|it: &NotRun| it.bundle.clone()),
    };
    if let (Some(bundle), true) = (&copyable, options.copy) {
        copy(bundle, options.message_format);
    }
    let passed = passed?;
    match options.sample {
        Some(_) => say(passed.in_words()),
        None => say(passed.with_advice_to_paste(&solution.bundle_path)),
    }
    Ok(passed.caveats)
}

/// Judges a solution's bundle, and stores the pass for `test --all`. The caller prints the last
/// line. Fails if any file has changed since it was read.
pub fn test_bundle(
    repository: &Repository,
    solution: &Solution,
    options: &Options,
    tally: &mut Tally,
) -> Result<Passed> {
    let test_run = TestRun::start(repository, solution, options, tally);
    let passed = through_gate(solution, test_run.and_then(|it| it.judge_bundle(tally)));
    match &passed {
        Ok(passed) => passed.to_remember.iter().for_each(|pass| pass.store(solution)),
        // Another process may have stored a pass while this one ran.
        Err(_) if tally.faults() > 0 => LastPass::forget(solution),
        Err(_) => {}
    }
    passed
}

/// Turns a success into an error if any file has changed since it was read. A failure stays the
/// same failure, with a warning about the change.
fn through_gate<T>(solution: &Solution, result: Result<T>) -> Result<T> {
    match (gate::pass(solution), result) {
        (Ok(()), result) => result,
        (Err(changed), Err(error)) if !error.is::<NotRun>() => {
            warn(changed);
            Err(error)
        }
        (Err(changed), _) => Err(changed.into()),
    }
}

/// Puts a bundle on the clipboard, or warns that it cannot.
pub fn copy(bundle: &CopyableBundle, format: Format) {
    // Copying may need a terminal escape sequence (OSC 52), which would end up in the JSON.
    if format == Format::Json && stdout().is_terminal() && !stderr().is_terminal() {
        warn(format_args!("the only terminal is kept for JSON; {NOT_COPIED}"));
    } else {
        crate::bundle::copy(&bundle.source, &bundle.path);
    }
}
