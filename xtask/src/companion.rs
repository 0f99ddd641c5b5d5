//! Stores a problem that Competitive Companion sent.

use crate::problem::Problem;
use crate::samples::{self, Sample, Samples};
use crate::scaffold;
use crate::settings::Settings;
use crate::solution::Solution;
use crate::text::{count, printable};
use crate::workspace::{shown, Workspace};
use anyhow::{Context, Result};
use serde::Deserialize;

/// A problem whose number and limits have been checked.
pub struct Received {
    problem: Problem,
    settings: Settings,
    tests: Vec<Test>,
    interactive: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Message {
    name: String,
    url: String,
    /// In milliseconds.
    time_limit: f64,
    /// In megabytes.
    memory_limit: f64,
    tests: Vec<Test>,
    interactive: Option<bool>,
}

#[derive(Deserialize)]
struct Test {
    input: String,
    output: String,
}

impl Received {
    pub fn parse(json: &[u8]) -> Result<Self> {
        let message: Message = serde_json::from_slice(json)
            .context("the body is not a problem in Competitive Companion's JSON")?;
        let problem = Problem::from_url(&message.url).with_context(|| {
            format!(
                "{:.200} is not a BOJ problem; expected https://www.acmicpc.net/problem/NUMBER",
                printable(&message.url)
            )
        })?;
        let settings = Settings {
            title: Some(format!("{:.200}", message.name)),
            time_limit_seconds: message.time_limit / 1000.0,
            memory_limit_mb: message.memory_limit.ceil() as u32,
            tolerance: None,
        };
        let valid = settings.validate();
        valid.with_context(|| format!("problem {problem} came with a bad limit"))?;
        Ok(Self {
            problem,
            settings,
            tests: message.tests,
            interactive: message.interactive == Some(true),
        })
    }

    /// Creates the solution if it is missing, stores the rest, and says what was done.
    pub fn store(&self, workspace: &Workspace) -> Result<String> {
        let solution = Solution::at(&workspace.root, &self.problem.package());
        let mut action = "updated";
        if !solution.dir.exists() {
            scaffold::create(workspace, self.problem)?;
            action = "created";
        }
        self.settings.store(&solution.manifest())?;

        // Samples are only ever added, since any file that is here may be the user's work.
        let dir = solution.samples_dir();
        let mut known = Samples::load(&dir)?.list;
        let before = known.len();
        let mut notes = String::new();
        for test in &self.tests {
            let input = samples::clean(test.input.as_bytes())?;
            let expected = samples::clean(test.output.as_bytes())?;
            let same_input = |sample: &&Sample| sample.input == input && sample.expected.is_some();
            let twins: Vec<_> = known.iter().filter(same_input).collect();
            if twins.iter().any(|it| it.expected.as_ref() == Some(&expected)) {
                continue;
            }
            let name = samples::add(&dir, &input, &expected)?;
            if let Some(Sample { name: twin, .. }) = twins.first() {
                notes += &format!("\n  {twin} has the input of {name}, but another output");
            }
            known.push(Sample { name, input, expected: Some(expected) });
        }
        if self.interactive {
            notes += "\n  the problem is interactive, which `cargo xtask test` cannot judge";
        }
        Ok(format!(
            "{action} {} ({}): {} s, {} MB, {}{notes}",
            shown(&solution.dir),
            printable(self.settings.title.as_deref().unwrap_or_default()),
            self.settings.time_limit_seconds,
            self.settings.memory_limit_mb,
            count(known.len() - before, "new sample"),
        ))
    }
}
