//! The judges' table: the built-in one, with a project's own settings laid over it.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;

use cargo_metadata::semver::Version;
use cargo_metadata::Package;
use regex_lite::Regex;
use serde::Deserialize;
use serde_json::{json, Value};

use crate::base::edition::Edition;
use crate::base::error::{Error, Result};
use crate::project::crates::is_published;

/// The judges that a project knows: the built-in ones, with its own settings laid over them.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Judges {
    /// The project's default.
    judge: Option<String>,
    /// Each is read only when it is needed, so a mistake in one does not stop the others.
    judges: BTreeMap<String, Value>,
}

/// All that differs between judges. The public fields are for a tool that runs programs.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Judge {
    /// Its key in the table.
    #[serde(skip)]
    pub name: String,
    /// The version of rustc for each edition. A setting of one version stands for all editions.
    #[serde(rename = "rustc")]
    pub(super) compilers: BTreeMap<Edition, LooseVersion>,
    /// The editions in its menu of languages. Empty if any will do.
    pub(super) editions: Vec<Edition>,
    /// The edition that [`Judge::in_edition`] has chosen.
    #[serde(skip)]
    pub(super) edition: Option<Edition>,
    /// The version of rustc for the chosen edition, or for the oldest edition until one is chosen.
    #[serde(skip)]
    pub(crate) rustc: Option<LooseVersion>,
    /// In bytes.
    pub(crate) source_limit: Option<usize>,
    /// Arguments for rustc.
    pub flags: Vec<String>,
    crates: BTreeMap<String, JudgesCrate>,
    /// `None` if it is not known.
    pub(crate) platform: Option<System>,
    /// Regular expressions, by name, for text that its site may turn away.
    pub(crate) blocked_text: BTreeMap<String, String>,
    /// `None` if it is not known.
    pub stack_mb: Option<Stack>,
    /// The memory that it gives a Rust program beyond a problem's limit, in units of 2^20 bytes.
    pub extra_memory_mb: u32,
    /// How it compares output, unless a problem says otherwise.
    pub compare: Compare,
    /// Whether words are equal in any letter case.
    pub ignore_case: bool,
    /// Patterns of its problems' addresses, each with the pattern of a solution's name.
    pub addresses: BTreeMap<String, String>,
    /// Other hosts of its site, each with the one that `addresses` has.
    pub mirrors: BTreeMap<String, String>,
    /// Regular expressions for solutions' names, each with the address of such a problem.
    names: BTreeMap<String, String>,
    /// The same, with the page to submit at.
    submit_pages: BTreeMap<String, String>,
    /// Its own words for each verdict, by codes such as `AC`.
    pub verdicts: BTreeMap<String, String>,
}

/// A published crate, as a judge asks for it.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct JudgesCrate {
    version: LooseVersion,
    /// Besides its default ones.
    #[serde(default)]
    features: Vec<String>,
}

/// The operating system that a judge compiles for.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum System {
    Linux,
    Windows,
}

/// A way to compare a program's output with the expected one.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Compare {
    /// BOJ's rule, which forgives only a few differences in whitespace.
    Boj,
    /// Whitespace only separates words.
    #[default]
    Words,
    /// As `Words`, but each line must have the same words. Blank lines do not count.
    WordsByLine,
    /// Byte for byte.
    Exact,
}

/// The stack that a judge gives a program.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(try_from = "Value")]
pub enum Stack {
    /// In units of 2^20 bytes.
    Megabytes(NonZeroU32),
    /// Only the memory limit holds.
    Unlimited,
}

/// A version whose last parts may be left out, as in "1.73".
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct LooseVersion {
    pub text: String,
    pub version: Version,
}

impl Judges {
    /// `metadata` holds Cargo's `workspace.metadata` and then `package.metadata`, which wins.
    pub fn read(metadata: [&Value; 2]) -> Result<Judges> {
        let mut settings = json!({ "judges": built_in() });
        let [workspace, mut package] = metadata.map(|table| table.get("oj-bundle").cloned());
        // That key is about the package's library, and not about judges.
        if let Some(Value::Object(table)) = &mut package {
            table.remove("docs");
        }
        for mut table in workspace.into_iter().chain(package) {
            if let Some(judges) = table.get_mut("judges") {
                spell_out(judges);
            }
            respell(&mut settings, &table);
            overlay(&mut settings, &table);
        }
        Judges::deserialize(settings).map_err(|cause| invalid("", cause))
    }

