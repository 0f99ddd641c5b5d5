//! Writes out the macro calls among libraries' items, so that each function has a text of its own.

use std::collections::BTreeSet;

use super::{expand, Front};
use crate::base::error::Result;
use crate::names::index::{self, Def, Index, Site, Used};
use crate::project::crates::CrateId;
use crate::syntax::source::Source;

/// A macro that calls itself for each token would take too long to write out whole.
const ROUND_LIMIT: usize = 20;

impl Front<'_> {
    /// Each round writes out one level of calls. Most crates are done after a few, and are then not
    /// read again.
    pub(super) fn write_out_items(&mut self) -> Result<()> {
        let mut needed: BTreeSet<CrateId> = self.crates.indices().collect();
        for _ in 0..ROUND_LIMIT {
            let mut crates = self.crates.clone();
            for id in self.crates.indices().filter(|id| !needed.contains(id)) {
                crates[id].source = Source::default();
            }
            let mut index = index::build(&crates)?;
            // Other calls wait for an index of all the crates.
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

/// The crates of these calls, and those through which they reach a macro, at any depth.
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
