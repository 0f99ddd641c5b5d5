//! Stores a problem that Competitive Companion sent.

use super::samples::{self, Sample, Samples};
use super::{edit, settings_of, Layout};
use crate::full::judge::without_trailing_spaces;
use crate::project::{Address, Settings, Stored, SETTINGS_FILE};
use crate::text::{count, printable, shown};
use anyhow::{ensure, Context, Result};
use serde::Deserialize;
use std::path::Path;

const LONGEST_URL: usize = 4096;

/// A problem whose limits have been checked.
pub struct Received {
    message: Message,
    limits: Stored,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Message {
    name: String,
    url: String,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In megabytes.
    memory_limit: Option<f64>,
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
        ensure!(message.url.len() <= LONGEST_URL, "the URL is over {LONGEST_URL} bytes");
        // The extension sends null or 0 for a limit that it could not read.
        let given = |limit: Option<f64>| limit.filter(|&limit| limit != 0.0);
        let limits = Stored {
            time_limit_seconds: given(message.time_limit).map(|limit| limit / 1000.0),
            memory_limit_mb: given(message.memory_limit).map(|limit| limit.ceil() as u32),
            ..Stored::default()
        };
        let valid = limits.validate();
        valid.with_context(|| format!("{:.200} came with a bad limit", printable(&message.url)))?;
        Ok(Self { message, limits })
    }

    /// Creates the solution if it is missing, stores the rest, and says what was done.
    pub fn store(&self) -> Result<String> {
        let layout = Layout::find()?;
        let title = format!("{:.200}", self.message.name);
        let mut address = Address::of_url(&self.message.url, &layout.judges()?)?;
        address.title = Some(title.clone());
        let settings = Stored {
            time_limit_seconds: self.limits.time_limit_seconds,
            memory_limit_mb: self.limits.memory_limit_mb,
            ..settings_of(&address)
        };
        let home = layout.home_of(&address)?;
        let action = if home.source.exists() {
            edit::store_settings(&home.samples_dir, &settings)?;
            "updated"
        } else {
            layout.create(&home, &settings)?;
            "created"
        };

        let mut notes = Vec::new();
        let added = self.add_samples(&home.samples_dir, address.judge(), &mut notes)?;
        let mut stored = Stored::read(&home.samples_dir)?;
        if let Some(target) = &home.target {
            stored = stored.over_older_table(target)?;
        }
        let (seconds, megabytes) = (stored.seconds(), stored.megabytes());
        if settings.time_limit_seconds.is_none() {
            let which = if seconds == Settings::DEFAULT_SECONDS { "default" } else { "stored" };
            notes.push(format!("no time limit came with it, so it has the {which} {seconds} s"));
        }
        if settings.memory_limit_mb.is_none() {
            let which = if megabytes == Settings::DEFAULT_MEGABYTES { "default" } else { "stored" };
            notes.push(format!(
                "no memory limit came with it, so it has the {which} {megabytes} MB"
            ));
        }
        if address.judge().is_none() {
            notes.push("the site is not a known judge, so output is compared by words".into());
        }
        if self.message.interactive == Some(true) && stored.interactor.is_none() {
            notes.push(format!(
                "the problem is interactive; to judge it, set `interactor` in {SETTINGS_FILE}"
            ));
        }
        let notes: String = notes.iter().map(|note| format!("\n  note: {note}")).collect();
        Ok(format!(
            "{action} {} ({}): {seconds} s, {megabytes} MB, {}{notes}",
            shown(&home.source),
            printable(&title),
            count(added, "new sample"),
        ))
    }

    /// Samples are only ever added, since any file that is here may be the user's work.
    fn add_samples(
        &self,
        dir: &Path,
        judge: Option<&str>,
        notes: &mut Vec<String>,
    ) -> Result<usize> {
        let mut known = Samples::load(dir)?.list;
        let before = known.len();
        for test in &self.message.tests {
            let input = samples::clean(test.input.as_bytes())?;
            let expected = samples::clean(test.output.as_bytes())?;
            let twins: Vec<_> = known.iter().filter(|sample| sample.input == input).collect();
            let mut answers = twins.iter().filter_map(|twin| twin.expected.as_deref());
            // The user may have saved the same sample with its trailing spaces.
            if answers.any(|it| without_trailing_spaces(it) == without_trailing_spaces(&expected)) {
                continue;
            }
            let name = samples::free_name(dir, &samples::received_prefix(judge));
            if let Some(twin) = twins.iter().find(|twin| twin.expected.is_some()) {
                let twin = printable(&twin.name);
                notes.push(format!("{twin} has the input of {name}, but another output"));
            }
            let sample = Sample { name, input, expected: Some(expected) };
            sample.save(dir)?;
            known.push(sample);
        }
        Ok(known.len() - before)
    }
}
