//! Chooses the name and the path that each crate has in the bundle.

use std::collections::BTreeSet;

use index_vec::index_vec;

use crate::project::crates::{CrateId, Crates, PerCrate, SOLUTION};
use crate::syntax::cursor::contains;
use crate::syntax::tokens::identifier;

/// The location of each crate in the bundle, and the platforms on which it is compiled.
pub struct CratePaths {
    /// The name of the module that holds the libraries. It is not a word that the solution uses.
    pub module: String,
    /// The unique name of each library's module. It is empty for a crate that has no module.
    names: PerCrate<String>,
    /// For each crate, the `cfg` predicate under which it is a dependency, or `None` if it always
    /// is.
    platforms: PerCrate<Option<String>>,
}

impl CratePaths {
    pub fn new(crates: &Crates, kept: &[CrateId]) -> CratePaths {
        let solution = crates[SOLUTION].source.tokens();
        let module = unused_name("libs", |name| contains(solution, &|cursor| cursor.is(name)));
        let mut names: PerCrate<_> = index_vec![String::new(); crates.len()];
        for &id in kept {
            names[id] = unused_name(&crates[id].name, |name| {
                name == "alloc" || names.iter().any(|it| it == name)
            });
        }
        let mut platforms = index_vec![None; crates.len()];
        crates.indices().for_each(|id| drop(platform(id, crates, &mut platforms)));
        CratePaths {
            module,
            names,
            platforms: platforms.into_iter().map(Option::flatten).collect(),
        }
    }

    pub fn name(&self, krate: CrateId) -> String {
        identifier(&self.names[krate])
    }

    pub fn path(&self, krate: CrateId) -> String {
        match krate {
            SOLUTION => "crate".to_owned(),
            _ => format!("crate::{}::{}", self.module, self.name(krate)),
        }
    }

    /// Returns the `#[cfg]` that an item needs if it refers to this crate, or an empty string if
    /// the crate exists on every platform.
    pub fn cfg_attribute(&self, krate: CrateId) -> String {
        self.platforms[krate]
            .as_ref()
            .map(|predicate| format!("#[cfg({predicate})] "))
            .unwrap_or_default()
    }

    /// Returns a unique name for a macro that `krate` exports. All exported macros share the
    /// bundle's root.
    pub fn export(&self, krate: CrateId, name: &str) -> String {
        format!("_{}_{name}", self.names[..krate].iter().filter(|it| !it.is_empty()).count())
    }
}

/// Returns the first of `name`, `name_2`, `name_3`, … that is not taken.
fn unused_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut names =
        [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name}_{number}")));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

/// Returns the `cfg` predicate under which some chain of dependencies leads to the crate, or `None`
/// if one always does. `known` memoizes the answers.
fn platform(
    id: CrateId,
    crates: &Crates,
    known: &mut PerCrate<Option<Option<String>>>,
) -> Option<String> {
    if let Some(predicate) = &known[id] {
        return predicate.clone();
    }
    known[id] = Some(None);
    let mut ways = BTreeSet::new();
    for (dependent, krate) in crates.iter_enumerated() {
        for edge in krate.dependencies.iter().filter(|edge| edge.target == id) {
            let needs: Vec<String> = platform(dependent, crates, known)
                .into_iter()
                .chain(edge.platform.clone())
                .collect();
            if needs.is_empty() {
                return None;
            }
            ways.insert(joined("all", needs));
        }
    }
    let predicate = (!ways.is_empty()).then(|| joined("any", Vec::from_iter(ways)));
    known[id] = Some(predicate.clone());
    predicate
}

fn joined(operator: &str, predicates: Vec<String>) -> String {
    match &predicates[..] {
        [only] => only.clone(),
        _ => format!("{operator}({})", predicates.join(", ")),
    }
}
