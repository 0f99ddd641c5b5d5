//! Reads the table of judges: the built-in `judges.toml`, overridden by the settings under
//! `metadata.oj-bundle` in the project's manifests.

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

/// The judges that a project knows: the built-in judges, overridden by the project's own settings.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Judges {
    /// The name of the project's default judge.
    judge: Option<String>,
    /// The settings of each judge, by name. They are parsed only when that judge is needed, so a
    /// mistake in one judge's settings does not affect the others.
    judges: BTreeMap<String, Value>,
}

/// The settings of one online judge. The public fields are for a tool that runs programs.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Judge {
    /// The judge's key in the table, such as `boj`.
    #[serde(skip)]
    pub name: String,
    /// The version of rustc for each edition. A single version in the settings applies to all.
    #[serde(rename = "rustc")]
    pub(super) compilers: BTreeMap<Edition, LooseVersion>,
    /// The editions that the judge's language menu offers. Empty means that any edition is
    /// accepted.
    pub(super) editions: Vec<Edition>,
    /// The edition that [`Judge::in_edition`] has chosen.
    #[serde(skip)]
    pub(super) edition: Option<Edition>,
    /// The version of rustc for the chosen edition, or for the oldest edition until one is chosen.
    #[serde(skip)]
    pub(crate) rustc: Option<LooseVersion>,
    /// The largest source that the judge accepts, in bytes.
    pub(crate) source_limit: Option<usize>,
    /// Extra arguments that the judge passes to rustc.
    pub flags: Vec<String>,
    /// The published crates that the judge provides, by package name.
    crates: BTreeMap<String, JudgesCrate>,
    /// The judge's operating system, or `None` if it is not known.
    pub(crate) platform: Option<System>,
    /// Regular expressions, by name, for text that the judge's website may reject in a submission.
    pub(crate) blocked_text: BTreeMap<String, String>,
    /// The size of the stack that a program gets, or `None` if it is not known.
    pub stack_mb: Option<Stack>,
    /// The memory that a Rust program gets on top of a problem's limit, in units of 2^20 bytes.
    pub extra_memory_mb: u32,
    /// How the judge compares output, unless a problem says otherwise.
    pub compare: Compare,
    /// Whether the comparison of output ignores letter case.
    pub ignore_case: bool,
    /// Maps a pattern for a problem's URL to a pattern for its solution's name, such as
    /// `boj.kr/{number}` to `boj{number}`.
    pub addresses: BTreeMap<String, String>,
    /// Maps each alternative host name of the site to the host name that `addresses` uses.
    pub mirrors: BTreeMap<String, String>,
    /// Maps a regular expression for a solution's name to the URL of its problem.
    names: BTreeMap<String, String>,
    /// Maps a regular expression for a solution's name to the URL of the page for submitting it.
    submit_pages: BTreeMap<String, String>,
    /// The judge's own wording of each verdict, keyed by a code such as `AC`.
    pub verdicts: BTreeMap<String, String>,
}

/// The version and features of a published crate that a judge provides.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct JudgesCrate {
    version: LooseVersion,
    /// The features that are on in addition to the crate's default features.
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

/// A way to compare a program's output with the expected output.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Compare {
    /// BOJ's rule, which forgives only a few differences in whitespace.
    Boj,
    /// The words must be the same. Whitespace only separates them.
    #[default]
    Words,
    /// As `Words`, but each line must have the same words. Blank lines do not count.
    WordsByLine,
    /// The output must be the same byte for byte.
    Exact,
}

/// The size of the stack that a judge gives a program.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(try_from = "Value")]
pub enum Stack {
    /// A fixed size, in units of 2^20 bytes.
    Megabytes(NonZeroU32),
    /// The stack is bounded only by the memory limit.
    Unlimited,
}

/// A version whose last parts may be left out, as in "1.73".
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct LooseVersion {
    /// The version as it was written.
    pub text: String,
    /// The version with zeros for the missing parts.
    pub version: Version,
}

impl Judges {
    /// Applies a project's settings to the built-in judges. `metadata` is Cargo's
    /// `workspace.metadata` followed by `package.metadata`, which takes precedence.
    pub fn read(metadata: [&Value; 2]) -> Result<Judges> {
        let mut settings = json!({ "judges": built_in() });
        let [workspace, mut package] = metadata.map(|table| table.get("oj-bundle").cloned());
        // The key `docs` is a setting for the package's library, and is not about judges.
        if let Some(Value::Object(table)) = &mut package {
            table.remove("docs");
        }
        for mut table in workspace.into_iter().chain(package) {
            if let Some(judges) = table.get_mut("judges") {
                expand_short_forms(judges);
            }
            match_letter_case(&mut settings, &table);
            overlay(&mut settings, &table);
        }
        Judges::deserialize(settings).map_err(|cause| invalid("", cause))
    }

