//! Builds solutions, judges them on their tests, and says how they did.

mod judging;
mod options;
mod pick;
mod side_by_side;

pub use judging::usual_jobs;
pub use options::Options;

use crate::bundle::NOT_COPIED;
use crate::caveats::Caveats;
use crate::full::build::{self, DebugBuild, Helpers};
use crate::full::helper::{FoundHelper, Role};
use crate::full::judge::{Referee, Verdict};
use crate::full::process::Program;
use crate::full::report::{json, summary, Format, Reporter, Tally};
use crate::full::suite::Suite;
use crate::progress::Step;
use crate::project::{Purpose, Repository, Selection, Settings, Solution};
use crate::terminal::{note, say, warn};
use crate::text::{count, printable, shown};
use anyhow::Result;
use judging::Judging;
use oj_bundler::Bundle;
use std::env;
use std::io::{stderr, stdout, IsTerminal};
use std::path::Path;
use unicode_width::UnicodeWidthStr;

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
        let result = solution.and_then(|it| test(repository, it, options, &mut tally));
        json::summary(options.message_format, Some(name), &tally, result.as_ref());
        has_summary = true;
        result
    });
    if let (Err(error), false) = (&passed, has_summary) {
        json::early_error(options.message_format, error);
    }
    if passed.is_err() && options.copy {
        warn(NOT_COPIED);
    }
    let passed = passed?;
    if selection.all {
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
    let built = build::beside_helpers(solution, settings, helpers, build_solution);
    if built.as_ref().is_err_and(build::is_compile_error) {
        say(format_args!("  {}", Verdict::CompileError.announce(solution.judge.as_ref())));
    }
    built
}

fn test(
    repository: &Repository,
    solution: Solution,
    options: &Options,
    tally: &mut Tally,
) -> Result<Caveats> {
    let mut suite = Suite::find(&options.applied_to(solution), options.tests.as_deref())?;
    let solution = &suite.solution;
    let (name, settings) = (&solution.name, &solution.settings()?);
    if let Some(wanted) = &options.sample {
        suite.tests = vec![pick::named(&suite.tests, wanted, name)?];
    }
    let jury = repository.jury(solution)?;
    *tally = Tally::of(&suite);
    say(format_args!("{name}: {}, {}", tally.count(tally.total), settings.limits_in_words()));
    suite.notes.iter().for_each(say);

    let mut judge = |program: &Program, mut helpers: Helpers, debug_build| {
        // Its runs share a folder, where one could spoil another's file, and so pass a wrong answer.
        helpers.take_turns(Role::Checker);
        let referee = Referee { program, settings, helpers: &helpers };
        let mut reporter = Reporter::new(solution, referee, debug_build);
        let widths = suite.tests.iter().map(|test| printable(&test.name).width());
        reporter.width = widths.max().unwrap_or(0);
        reporter.format = options.message_format;
        let step = Step::start(tally.progress());
        Judging { referee, reporter, options, tally, step }.run(&suite.tests)?;
        let mut caveats = summary::conclude(solution, tally)?;
        if !suite.leftovers.skipped.is_empty() {
            caveats.add(format!("{} skipped", count(suite.leftovers.skipped.len(), "file")));
        }
        anyhow::Ok(caveats)
    };

    if options.debug {
        let debug_build = || DebugBuild::of(solution, settings);
        let (build, helpers) = build_all(solution, settings, &jury, debug_build)?;
        if !build.warnings.is_empty() {
            note(build.warnings.trim_end());
        }
        let mut program = build.program.clone();
        program.backtrace = env::var_os("RUST_BACKTRACE");
        let caveats = judge(&program, helpers, Some(&build))?;
        say(format_args!("{name} {} in its debug build{caveats}", summary::success(tally)));
        return Ok(caveats);
    }

    let bundle = || build::bundle(solution, settings, &options.style);
    let (built, helpers) = build_all(solution, settings, &jury, bundle)?;
    let caveats = Caveats::of(&built.bundle).join(judge(&built.program, helpers, None)?);
    let (success, path) = (summary::success(tally), &solution.bundle_path);
    if options.copy {
        copy(&built.bundle, path, options.message_format);
    }
    match options.sample {
        Some(_) => say(format_args!("{name} {success}{caveats}")),
        None => say(format_args!("{name} {success}; paste {}{caveats}", shown(path))),
    }
    Ok(caveats)
}

fn copy(bundle: &Bundle, path: &Path, format: Format) {
    // The request to the terminal (OSC 52) could then only go among the JSON.
    if format == Format::Json && stdout().is_terminal() && !stderr().is_terminal() {
        warn(format_args!("the only terminal is kept for JSON; {NOT_COPIED}"));
    } else {
        crate::bundle::copy(bundle, path);
    }
}