    /// The judge that is asked for, in any letter case, or else the project's default.
    pub fn choose(&self, asked: Option<&str>) -> Result<Option<Judge>> {
        let Some(name) = asked.or(self.judge.as_deref()) else { return Ok(None) };
        let Some(known) = self.names().find(|known| known.eq_ignore_ascii_case(name)) else {
            let known = Vec::from_iter(self.names()).join(", ");
            return Err(Error::new(format!("no judge is named `{name}`; there are {known}")).help(
                format!("add it to Cargo.toml as `[package.metadata.oj-bundle.judges.{name}]`"),
            ));
        };
        self.get(known).map(Some)
    }

    /// Every judge, in order of name.
    pub fn all(&self) -> Result<Vec<Judge>> {
        self.names().map(|name| self.get(name)).collect()
    }

    /// The name of every judge.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.judges.keys().map(String::as_str)
    }

    fn get(&self, name: &str) -> Result<Judge> {
        let judge = Judge::deserialize(&self.judges[name])
            .map_err(|cause| invalid(&format!(".judges.{name}"), cause))?;
        let rustc = judge.compilers.values().next().cloned();
        Ok(Judge { name: name.to_owned(), rustc, ..judge })
    }
}

impl Judge {
    /// The address of the problem that a name such as `abc401_a` stands for, if it is this judge's.
    pub fn url_of(&self, name: &str) -> Result<Option<String>> {
        self.look_up(&self.names, name)
    }

    /// Where the problem with this usual name is submitted, if that is not on its own page.
    pub fn submit_page(&self, name: &str) -> Result<Option<String>> {
        self.look_up(&self.submit_pages, name)
    }

    /// A pattern's letter case is the one in which the address gets the pieces of the name.
    fn look_up(&self, table: &BTreeMap<String, String>, name: &str) -> Result<Option<String>> {
        let spellings = [name.to_ascii_lowercase(), name.to_ascii_uppercase()];
        for (pattern, address) in table {
            let regex = Regex::new(&format!("^(?:{pattern})$")).map_err(|cause| {
                Error::new(format!("{}'s pattern `{pattern}` is not valid: {cause}", self.name))
            })?;
            if let Some(name) = spellings.iter().find(|it| regex.is_match(it)) {
                return Ok(Some(regex.replace(name, address.as_str()).into()));
            }
        }
        Ok(None)
    }

    /// The `--cfg` arguments among its flags.
    pub(crate) fn conditions(&self) -> Vec<String> {
        let after_flag =
            self.flags.windows(2).filter(|pair| pair[0] == "--cfg").map(|pair| &pair[1][..]);
        let joined = self.flags.iter().filter_map(|flag| flag.strip_prefix("--cfg="));
        after_flag.chain(joined).map(|flag| format!("--cfg={flag}")).collect()
    }

    pub(crate) fn provides(&self, package: &Package) -> bool {
        is_published(package) && self.has_crate(&package.name, &package.version.to_string())
    }

    /// The features that it asks of one of its crates, with all that those imply.
    pub(crate) fn features_of(&self, package: &Package) -> BTreeSet<String> {
        let asked = self.crates.get(package.name.as_str()).into_iter().flat_map(|it| &it.features);
        let mut queue: Vec<&str> = asked.map(String::as_str).chain(["default"]).collect();
        let mut found = BTreeSet::new();
        while let Some(effect) = queue.pop() {
            // `name/feature` also turns on the feature `name`, if there is one.
            let name = effect.split('/').next().unwrap_or(effect);
            if found.insert(name.to_owned()) {
                queue.extend(package.features.get(name).into_iter().flatten().map(String::as_str));
            }
        }
        found
    }

    /// A version such as "0.8" stands for any of its releases.
    pub(crate) fn has_older(&self, package: &Package) -> bool {
        let its = self.crates.get(package.name.as_str()).map(|it| &it.version);
        its.is_some_and(|it| it.text.matches('.').count() == 2 && it.version < package.version)
    }

    /// Whether it provides any published crates.
    pub fn has_crates(&self) -> bool {
        !self.crates.is_empty()
    }

    /// Whether it has a release of a published crate that Cargo would call compatible.
    pub fn has_crate(&self, name: &str, version: &str) -> bool {
        let series = |version: &Version| match (version.major, version.minor) {
            (0, 0) => [0, 0, version.patch],
            (0, minor) => [0, minor, 0],
            (major, _) => [major, 0, 0],
        };
        match (self.crates.get(name), version.parse()) {
            (Some(its), Ok(version)) => series(&its.version.version) == series(&version),
            _ => false,
        }
    }
}

