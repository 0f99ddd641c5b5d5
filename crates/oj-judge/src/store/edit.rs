//! Edits TOML files while keeping their comments, layout and line endings.

use crate::project::{Settings, Stored, HINTS_HEADING, SETTINGS_FILE};
use crate::text::shown;
use anyhow::{Context, Result};
use oj_bundler::Compare;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use toml_edit::{ArrayOfTables, DocumentMut, Item, RawString, Table, TableLike, Value};

/// The value is not spelled `1e-6`, since that comment marks a file in the older format.
const TOLERANCE_HINT: &str = "# tolerance = 0.000001";

/// Writes the settings that `new` has into the `problem.toml` in `dir`. A judge, a URL or a
/// comparison that the file already has is kept.
///
/// A missing file is created, with the usual settings commented out for the user to fill in. When
/// a limit gets a value, its commented-out default is removed.
pub fn store_settings(dir: &Path, new: &Stored) -> Result<()> {
    let time_hint = format!("# time-limit-seconds = {}", Settings::DEFAULT_SECONDS);
    let memory_hint = format!("# memory-limit-mb = {}", Settings::DEFAULT_MEGABYTES);
    change(&dir.join(SETTINGS_FILE), |document| {
        if document.to_string().is_empty() {
            let hints = [HINTS_HEADING, &time_hint, &memory_hint, TOLERANCE_HINT];
            document.set_trailing(hints.join("\n") + "\n");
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
            // The value is parsed from text, so that whole seconds are written without `.0`.
            set(document, "time-limit-seconds", seconds.to_string().parse()?);
            remove_comment(document, &time_hint);
        }
        if let Some(megabytes) = new.memory_limit_mb {
            set(document, "memory-limit-mb", i64::from(megabytes).into());
            remove_comment(document, &memory_hint);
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

/// Applies `edit` to a TOML file, which need not exist, and replaces the file atomically. Nothing
/// is written if the edit changes nothing.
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

/// Returns the table under `key`, and adds it first if it is missing.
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

/// Sets a value, and keeps the comments around the old one.
fn set(table: &mut Table, key: &str, mut value: Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(key, Item::Value(value))),
    }
}

/// Removes each line that is exactly `comment`, above a top-level key or at the end of the file.
fn remove_comment(document: &mut DocumentMut, comment: &str) {
    let without_comment = |text: &RawString| {
        let lines = text.as_str().unwrap_or_default().split_inclusive('\n');
        String::from_iter(lines.filter(|line| line.trim() != comment))
    };
    for (mut key, _) in document.iter_mut() {
        if let Some(prefix) = key.leaf_decor().prefix().map(without_comment) {
            key.leaf_decor_mut().set_prefix(prefix);
        }
    }
    let trailing = without_comment(document.trailing());
    document.set_trailing(trailing);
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

    #[test]
    fn a_stored_limit_replaces_its_commented_out_default_and_no_other_comment() {
        let new = Stored { time_limit_seconds: Some(3.0), ..Stored::default() };
        for (old, expected) in [
            (
                "# time-limit-seconds = 2\n# memory-limit-mb = 256\n",
                "time-limit-seconds = 3\n# memory-limit-mb = 256\n",
            ),
            (
                "# mine\r\n# time-limit-seconds = 2\r\nmemory-limit-mb = 64\r\n",
                "# mine\r\nmemory-limit-mb = 64\r\ntime-limit-seconds = 3\r\n",
            ),
            ("# time-limit-seconds = 20\n", "time-limit-seconds = 3\n# time-limit-seconds = 20\n"),
        ] {
            let dir = tempfile::tempdir().unwrap();
            let path = dir.path().join(SETTINGS_FILE);
            fs::write(&path, old).unwrap();
            store_settings(dir.path(), &new).unwrap();
            assert_eq!(fs::read_to_string(path).unwrap(), expected);
        }
    }
}
