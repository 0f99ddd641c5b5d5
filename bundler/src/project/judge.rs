//! A judge's profile: the built-in table, with a project's own settings laid over it.

use std::collections::BTreeMap;

use cargo_metadata::semver::Version;
use cargo_metadata::Package;
use serde::Deserialize;
use serde_json::{json, Value};

use crate::base::edition::Edition;
use crate::base::error::{Error, Result};
use crate::project::crates::is_published;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Judge {
    #[serde(skip)]
    pub name: String,
    pub rustc: Option<LooseVersion>,
    /// Empty if any will do.
    editions: Vec<Edition>,
    /// In bytes.
    pub source_limit: Option<usize>,
    pub flags: Vec<String>,
    crates: BTreeMap<String, LooseVersion>,
}

/// A version whose last parts may be left out, as in "1.73".
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct LooseVersion {
    pub text: String,
    pub version: Version,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    judge: Option<String>,
    judges: BTreeMap<String, Value>,
}

impl Judge {
    /// `metadata` holds the workspace's table and then the package's, which wins.
    pub fn choose(asked: Option<&str>, metadata: [&Value; 2]) -> Result<Option<Judge>> {
        let invalid = |table: &str, cause: serde_json::Error| {
            Error::new(format!("`metadata.oj-bundle{table}` in Cargo.toml is not valid: {cause}"))
        };
        let mut settings = json!({ "judges": built_in() });
        metadata
            .iter()
            .filter_map(|table| table.get("oj-bundle"))
            .for_each(|table| overlay(&mut settings, table));
        let Settings { judge, judges } =
            Settings::deserialize(settings).map_err(|cause| invalid("", cause))?;
        let Some(name) = asked.map(String::from).or(judge) else { return Ok(None) };
        let Some((name, profile)) =
            judges.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name))
        else {
            let known = Vec::from_iter(judges.into_keys()).join(", ");
            return Err(Error::new(format!("no judge is named `{name}`; there are {known}")).help(
                format!("add it to Cargo.toml as `[package.metadata.oj-bundle.judges.{name}]`"),
            ));
        };
        let judge = Judge::deserialize(profile)
            .map_err(|cause| invalid(&format!(".judges.{name}"), cause))?;
        Ok(Some(Judge { name: name.clone(), ..judge }))
    }

    /// The edition to submit in: the solution's own, or else the nearest, an older one first.
    pub fn edition_for(&self, solution: Edition) -> Edition {
        let editions = self.editions.iter().copied();
        editions
            .clone()
            .filter(|&edition| edition <= solution)
            .max()
            .or(editions.min())
            .unwrap_or(solution)
    }

    /// Whether the judge has a release of this package that Cargo would call compatible.
    pub fn provides(&self, package: &Package) -> bool {
        let series = |version: &Version| match (version.major, version.minor) {
            (0, 0) => [0, 0, version.patch],
            (0, minor) => [0, minor, 0],
            (major, _) => [major, 0, 0],
        };
        is_published(package)
            && self
                .crates
                .get(package.name.as_str())
                .is_some_and(|its| series(&its.version) == series(&package.version))
    }
}

impl TryFrom<String> for LooseVersion {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let version =
            ["", ".0", ".0.0"].iter().find_map(|rest| format!("{text}{rest}").parse().ok());
        Ok(LooseVersion {
            version: version.ok_or(format!("`{text}` is not a version such as \"1.73\""))?,
            text,
        })
    }
}

/// Whether `--cfg name` is a flag of this judge, or of any in the table.
pub fn sets_flag(judge: Option<&Judge>, name: &str) -> bool {
    let table = BTreeMap::<String, Judge>::deserialize(built_in()).unwrap_or_default();
    let mut flags = table.values().chain(judge).flat_map(|judge| &judge.flags);
    flags.any(|flag| flag.split(['=', ' ']).any(|word| word == name))
}

fn built_in() -> Value {
    toml::from_str(include_str!("judges.toml")).unwrap_or_default()
}

/// Tables merge, `false` removes an entry, and any other value replaces it.
fn overlay(base: &mut Value, top: &Value) {
    let (Some(base), Some(top)) = (base.as_object_mut(), top.as_object()) else {
        return *base = top.clone();
    };
    for (key, value) in top {
        match value {
            Value::Bool(false) => drop(base.remove(key)),
            _ => overlay(base.entry(key).or_insert_with(|| json!({})), value),
        }
    }
}
