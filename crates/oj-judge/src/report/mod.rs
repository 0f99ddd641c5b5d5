//! Shows a judged run: its verdict, and all that helps to see why.

mod evidence;
pub mod json;
mod panic;
pub mod summary;
mod tally;

pub use json::Format;
pub use tally::Tally;

use crate::build::{DebugBuild, Helpers};
use crate::judge::{Judgement, Referee, Ruling, Verdict};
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

pub struct Reporter<'a> {
    solution: &'a Solution,
    settings: &'a Settings,
    helpers: &'a Helpers,
    /// The build that is judged, if that is the debug build and not the bundle.
    judged_build: Option<&'a DebugBuild>,
    /// Built for the first failure. It holds `None` if it could not be.
    second_build: OnceCell<Option<DebugBuild>>,
    /// Whether the program's lines are a bundle's, and not the user's own.
    pub is_bundle: bool,
    pub format: Format,
    /// The width of the column of names.
    pub width: usize,
}

/// How much of a run is shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    Line,
    /// Also the reason for its verdict, such as the checker's message.
    Reason,
    /// Also its input and output, and what the debug build finds.
    Full,
}

impl<'a> Reporter<'a> {
    /// Removes the output of earlier runs, so that none can be taken for a new one.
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

    /// Shows all of a run on a sample in the solution's own folder.
    pub fn show(&self, sample: &Sample, judgement: &Judgement) -> Result<()> {
        self.show_test(&Test::of_saved(sample, self.solution), judgement, Depth::Full, || ())
    }

    /// `quieten` waits for the programs that are being measured, which a debug run would disturb.
    pub fn show_test(
        &self,
        test: &Test,
        judgement: &Judgement,
        depth: Depth,
        quieten: impl FnOnce(),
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
        let ruling = finding.announce(self.solution.judge.as_ref());
        say(format_args!("  {name}{padding} {milliseconds:5} ms {memory}  {ruling}"));
        if depth != Depth::Line && !finding.detail.is_empty() {
            say(&finding.detail);
        }
        if depth != Depth::Full {
            return Ok(());
        }
        let (sample, is_bundle) = (&test.read()?, self.is_bundle);
        Evidence { solution: self.solution, test, sample, judgement, is_bundle }.show()?;
        if let Ruling::Verdict(Verdict::WrongAnswer | Verdict::RuntimeError) = finding.ruling {
            let _step = Step::start("Trying the debug build");
            quieten();
            // The verdict stands even if it cannot be explained.
            match self.find_panic(sample, judgement) {
                Ok(Some(panic)) => say(indented(&format!("the debug build panics: {panic}"))),
                Ok(None) => {}
                Err(error) => warn(format_args!("cannot run the debug build: {error:#}")),
            }
        }
        Ok(())
    }

    fn find_panic(&self, sample: &Sample, judgement: &Judgement) -> Result<Option<Panic>> {
        let source = &self.solution.target.source;
        // A debug build that gave a wrong answer has shown that it does not panic.
        if self.judged_build.is_some() && judgement.finding.ruling != Verdict::RuntimeError.into() {
            return Ok(None);
        }
        let settings = roomier(self.settings);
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

/// Limits for a debug build, which is slower and needs more stack.
fn roomier(settings: &Settings) -> Settings {
    Settings {
        time_limit_seconds: 2.0 * settings.time_limit_seconds + 1.0,
        memory_limit_mb: settings.memory_limit_mb.saturating_add(256),
        stack: None,
        ..settings.clone()
    }
}
