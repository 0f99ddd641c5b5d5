//! What Competitive Companion last sent for a problem. A setting that differs is the user's edit.

use crate::project::{FileName, Settings, Stored};
use crate::text::shown;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// Beside the samples, so that it is moved and removed with them.
const FILE: &str = ".received.json";

/// A setting is `None` if the value that the tool gave it is not known.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct LastClick {
    pub title: Option<String>,
    seconds: Option<f64>,
    megabytes: Option<u32>,
    input_file: Option<FileName>,
    output_file: Option<FileName>,
    interactive: Option<bool>,
    /// The CRC-32 of the input and of the output of each sample that a click has brought or met.
    #[serde(default)]
    samples: BTreeSet<[u32; 2]>,
}

impl LastClick {
    /// Without a record that can be read, more settings count as edits, and none is lost.
    pub fn read(dir: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(dir.join(FILE)).ok()?).ok()
    }

    /// Returns a record in which the default limits count as written by the tool, so that a click
    /// replaces them. It is for a `problem.toml` in the older format that has had no click.
    pub fn of_default_limits() -> Self {
        Self {
            seconds: Some(Settings::DEFAULT_SECONDS),
            megabytes: Some(Settings::DEFAULT_MEGABYTES),
            ..Self::default()
        }
    }

    /// Those of the `sent` settings that would replace no edit.
    ///
    /// `own` is `problem.toml`, and `merged` has the older table under it.
    pub fn without_edits(&self, sent: &Stored, own: &Stored, merged: &Stored) -> Stored {
        let sent = sent.clone();
        // A title or a limit that is gone comes back. The others may be removed on purpose.
        let title_is_free = merged.title.is_none() || is_ours(&own.title, &self.title);
        let time_is_free =
            merged.time_limit_seconds.is_none() || is_ours(&own.time_limit_seconds, &self.seconds);
        let memory_is_free =
            merged.memory_limit_mb.is_none() || is_ours(&own.memory_limit_mb, &self.megabytes);
        Stored {
            title: sent.title.filter(|_| title_is_free),
            time_limit_seconds: sent.time_limit_seconds.filter(|_| time_is_free),
            memory_limit_mb: sent.memory_limit_mb.filter(|_| memory_is_free),
            input_file: sent.input_file.filter(|_| own.input_file == self.input_file),
            output_file: sent.output_file.filter(|_| own.output_file == self.output_file),
            interactive: sent.interactive.filter(|_| own.interactive == self.interactive),
            ..sent
        }
    }

    /// This record with the settings of a later click over it.
    pub fn followed_by(self, sent: &Stored) -> Self {
        let sent = sent.clone();
        Self {
            title: sent.title.or(self.title),
            seconds: sent.time_limit_seconds.or(self.seconds),
            megabytes: sent.memory_limit_mb.or(self.megabytes),
            input_file: sent.input_file.or(self.input_file),
            output_file: sent.output_file.or(self.output_file),
            interactive: sent.interactive.or(self.interactive),
            samples: self.samples,
        }
    }

    /// Records a sample, and returns whether it is new to the record.
    pub fn add_sample(&mut self, input: &[u8], output: &[u8]) -> bool {
        self.samples.insert([input, output].map(crc32fast::hash))
    }

    /// Writes the record into a folder of samples, unless it is there already.
    pub fn save(&self, dir: &Path) -> Result<()> {
        if Self::read(dir).as_ref() == Some(self) {
            return Ok(());
        }
        let text = serde_json::to_string(self)? + "\n";
        let written = oj_bundler::write_atomically(&dir.join(FILE), text.as_bytes());
        written.with_context(|| format!("cannot update {}", shown(dir)))
    }
}

fn is_ours<T: PartialEq>(stored: &Option<T>, last: &Option<T>) -> bool {
    stored.is_some() && stored == last
}
