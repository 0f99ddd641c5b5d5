//! The catalog of stand-ins. A stand-in is plain Rust code that replaces an item of std which the
//! judge's older compiler lacks, such as `u64::isqrt` or `LazyLock`.
//!
//! `library.rs` holds their code, and says how to add a stand-in. This file reads that text into a
//! list of `StandIn`s, and `emit/stand_ins/` pastes the ones that a program needs into its bundle.
//! `library.rs` is compiled only for `tests.rs`, which compares each stand-in with the real std.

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

/// The start of the header line of each stand-in in `library.rs`.
const START: &str = "\n//- ";

static ALL: LazyLock<Vec<StandIn>> =
    LazyLock::new(|| include_str!("library.rs").split(START).skip(1).map(StandIn::read).collect());

/// One section of `library.rs`, which replaces a few related items of std.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct StandIn {
    /// The minor version of Rust that stabilized the items: 84 for Rust 1.84.
    since: u64,
    /// The type, trait or module that has the items in std, or a family of types such as
    /// `unsigned`.
    pub owner: &'static str,
    /// The names of the methods, functions and types that it provides.
    pub names: Vec<&'static str>,
    /// The subset of `names` that an older std already has on another owner. Finding such a name in
    /// a program does not show that the stand-in is needed.
    pub shared_names: Vec<&'static str>,
    /// The text that is pasted into a bundle.
    pub code: &'static str,
}

impl StandIn {
    /// Returns the stand-ins for the items that the std of version `rustc` lacks.
    pub fn lacking_in(rustc: &Version) -> impl Iterator<Item = &'static StandIn> + '_ {
        ALL.iter().filter(|it| it.since > rustc.minor)
    }

    /// Returns the stand-in that makes the integer methods callable at compile time, where a
    /// trait's method cannot be called.
    pub fn for_constants() -> &'static StandIn {
        ALL.iter().find(|it| it.owner == "Const").expect("the library has it")
    }

    /// Returns the faster stand-in for `repeat_n`, whose return type cannot be named.
    pub fn unnamed_repeat_n() -> &'static StandIn {
        ALL.iter().find(|it| it.owner == "Unnamed").expect("the library has it")
    }

    /// Returns the names of the extension traits that provide this stand-in's methods, if it has
    /// any.
    pub fn traits(&self) -> impl Iterator<Item = &'static str> {
        let rests = self.code.lines().filter_map(|line| line.strip_prefix("pub trait "));
        rests.filter_map(|rest| rest.split(|it: char| !it.is_alphanumeric()).next())
    }

    /// Returns the subset of `names` that are types or free functions. The others are methods.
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

    /// Returns whether std defines these methods on a trait. On a newer compiler, an inherent
    /// method of std simply takes priority over its stand-in, but a trait's method makes the call
    /// ambiguous.
    pub fn is_of_a_trait(&self) -> bool {
        self.owner == "Iterator"
    }

    /// Parses one section of `library.rs`, from just after `START`.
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

/// Deserializes a set of names into the catalog's own strings, dropping any name that it lacks.
pub fn deserialize_names<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<BTreeSet<&'static str>, D::Error> {
    let stored = BTreeSet::<String>::deserialize(deserializer)?;
    Ok(ALL.iter().flat_map(|it| &it.names).copied().filter(|it| stored.contains(*it)).collect())
}

/// Returns whether the word may be a method in a call, `x.word(…)`, or the end of a path,
/// `T::word`.
pub fn is_call(word: Cursor) -> bool {
    if word.precedes("::") {
        // After `word::`, anything but generic arguments continues the path, so the word is a
        // module or a type.
        let has_generics = word.next().next().text().starts_with('<');
        return has_generics && (word.follows("::") || word.follows("."));
    }
    word.follows("::") || word.follows(".") && word.next().text().starts_with('(')
}
