//! The `[package.metadata.boj]` table of a solution's manifest.

use crate::workspace::shown;
use anyhow::{ensure, Context, Result};
use serde::Deserialize;
use std::fs;
use std::io::Write;
use std::path::Path;
use toml_edit::{DocumentMut, Item, Table, TableLike, Value};

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    pub title: Option<String>,
    pub time_limit_seconds: f64,
    pub memory_limit_mb: u32,
    /// The absolute or relative error that a number in the output may have.
    pub tolerance: Option<f64>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { title: None, time_limit_seconds: 2.0, memory_limit_mb: 256, tolerance: None }
    }
}

impl Settings {
    pub fn load(manifest: &Path) -> Result<Self> {
        let load = || {
            let mut document = fs::read_to_string(manifest)?.parse()?;
            let table = table(&mut document)?.iter();
            let table: Table = table.map(|(key, item)| (key, item.clone())).collect();
            let settings: Self = toml_edit::de::from_document(DocumentMut::from(table))?;
            settings.validate().map(|()| settings)
        };
        load().with_context(|| format!("bad [package.metadata.boj] in {}", shown(manifest)))
    }

    pub fn validate(&self) -> Result<()> {
        let seconds = self.time_limit_seconds;
        ensure!(
            (0.001..=3600.0).contains(&seconds),
            "time-limit-seconds must be from 0.001 to 3600, not {seconds}"
        );
        ensure!(self.memory_limit_mb > 0, "memory-limit-mb must be above 0");
        if let Some(tolerance) = self.tolerance {
            ensure!(
                tolerance >= 0.0 && tolerance.is_finite(),
                "tolerance must be a number from 0 up, not {tolerance}"
            );
        }
        Ok(())
    }

    /// Stores the title and the limits, and leaves the rest of the manifest as it is.
    pub fn store(&self, manifest: &Path) -> Result<()> {
        let store = || {
            let old = fs::read_to_string(manifest)?;
            let mut file = tempfile::NamedTempFile::new_in(manifest.with_file_name(""))?;
            file.write_all(self.stored_in(&old)?.as_bytes())?;
            fs::set_permissions(&file, fs::metadata(manifest)?.permissions())?;
            file.persist(manifest)?;
            anyhow::Ok(())
        };
        store().with_context(|| format!("cannot update {}", shown(manifest)))
    }

    fn stored_in(&self, manifest: &str) -> Result<String> {
        let mut document = manifest.parse()?;
        let table = table(&mut document)?;
        // Parsed from text, so that whole seconds have no `.0`.
        let seconds = self.time_limit_seconds.to_string().parse()?;
        set(table, "time-limit-seconds", seconds);
        let megabytes = i64::from(self.memory_limit_mb);
        set(table, "memory-limit-mb", megabytes.into());
        if let Some(title) = &self.title {
            set(table, "title", title.into());
        }
        let text = document.to_string();
        Ok(match manifest.contains("\r\n") {
            true => text.replace("\r\n", "\n").replace('\n', "\r\n"),
            false => text,
        })
    }
}

/// The settings' table, which is added if it is missing.
fn table(document: &mut DocumentMut) -> Result<&mut dyn TableLike> {
    let mut table: &mut dyn TableLike = document.as_table_mut();
    for key in ["package", "metadata", "boj"] {
        let mut empty = Table::new();
        empty.set_implicit(true);
        if !table.contains_key(key) {
            table.insert(key, Item::Table(empty));
        }
        let inner = table.get_mut(key).and_then(Item::as_table_like_mut);
        table = inner.with_context(|| format!("`{key}` must be a table"))?;
    }
    Ok(table)
}

/// Sets a value, and keeps the comments round it.
fn set(table: &mut dyn TableLike, key: &str, mut value: Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(key, Item::Value(value))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(manifest: &str) -> Result<Settings> {
        let file = tempfile::NamedTempFile::new()?;
        fs::write(&file, manifest)?;
        Settings::load(file.path())
    }

    #[test]
    fn limits_default_to_two_seconds_and_256_mb() {
        let settings = load("[package]\nname = 'a'").unwrap();
        assert_eq!(settings.time_limit_seconds, 2.0);
        assert_eq!(settings.memory_limit_mb, 256);
    }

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
        ] {
            let error = load(&format!("[package.metadata.boj]\n{line}")).unwrap_err();
            let key = line.split(' ').next().unwrap();
            assert!(format!("{error:#}").contains(key), "{error:#}");
        }
    }

    #[test]
    fn storing_keeps_comments_line_ends_and_the_tolerance() {
        let old = "[package.metadata.boj]\r\n# slow\r\ntime-limit-seconds = 9 # why\r\n\
                   memory-limit-mb = 256\r\ntolerance = 1e-6\r\n";
        let new = Settings::default().stored_in(old).unwrap();
        assert_eq!(new, old.replace('9', "2"));
    }

    #[test]
    fn limits_are_stored_however_the_table_is_written() {
        let settings = Settings { time_limit_seconds: 0.5, ..Settings::default() };
        for old in [
            "[package]\nname = 'a'\n[dependencies]\n",
            "\u{feff}[package]\nmetadata.boj.tolerance = 0.1\n",
            "[package]\nmetadata = { other = 1 }\n",
        ] {
            let new = settings.stored_in(old).unwrap();
            assert_eq!(load(&new).unwrap().time_limit_seconds, 0.5, "{new}");
        }
    }
}
