//! Builds solutions, judges them on their tests, and says how they did.

mod judging;
mod options;
mod pick;
mod trial;

pub use judging::usual_jobs;
pub use options::Options;

use crate::build::{self, CannotBuild, Helpers};
use crate::bundle::NOT_COPIED;
use crate::caveats::Caveats;
use crate::helper::FoundHelper;
use crate::judge::Verdict;
use crate::project::{Purpose, Repository, Selection, Settings, Solution};
use crate::report::{json, Format, Tally};
use crate::terminal::{say, warn};
use crate::text::count;
use anyhow::{Context, Result};
use oj_bundler::Bundle;
use std::io::{stderr, stdout, IsTerminal};
use std::path::Path;
use trial::{Passed, Trial};

pub fn test_each(selection: &Selection, options: &Options) -> Result<()> {
    let purpose = if options.debug { Purpose::Other } else { Purpose::NewBundle };
    let skip = |names: Vec<&str>| {
        if !names.is_empty() {
            say(format_args!("skipped, for lack of samples: {}", names.join(", ")));
        }
    };
    let mut has_summary = false;
    let passed = selection.try_each(purpose, skip, |repository, name, solution| {
        let mut tally = Tally::default();
        let result = solution.and_then(|it| test(repository, &it, options, &mut tally));
        if !result.as_ref().is_err_and(|error| selection.skips(error)) {
            json::summary(options.message_format, Some(name), &tally, result.as_ref());
            has_summary = true;
        }
        result
    });
    if let (Err(error), false) = (&passed, has_summary) {
        json::early_error(options.message_format, error);
    }
    if passed.is_err() && options.copy {
        warn(NOT_COPIED);
    }
    let passed = passed?;
    if selection.is_several() {
        let solutions = count(passed.len(), "solution");
        let caveats = passed.into_iter().fold(Caveats::default(), Caveats::join);
        say(format_args!("{solutions} passed{caveats}"));
    }
    Ok(())
}

/// Builds a solution and its helpers, and gives the verdict CE where that is due.
pub fn build_all<T>(
    solution: &Solution,
    settings: &Settings,
    helpers: &[FoundHelper],
    build_solution: impl FnOnce() -> Result<T>,
) -> Result<(T, Helpers)> {
    build::beside_helpers(solution, settings, helpers, || with_verdict(solution, build_solution()))
}

/// The end of a solution's build, with the verdict CE where that is due.
fn with_verdict<T>(solution: &Solution, built: Result<T>) -> Result<T> {
    if built.as_ref().is_err_and(build::is_compile_error) {
        say(format_args!("  {}", Verdict::CompileError.announce(solution.judge.as_ref())));
    }
    built.with_context(|| CannotBuild::solution(solution))
}

fn test(
    repository: &Repository,
    solution: &Solution,
    options: &Options,
    tally: &mut Tally,
) -> Result<Caveats> {
    if options.debug {
        return Trial::start(repository, solution, options, tally)?.of_debug_build(tally);
    }
    let passed = test_bundle(repository, solution, options, tally)?;
    if options.copy {
        copy(&passed.bundle, &solution.bundle_path, options.message_format);
    }
    match options.sample {
        Some(_) => say(passed.in_words()),
        None => say(passed.with_advice_to_paste(&solution.bundle_path)),
    }
    Ok(passed.caveats)
}

/// Prints all but the last line of a pass.
pub fn test_bundle(
    repository: &Repository,
    solution: &Solution,
    options: &Options,
    tally: &mut Tally,
) -> Result<Passed> {
    Trial::start(repository, solution, options, tally)?.of_bundle(tally)
}

fn copy(bundle: &Bundle, path: &Path, format: Format) {
    // The request to the terminal (OSC 52) could then only go among the JSON.
    if format == Format::Json && stdout().is_terminal() && !stderr().is_terminal() {
        warn(format_args!("the only terminal is kept for JSON; {NOT_COPIED}"));
    } else {
        crate::bundle::copy(bundle, path);
    }
}
