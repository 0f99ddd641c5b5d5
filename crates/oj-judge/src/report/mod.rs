//! Prints the results of tests: a line for each test, the details of failures, and a summary.
//!
//! A [`Reporter`] takes each judgement and prints it. After a WA or RE it also runs the test on a
//! debug build, since an overflow check or a backtrace often points at the bug. A [`Tally`] keeps
//! only counts and names, so that no test's input or output stays in memory.
//!
//! `evidence.rs` shows a test's input and output, and `panic.rs` reads the debug build's panic.
//! `tally.rs` counts results, `summary.rs` prints the totals, and `json.rs` prints JSON.

mod evidence;
pub mod json;
mod panic;
pub mod summary;
mod tally;

pub use json::Format;
pub use tally::Tally;

use crate::build::{DebugBuild, Helpers};
use crate::judge::{Judgement, Referee, TestStatus, Verdict};
use crate::progress::Step;
use crate::project::{Settings, Solution};
use crate::suite::samples::Sample;
use crate::suite::Test;
use crate::terminal::{say, warn};
use crate::text::{indented, printable};
use anyhow::Result;
use evidence::Evidence;
use panic::Panic;
use std::cell::OnceCell;
use std::fs;
use unicode_width::UnicodeWidthStr;

/// Prints the judged tests of one solution.
pub struct Reporter<'a> {
    solution: &'a Solution,
    settings: &'a Settings,
    helpers: &'a Helpers,
    /// Set if the program being judged is the debug build, as with `--debug`.
    judged_build: Option<&'a DebugBuild>,
    /// The debug build that is made to explain the first failure. It holds `None` if building
    /// failed.
    second_build: OnceCell<Option<DebugBuild>>,
    /// Whether line numbers in the program's panics refer to the bundle instead of the user's
    /// files.
    pub is_bundle: bool,
    pub format: Format,
    /// The width of the column of test names.
    pub width: usize,
}

/// How much of a test's result is shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// Only the line with its name, time, memory and verdict.
    Line,
    /// Also the reason for its verdict, such as the checker's message.
    Reason,
    /// Also its input and output, and what the debug build finds.
    Full,
}

impl<'a> Reporter<'a> {
    /// Creates a reporter. Removes the saved output of earlier runs, so that it cannot be mistaken
    /// for new output.
    pub fn new(
        solution: &'a Solution,
        settings: &'a Settings,
        helpers: &'a Helpers,
        judged_build: Option<&'a DebugBuild>,
    ) -> Self {
        let _ = fs::remove_dir_all(evidence::folder(solution));
        let (second_build, format) = (OnceCell::new(), Format::Human);
        let is_bundle = judged_build.is_none();
        Self {
            solution,
            settings,
            helpers,
            judged_build,
            second_build,
            is_bundle,
            format,
            width: 0,
        }
    }

    /// Prints the full result for a sample that is saved in the solution's own folder.
    pub fn show(&self, sample: &Sample, judgement: &Judgement) -> Result<()> {
        self.show_test(&Test::of_saved(sample, self.solution), judgement, Depth::Full, || ())
    }

    /// Prints one test's result to the given depth.
    ///
    /// Calls `wait_until_idle` before it tries the debug build. That function must wait for any
    /// tests that are still running, since the build would disturb their measurements.
    pub fn show_test(
        &self,
        test: &Test,
        judgement: &Judgement,
        depth: Depth,
        wait_until_idle: impl FnOnce(),
    ) -> Result<()> {
        json::test(self.format, &self.solution.name, test, judgement);
        let Judgement { finding, usage, .. } = judgement;
        let name = printable(&test.name);
        let padding = " ".repeat(self.width.saturating_sub(name.width()));
        let milliseconds = usage.cpu.as_millis();
        let memory = match usage.peak_bytes {
            Some(bytes) => format!("{:7} KB", bytes / 1024),
            None => format!("{:>7} KB", "?"),
        };
        let status = finding.announce(self.solution.judge.as_ref());
        say(format_args!("  {name}{padding} {milliseconds:5} ms {memory}  {status}"));
        if depth != Depth::Line && !finding.detail.is_empty() {
            say(&finding.detail);
        }
        if depth != Depth::Full {
            return Ok(());
        }
        let (sample, is_bundle) = (&test.read()?, self.is_bundle);
        Evidence { solution: self.solution, test, sample, judgement, is_bundle }.show()?;
        if let TestStatus::Verdict(Verdict::WrongAnswer | Verdict::RuntimeError) = finding.status {
            let _step = Step::start("Trying the debug build");
            wait_until_idle();
            // The verdict stands even if it cannot be explained.
            match self.find_panic(sample, judgement) {
                Ok(Some(panic)) => say(indented(&format!("the debug build panics: {panic}"))),
                Ok(None) => {}
                Err(error) => warn(format_args!("cannot run the debug build: {error:#}")),
            }
        }
        Ok(())
    }

    /// Runs the debug build on `sample`, building it if necessary, and returns its panic if it has
    /// one.
    fn find_panic(&self, sample: &Sample, judgement: &Judgement) -> Result<Option<Panic>> {
        let source = &self.solution.target.source;
        // If the debug build itself gave the wrong answer, we already know that it does not panic.
        if self.judged_build.is_some() && judgement.finding.status != Verdict::RuntimeError.into() {
            return Ok(None);
        }
        let settings = with_debug_limits(self.settings);
        let second_build = || {
            let built = DebugBuild::of(self.solution, &settings);
            built.inspect_err(|error| warn(format_args!("there is no debug build: {error:#}"))).ok()
        };
        let build =
            self.judged_build.or_else(|| self.second_build.get_or_init(second_build).as_ref());
        let Some(build) = build else { return Ok(None) };
        let mut program = build.program.clone();
        program.backtrace = Some("1".into());
        let referee = Referee { program: &program, settings: &settings, helpers: self.helpers };
        let Some(job) = referee.run_for_a_crash(sample)? else { return Ok(None) };
        let stderr = job.whole_stderr()?;
        Ok(Panic::first_in(&String::from_utf8_lossy(&stderr), build, source))
    }
}

/// Returns higher limits for a debug build, which is slower and needs more stack.
fn with_debug_limits(settings: &Settings) -> Settings {
    Settings {
        time_limit_seconds: 2.0 * settings.time_limit_seconds + 1.0,
        memory_limit_mb: settings.memory_limit_mb.saturating_add(256),
        stack: None,
        ..settings.clone()
    }
}
