//! Reads Cargo's configuration files (`.cargo/config.toml`), from every place that Cargo does.
//!
//! The crate cargo-config2 is not enough for this. It does not follow `include`, so `env!` would
//! get wrong values, and it does not read profiles.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::base::inputs::Inputs;

/// The deepest chain of `include`s that is followed. A deeper chain is taken to be a cycle, which
/// Cargo reports.
const INCLUDE_LIMIT: usize = 16;

/// Cargo's configuration for the current directory.
pub struct Config {
    /// The files in order of precedence. A later file overrides an earlier file.
    files: Vec<ConfigFile>,
    /// The files that were read, and the paths that were tried and had no file.
    pub inputs: Inputs,
}

struct ConfigFile {
    /// The folder that relative paths in this file start from: the parent of the file's folder.
    base: PathBuf,
    table: Table,
}

impl Config {
    pub fn read() -> Config {
        let here = std::env::current_dir().unwrap_or_default();
        let home = std::env::var_os("CARGO_HOME").map(|home| here.join(home));
        let home = home.or_else(|| Some(std::env::home_dir()?.join(".cargo")));
        let mut folders: Vec<PathBuf> = here.ancestors().map(|it| it.join(".cargo")).collect();
        folders.extend(home);
        let mut config = Config { files: Vec::new(), inputs: Inputs::default() };
        for folder in folders.iter().rev() {
            let names = ["config", "config.toml"].map(|name| folder.join(name));
            if let Some(path) =
                names.iter().find(|path| config.inputs.exists(path) && path.is_file())
            {
                config.add(path, 0);
            }
        }
        config
    }

    /// Adds the file at `path`, after the files that it includes. A file that cannot be read or
    /// parsed is skipped, since Cargo itself reports it.
    fn add(&mut self, path: &Path, depth: usize) {
        let text = self.inputs.read(path).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        let table = text.and_then(|text| text.parse::<Table>().ok());
        let (Some(table), Some(folder)) = (table, path.parent()) else { return };
        for entry in table.get("include").and_then(Value::as_array).into_iter().flatten() {
            match entry.get("path").unwrap_or(entry).as_str() {
                Some(name) if depth < INCLUDE_LIMIT => self.add(&folder.join(name), depth + 1),
                _ => {}
            }
        }
        self.files.push(ConfigFile { base: folder.parent().unwrap_or(folder).to_owned(), table });
    }

    /// Returns the compiler that the setting `build.rustc` names.
    pub fn rustc(&self) -> Option<PathBuf> {
        let (value, base) = self.find(&["build", "rustc"])?;
        let program = value.as_str()?;
        Some(if program.contains(std::path::is_separator) {
            base.join(program)
        } else {
            program.into()
        })
    }

    /// Returns whether `CARGO_NET_OFFLINE` or the setting `net.offline` keeps Cargo off the
    /// network.
    pub fn is_offline(&self) -> bool {
        match std::env::var("CARGO_NET_OFFLINE") {
            Ok(value) => value == "true",
            Err(_) => self.find(&["net", "offline"]).and_then(|it| it.0.as_bool()) == Some(true),
        }
    }

    /// Returns a setting of the release profile. It overrides the same setting in the manifest.
    pub fn release_setting(&self, name: &str) -> Option<&Value> {
        Some(self.find(&["profile", "release", name])?.0)
    }

    /// Returns the variables that the `[env]` tables give to the compiler.
    pub fn env(&self) -> BTreeMap<String, String> {
        let tables = self.files.iter().filter_map(|file| file.table.get("env")?.as_table());
        let names = tables.flat_map(Table::keys);
        names.filter_map(|name| Some((name.clone(), self.variable(name)?))).collect()
    }

    /// Returns the value of one `[env]` entry. An entry is a string, or a table with the keys
    /// `value`, `force` and `relative`, which may come from different files.
    fn variable(&self, name: &str) -> Option<String> {
        let is_set =
            |key| self.find(&["env", name, key]).and_then(|it| it.0.as_bool()) == Some(true);
        let (value, base) = self.find(&["env", name, "value"]).or(self.find(&["env", name]))?;
        Some(match std::env::var(name) {
            Ok(inherited) if !is_set("force") => inherited,
            _ if is_set("relative") => base.join(value.as_str()?).display().to_string(),
            _ => value.as_str()?.to_owned(),
        })
    }

    /// Returns the value at the path `keys` in the file of highest precedence that has it, and that
    /// file's `base`.
    fn find(&self, keys: &[&str]) -> Option<(&Value, &Path)> {
        self.files.iter().rev().find_map(|file| {
            let value = keys[1..].iter().try_fold(file.table.get(keys[0])?, Value::get)?;
            Some((value, file.base.as_path()))
        })
    }
}
