//! Changes a TOML file, and keeps its comments, layout and line ends.

use crate::project::{Stored, NEW_FILES_COMMENT, SETTINGS_FILE};
use crate::text::shown;
use anyhow::{Context, Result};
use oj_bundler::Compare;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike, Value};

/// Stores the settings that `new` has. The user's choice of judge and comparison stays.
pub fn store_settings(dir: &Path, new: &Stored) -> Result<()> {
    change(&dir.join(SETTINGS_FILE), |document| {
        if document.to_string().is_empty() {
            document.set_trailing(format!("{NEW_FILES_COMMENT}\n"));
        }
        if let Some(judge) = &new.judge {
            document.entry("judge").or_insert(judge.into());
        }
        if let Some(url) = &new.url {
            document.entry("url").or_insert(url.into());
        }
        if let Some(title) = &new.title {
            set(document, "title", title.into());
        }
        if let Some(seconds) = new.time_limit_seconds {
            // Parsed from text, so that whole seconds have no `.0`.
            set(document, "time-limit-seconds", seconds.to_string().parse()?);
        }
        if let Some(megabytes) = new.memory_limit_mb {
            set(document, "memory-limit-mb", i64::from(megabytes).into());
        }
        for (key, name) in [("input-file", &new.input_file), ("output-file", &new.output_file)] {
            if let Some(name) = name {
                set(document, key, name.as_str().into());
            }
        }
        if let Some(interactive) = new.interactive {
            set(document, "interactive", interactive.into());
        }
        if new.compare == Some(Compare::Words) {
            document.entry("compare").or_insert("words".into());
        }
        Ok(())
    })
}

/// Gives a new solution its `problem.toml`, where the limits can be seen and changed.
///
/// Git does not track a folder with no file, so it would leave one behind on a change of branch.
pub fn start_settings(dir: &Path, new: &Stored) -> Result<()> {
    let old = Stored::read(dir)?;
    let with_limits = Stored {
        time_limit_seconds: new.time_limit_seconds.or(Some(old.seconds())),
        memory_limit_mb: new.memory_limit_mb.or(Some(old.megabytes())),
        ..new.clone()
    };
    store_settings(dir, &with_limits)
}

/// Edits a file, which need not exist, and writes it whole or not at all.
pub fn change(path: &Path, edit: impl FnOnce(&mut DocumentMut) -> Result<()>) -> Result<()> {
    let change = || {
        let old = match fs::read_to_string(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            text => text?,
        };
        let mut document: DocumentMut = old.parse()?;
        let before = document.to_string();
        edit(&mut document)?;
        let mut new = document.to_string();
        if new == before {
            return Ok(());
        }
        if old.contains("\r\n") {
            new = new.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        anyhow::Ok(oj_bundler::write_atomically(path, new.as_bytes())?)
    };
    change().with_context(|| format!("cannot update {}", shown(path)))
}

/// The table under `key`, which is added if it is missing.
pub fn table<'a>(parent: &'a mut Table, key: &str) -> Result<&'a mut dyn TableLike> {
    let item = parent.entry(key).or_insert_with(toml_edit::table);
    item.as_table_like_mut().with_context(|| format!("`{key}` must be a table"))
}

/// Adds a `[[bin]]` or an `[[example]]` to a manifest.
pub fn add_target(manifest: &mut DocumentMut, kind: &str, name: &str, path: &str) -> Result<()> {
    let targets = manifest.entry(kind).or_insert(ArrayOfTables::new().into());
    let targets = targets.as_array_of_tables_mut();
    let targets = targets.with_context(|| format!("`{kind}` is not `[[{kind}]]`"))?;
    targets.push(Table::from_iter([("name", name), ("path", path)]));
    Ok(())
}

/// Sets a value, and keeps the comments round it.
fn set(table: &mut Table, key: &str, mut value: Value) {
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

    #[test]
    fn storing_keeps_comments_line_ends_and_the_users_choices() {
        let old = "judge = 'mine'\r\n# slow\r\ntime-limit-seconds = 9 # why\r\n\
                   memory-limit-mb = 64\r\ntolerance = 1e-6\r\ncompare = 'exact'\r\n";
        let new = Stored {
            judge: Some("boj".into()),
            time_limit_seconds: Some(2.0),
            compare: Some(Compare::Words),
            ..Stored::default()
        };
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join(SETTINGS_FILE);
        fs::write(&path, old).unwrap();
        store_settings(dir.path(), &new).unwrap();
        assert_eq!(fs::read_to_string(path).unwrap(), old.replace('9', "2"));
    }
}
