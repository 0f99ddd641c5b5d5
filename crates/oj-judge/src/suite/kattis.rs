//! The settings of a Kattis or ICPC package, in its older format and its newer one.

use super::listing::is_hidden;
use super::package::{command, read_yaml, text_of};
use super::{Offer, Test};
use crate::project::{CheckerStyle, Stored, Tolerance};
use anyhow::{bail, ensure, Context, Result};
use oj_bundler::Compare;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// For a package that names none, as at ICPC's contests.
const USUAL_MEGABYTES: u32 = 2048;

pub fn offer(folder: &Path, tests: &[Test]) -> Result<Offer> {
    let problem = settings_in(&folder.join("problem.yaml"))?;
    let kinds = [words(&problem["type"]), words(&problem["validation"])].concat();
    let is = |kind: &str| kinds.iter().any(|it| it == kind);
    for kind in ["multi-pass", "submit-answer"] {
        ensure!(!is(kind), "{kind} problems are not supported");
    }
    for included in ["include/rust", "include/default"] {
        ensure!(!folder.join(included).exists(), "its code in {included} is not supported");
    }
    let memory = number(&problem["limits"]["memory"]).context("bad `limits.memory`")?;
    let mut settings = Stored {
        time_limit_seconds: seconds(folder, &problem)?,
        memory_limit_mb: Some(memory.map_or(USUAL_MEGABYTES, |it| it.ceil() as u32)),
        interactive: is("interactive").then_some(true),
        ..Stored::default()
    };

    let flags = [words(&problem["validator_flags"]), flags_of_tests(folder, tests)?].concat();
    // Only the older format can have a validator that it does not use.
    let is_older =
        problem["problem_format_version"].as_str().is_none_or(|it| it.starts_with("legacy"));
    let is_custom = is("custom") || is("interactive");
    let mut unsupported_jury = None;
    match validators(folder, is_custom || !is_older)?.as_slice() {
        [] if !is_custom => read_default_flags(&flags, &mut settings)?,
        [validator] if is("interactive") => settings.interactor = Some(command(validator, &flags)?),
        [validator] => settings.checker = Some(command(validator, &flags)?),
        [] => unsupported_jury = Some("it asks for its own output validator, and has none".into()),
        _ => unsupported_jury = Some("several output validators are not supported".into()),
    }
    settings.checker_style = Some(CheckerStyle::Kattis);
    let remark = is("scoring").then(|| "its rules for scoring groups are not applied".into());
    Ok(Offer { settings, unsupported_jury, remark, ..Offer::default() })
}

fn seconds(folder: &Path, problem: &Value) -> Result<Option<f64>> {
    if let Some(seconds) = number(&problem["limits"]["time_limit"]).context("bad `time_limit`")? {
        return Ok(Some(seconds));
    }
    let (plain, domjudge) = (folder.join(".timelimit"), folder.join("domjudge-problem.ini"));
    let text = if plain.exists() {
        Some(text_of(&plain)?)
    } else if domjudge.exists() {
        let value =
            |line: &str| Some(line.strip_prefix("timelimit")?.split_once('=')?.1.to_owned());
        text_of(&domjudge)?.lines().find_map(value)
    } else {
        None
    };
    let text = text.map(|it| Value::from(it.trim().trim_matches(['\'', '"'])));
    number(&text.unwrap_or_default()).context("bad time limit")
}

/// Each is a file or a folder.
fn validators(folder: &Path, may_use_older_place: bool) -> Result<Vec<PathBuf>> {
    let (newer, older) = (folder.join("output_validator"), folder.join("output_validators"));
    let entries = |folder: &Path| -> Result<Vec<PathBuf>> {
        let entries = folder.read_dir()?.collect::<Result<Vec<_>, _>>()?;
        Ok(entries.iter().filter(|it| !is_hidden(&it.file_name())).map(|it| it.path()).collect())
    };
    if newer.is_dir() {
        return Ok(match entries(&newer)?.as_slice() {
            [only] if only.is_dir() => vec![only.clone()],
            _ => vec![newer],
        });
    }
    if !older.is_dir() || !may_use_older_place {
        return Ok(Vec::new());
    }
    let mut found = entries(&older)?;
    // Beside the one validator there may be its headers or notes.
    found.retain(|path| !super::listing::has_ending(path, "h hpp md txt"));
    Ok(found)
}

