//! A problem's settings: its limits, how output is compared, and its helper programs.
//!
//! `problem.toml` wins over the older `[package.metadata.boj]` table in `Cargo.toml`, and both win
//! over the defaults of the problem's judge.

use super::{FileName, Files, Runnable};
use crate::terminal::tool;
use crate::text::shown;
use anyhow::{ensure, Context, Result};
use oj_bundler::{Compare, Judge, Stack};
use serde::Deserialize;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

pub const FILE: &str = "problem.toml";

/// The line above the commented-out settings in a new `problem.toml`. Do not reword it: it also
/// tells such a file from one in the older format (see `older_format.rs`).
pub const HINTS_HEADING: &str = "# To use a setting below, remove the # before it.";

/// The final settings by which a run is judged, with the defaults filled in.
#[derive(Clone, Debug)]
pub struct Settings {
    pub time_limit_seconds: f64,
    /// The memory limit that the problem states.
    pub memory_limit_mb: u32,
    /// The memory that the judge allows a Rust program on top of the problem's limit.
    pub extra_memory_mb: u32,
    pub stack: Option<Stack>,
    pub compare: Compare,
    /// Whether the comparison ignores letter case.
    pub ignore_case: bool,
    pub tolerance: Option<Tolerance>,
    pub files: Files,
    /// `None` means testlib's conventions, once the checker has shown that it reads the output.
    pub checker_style: Option<CheckerStyle>,
    pub lacks_interactor: bool,
    /// Whether the problem has several right answers, but no checker to recognise them.
    pub lacks_checker: bool,
    /// Whether the checker comes from testcase.ac. Such a checker needs an answer file, and expects
    /// no whitespace after the last word of a line or of the file.
    pub checker_is_archived: bool,
    pub may_score_zero: MayScoreZero,
}

/// The tests on which 0 points is not a failure, in addition to those that a package marks.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum MayScoreZero {
    #[default]
    None,
    /// The samples may score 0, since they give no points.
    Samples,
    /// Any test may score 0: lower is better, or no test has to give points.
    All,
}

/// The error allowed in a number in the output. A number passes if it is within either bound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

/// The settings as one source gives them, such as a `problem.toml` or a package. `None` means that
/// the source does not set the value.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Stored {
    pub judge: Option<String>,
    pub url: Option<String>,
    pub title: Option<String>,
    pub time_limit_seconds: Option<f64>,
    pub memory_limit_mb: Option<u32>,
    pub tolerance: Option<f64>,
    /// A tolerance with separate absolute and relative bounds. It comes only with tests, never from
    /// `problem.toml`, and `tolerance` wins over it.
    #[serde(skip)]
    pub split_tolerance: Option<Tolerance>,
    pub tests: Option<PathBuf>,
    pub compare: Option<Compare>,
    pub ignore_case: Option<bool>,
    pub input_file: Option<FileName>,
    pub output_file: Option<FileName>,
    pub interactive: Option<bool>,
    /// Whether the problem has several right answers. Only an archive sets this.
    #[serde(skip)]
    pub is_special_judge: bool,
    pub checker: Option<HelperSpec>,
    pub checker_style: Option<CheckerStyle>,
    pub interactor: Option<HelperSpec>,
    pub may_score_zero: Option<MayScoreZero>,
    pub generator: Option<HelperSpec>,
    pub reference: Option<HelperSpec>,
}

/// The conventions that a checker or an interactor follows.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum CheckerStyle {
    Testlib,
    Boj,
    Kattis,
}

/// How a setting or a flag names a helper program.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected a binary's name, or a command as a list of words")]
pub enum HelperSpec {
    Text(String),
    Words(Vec<String>),
    #[serde(skip)]
    Archived(ArchivedProgram),
}

/// A source file in a problem's folder of testcase.ac. It is built as that site builds it.
#[derive(Clone, Debug)]
pub struct ArchivedProgram {
    /// The absolute path of the source file.
    pub path: PathBuf,
    /// The site's tag for the language, such as `cpp14`, if the folder specifies one.
    pub language: Option<String>,
}

/// The settings under `[package.metadata.boj]`, where the first release stored them.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct OlderTable {
    title: Option<String>,
    time_limit_seconds: Option<f64>,
    memory_limit_mb: Option<u32>,
    tolerance: Option<f64>,
}

impl Settings {
    pub const DEFAULT_SECONDS: f64 = 2.0;
    pub const DEFAULT_MEGABYTES: u32 = 256;