impl System {
    /// The modules of `std::os` that a user's machine may have, and that it lacks.
    pub fn absent_modules(self) -> &'static [&'static str] {
        match self {
            System::Linux => &["windows", "macos", "darwin"],
            System::Windows => &["unix", "fd", "linux", "macos", "darwin"],
        }
    }
}

impl TryFrom<Value> for Stack {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        if value == "unlimited" {
            return Ok(Stack::Unlimited);
        }
        NonZeroU32::deserialize(&value).map(Stack::Megabytes).map_err(|_| {
            format!("stack-mb must be a number from 1 up or \"unlimited\", not {value}")
        })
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

/// The words in the `--cfg` flags of this judge and of all in the table, such as the `name` of `--cfg name`.
pub fn flag_names(judge: Option<&Judge>) -> BTreeSet<String> {
    let table = BTreeMap::<String, Judge>::deserialize(built_in()).unwrap_or_default();
    let flags = table.values().chain(judge).flat_map(Judge::conditions);
    let flags: Vec<String> = flags.collect();
    flags.iter().flat_map(|flag| flag.split(['=', ' '])).map(String::from).collect()
}

fn built_in() -> Value {
    let mut judges = toml::from_str(include_str!("judges.toml")).unwrap_or_default();
    spell_out(&mut judges);
    judges
}

/// Turns the short forms of settings into tables, so that a project can change one entry of them.
/// `rustc = "1.73"` becomes that version for each edition, and a crate's `"1.0"` gets a `version` key.
fn spell_out(judges: &mut Value) {
    for judge in judges.as_object_mut().into_iter().flat_map(|it| it.values_mut()) {
        if let Some(rustc) = judge.get_mut("rustc").filter(|it| it.is_string()) {
            *rustc = Value::from_iter(Edition::ALL.map(|it| (it.to_string(), rustc.clone())));
        }
        let crates = judge.get_mut("crates").and_then(Value::as_object_mut);
        for krate in crates.into_iter().flat_map(|it| it.values_mut()).filter(|it| it.is_string()) {
            *krate = json!({ "version": krate.take() });
        }
    }
}

fn invalid(table: &str, cause: serde_json::Error) -> Error {
    Error::new(format!("`metadata.oj-bundle{table}` in Cargo.toml is not valid: {cause}"))
}

/// Renames each judge in `base` that `top` spells in another letter case, so that the two merge.
fn respell(base: &mut Value, top: &Value) {
    let judges = base.get_mut("judges").and_then(Value::as_object_mut);
    let (Some(judges), Some(theirs)) = (judges, top["judges"].as_object()) else { return };
    for name in theirs.keys() {
        let known = judges.keys().find(|known| known.eq_ignore_ascii_case(name)).cloned();
        if let Some(judge) = known.and_then(|known| judges.remove(&known)) {
            judges.insert(name.clone(), judge);
        }
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    fn choose(judges: Value, name: &str) -> Result<Judge> {
        let metadata = json!({ "oj-bundle": { "judges": judges } });
        Ok(Judges::read([&metadata, &Value::Null])?.choose(Some(name))?.unwrap())
    }

    #[test]
    fn a_judge_that_a_project_defined_before_the_table_had_it_keeps_its_settings() {
        let own = json!({ "DMOJ": {
            "rustc": "1.70", "source-limit": 9, "flags": ["-g"], "crates": { "rand": "0.7" }
        }});
        let judge = choose(own, "dmoj").unwrap();
        assert!(judge.has_crate("rand", "0.7.3") && !judge.has_crate("rand", "0.8.5"));
        assert_eq!((&*judge.name, judge.source_limit), ("DMOJ", Some(9)));
        assert_eq!((&*judge.rustc.unwrap().text, &*judge.flags[0]), ("1.70", "-g"));
        assert_eq!(judge.stack_mb, Some(Stack::Unlimited));
    }

    #[test]
    fn a_crates_version_and_its_features_are_set_apart() {
        let crates = json!({ "proconio": "0.6.0", "rand": { "features": ["serde"] } });
        let judge = choose(json!({ "atcoder": { "crates": crates } }), "atcoder").unwrap();
        assert!(judge.has_crate("proconio", "0.6.1") && judge.has_crate("rand", "0.9.0"));
        assert_eq!(judge.crates["proconio"].features, ["derive"]);
        assert_eq!(judge.crates["rand"].features, ["serde"]);
    }

    #[test]
    fn a_bad_stack_is_named() {
        for stack in [json!(0), json!(-1), json!("big")] {
            let error = choose(json!({ "boj": { "stack-mb": stack } }), "boj").unwrap_err();
            assert!(error.to_string().contains("stack-mb must be"), "{error}");
        }
    }
}
