//! Checks every key of a package's manifest, so that no setting is ignored without notice.
//!
//! A format lists each key as applied, as having no effect, or as refused. Any other key gets a
//! warning.

use crate::terminal::warn;
use crate::text::printable;
use anyhow::{ensure, Result};
use serde_json::Value;
use std::collections::BTreeMap;

/// The keys that a format knows, as space-separated lists. A nested key is written as
/// `limits.memory`, and listing a table covers everything in it.
pub struct Keys {
    pub applied: &'static str,
    /// The keys that cannot change the verdict on a test.
    pub no_effect: &'static str,
    /// The keys that make a package impossible to judge here if they are set.
    pub refused: &'static str,
}

/// The keys that are in no list, each with the first file that has it.
#[derive(Default)]
pub struct UnknownKeys(BTreeMap<String, String>);

impl Keys {
    /// Fails if `table`, which was read from `file`, sets a refused key. Keys that are in no list
    /// are added to `unknown`.
    pub fn check(&self, table: &Value, file: &str, unknown: &mut UnknownKeys) -> Result<()> {
        self.check_below("", table, file, unknown)
    }

    fn check_below(
        &self,
        prefix: &str,
        table: &Value,
        file: &str,
        unknown: &mut UnknownKeys,
    ) -> Result<()> {
        let Some(table) = table.as_object() else {
            let what = match prefix.strip_suffix('.') {
                Some(key) => format!("`{key}` in {file}"),
                None => file.into(),
            };
            ensure!(table.is_null(), "{what} is not a table of keys and values");
            return Ok(());
        };
        for (name, value) in table {
            let key = format!("{prefix}{name}");
            let inner = format!("{key}.");
            if self.refused.split_whitespace().any(|it| it == key) {
                ensure!(!is_set(value), "`{key}` in {file} is not supported");
            } else if self.all().any(|it| it.starts_with(&inner)) {
                self.check_below(&inner, value, file, unknown)?;
            } else if !self.all().any(|it| it == key) {
                unknown.0.entry(key).or_insert_with(|| file.into());
            }
        }
        Ok(())
    }

    fn all(&self) -> impl Iterator<Item = &'static str> {
        [self.applied, self.no_effect, self.refused].into_iter().flat_map(str::split_whitespace)
    }
}

impl UnknownKeys {
    pub fn warn(self, package: &str) {
        for (key, file) in self.0 {
            let key = printable(&key);
            warn(format_args!("the key `{key}` in {package}/{file} is unknown, and is ignored"));
        }
    }
}

fn is_set(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => false,
        Value::String(text) => !text.trim().is_empty(),
        Value::Array(list) => !list.is_empty(),
        _ => true,
    }
}
