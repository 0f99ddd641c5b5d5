//! Adds stand-ins to a bundle. A stand-in is plain Rust code that replaces an item which the
//! judge's older std lacks. `front/stand_in_catalog/` has their code.
//!
//! The input is a linked bundle and a `StandIns`, which says what to add. `verify/` normally works
//! that out from a compiler's messages. With `--no-check`, `StandIns::by_names` guesses it instead.
//! The output is the bundle with a module `stand_ins` at its end.
//!
//! A method comes from an extension trait, so its calls can usually stay as written. A type or a
//! free function comes from `stand_ins::std`, a module that re-exports std and adds the missing
//! items:
//!
//! ```text
//! n.isqrt()              =>  n.isqrt(), with `use crate::stand_ins::UnsignedIsqrt as _;`
//! std::sync::LazyLock    =>  crate::stand_ins::std::sync::LazyLock
//! it.is_sorted()         =>  it.std_is_sorted(), since a newer `Iterator` has that method too
//! ```
//!
//! `add.rs` makes these edits. `constants.rs` handles calls at compile time, and `repeat_n.rs`
//! chooses between two versions of one stand-in.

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

/// The prefix that a renamed method gets: `is_sorted` becomes `std_is_sorted`.
const PREFIX: &str = "std_";

/// The stand-ins that a bundle gets, and the calls that must be renamed to reach them.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct StandIns {
    pub chosen: BTreeSet<&'static StandIn>,
    /// The methods whose stand-ins get another name, since a bundled trait or a newer std's has
    /// a method of the same name.
    #[serde(deserialize_with = "crate::front::stand_in_catalog::deserialize_names")]
    pub renamed: BTreeSet<&'static str>,
    /// The calls that get the prefix. Most are calls of a stand-in in `renamed`. The others are
    /// calls at which a newer method of std, which has no stand-in, hides a trait's method. The
    /// judge would silently call the trait's method there, so the new name makes the check refuse
    /// the bundle.
    pub renamed_calls: BTreeSet<Call>,
    /// Whether the judge's compiler has rejected a faster stand-in, whose type is not like std's.
    pub needs_exact_types: bool,
}

/// Identifies one use of a method's name by its place in the user's files, so that it can be found
/// again in another draft.
#[derive(Clone, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Call {
    pub name: String,
    pub file: PathBuf,
    offset: usize,
    /// The number of earlier uses of this name with the same file and offset. There can be several,
    /// because all of a macro's output has the place of the macro call.
    earlier: usize,
}

impl StandIn {
    /// Returns the stand-ins that the bundle may need: those for items that the judge's std lacks
    /// and whose names appear in the code.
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

    /// Returns whether this stand-in's methods must be renamed for the bundle to compile with a
    /// newer std too. That is so if std defines them on a trait, or if the code names a type that
    /// they return.
    pub fn clashes_in(&self, linked: &Linked) -> bool {
        let items = self.items();
        let is_named =
            |source: &Source| contains(source.tokens(), &|it| items.contains(&it.text()));
        self.is_of_a_trait() || self.traits().next().is_some() && linked.sources().any(is_named)
    }

    /// Returns those of this stand-in's names that can only mean the missing item, because neither
    /// the program nor the older std defines them.
    pub fn sure_names<'a>(
        &'a self,
        program: &'a Program,
    ) -> impl Iterator<Item = &'static str> + 'a {
        self.names
            .iter()
            .copied()
            .filter(|it| !self.shared_names.contains(it) && definer(it, program) == Definer::Nobody)
    }

    /// Returns those of this stand-in's names for which it can safely be added without asking a
    /// compiler. A method counts only if the code seems to call it.
    fn usable_names(&self, program: &Program, linked: &Linked) -> Vec<&'static str> {
        let is_usable = |name: &&str| match definer(name, program) {
            _ if self.shared_names.contains(name) => false,
            definer if !self.is_method(name) => definer == Definer::Nobody,
            _ if !linked.sources().any(|it| has_call(it, name)) => false,
            Definer::Nobody | Definer::Module => true,
            // An inherent method takes priority over a stand-in, so the two can coexist as long as
            // no call is renamed.
            Definer::Type => !self.clashes_in(linked),
            Definer::Trait => false,
        };
        self.names.iter().copied().filter(is_usable).collect()
    }
}

/// The kind of item in which a program defines a name. A later variant is more likely to clash with
/// a stand-in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Definer {
    Nobody,
    /// A module or a block, so the name is not a method.
    Module,
    Type,
    Trait,
}

/// Returns the `Definer` of `name` that is most likely to clash. If the judge provides some crates,
/// their contents are unknown, so it assumes the worst.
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
    /// Chooses stand-ins without a compiler's help: it takes each one whose name the code uses and
    /// that cannot be confused with the program's own items.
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
            // A path such as `m::name` may lead to the program's own function. It counts as a call
            // of the method only if it starts at a type, or if the program defines no such name.
            let owner = word.previous().previous().text();
            let is_of_a_type = owner.starts_with(char::is_uppercase) || owner.ends_with('>');
            let is_method = word.follows(".") || is_of_a_type;
            if is_call(word) && (is_method || definer(&call.name, program) == Definer::Nobody) {
                stand_ins.renamed_calls.insert(call);
            }
        }
        stand_ins
    }

    pub fn is_empty(&self) -> bool {
        self.chosen.is_empty() && self.renamed_calls.is_empty()
    }

    pub fn names(&self) -> BTreeSet<&'static str> {
        self.chosen.iter().flat_map(|it| &it.names).copied().collect()
    }

    /// Returns the names of the chosen methods that can also be called at compile time.
    pub fn names_for_constants(&self) -> BTreeSet<&'static str> {
        let mut names = self.names();
        names.retain(|name| StandIn::for_constants().names.contains(name));
        names
    }

    /// Returns the prefix for renamed methods: `PREFIX`, with enough underscores added that no new
    /// name is already a word in the code.
    pub fn prefix(&self, linked: &Linked) -> String {
        let hidden = self.renamed_calls.iter().map(|it| it.name.as_str());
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

/// Returns the original name if `word` looks like a renamed method: `is_sorted` for
/// `std_is_sorted`.
pub fn name_before_renaming(word: &str) -> Option<&str> {
    Some(word.strip_prefix(PREFIX)?.trim_start_matches('_'))
}

impl Call {
    /// Returns every word in `source` that is one of `names`, with the `Call` that identifies it.
    /// It does not check that the word is really called.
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