/// A test's validator flags are in its own settings, or else in those of the nearest group.
fn flags_of_tests(folder: &Path, tests: &[Test]) -> Result<Vec<String>> {
    let mut read = BTreeMap::<PathBuf, Value>::new();
    let mut all = BTreeSet::new();
    let data = folder.join("data").canonicalize()?;
    for test in tests {
        let input = test.input.parent().and_then(|it| it.canonicalize().ok()).unwrap_or_default();
        let groups = input.ancestors().take_while(|group| group.starts_with(&data));
        let files = groups.flat_map(|it| [it.join("test_group.yaml"), it.join("testdata.yaml")]);
        if !input.starts_with(&data) {
            continue;
        }
        ensure!(
            !test.input.with_extension("files").exists(),
            "a test's own files are not supported"
        );
        let mut flags = None;
        for file in
            [test.input.with_extension("yaml")].into_iter().chain(files).filter(|it| it.exists())
        {
            if !read.contains_key(&file) {
                read.insert(file.clone(), settings_in(&file)?);
            }
            let settings = &read[&file];
            ensure!(
                words(&settings["args"]).is_empty(),
                "`args` for the solution are not supported"
            );
            let keys = ["output_validator_args", "output_validator_flags"];
            flags = flags.or(keys.iter().find_map(|&key| settings.get(key)).map(words));
        }
        all.insert(flags.unwrap_or_default());
    }
    ensure!(
        all.len() <= 1,
        "validator flags that differ between tests are not supported; give one group's folder to --tests"
    );
    Ok(all.pop_first().unwrap_or_default())
}

/// The default validator compares words, in any letter case.
fn read_default_flags(flags: &[String], settings: &mut Stored) -> Result<()> {
    (settings.compare, settings.ignore_case) = (Some(Compare::Words), Some(true));
    let mut flags = flags.iter().map(String::as_str);
    while let Some(flag) = flags.next() {
        match flag {
            "case_sensitive" => settings.ignore_case = Some(false),
            "space_change_sensitive" => settings.compare = Some(Compare::Exact),
            "float_tolerance" | "float_absolute_tolerance" | "float_relative_tolerance" => {
                let error = flags.next().and_then(|it| it.parse().ok());
                let error: f64 = error.with_context(|| format!("`{flag}` needs a number"))?;
                let tolerance = settings.split_tolerance.get_or_insert(Tolerance::of(0.0));
                if flag != "float_relative_tolerance" {
                    tolerance.absolute = error;
                }
                if flag != "float_absolute_tolerance" {
                    tolerance.relative = error;
                }
            }
            _ => bail!("the validator flag `{flag}` is not supported"),
        }
    }
    ensure!(
        settings.compare == Some(Compare::Words) || settings.split_tolerance.is_none(),
        "`space_change_sensitive` together with a tolerance is not supported"
    );
    Ok(())
}

/// A file that is missing or has only comments gives `null`.
fn settings_in(path: &Path) -> Result<Value> {
    // Kattis's own reader takes both.
    let options = serde_saphyr::options! {
        duplicate_keys: serde_saphyr::options::DuplicateKeyPolicy::LastWins,
        non_finite_float_policy: serde_saphyr::options::NonFiniteFloatPolicy::AsString,
    };
    if path.exists() {
        read_yaml(path, options)
    } else {
        Ok(Value::Null)
    }
}

/// Such a setting may be a line of words, a list, or a table of words that are `true`.
fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::String(line) => line.split_whitespace().map(String::from).collect(),
        Value::Array(list) => list.iter().flat_map(words).collect(),
        Value::Object(table) => {
            table.iter().filter(|it| it.1 == true).map(|it| it.0.clone()).collect()
        }
        other => vec![other.to_string()],
    }
}

fn number(value: &Value) -> Result<Option<f64>> {
    let parsed = value.as_f64().or_else(|| value.as_str()?.parse().ok());
    ensure!(parsed.is_some() || value.is_null(), "{value} is not a number");
    Ok(parsed)
}
