//! Stand-ins for what the judge's std lacks. `library.rs` has them, and says how to add one.
//!
//! A method comes from a trait, so its calls stay as they are written. An item comes from a copy of
//! std's module that has it too, so the paths that may lead to it start there.

mod add;
#[cfg(test)]
#[allow(dead_code, clippy::all)]
mod library;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;
use std::sync::LazyLock;

use cargo_metadata::semver::Version;

use super::Linked;
use crate::front::Program;
use crate::names::index::NodeKind;
use crate::project::judge::Judge;
use crate::syntax::cursor::{walk, Cursor};
use crate::syntax::source::Source;

pub use self::add::add;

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
    shared_names: Vec<&'static str>,
    code: &'static str,
}

/// The stand-ins that a bundle gets.
#[derive(Clone, Debug, Default)]
pub struct StandIns {
    pub chosen: BTreeSet<&'static StandIn>,
    /// The calls of std's method where another trait has one of that name, be it a bundled one or
    /// std's. They could reach that trait, so they and the stand-in get another name.
    pub hidden_calls: BTreeSet<Call>,
}

/// A method's name where it is used, by its place in the user's files.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Call {
    pub name: &'static str,
    file: PathBuf,
    offset: usize,
}

impl StandIn {
    /// Those that the judge's compiler lacks, and whose names are words of this code.
    pub fn candidates(linked: &Linked, judge: Option<&Judge>) -> Vec<&'static StandIn> {
        let Some(Version { minor, .. }) = judge.and_then(|it| Some(&it.rustc.as_ref()?.version))
        else {
            return Vec::new();
        };
        let is_in_text = |name: &&str| linked.sources().any(|it| it.as_str().contains(name));
        let mut names: BTreeSet<&str> = BTreeSet::new();
        let lacking = || ALL.iter().filter(|it| it.since > *minor);
        let possible: BTreeSet<&str> =
            lacking().flat_map(|it| &it.names).copied().filter(is_in_text).collect();
        for source in linked.sources().filter(|_| !possible.is_empty()) {
            walk(source.tokens(), &mut |word| names.extend(possible.get(word.text())));
        }
        lacking().filter(|it| it.names.iter().any(|name| names.contains(name))).collect()
    }

    /// Its names that can mean nothing else in this program.
    pub fn sure_names<'a>(
        &'a self,
        program: &'a Program,
    ) -> impl Iterator<Item = &'static str> + 'a {
        let is_defined = |name: &str| {
            let mut nodes = program.index.nodes.iter();
            let is_item = |kind: &NodeKind| {
                !matches!(kind, NodeKind::Import(_) | NodeKind::Facet | NodeKind::UseTree)
            };
            program.index.has_provided_crates
                || nodes.any(|it| it.name == name && is_item(&it.kind))
        };
        self.names
            .iter()
            .copied()
            .filter(move |it| !self.shared_names.contains(it) && !is_defined(it))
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

impl StandIns {
    /// With no compiler to ask, a name that is used and can only be std's has to do.
    pub fn by_names(program: &Program, linked: &Linked, judge: Option<&Judge>) -> StandIns {
        let is_used = |stand_in: &StandIn, name| {
            !stand_in.is_method(name) || linked.sources().any(|it| !calls_in(it, name).is_empty())
        };
        let mut candidates = StandIn::candidates(linked, judge);
        candidates.retain(|it| it.sure_names(program).any(|name| is_used(it, name)));
        let mut hidden_calls = BTreeSet::new();
        let of_traits = candidates.iter().filter(|it| it.is_of_a_trait());
        for name in of_traits.flat_map(|it| it.sure_names(program)) {
            for source in linked.sources() {
                let starts = calls_in(source, name).into_iter();
                hidden_calls.extend(starts.filter_map(|at| Call::at(source, at, name)));
            }
        }
        StandIns { chosen: candidates.into_iter().collect(), hidden_calls }
    }

    /// It only grows as a search goes on.
    pub fn len(&self) -> usize {
        self.chosen.len() + self.hidden_calls.len()
    }

    pub fn names(&self) -> BTreeSet<&'static str> {
        self.chosen.iter().flat_map(|it| &it.names).copied().collect()
    }
}

impl Call {
    pub fn at(source: &Source, byte: usize, name: &'static str) -> Option<Call> {
        let place = source.text().place(byte)?;
        Some(Call { name, file: place.path().into(), offset: place.offset() })
    }
}

/// Whether this word may be a method that is called, or named by a path.
pub fn is_call(word: Cursor) -> bool {
    let has_arguments = word.precedes("::") || word.next().text().starts_with('(');
    word.follows("::") || word.follows(".") && has_arguments
}

/// Where each of those starts.
pub fn calls_in(source: &Source, name: &str) -> Vec<usize> {
    let mut starts = Vec::new();
    walk(source.tokens(), &mut |word| {
        starts.extend((word.is(name) && is_call(word)).then(|| word.token().start));
    });
    starts
}
