//! Caches the third-party crates as they are once their macro calls are written out, that is,
//! replaced by their output.
//!
//! Each round of expansion indexes every crate again, and large published crates need several
//! rounds. The outcome does not depend on the user's code, so a later run starts from it and needs
//! only the rounds of the user's own crates. The key is the text of the crates as they were loaded.
//!
//! There is one exception. `expand/flags.rs` resolves a `cfg` inside a macro's definition if it has
//! the same value for every caller. If the user's code calls such a macro too, it takes part in
//! that decision, and the cache is neither used nor written.

use std::collections::BTreeSet;
use std::path::Path;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::base::environment::Environment;
use crate::base::error::Result;
use crate::base::inputs::Inputs;
use crate::base::version::Stamp;
use crate::names::index::{Index, Used};
use crate::project::crates::{has_patched_dependency, CrateId, Crates, Role, StoredCrate};
use crate::project::setup::Setup;
use crate::tools::cache::hash;

const KIND: &str = "expanded";

/// The cache entry for the third-party crates that one program has loaded.
pub struct ExpansionCache<'a> {
    setup: &'a Setup<'a>,
    key: u64,
    /// The crates that the entry is for.
    pub crates: BTreeSet<CrateId>,
    /// The names of the cached crates' macros that contain a `cfg` whose value depends on the
    /// caller.
    macros_with_flags: BTreeSet<String>,
    /// The names of the cached crates' macros that any other crate calls, directly or through
    /// another macro.
    called_by_others: BTreeSet<String>,
}

/// The data that is stored on disk.
#[derive(Deserialize, Serialize)]
struct Entry {
    crates: Vec<StoredCrate>,
    macros_with_flags: BTreeSet<String>,
    /// The files that the cached crates were read from. Expanding a macro can bring in a file that
    /// loading did not read, and that the key therefore does not cover.
    inputs: Inputs,
    environment: Environment,
}

impl<'a> ExpansionCache<'a> {
    /// Computes the cache key from `crates`, which must be loaded and not yet expanded. Returns
    /// `None` if no crate can be cached.
    pub fn new(crates: &Crates, setup: &'a Setup<'a>) -> Option<Self> {
        let is_cached = |&id: &CrateId| crates[id].is_read && crates[id].role == Role::ThirdParty;
        let ids: BTreeSet<CrateId> = crates.indices().filter(is_cached).collect();
        if ids.is_empty() || has_patched_dependency(crates) {
            return None;
        }
        let others = crates.iter_enumerated().filter(|(_, it)| it.package.source.is_some());
        let tools = (Stamp::of_this_tool(), setup.cargo.rustc.identity().ok()?);
        let key =
            hash((Vec::from_iter(others), setup.edition, format!("{:?}", setup.judge), tools));
        let (macros_with_flags, called_by_others) = Default::default();
        Some(ExpansionCache { setup, key, crates: ids, macros_with_flags, called_by_others })
    }

    /// Replaces the loaded crates by the expanded ones. Returns false if there is no valid entry.
    pub fn restore(&mut self, crates: &mut Crates) -> Result<bool> {
        let entry = self.setup.library_cache.get::<Entry>(KIND, self.key);
        let entry = entry.filter(|it| self.setup.environment.adopt(&it.environment));
        let Some(entry) = entry.filter(|it| self.setup.inputs.adopt(&it.inputs)) else {
            return Ok(false);
        };
        entry.crates.into_iter().try_for_each(|it| it.restore(crates))?;
        self.macros_with_flags = entry.macros_with_flags;
        Ok(true)
    }

    /// Records the macros that `is_independent` looks at. Call it with the index of each round,
    /// before `expand::settle_flags` runs.
    pub fn observe(&mut self, index: &Index) {
        let flags = index.macro_flags.iter().flat_map(|it| &it.site);
        let sites: FxHashSet<_> = flags.collect();
        for node in index.macros.iter().map(|it| &index.nodes[it.node]) {
            let Some(definition) = node.site().filter(|it| self.crates.contains(&it.krate)) else {
                continue;
            };
            if sites.iter().any(|site| definition.contains(site)) {
                self.macros_with_flags.insert(node.name.clone());
            }
        }
        for it in index.uses.iter().filter(|it| !self.crates.contains(&index.nodes[it.node].krate))
        {
            if let Used::Macro(path, textual) = &it.what {
                let defs = index.resolve_macro(it.scope, path, *textual).defs;
                let nodes = defs.iter().filter_map(|def| def.node()).map(|it| &index.nodes[it]);
                let cached = nodes.filter(|node| self.crates.contains(&node.krate));
                self.called_by_others.extend(cached.map(|node| node.name.clone()));
            }
        }
    }

    /// Whether the other crates had no part in how the cached crates were expanded.
    pub fn is_independent(&self) -> bool {
        self.macros_with_flags.is_disjoint(&self.called_by_others)
    }

    /// Writes the cache entry. `crates` must be fully expanded.
    pub fn store(self, crates: &Crates) {
        let is_theirs = |path: &Path| {
            self.crates.iter().map(|&id| &crates[id]).any(|krate| {
                let package = krate.package.manifest_path.with_file_name("");
                let generated = krate.env.get("OUT_DIR");
                path.starts_with(package) || generated.is_some_and(|it| path.starts_with(it))
            })
        };
        let inputs = self.setup.inputs.filtered(is_theirs);
        let stored = self.crates.iter().map(|&id| StoredCrate::of(id, &crates[id])).collect();
        let entry = Entry {
            crates: stored,
            macros_with_flags: self.macros_with_flags,
            inputs,
            environment: self.setup.environment.clone(),
        };
        self.setup.library_cache.set(KIND, self.key, &entry);
    }
}
