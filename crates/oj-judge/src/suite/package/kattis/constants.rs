//! Substitutes the `constants` of `problem.yaml` for `{{name}}` in validators and in tests'
//! settings.

use super::super::{note, Listing};
use crate::session;
use crate::suite::listing::is_hidden;
use anyhow::{bail, ensure, Context, Result};
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use walkdir::WalkDir;

/// The replacement text for each `name` and `name.variant`.
#[derive(Default)]
pub struct Constants(BTreeMap<String, String>);

impl Constants {
    pub fn of(table: &Value) -> Result<Self> {
        ensure!(table.is_object() || table.is_null(), "it is not a table of names and values");
        let mut constants = BTreeMap::new();
        for (name, constant) in table.as_object().into_iter().flatten() {
            let value = if constant.is_object() { &constant["value"] } else { constant };
            let mut forms = vec![(name.clone(), value), (format!("{name}.value"), value)];
            let variants = constant.as_object().into_iter().flatten();
            forms.extend(variants.map(|(variant, value)| (format!("{name}.{variant}"), value)));
            for (name, value) in forms {
                let text = match value {
                    Value::String(text) => text.clone(),
                    Value::Number(_) | Value::Bool(_) => value.to_string(),
                    _ => bail!("{name:?} has no number or text as its value"),
                };
                constants.insert(name, text);
            }
        }
        Ok(Self(constants))
    }

    /// Substitutes the constants in a text. Braces around anything else are left as they are.
    pub fn put_into(&self, text: &str) -> String {
        let mut result = String::new();
        for piece in text.split_inclusive("}}") {
            let sequence = piece.strip_suffix("}}").and_then(|it| it.rsplit_once("{{"));
            match sequence.and_then(|(before, name)| Some([before, self.0.get(name)?])) {
                Some(parts) => result.extend(parts),
                None => result.push_str(piece),
            }
        }
        result
    }

    /// Substitutes the constants in a program, which is a file or a folder, and notes its files in
    /// the run's record. Returns a temporary copy, or the original path if no constant is used.
    pub fn put_into_program(&self, program: &Path, listing: &mut Listing) -> Result<PathBuf> {
        if self.0.is_empty() {
            return Ok(program.into());
        }
        let folder = Arc::new(session::temporary_folder()?);
        let parent = program.parent().context("a validator has no folder")?;
        let mut uses_any = false;
        let walk = WalkDir::new(program).follow_links(true).into_iter();
        for entry in walk.filter_entry(|it| !is_hidden(it.file_name())) {
            let entry = entry?;
            let copy = folder.path().join(entry.path().strip_prefix(parent)?);
            if entry.file_type().is_dir() {
                fs::create_dir(copy)?;
            } else if entry.file_type().is_file() {
                note(entry.path(), listing)?;
                let (original, mut bytes) = (fs::read(entry.path())?, Vec::new());
                for chunk in original.utf8_chunks() {
                    bytes.extend(self.put_into(chunk.valid()).as_bytes());
                    bytes.extend(chunk.invalid());
                }
                uses_any |= bytes != original;
                fs::write(&copy, bytes)?;
                // Copy the permissions, so that a script stays executable.
                #[cfg(unix)]
                fs::set_permissions(&copy, entry.metadata()?.permissions())?;
            }
        }
        if !uses_any {
            return Ok(program.into());
        }
        listing.temporary.push(folder.clone());
        Ok(folder.path().join(program.strip_prefix(parent)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn only_the_names_of_constants_are_replaced() {
        let table = json!({ "n": 5, "k": { "value": 0.5, "tex": "{{n}}" } });
        let constants = Constants::of(&table).unwrap();
        let text = "{{n}} {{n.value}} {{k}} {{k.tex}} {{{n}}} {{1, {{n}}}} {{m}} {{ n }} }}{{n}}";
        assert_eq!(constants.put_into(text), "5 5 0.5 {{n}} {5} {{1, 5}} {{m}} {{ n }} }}5");
        assert!(Constants::of(&json!({ "k": { "tex": "5" } })).is_err());
    }
}
