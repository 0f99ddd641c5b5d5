//! Remembers what Competitive Companion last sent for a problem.
//!
//! A setting that differs from this record was edited by the user, so the next click keeps it.

use crate::project::{FileName, Settings, Stored};
use crate::text::shown;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// The record's file. It lies beside the samples, so that it is moved and removed with them.
const FILE: &str = ".received.json";

/// The settings that the tool last received. A field is `None` if that value is not known.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct LastClick {
    pub title: Option<String>,
    seconds: Option<f64>,
    megabytes: Option<u32>,
    input_file: Option<FileName>,
    output_file: Option<FileName>,
    interactive: Option<bool>,
    /// The CRC-32 of the input and the output of each sample that a click has sent, or has found on
    /// disk with the same input.
    #[serde(default)]
    samples: BTreeSet<[u32; 2]>,
}

impl LastClick {
    /// Reads the record in a samples folder. A damaged record counts as missing, which is safe:
    /// more settings are then taken for the user's edits and kept.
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

    /// Returns the `sent` settings, except those that would overwrite an edit by the user.
    ///
    /// `own` is the content of `problem.toml`. `merged` also has the values that it inherits from
    /// `[package.metadata.boj]`.
    pub fn without_edits(&self, sent: &Stored, own: &Stored, merged: &Stored) -> Stored {
        let sent = sent.clone();
        // A title or a limit that was deleted is restored. The other settings may have been deleted
        // on purpose.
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

    /// Returns this record updated with the settings of a later click.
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

    /// Records a sample, and returns whether it was not recorded before.
    pub fn add_sample(&mut self, input: &[u8], output: &[u8]) -> bool {
        self.samples.insert([input, output].map(crc32fast::hash))
    }

    /// Writes the record into a samples folder, unless the file already has this content.
    pub fn save(&self, dir: &Path) -> Result<()> {
        if Self::read(dir).as_ref() == Some(self) {
            return Ok(());
        }
        let text = serde_json::to_string(self)? + "\n";
        let written = oj_bundler::write_atomically(&dir.join(FILE), text.as_bytes());
        written.with_context(|| format!("cannot update {}", shown(dir)))
    }
}

/// Returns whether a setting is present and still has the value that the tool last gave it.
fn is_ours<T: PartialEq>(stored: &Option<T>, last: &Option<T>) -> bool {
    stored.is_some() && stored == last
}
