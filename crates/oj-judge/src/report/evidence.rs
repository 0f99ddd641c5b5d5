//! Prints a test's input, expected output and actual output. Each is cut to fit on a screen, and
//! comes with the path of a file that holds all of it.

use crate::excerpt::Cut;
use crate::judge::Judgement;
use crate::project::Solution;
use crate::suite::samples::Sample;
use crate::suite::Test;
use crate::terminal::{say, warn};
use crate::text::{indented, printable, shown};
use anyhow::Result;
use std::path::{Path, PathBuf};

/// The start of the hint that std prints after a panic.
const ADVICE: &str = "note: run with `RUST_BACKTRACE=1`";

pub struct Evidence<'a> {
    pub solution: &'a Solution,
    pub test: &'a Test,
    pub sample: &'a Sample,
    pub judgement: &'a Judgement,
    /// Whether the program was built from the bundle, so that its line numbers are the bundle's.
    pub is_bundle: bool,
}

/// Returns the folder in which the full output of the displayed tests is saved.
pub fn folder(solution: &Solution) -> PathBuf {
    solution.work_dir.join("runs")
}

impl Evidence<'_> {
    /// Prints the input, the answer and the output or dialogue, and standard error. Saves what the
    /// program printed in [`folder`].
    pub fn show(&self) -> Result<()> {
        let Judgement { finding, job, .. } = self.judgement;
        let (input_path, expected_path) = self.lasting_paths();
        if !finding.status.is_pass() {
            for fault in self.sample.encoding_faults_at(&input_path, &expected_path) {
                say(indented(&fault));
            }
        }
        section("input", &input_path, &self.sample.input, Cut::Start(20));
        if let Some(dialogue) = job.dialogue() {
            let title = "dialogue (> solution, < interactor)";
            section(title, &self.keep("dialogue", &dialogue), &dialogue, Cut::End(12));
        } else {
            let (expected_cut, output_cut) = match finding.first_difference {
                Some(lines) => (Cut::Around(lines.expected), Cut::Around(lines.output)),
                None => (Cut::Start(20), Cut::Start(20)),
            };
            if let Some(expected) = &self.sample.expected {
                section("expected", &expected_path, expected, expected_cut);
            }
            let output = job.output()?;
            section("output", &self.keep("stdout", &output), &output, output_cut);
        }
        self.show_stderr(&job.whole_stderr()?)
    }

    /// Returns paths of the input and the answer that will still exist after the command has ended.
    /// Temporary files are copied to [`folder`] for that.
    fn lasting_paths(&self) -> (PathBuf, PathBuf) {
        let Self { test, sample, .. } = self;
        if !test.is_temporary {
            return (test.input.clone(), test.answer.clone().unwrap_or_default());
        }
        let answer = sample.expected.as_ref().map(|text| self.keep("out", text));
        (self.keep("in", &sample.input), answer.unwrap_or_default())
    }

    fn show_stderr(&self, stderr: &[u8]) -> Result<()> {
        if stderr.is_empty() {
            return Ok(());
        }
        let path = self.keep("stderr", stderr);
        let text = String::from_utf8_lossy(stderr);
        let text = text.trim_start_matches('\n');
        if !self.is_bundle {
            let lines = if self.judgement.job.has_backtrace()? { 60 } else { 12 };
            section("stderr", &path, text.as_bytes(), Cut::BothEnds(lines));
            return Ok(());
        }
        // The bundle is built without line information for a backtrace, so std's hint would not
        // help.
        let lines = text.split_inclusive('\n').filter(|line| !line.starts_with(ADVICE));
        section("stderr", &path, String::from_iter(lines).as_bytes(), Cut::BothEnds(12));
        if text.contains("main.rs:") {
            let bundle = shown(&self.solution.bundle_path);
            say(format_args!("    main.rs is {bundle}; --debug gives your own lines"));
        }
        Ok(())
    }

    /// Saves `text` in [`folder`] under the test's name, and returns the path. A failure only
    /// warns.
    fn keep(&self, extension: &str, text: &[u8]) -> PathBuf {
        let path = folder(self.solution).join(format!("{}.{extension}", self.test.name));
        if let Err(error) = oj_bundler::write_atomically(&path, text) {
            warn(error);
        }
        path
    }
}

fn section(title: &str, path: &Path, text: &[u8], cut: Cut) {
    let path = printable(&shown(path));
    say(indented(&format!("{title}, in {path}:\n{}", cut.apply(text))));
}
