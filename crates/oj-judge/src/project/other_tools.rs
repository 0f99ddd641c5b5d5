//! Finds the problem URLs and tests that cargo-compete and online-judge-tools keep in a package.

use super::{Runnable, HELPER_ENDINGS};
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};

/// A program's entry under `[package.metadata.cargo-compete]`.
pub struct CompeteEntry<'a> {
    pub alias: &'a str,
    pub url: Option<&'a str>,
}

impl Runnable {
    pub fn compete_entry(&self) -> Option<CompeteEntry<'_>> {
        let tables = ["bin", "example"].map(|kind| &self.package.metadata["cargo-compete"][kind]);
        let mut entries = tables.into_iter().filter_map(Value::as_object).flatten();
        // The key is the program's name, or in older packages its alias.
        let (key, entry) =
            entries.find(|(key, it)| it["name"].as_str().unwrap_or(key) == self.name)?;
        let url = entry["problem"].as_str().or(entry["problem"]["url"].as_str());
        Some(CompeteEntry { alias: entry["alias"].as_str().unwrap_or(key), url })
    }

    /// Returns the paths of cargo-compete's test file and online-judge-tools' test folder for this
    /// program, where they exist.
    pub fn tests_of_other_tools(&self) -> Vec<PathBuf> {
        let file = self.compete_entry().and_then(|it| self.file_of_cases(it.alias));
        file.into_iter().chain(self.test_folder()).collect()
    }

    /// Finds cargo-compete's YAML file of tests. The `test-suite` template in a `compete.toml` is
    /// tried first, and then the default path.
    fn file_of_cases(&self, alias: &str) -> Option<PathBuf> {
        let configured = self.dir().ancestors().find_map(|folder| {
            let settings: toml::Table =
                fs::read_to_string(folder.join("compete.toml")).ok()?.parse().ok()?;
            let mut pieces = settings.get("test-suite")?.as_str()?.split("{{");
            let mut path = pieces.next()?.to_owned();
            for piece in pieces {
                let (hole, rest) = piece.split_once("}}")?;
                path += match hole.split('|').next()?.trim() {
                    "manifest_dir" => self.dir().to_str()?,
                    "contest" => &self.package.name,
                    "bin_name" => &self.name,
                    _ => alias,
                };
                path += rest;
            }
            Some(folder.join(path))
        });
        let usual = self.dir().join("testcases").join(format!("{alias}.yml"));
        configured.into_iter().chain([usual]).find(|path| path.is_file())
    }

    /// Finds the `test` folder that `oj download` creates in the directory where it is run. That is
    /// beside a `main.rs`, or in the package's folder for its main or only program.
    fn test_folder(&self) -> Option<PathBuf> {
        let is_helper = |name: &str| HELPER_ENDINGS.iter().any(|it| name.ends_with(it));
        let targets = self.package.targets.iter();
        let programs = targets.filter(|it| it.is_bin() || it.is_example() && !is_helper(&it.name));
        let is_alone = programs.map(|it| &it.name).eq([&self.name]);
        let package = (self.is_main || is_alone).then(|| self.dir());
        let beside = self.source.parent().filter(|_| self.source.ends_with("main.rs"));
        let has_input = |folder: &PathBuf| {
            let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
            entries.any(|entry| entry.path().extension().is_some_and(|it| it == "in"))
        };
        beside.into_iter().chain(package).map(|it: &Path| it.join("test")).find(has_input)
    }
}
