//! Chooses and adds the stand-ins for what the judge's std lacks.
//!
//! A method comes from a trait, so its calls stay as they are written. An item comes from a copy of
//! std's module that has it too, so the paths that may lead to it start there.

mod add;
mod constants;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::Linked;
use crate::front::Program;
use crate::names::index::NodeKind;
use crate::project::judge::Judge;
use crate::syntax::cursor::{contains, walk, Cursor};
use crate::syntax::source::Source;

pub use self::add::{add, PREFIX};
pub use crate::front::stand_ins::{is_call, StandIn};

/// The stand-ins that a bundle gets.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StandIns {
    pub chosen: BTreeSet<&'static StandIn>,
    /// The calls of std's method where another trait has one of that name, be it a bundled one or
    /// std's. They could reach that trait, so they and the stand-in get another name. With no
    /// stand-in, that name makes the check refuse them.
    pub hidden_calls: BTreeSet<Call>,
}

/// A method's name where it is used, by its place in the user's files.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Call {
    pub name: String,
    file: PathBuf,
    offset: usize,
    /// How many such words come before it with that place. All of a macro's output has the call's.
    earlier: usize,
}

impl StandIn {
    /// Those that the judge's compiler lacks, and whose names are words of this code.
    pub fn candidates(linked: &Linked, judge: Option<&Judge>) -> Vec<&'static StandIn> {
        let Some(rustc) = judge.and_then(|it| it.rustc.as_ref()) else {
            return Vec::new();
        };
        let is_in_text = |name: &&str| linked.sources().any(|it| it.as_str().contains(name));
        let mut names: BTreeSet<&str> = BTreeSet::new();
        let lacking = || StandIn::lacking_in(&rustc.version);
        let possible: BTreeSet<&str> =
            lacking().flat_map(|it| &it.names).copied().filter(is_in_text).collect();
        for source in linked.sources().filter(|_| !possible.is_empty()) {
            walk(source.tokens(), &mut |word| names.extend(possible.get(word.text())));
        }
        lacking().filter(|it| it.names.iter().any(|name| names.contains(name))).collect()
    }

    /// Whether a newer std's methods would spoil the bundle if they had the same names. That is so
    /// for a trait's, and where the code names a type that they return.
    pub fn clashes_in(&self, linked: &Linked) -> bool {
        let items = self.items();
        let is_named =
            |source: &Source| contains(source.tokens(), &|it| items.contains(&it.text()));
        self.is_of_a_trait() || self.traits().next().is_some() && linked.sources().any(is_named)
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
}

impl StandIns {
    /// With no compiler to ask, a name that is used and can only be std's has to do.
    pub fn by_names(program: &Program, linked: &Linked, judge: Option<&Judge>) -> StandIns {
        let is_used = |stand_in: &StandIn, name| {
            !stand_in.is_method(name) || linked.sources().any(|it| has_call(it, name))
        };
        let mut candidates = StandIn::candidates(linked, judge);
        candidates.retain(|it| it.sure_names(program).any(|name| is_used(it, name)));
        let clashing = candidates.iter().filter(|it| it.clashes_in(linked));
        let names: BTreeSet<&str> = clashing
            .flat_map(|it| it.sure_names(program).filter(|name| it.is_method(name)))
            .collect();
        let words = linked.sources().flat_map(|it| Call::all(it, &names));
        let hidden_calls = words.filter(|(word, _)| is_call(*word)).map(|(_, it)| it).collect();
        StandIns { chosen: candidates.into_iter().collect(), hidden_calls }
    }

    pub fn is_empty(&self) -> bool {
        self.chosen.is_empty() && self.hidden_calls.is_empty()
    }

    pub fn names(&self) -> BTreeSet<&'static str> {
        self.chosen.iter().flat_map(|it| &it.names).copied().collect()
    }
}

impl Call {
    /// Each word with one of these names, as the call that it may be.
    pub fn all<'s>(source: &'s Source, names: &BTreeSet<&str>) -> Vec<(Cursor<'s, 's>, Call)> {
        let (mut all, mut counts) = (Vec::new(), BTreeMap::new());
        walk(source.tokens(), &mut |word| {
            if !names.contains(word.text()) {
                return;
            }
            let Some(place) = source.text().place(word.token().start) else { return };
            let (file, offset) = (PathBuf::from(place.path()), place.offset());
            let count = counts.entry((word.text(), file.clone(), offset)).or_insert(0);
            all.push((word, Call { name: word.text().into(), file, offset, earlier: *count }));
            *count += 1;
        });
        all
    }
}

/// Whether the source may call a method with this name.
fn has_call(source: &Source, name: &str) -> bool {
    contains(source.tokens(), &|word| word.is(name) && is_call(word))
}