    pub(crate) fn of(stored: &Stored, judge: Option<&Judge>) -> Self {
        let compare = stored.compare.or(judge.map(|judge| judge.compare)).unwrap_or_default();
        let judge_ignores_case =
            compare == Compare::Words && judge.is_some_and(|it| it.ignore_case);
        Self {
            time_limit_seconds: stored.seconds(),
            memory_limit_mb: stored.megabytes(),
            extra_memory_mb: judge.map_or(0, |judge| judge.extra_memory_mb),
            stack: judge.and_then(|judge| judge.stack_mb),
            compare,
            ignore_case: stored.ignore_case.unwrap_or(judge_ignores_case),
            tolerance: stored.tolerance.map(Tolerance::of).or(stored.split_tolerance),
            files: Files { input: stored.input_file.clone(), output: stored.output_file.clone() },
            checker_style: stored.checker_style,
            lacks_interactor: stored.lacks_interactor(),
            lacks_checker: stored.lacks_checker(),
            checker_is_archived: matches!(stored.checker, Some(HelperSpec::Archived(_))),
            may_score_zero: stored.may_score_zero.unwrap_or_default(),
        }
    }

    /// Fails if a verdict under these settings would be meaningless. This is not checked when the
    /// settings are read, since bundling must still work.
    pub fn ensure_judgeable(&self, name: &str) -> Result<()> {
        ensure!(
            !self.lacks_interactor,
            "{name} was not judged: {}",
            Self::need_for_interactor(name)
        );
        // `problem.toml` refuses such a tolerance when it is read, but the older table does not.
        if let Some(Tolerance { relative: tolerance, .. }) = self.tolerance {
            ensure!(
                tolerance < 1.0,
                "{name} was not judged: under [package.metadata.boj] in its Cargo.toml, {}",
                too_tolerant(tolerance)
            );
        }
        Ok(())
    }

    /// Returns a message that the solution `name` needs an interactor, and how to get one.
    pub fn need_for_interactor(name: &str) -> String {
        format!(
            "the problem is interactive; set `interactor` in its {FILE}, \
             or start one with `{} init interactor {name}`",
            tool()
        )
    }

    /// Returns a message that the solution `name` needs a checker, and how to get one.
    pub fn need_for_checker(name: &str) -> String {
        format!(
            "the problem has several right answers, so it needs a checker; start one with \
             `{} init checker {name}`, or set `checker` or `tolerance` in its {FILE}",
            tool()
        )
    }

    /// Returns whether the number of spaces between words matters to the comparison.
    pub fn sees_spaces(&self) -> bool {
        matches!(self.compare, Compare::Boj | Compare::Exact)
    }

    /// Formats the limits for a message, such as "2 s, 256 MB".
    pub fn limits_in_words(&self) -> String {
        format!("{} s, {} MB", self.time_limit_seconds, self.memory_limit_mb)
    }

    /// Returns the most memory that a solution may use, including the judge's extra allowance.
    pub fn memory_bytes(&self) -> u64 {
        (u64::from(self.memory_limit_mb) + u64::from(self.extra_memory_mb)) << 20
    }

    /// Returns the judge's stack size, or the problem's memory limit if the stack size is unknown.
    pub fn stack_bytes(&self) -> u64 {
        match self.stack {
            Some(Stack::Megabytes(megabytes)) => u64::from(megabytes.get()) << 20,
            Some(Stack::Unlimited) => self.memory_bytes(),
            None => u64::from(self.memory_limit_mb) << 20,
        }
    }
}

impl MayScoreZero {
    pub fn covers_samples(self) -> bool {
        self != Self::None
    }

    pub fn covers_all(self) -> bool {
        self == Self::All
    }
}

impl Tolerance {
    pub fn of(error: f64) -> Self {
        Self { absolute: error, relative: error }
    }
}

impl std::fmt::Display for Tolerance {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match *self {
            Self { absolute, relative } if absolute == relative => write!(f, "{absolute:e}"),
            Self { absolute, relative: 0.0 } => write!(f, "{absolute:e} (absolute)"),
            Self { absolute: 0.0, relative } => write!(f, "{relative:e} (relative)"),
            Self { absolute, relative } => {
                write!(f, "{absolute:e} (absolute) or {relative:e} (relative)")
            }
        }
    }
}