    /// Returns the judge named `asked`, in any letter case. Without a name it returns the project's
    /// default judge, if there is one. An unknown name is an error.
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

    /// Returns every judge, sorted by name.
    pub fn all(&self) -> Result<Vec<Judge>> {
        self.names().map(|name| self.get(name)).collect()
    }

    /// Returns the name of every judge.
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
    /// Returns the URL of the problem that a name such as `abc401_a` stands for, or `None` if the
    /// name does not have the form of this judge's problems.
    pub fn url_of(&self, name: &str) -> Result<Option<String>> {
        self.look_up(&self.names, name)
    }

    /// Returns the URL at which the problem with a name such as `boj2447` is submitted, if the
    /// judge has a separate page for that.
    pub fn submit_page(&self, name: &str) -> Result<Option<String>> {
        self.look_up(&self.submit_pages, name)
    }

    /// Returns the URL for the first pattern in `table` that matches `name`. The name is tried in
    /// lower and in upper case, so the pattern decides the case of the parts that go into the URL.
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

    /// Returns the `--cfg` arguments among the judge's flags, each in the form `--cfg=flag`.
    pub(crate) fn conditions(&self) -> Vec<String> {
        let after_flag =
            self.flags.windows(2).filter(|pair| pair[0] == "--cfg").map(|pair| &pair[1][..]);
        let joined = self.flags.iter().filter_map(|flag| flag.strip_prefix("--cfg="));
        after_flag.chain(joined).map(|flag| format!("--cfg={flag}")).collect()
    }

    /// Returns whether `package` is from a registry and the judge has a compatible version of it.
    pub(crate) fn provides(&self, package: &Package) -> bool {
        is_published(package) && self.has_crate(&package.name, &package.version.to_string())
    }

    /// Returns the features that the judge turns on for `package`, with all that they imply.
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

    /// Returns whether the judge's version of `package` is older than the project's. A partial
    /// version such as "0.8" stands for any of its releases, so it never counts as older.
    pub(crate) fn has_older(&self, package: &Package) -> bool {
        let its = self.crates.get(package.name.as_str()).map(|it| &it.version);
        its.is_some_and(|it| it.text.matches('.').count() == 2 && it.version < package.version)
    }

    /// Returns whether the judge provides any published crates.
    pub fn has_crates(&self) -> bool {
        !self.crates.is_empty()
    }

    /// Returns whether the judge has the crate `name` in a version that is semver-compatible with
    /// `version`.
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
    /// Returns the modules of `std::os` that this system lacks and a user's machine may have.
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

/// Returns the words in the `--cfg` flags of `judge` and of every built-in judge, such as
/// `ONLINE_JUDGE`. Callers use them to avoid assuming that such a flag is off.
pub fn flag_names(judge: Option<&Judge>) -> BTreeSet<String> {
    let table = BTreeMap::<String, Judge>::deserialize(built_in()).unwrap_or_default();
    let flags = table.values().chain(judge).flat_map(Judge::conditions);
    let flags: Vec<String> = flags.collect();
    flags.iter().flat_map(|flag| flag.split(['=', ' '])).map(String::from).collect()
}

fn built_in() -> Value {
    let mut judges = toml::from_str(include_str!("judges.toml")).unwrap_or_default();
    expand_short_forms(&mut judges);
    judges
}

/// Turns the short forms of settings into tables, so that a project can change one entry of them.
/// `rustc = "1.73"` becomes that version for each edition, and a crate's `"1.0"` gets a
/// `version` key.
fn expand_short_forms(judges: &mut Value) {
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
fn match_letter_case(base: &mut Value, top: &Value) {
    let judges = base.get_mut("judges").and_then(Value::as_object_mut);
    let (Some(judges), Some(theirs)) = (judges, top["judges"].as_object()) else { return };
    for name in theirs.keys() {
        let known = judges.keys().find(|known| known.eq_ignore_ascii_case(name)).cloned();
        if let Some(judge) = known.and_then(|known| judges.remove(&known)) {
            judges.insert(name.clone(), judge);
        }
    }
}

/// Applies the settings `top` to `base`. Tables are merged, `false` removes an entry, and any other
/// value replaces the entry.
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
