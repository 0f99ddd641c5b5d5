//! The stand-ins that there are for what an older std lacks. `library.rs` has them, and says how to
//! add one.

#[cfg(test)]
#[allow(dead_code, clippy::all)]
mod library;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::fmt;
use std::sync::LazyLock;

use cargo_metadata::semver::Version;
use serde::{de, Deserialize, Deserializer, Serialize, Serializer};

use crate::syntax::cursor::Cursor;

const START: &str = "\n//- ";

static ALL: LazyLock<Vec<StandIn>> =
    LazyLock::new(|| include_str!("library.rs").split(START).skip(1).map(StandIn::read).collect());

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct StandIn {
    /// As a minor version: 84 for Rust 1.84.
    since: u64,
    pub owner: &'static str,
    pub names: Vec<&'static str>,
    /// Those of its names that an older std has on another owner.
    pub shared_names: Vec<&'static str>,
    pub code: &'static str,
}

impl StandIn {
    pub fn lacking_in(rustc: &Version) -> impl Iterator<Item = &'static StandIn> + '_ {
        ALL.iter().filter(|it| it.since > rustc.minor)
    }

    /// The one that gives the integers' methods to constants.
    pub fn for_constants() -> &'static StandIn {
        ALL.iter().find(|it| it.owner == "Const").expect("the library has it")
    }

    /// The faster `repeat_n`, whose type has no name.
    pub fn unnamed_repeat_n() -> &'static StandIn {
        ALL.iter().find(|it| it.owner == "Unnamed").expect("the library has it")
    }

    /// The traits that give its methods. One that gives items has none.
    pub fn traits(&self) -> impl Iterator<Item = &'static str> {
        let rests = self.code.lines().filter_map(|line| line.strip_prefix("pub trait "));
        rests.filter_map(|rest| rest.split(|it: char| !it.is_alphanumeric()).next())
    }

    /// Its names that are types or free functions. The others are methods.
    pub fn items(&self) -> Vec<&'static str> {
        let is_item = |name: &&str| {
            let heads = ["struct", "fn", "const fn"].map(|kind| format!("\npub {kind} {name}<"));
            heads.iter().any(|head| format!("\n{}", self.code).contains(head))
        };
        self.names.iter().copied().filter(is_item).collect()
    }

    pub fn methods(&self) -> impl Iterator<Item = &'static str> + '_ {
        self.names.iter().copied().filter(|name| self.is_method(name))
    }

    pub fn is_method(&self, name: &str) -> bool {
        self.names.contains(&name) && !self.items().contains(&name)
    }

    /// A newer std's method of a type hides a stand-in, but one of a trait would clash with it.
    pub fn is_of_a_trait(&self) -> bool {
        self.owner == "Iterator"
    }

    fn read(section: &'static str) -> StandIn {
        let (head, code) = section.split_once('\n').expect("a stand-in has code");
        let words: Vec<&str> = head.split_whitespace().collect();
        let [version, owner, names @ ..] = &words[..] else { panic!("`{head}` lacks an owner") };
        StandIn {
            since: version.trim_start_matches("1.").parse().expect("it starts with a version"),
            owner,
            names: names.iter().map(|name| name.trim_end_matches('*')).collect(),
            shared_names: names.iter().filter_map(|name| name.strip_suffix('*')).collect(),
            code: code.trim(),
        }
    }
}

impl fmt::Debug for StandIn {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}::{}", self.owner, self.names[0])
    }
}

/// A stand-in is stored as its owner and its names.
impl Serialize for StandIn {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.owner, &self.names).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for &'static StandIn {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (owner, names) = <(String, Vec<String>)>::deserialize(deserializer)?;
        let found = ALL.iter().find(|it| it.owner == owner && it.names == names);
        found.ok_or_else(|| de::Error::custom("unknown stand-in"))
    }
}

/// Reads a stored set of stand-ins' names.
pub fn deserialize_names<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<BTreeSet<&'static str>, D::Error> {
    let stored = BTreeSet::<String>::deserialize(deserializer)?;
    Ok(ALL.iter().flat_map(|it| &it.names).copied().filter(|it| stored.contains(*it)).collect())
}

/// Whether this word may be a method that is called, or named by a path.
pub fn is_call(word: Cursor) -> bool {
    if word.precedes("::") {
        // Anything but generic arguments continues a path, in which this word is a module or a type.
        let has_generics = word.next().next().text().starts_with('<');
        return has_generics && (word.follows("::") || word.follows("."));
    }
    word.follows("::") || word.follows(".") && word.next().text().starts_with('(')
}
