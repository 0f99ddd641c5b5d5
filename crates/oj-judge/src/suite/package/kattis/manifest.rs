//! Parses a Kattis package's settings files, and lists which keys are applied, ignored or refused.

use super::super::keys::{Keys, UnknownKeys};
use super::super::{in_words, Listing, Package};
use super::Constants;
use crate::text::printable;
use anyhow::{ensure, Context, Result};
use serde_json::{Map, Value};
use serde_saphyr::options::{DuplicateKeyPolicy, NonFiniteFloatPolicy};
use std::path::Path;

pub const PROBLEM: &str = "problem.yaml";
pub const DOMJUDGE: &str = "domjudge-problem.ini";

/// The keys of `problem.yaml`. Some values of `type` and `validation` are refused. `languages`,
/// `limits.output` and `limits.code` are not enforced, and a note tells the user so.
const PROBLEM_KEYS: Keys = Keys {
    applied: "problem_format_version type validation validator_flags constants limits.time_limit
        limits.memory grading.objective scoring.objective",
    no_effect: "name uuid version author credits source source_url license rights_owner keywords
        embargo_until embargo-until languages allow_file_writing limits.output limits.code
        limits.time_multiplier limits.time_safety_margin limits.time_multipliers
        limits.time_resolution limits.compilation_time limits.compilation_memory
        limits.validation_time limits.validation_memory limits.validation_output
        limits.validation_passes grading.show_test_data_groups scoring.show_test_data_groups
        grading.on_reject grading.accept_score grading.reject_score grading.range",
    refused: "libraries",
};

/// The keys of `testdata.yaml`, of `test_group.yaml` and of a test's own `NAME.yaml`.
const TEST_KEYS: Keys = Keys {
    applied: "output_validator_args output_validator_flags max_score accept_score range
        scoring.score scoring.max_score",
    no_effect: "on_reject grading grader_flags reject_score score_aggregation require_pass
        scoring.aggregation scoring.require_pass scoring.require-pass input_validator_args
        input_validator_flags static_validator_args input_visualizer_args output_visualizer_args
        full_feedback hint description",
    refused: "args static_validation static_validation_score",
};

/// The keys of `domjudge-problem.ini`. `special_compare` and `special_run` are refused unless the
/// package contains the program itself.
const DOMJUDGE_KEYS: Keys = Keys {
    applied: "timelimit special_compare special_compare_args special_run",
    no_effect: "name short-name probid externalid allow_submit allow_judge points color",
    refused: "",
};

/// A settings file whose keys have been checked.
pub struct Manifest {
    /// The file's path, relative to the package's root.
    pub file: String,
    pub table: Value,
}

impl Manifest {
    pub fn of_problem(
        package: &Package,
        listing: &Listing,
        unknown: &mut UnknownKeys,
    ) -> Result<Option<Self>> {
        let Some(text) = package.text(PROBLEM, listing)? else { return Ok(None) };
        Self::checked(PROBLEM.into(), parse_yaml(&text), &PROBLEM_KEYS, unknown).map(Some)
    }

    pub fn of_domjudge(
        package: &Package,
        listing: &Listing,
        unknown: &mut UnknownKeys,
    ) -> Result<Option<Self>> {
        let Some(text) = package.text(DOMJUDGE, listing)? else { return Ok(None) };
        Self::checked(DOMJUDGE.into(), parse_ini(&text), &DOMJUDGE_KEYS, unknown).map(Some)
    }

    /// Parses the settings of a test group or of one test, after substituting the constants.
    pub fn of_tests(
        file: &Path,
        text: &str,
        constants: &Constants,
        unknown: &mut UnknownKeys,
    ) -> Result<Self> {
        Self::checked(in_words(file), parse_yaml(&constants.put_into(text)), &TEST_KEYS, unknown)
    }

    fn checked(
        file: String,
        table: Result<Value>,
        keys: &Keys,
        unknown: &mut UnknownKeys,
    ) -> Result<Self> {
        let table = table.with_context(|| format!("cannot read {file}"))?;
        keys.check(&table, &file, unknown)?;
        Ok(Self { file, table })
    }
}

/// Returns the value at a path such as `/limits/memory`, or null if it or the file is missing.
pub fn get<'a>(manifest: Option<&'a Manifest>, path: &str) -> &'a Value {
    manifest.and_then(|it| it.table.pointer(path)).unwrap_or(&Value::Null)
}

/// Parses YAML. A text that has only comments gives null.
fn parse_yaml(text: &str) -> Result<Value> {
    // Kattis's own reader accepts duplicate keys and values such as `.inf`.
    let options = serde_saphyr::options! {
        duplicate_keys: DuplicateKeyPolicy::LastWins,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
    };
    Ok(serde_saphyr::from_str_with_options(text, options)?)
}

/// Parses lines of `key = value`. A quoted value may span several lines.
fn parse_ini(text: &str) -> Result<Value> {
    let mut table = Map::new();
    let mut rest = text.trim_start();
    while let Some(line) = rest.lines().next() {
        let mut after = &rest[line.len()..];
        if !line.starts_with([';', '#', '[']) {
            let (key, value) = line
                .split_once('=')
                .with_context(|| format!("`{}` is not `key = value`", printable(line)))?;
            let value = value.trim_start();
            let value = match value.chars().next().filter(|it| ['"', '\''].contains(it)) {
                Some(quote) => {
                    let quoted = rest[line.len() - value.len() + 1..].split_once(quote);
                    let (value, tail) = quoted.context("a quote is not closed")?;
                    after = tail.split_once('\n').map_or("", |(_, next_lines)| next_lines);
                    value
                }
                None => value.split([';', '#']).next().unwrap_or_default(),
            };
            let value = Some(value.trim()).filter(|it| !it.is_empty());
            table.insert(key.trim().into(), value.into());
        }
        rest = after.trim_start();
    }
    Ok(table.into())
}

/// Returns the words of a setting, which may be a string, a list, or a table whose `true` keys
/// count.
pub fn words(value: &Value) -> Vec<String> {
    let word = |item: &Value| item.as_str().map_or_else(|| item.to_string(), String::from);
    match value {
        Value::Null => Vec::new(),
        Value::String(line) => line.split_whitespace().map(String::from).collect(),
        Value::Array(list) => list.iter().map(word).collect(),
        Value::Object(table) => {
            table.iter().filter(|it| it.1 == true).map(|it| it.0.clone()).collect()
        }
        other => vec![word(other)],
    }
}

pub fn number(value: &Value) -> Result<Option<f64>> {
    let parsed = value.as_f64().or_else(|| value.as_str()?.parse().ok());
    ensure!(parsed.is_some() || value.is_null(), "{value} is not a number");
    Ok(parsed)
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn an_ini_file_has_comments_quotes_and_empty_values() {
        let text = "; note\n name = \"two\ntimelimit = 9\" ; note\ntimelimit='2.5'\nspecial_run=\npoints = 1 ; one";
        let table = json!({
            "name": "two\ntimelimit = 9", "timelimit": "2.5", "special_run": null, "points": "1"
        });
        assert_eq!(parse_ini(text).unwrap(), table);
        assert!(parse_ini("name = 'open").is_err() && parse_ini("timelimit 2").is_err());
    }
}
