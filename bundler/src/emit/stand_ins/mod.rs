//! Chooses and adds the stand-ins for what the judge's std lacks.
//!
//! A method comes from a trait, so its calls stay as they are written. An item comes from a copy of
//! std's module that has it too, so the paths that may lead to it start there.

mod add;
mod constants;
mod repeat_n;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Linked;
use crate::front::Program;
use crate::names::index::NodeKind;
use crate::project::judge::Judge;
use crate::syntax::cursor::{contains, walk, Cursor};
use crate::syntax::source::Source;

pub use self::add::add;
pub use self::constants::has_const_fn;
pub use crate::front::stand_in_catalog::{is_call, StandIn};

/// Goes before the name of a method that is renamed.
const PREFIX: &str = "std_";

/// The stand-ins that a bundle gets.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct StandIns {
    pub chosen: BTreeSet<&'static StandIn>,
    /// The methods whose stand-ins get another name, since a bundled trait or a newer std's has
    /// a method of the same name.
    #[serde(deserialize_with = "crate::front::stand_in_catalog::deserialize_names")]
    pub renamed: BTreeSet<&'static str>,
    /// The calls that get another name: those of the renamed stand-ins, and those at which a method
    /// of std with no stand-in hides a trait's. The new name makes the check refuse the second kind.
    pub hidden_calls: BTreeSet<Call>,
    /// Whether the judge's compiler has rejected a faster stand-in, whose type is not like std's.
    pub needs_exact_types: bool,
}

/// A method's name where it is used, by its place in the user's files.
#[derive(Clone, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Call {
    pub name: String,
    pub file: PathBuf,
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
        self.names
            .iter()
            .copied()
            .filter(|it| !self.shared_names.contains(it) && definer(it, program) == Definer::Nobody)
    }

    /// Its names that the code uses, and that it can be added for without asking a compiler.
    fn usable_names(&self, program: &Program, linked: &Linked) -> Vec<&'static str> {
        let is_usable = |name: &&str| match definer(name, program) {
            _ if self.shared_names.contains(name) => false,
            definer if !self.is_method(name) => definer == Definer::Nobody,
            _ if !linked.sources().any(|it| has_call(it, name)) => false,
            Definer::Nobody | Definer::Module => true,
            // A type's own method comes before a stand-in, as long as no call is renamed.
            Definer::Type => !self.clashes_in(linked),
            Definer::Trait => false,
        };
        self.names.iter().copied().filter(is_usable).collect()
    }
}

/// What in a program defines a name. A later variant is more likely to clash with a stand-in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Definer {
    Nobody,
    /// A module or a block, so the name is no method.
    Module,
    Type,
    Trait,
}

fn definer(name: &str, program: &Program) -> Definer {
    let nodes = &program.index.nodes;
    if program.index.has_provided_crates {
        return Definer::Trait;
    }
    let definers = nodes.iter().filter(|it| it.name == name).map(|it| match &it.kind {
        NodeKind::Import(_) | NodeKind::Facet | NodeKind::UseTree => Definer::Nobody,
        NodeKind::Member(member) if matches!(nodes[member.of].kind, NodeKind::Trait) => {
            Definer::Trait
        }
        NodeKind::Member(_) => Definer::Type,
        _ => Definer::Module,
    });
    definers.max().unwrap_or(Definer::Nobody)
}

impl StandIns {
    /// With no compiler to ask, a name that is used and can only be std's has to do.
    pub fn by_names(program: &Program, linked: &Linked, judge: Option<&Judge>) -> StandIns {
        let mut stand_ins = StandIns::default();
        for stand_in in StandIn::candidates(linked, judge) {
            let names = stand_in.usable_names(program, linked);
            if !names.is_empty() {
                stand_ins.chosen.insert(stand_in);
            }
            if stand_in.clashes_in(linked) {
                stand_ins.renamed.extend(names.iter().filter(|name| stand_in.is_method(name)));
            }
        }
        for (word, call) in linked.sources().flat_map(|it| Call::all(it, &stand_ins.renamed)) {
            // A path may lead to the program's own function, unless it starts at a type.
            let owner = word.previous().previous().text();
            let is_of_a_type = owner.starts_with(char::is_uppercase) || owner.ends_with('>');
            let is_method = word.follows(".") || is_of_a_type;
            if is_call(word) && (is_method || definer(&call.name, program) == Definer::Nobody) {
                stand_ins.hidden_calls.insert(call);
            }
        }
        stand_ins
    }

    pub fn is_empty(&self) -> bool {
        self.chosen.is_empty() && self.hidden_calls.is_empty()
    }

    pub fn names(&self) -> BTreeSet<&'static str> {
        self.chosen.iter().flat_map(|it| &it.names).copied().collect()
    }

    /// Those of its methods that have a form for constants.
    pub fn names_for_constants(&self) -> BTreeSet<&'static str> {
        let mut names = self.names();
        names.retain(|name| StandIn::for_constants().names.contains(name));
        names
    }

    /// What goes before each renamed method in this code. It makes no word that the code has.
    pub fn prefix(&self, linked: &Linked) -> String {
        let hidden = self.hidden_calls.iter().map(|it| it.name.as_str());
        let names: BTreeSet<&str> = hidden.chain(self.renamed.iter().copied()).collect();
        let is_taken = |prefix: &str| {
            let clashes = |word: Cursor| {
                word.text().strip_prefix(prefix).is_some_and(|it| names.contains(it))
            };
            linked.sources().any(|it| contains(it.tokens(), &clashes))
        };
        let mut prefix = PREFIX.to_owned();
        while is_taken(&prefix) {
            prefix.push('_');
        }
        prefix
    }
}

/// The method that this word is a new name of, if it looks like one.
pub fn name_before_renaming(word: &str) -> Option<&str> {
    Some(word.strip_prefix(PREFIX)?.trim_start_matches('_'))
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
