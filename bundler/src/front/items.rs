//! Replaces the libraries' `macro_rules` calls that are not in an expression, statement or pattern
//! by their output. This is called writing out a call.
//!
//! Shaking by types (`typed/`) uses type information to remove unused functions one by one. A
//! function that a macro generates can be removed on its own only once it has its own source text.

use std::collections::BTreeSet;

use super::{expand, Front};
use crate::base::error::Result;
use crate::names::index::{self, Def, Index, Site, Used};
use crate::project::crates::CrateId;
use crate::syntax::source::Source;

/// The most levels of calls to write out. A macro that recurses once for each token of its input
/// would take too long to write out completely. Deeper calls stay as they are, which is not an
/// error.
const ROUND_LIMIT: usize = 20;

impl Front<'_> {
    /// Writes out one level of calls in each round. Most crates are finished after a few rounds,
    /// and are then left out of the index to save time.
    pub(super) fn write_out_items(&mut self) -> Result<()> {
        let mut needed: BTreeSet<CrateId> = self.crates.indices().collect();
        for _ in 0..ROUND_LIMIT {
            let mut crates = self.crates.clone();
            for id in self.crates.indices().filter(|id| !needed.contains(id)) {
                crates[id].source = Source::default();
            }
            let mut index = index::build(&crates)?;
            // This index may lack some crates, so it is used only for item calls. `Front::expand`
            // handles the other calls later, with a full index.
            index.to_unfold = std::mem::take(&mut index.item_calls);
            index.proc_calls.clear();
            let calls = expand::next_calls(&index);
            if calls.is_empty() {
                break;
            }
            needed = callers_and_their_macros(&index, &calls);
            self.write_out(&index, &calls)?;
        }
        Ok(())
    }
}

/// Returns the crates that the next round must index: the crates that contain `calls`, and those
/// that define or re-export a macro that these crates call, directly or through another macro.
fn callers_and_their_macros(index: &Index, calls: &[&Site]) -> BTreeSet<CrateId> {
    let callers: BTreeSet<CrateId> = calls.iter().map(|it| it.krate).collect();
    let mut found = callers.clone();
    for it in index.uses.iter().filter(|it| callers.contains(&index.nodes[it.node].krate)) {
        if let Used::Macro(path, textual) = &it.what {
            let resolution = index.resolve_macro(it.scope, path, *textual);
            let nodes = resolution.defs.iter().filter_map(Def::node).chain(resolution.route);
            found.extend(nodes.map(|node| index.nodes[node].krate));
        }
    }
    found
}
