//! One solution on its tests, from the heading to the summary.

use super::judging::Judging;
use super::{build_all, pick, Options};
use crate::caveats::Caveats;
use crate::full::build::{self, DebugBuild, Helpers};
use crate::full::helper::{FoundHelper, Role};
use crate::full::judge::Referee;
use crate::full::process::Program;
use crate::full::report::{summary, Reporter, Tally};
use crate::full::suite::Suite;
use crate::progress::Step;
use crate::project::{Repository, Settings, Solution};
use crate::terminal::{note, say};
use crate::text::{count, printable, shown};
use anyhow::Result;
use oj_bundler::Bundle;
use std::env;
use std::path::Path;
use unicode_width::UnicodeWidthStr;

pub struct Trial<'a> {
    suite: Suite,
    settings: Settings,
    jury: Vec<FoundHelper>,
    options: &'a Options,
}

/// A checked bundle that has passed every test.
pub struct Passed {
    pub bundle: Bundle,
    pub caveats: Caveats,
    /// Such as "a passed 3 samples".
    success: String,
}

impl<'a> Trial<'a> {
    /// Finds the tests, and prints the heading.
    pub fn start(
        repository: &Repository,
        solution: &Solution,
        options: &'a Options,
        tally: &mut Tally,
    ) -> Result<Self> {
        let solution = options.applied_to(solution.clone());
        let mut suite = Suite::find(&solution, options.tests.as_deref())?;
        let (name, settings) = (&solution.name, suite.solution.settings()?);
        if let Some(wanted) = &options.sample {
            suite.tests = vec![pick::named(&suite.tests, wanted, name)?];
        }
        let jury = repository.jury(&suite.solution)?;
        *tally = Tally::of(&suite);
        say(format_args!("{name}: {}, {}", tally.count(tally.total), settings.limits_in_words()));
        suite.notes.iter().for_each(say);
        Ok(Self { suite, settings, jury, options })
    }

    pub fn of_debug_build(&self, tally: &mut Tally) -> Result<Caveats> {
        let (solution, settings) = (&self.suite.solution, &self.settings);
        let debug_build = || DebugBuild::of(solution, settings);
        let (build, helpers) = build_all(solution, settings, &self.jury, debug_build)?;
        if !build.warnings.is_empty() {
            note(build.warnings.trim_end());
        }
        let mut program = build.program.clone();
        program.backtrace = env::var_os("RUST_BACKTRACE");
        self.judge(&program, helpers, Some(&build), tally)?;
        let (caveats, success) = (self.conclude(tally)?, summary::success(tally));
        say(format_args!("{} {success} in its debug build{caveats}", solution.name));
        Ok(caveats)
    }

    pub fn of_bundle(&self, tally: &mut Tally) -> Result<Passed> {
        let (solution, settings) = (&self.suite.solution, &self.settings);
        let bundle = || build::bundle(solution, settings, &self.options.style);
        let (built, helpers) = build_all(solution, settings, &self.jury, bundle)?;
        self.judge(&built.program, helpers, None, tally)?;
        let caveats = Caveats::of(&built.bundle).join(self.conclude(tally)?);
        let success = format!("{} {}", solution.name, summary::success(tally));
        Ok(Passed { bundle: built.bundle, caveats, success })
    }

    fn judge(
        &self,
        program: &Program,
        mut helpers: Helpers,
        debug_build: Option<&DebugBuild>,
        tally: &mut Tally,
    ) -> Result<()> {
        let Self { suite, settings, options, .. } = self;
        // Its runs share a folder, where one could spoil another's file, and so pass a wrong answer.
        helpers.take_turns(Role::Checker);
        let referee = Referee { program, settings, helpers: &helpers };
        let mut reporter = Reporter::new(&suite.solution, referee, debug_build);
        let widths = suite.tests.iter().map(|test| printable(&test.name).width());
        reporter.width = widths.max().unwrap_or(0);
        reporter.format = options.message_format;
        let step = Step::start(tally.progress());
        Judging { referee, reporter, options, tally, step }.run(&suite.tests)
    }

    fn conclude(&self, tally: &Tally) -> Result<Caveats> {
        let mut caveats = summary::conclude(&self.suite.solution, tally)?;
        let skipped = &self.suite.leftovers.skipped;
        if !skipped.is_empty() {
            caveats.add(format!("{} skipped", count(skipped.len(), "file")));
        }
        Ok(caveats)
    }
}

impl Passed {
    pub fn in_words(&self) -> String {
        format!("{}{}", self.success, self.caveats)
    }

    pub fn with_advice_to_paste(&self, path: &Path) -> String {
        format!("{}; paste {}{}", self.success, shown(path), self.caveats)
    }
}
