//! Finds the tests that a solution is judged on, and the settings that come with them.

use crate::full::judge::LineEnds;
use crate::full::store::samples::{self, Sample, Samples};
use crate::project::Solution;
use anyhow::Result;
use std::path::{Path, PathBuf};

pub struct Suite {
    /// In natural order, with the samples first.
    pub tests: Vec<Test>,
    /// The solution, with the settings of the tests' package under its own.
    pub solution: Solution,
    /// Lines that say what was taken from that package.
    pub notes: Vec<String>,
}

/// It is only read when its turn comes, so that memory does not grow with the number of tests.
#[derive(Clone)]
pub struct Test {
    /// No other test has it. It starts with the test's folder, as in `secret/group1/3`.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    pub ends: LineEnds,
    /// Whether its files go when the command ends, as those from a zip file do.
    pub is_temporary: bool,
}

impl Suite {
    /// `asked` is a folder or a zip file that takes the place of the solution's own tests.
    pub fn find(solution: &Solution, _asked: Option<&Path>) -> Result<Self> {
        let tests = Samples::load(&solution.target.samples_dir())?.list;
        let tests = tests.iter().map(|it| Test::of_saved(it, solution)).collect();
        Ok(Self { tests, solution: solution.clone(), notes: Vec::new() })
    }
}

impl Test {
    /// A sample in the solution's own folder.
    pub fn of_saved(sample: &Sample, solution: &Solution) -> Self {
        let (input, answer) = sample.paths(&solution.target.samples_dir());
        let is_received = sample.is_received(&solution.judges);
        Self {
            name: sample.name.clone(),
            input,
            answer: sample.expected.is_some().then_some(answer),
            ends: if is_received { LineEnds::Trimmed } else { LineEnds::Exact },
            is_temporary: false,
        }
    }

    pub fn read(&self) -> Result<Sample> {
        let expected = self.answer.as_deref().map(samples::read).transpose()?;
        Ok(Sample { name: self.name.clone(), input: samples::read(&self.input)?, expected })
    }

    /// The start of its name. It is empty for a test in no subfolder.
    pub fn folder(&self) -> &str {
        self.name.rsplit_once('/').map_or("", |(folder, _)| folder)
    }
}
