//! Lists what the solution uses in code where compiling the draft would not reveal a problem.
//!
//! Usually the compiler notices if the stored libraries lack something. It cannot for code under a
//! `cfg` that is off here, or for a macro call that cannot be expanded. Nor does it object to a
//! stub (a function whose body was replaced by a panic) that only the judge's build would run. So
//! any change to what such code uses needs a new search.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::front::Program;
use crate::names::index::{Access, Def, Index, Namespace, NodeId, Path, Use, Used};
use crate::project::crates::SOLUTION;
use crate::syntax::cfg::Flags;
use crate::tools::cache::hash;
use crate::typed::{undecided_items, Uses};

/// The name of every item, member and import in the libraries before shaking, each as a short hash.
/// A word that is not among them, such as the name of a variable, cannot lead into a library.
#[derive(Deserialize, Serialize)]
pub struct LibraryNames(FxHashSet<u32>);

impl LibraryNames {
    pub fn of(whole: &Program) -> LibraryNames {
        let index = &whole.index;
        let nodes = index.nodes.iter().filter(|it| it.krate != SOLUTION).map(|it| &it.name);
        let scopes = index.scopes.iter().filter(|it| it.krate != SOLUTION);
        let crates = whole.crates[SOLUTION].dependencies.iter().map(|it| &it.name);
        let names = nodes.chain(scopes.flat_map(|it| it.bindings.keys())).chain(crates);
        LibraryNames(names.map(|name| hash(name) as u32).collect())
    }

    /// Returns whether any of `words` may be a name in a library.
    pub fn has_any(&self, words: &[impl AsRef<str>]) -> bool {
        words.iter().any(|word| self.0.contains(&(hash(word.as_ref()) as u32)))
    }
}

/// Returns the solution's items whose uses shaking by types follows by name, since the judge's
/// build may run them though ours did not. They are the items that depend on a `cfg` that the judge
/// decides, the members of trait impls, and all that these reach.
pub fn followed_by_names(index: &Index) -> FxHashSet<NodeId> {
    let uses = Uses::new(index);
    let is_override = |&id: &NodeId| uses.owner(id).is_some_and(|it| uses.trait_of(it).is_some());
    // With no flag known, every item under a `cfg` counts as undecided.
    let mut queue = Vec::from_iter(undecided_items(&uses, &Flags::default()));
    queue.extend(index.nodes.indices().filter(is_override));
    let mut followed = FxHashSet::default();
    while let Some(node) = queue.pop() {
        if index.nodes[node].krate == SOLUTION && followed.insert(node) {
            queue.extend(uses.of[node].iter().flat_map(|it| uses.targets(it)));
        }
    }
    followed
}

/// Returns a hash for each use that may reach a library, and is in unchecked code or in one of the
/// `followed` items.
pub fn uses(index: &Index, followed: &FxHashSet<NodeId>, names: &LibraryNames) -> BTreeSet<u64> {
    let is_unchecked = |it: &&Use| {
        it.condition.is_some() || followed.contains(&it.node) || matches!(it.what, Used::Word(_))
    };
    // Hash the target's crate too: the same path can mean a library's item or, if the solution
    // shadows that, the solution's own.
    let of_path = |path: &Path, defs: Vec<Def>| {
        let crates = defs.iter().filter_map(Def::node).map(|it| index.nodes[it].krate);
        let crates = BTreeSet::from_iter(crates);
        names.has_any(&path.segments).then(|| hash((&path.segments, crates)))
    };
    let own = index.uses.iter().filter(|it| index.nodes[it.node].krate == SOLUTION);
    let hashes = own.filter(is_unchecked).filter_map(|it| match &it.what {
        Used::Path(path, namespace) => {
            of_path(path, index.resolve(it.scope, path, *namespace).defs)
        }
        Used::Pattern(path) => of_path(path, index.resolve(it.scope, path, Namespace::Value).defs),
        Used::Macro(path, textual) => {
            of_path(path, index.resolve_macro(it.scope, path, *textual).defs)
        }
        Used::Member(name, access) => {
            let arguments = if let Access::Method(count) = access { Some(count) } else { None };
            names.has_any(&[name]).then(|| hash((name, arguments)))
        }
        Used::Word(name) => names.has_any(&[name]).then(|| hash(name)),
        Used::Cue(cue) => Some(hash(cue)),
        Used::Statement(_) => None,
    });
    hashes.collect()
}