impl Stored {
    /// Reads the `problem.toml` in a samples folder. A missing file gives empty settings.
    pub fn read(dir: &Path) -> Result<Self> {
        let path = dir.join(FILE);
        let read = || match fs::read_to_string(&path) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(Self::default())
            }
            text => Self::parse(&text?),
        };
        read().with_context(|| format!("cannot use {}", shown(&path)))
    }

    /// Reads the `problem.toml` in `dir` only if its URL contains the lower-case text `clue`. This
    /// makes a search through many folders quick, since most files are not parsed.
    pub(super) fn read_if_it_has(dir: &Path, clue: &str) -> Option<Self> {
        let text = fs::read_to_string(dir.join(FILE)).ok()?;
        let is_url = |line: &&str| line.contains("url");
        let line =
            text.lines().filter(is_url).find(|line| line.to_ascii_lowercase().contains(clue))?;
        // If the file is invalid, use only its URL. The error is reported when the solution is
        // opened.
        Self::parse(&text).or_else(|_| Self::parse(line)).ok()
    }

    fn parse(text: &str) -> Result<Self> {
        let stored: Self = toml::from_str(text)?;
        stored.validate()?;
        if let Some(tolerance) = stored.tolerance {
            ensure!(tolerance < 1.0, too_tolerant(tolerance));
        }
        Ok(stored)
    }

    /// Fills in the settings that are missing here from the package's `[package.metadata.boj]`.
    pub fn over_older_table(self, target: &Runnable) -> Result<Self> {
        let Some(table) = target.package.metadata.get("boj") else { return Ok(self) };
        let manifest = shown(target.package.manifest_path.as_ref());
        let merge = || {
            // Convert to a TOML value first, since TOML's errors name the key.
            let older: OlderTable = toml::Value::deserialize(table)?.try_into()?;
            let merged = Self {
                title: self.title.or(older.title),
                time_limit_seconds: self.time_limit_seconds.or(older.time_limit_seconds),
                memory_limit_mb: self.memory_limit_mb.or(older.memory_limit_mb),
                tolerance: self.tolerance.or(older.tolerance),
                ..self
            };
            merged.validate().map(|()| merged)
        };
        merge().with_context(|| format!("bad [package.metadata.boj] in {manifest}"))
    }

    pub fn lacks_interactor(&self) -> bool {
        self.interactive == Some(true) && self.interactor.is_none()
    }

    /// Returns whether the problem has several right answers and no way to recognise them. A
    /// tolerance or a comparison that the user has set counts as such a way.
    pub fn lacks_checker(&self) -> bool {
        let has_jury = self.checker.is_some() || self.interactor.is_some();
        self.is_special_judge && !has_jury && self.tolerance.is_none() && self.compare.is_none()
    }

    pub fn seconds(&self) -> f64 {
        self.time_limit_seconds.unwrap_or(Settings::DEFAULT_SECONDS)
    }

    pub fn megabytes(&self) -> u32 {
        self.memory_limit_mb.unwrap_or(Settings::DEFAULT_MEGABYTES)
    }

    pub fn validate(&self) -> Result<()> {
        if let Some(seconds) = self.time_limit_seconds {
            ensure!(
                (0.001..=3600.0).contains(&seconds),
                "time-limit-seconds must be from 0.001 to 3600, not {seconds}"
            );
        }
        ensure!(self.memory_limit_mb != Some(0), "memory-limit-mb must be above 0");
        if let (Some(input), Some(output)) = (&self.input_file, &self.output_file) {
            ensure!(
                !input.as_str().eq_ignore_ascii_case(output.as_str()),
                "input-file and output-file must differ"
            );
        }
        if let Some(tolerance) = self.tolerance {
            ensure!(
                tolerance >= 0.0 && tolerance.is_finite(),
                "tolerance must be a number from 0 up, not {tolerance}"
            );
        }
        Ok(())
    }
}

fn too_tolerant(tolerance: f64) -> String {
    format!(
        "a tolerance of {tolerance} accepts almost any number; \
         it must be below 1, as 1e-6 is for six digits"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_setting_is_named() {
        for line in [
            "time-limit = 1",
            "time-limit-seconds = -1",
            "time-limit-seconds = nan",
            "time-limit-seconds = '1 s'",
            "memory-limit-mb = 0",
            "memory-limit-mb = -5",
            "tolerance = -1e-6",
            "tolerance = 1",
            "tolerance = 1e6",
            "compare = 'lines'",
            "ignore-case = 'yes'",
            "input-file = '../a'",
            "input-file = '/a'",
            "input-file = '..'",
            "input-file = ''",
            "output-file = 'C:a'",
            "output-file = 'a\\b'",
            "output-file = 'NUL.txt'",
            "output-file = 'a'\ninput-file = 'A'",
            "checker = 1",
            "may-score-zero = 'some'",
            "generator = ['gen', 5]",
        ] {
            let error = Stored::parse(line).unwrap_err();
            let key = line.split(' ').next().unwrap();
            assert!(format!("{error:#}").contains(key), "{error:#}");
        }
    }

    #[test]
    fn a_file_from_windows_opens() {
        let stored = Stored::parse("\u{feff}time-limit-seconds = 3\r\ncompare = 'exact'").unwrap();
        assert_eq!((stored.time_limit_seconds, stored.compare), (Some(3.0), Some(Compare::Exact)));
    }
}
