//! Writes out the macro calls that the judge could not expand: replaces each by its output.
//!
//! These are all calls of procedural macros, and the rare `macro_rules` call whose expansion
//! depends on a file, a Cargo feature or the crate that it is in. Every other call stays as
//! written, which keeps the bundle short and readable.
//!
//! The input is the crates and their index, which lists the calls. The crates' texts are edited in
//! place, by one level of expansion at a time. The caller then indexes them again.
//!
//! - `unfold.rs` "unfolds" a `macro_rules` call: it replaces the call by one step of its expansion.
//! - `flags.rs` resolves the `cfg`s in macro bodies, which often makes unfolding unnecessary.
//! - `declared.rs` lists the macros of a procedural macro crate.
//! - `plan.rs` prepares a procedural macro's input, `shim.rs` runs the macro with the help of
//!   `driver.rs.in`, and `proc_macros.rs` puts the output into the calling crate.
//! - `hygiene.rs` renames the variables in an output, which `variables.rs` finds, so that they do
//!   not collide with the caller's.
//! - `splice.rs` fits an output into the syntax around the call.

mod declared;
mod flags;
mod hygiene;
mod plan;
mod proc_macros;
mod shim;
mod splice;
mod unfold;
mod variables;

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use self::hygiene::Renamer;
use self::shim::History;
use super::Host;
use crate::base::edition::Edition;
use crate::base::error::Result;
use crate::names::index::{Index, Site};
use crate::project::crates::{Crate, CrateId, Crates, Dependency};
use crate::syntax::cursor::walk;
use crate::syntax::edits::Edits;
use crate::syntax::macro_rules::{crate_name, crate_of};

pub use self::declared::macros as declared_macros;
pub use self::flags::settle as settle_flags;

/// Writes out macro calls, and holds the state that must last from one round to the next.
pub struct Expander<'a> {
    host: &'a dyn Host,
    /// The edition of the bundle.
    edition: Edition,
    /// For each crate, how many outputs have had their variables renamed.
    renamed: FxHashMap<CrateId, usize>,
    /// For each crate, the procedural macro calls that have been run for it so far.
    histories: FxHashMap<CrateId, History>,
}

/// Returns the calls to write out in this round, sorted by crate and position.
pub fn next_calls(index: &Index) -> Vec<&Site> {
    // `macro_rules` calls go first. Their output may hold more procedural macro calls, and those
    // must all run in source order.
    let by_rules = next_calls_by_rules(index);
    if by_rules.is_empty() {
        outermost_calls(index)
    } else {
        by_rules
    }
}

/// Like `next_calls`, but returns only calls of `macro_rules` macros.
pub fn next_calls_by_rules(index: &Index) -> Vec<&Site> {
    let by_rules: FxHashSet<&Site> = index.to_unfold.iter().map(|call| &call.site).collect();
    outermost_calls(index).into_iter().filter(|site| by_rules.contains(site)).collect()
}

/// Returns the pending calls that are not inside another pending call. A macro must see its input
/// unexpanded, so the inner calls wait for a later round.
fn outermost_calls(index: &Index) -> Vec<&Site> {
    let by_rules = index.to_unfold.iter().map(|call| &call.site);
    let procedural = index.proc_calls.iter().map(|call| call.site.whole());
    let mut sites: Vec<&Site> = by_rules.chain(procedural).collect();
    sites.sort_by_key(|site| (site.krate, site.range.start, std::cmp::Reverse(site.range.end)));
    sites.dedup_by(|next, kept| kept.contains(next));
    sites
}

impl<'a> Expander<'a> {
    pub fn new(host: &'a dyn Host, edition: Edition) -> Self {
        Expander { host, edition, renamed: FxHashMap::default(), histories: FxHashMap::default() }
    }

    /// The crates in which a procedural macro has been run.
    pub fn callers_of_proc_macros(&self) -> BTreeSet<CrateId> {
        self.histories.keys().copied().collect()
    }

    /// Replaces these calls, which are all in one crate, by one step of their expansion.
    pub fn write_out(&mut self, index: &Index, calls: &[&Site], crates: &mut Crates) -> Result<()> {
        let id = calls[0].krate;
        let source = crates[id].source.clone();
        let mut renamer = Renamer::new(&source, self.renamed.entry(id).or_default());
        let mut edits = Edits::default();
        unfold::unfold(index, calls, &source, &mut renamer, &mut edits)?;
        let planned = plan::jobs(index, calls, crates, &mut edits)?;
        if !planned.is_empty() {
            let runner = proc_macros::Runner {
                crates,
                caller: &crates[id],
                edition: self.edition,
                setup: self.host.setup()?,
            };
            runner.run(
                &planned,
                self.histories.entry(id).or_default(),
                &mut renamer,
                &mut edits,
            )?;
        }
        crates[id].source = source.edited(&edits)?;
        depend_on_placeholder_crates(&mut crates[id]);
        Ok(())
    }
}

/// Adds a dependency for each `$crate` placeholder in the crate's text.
///
/// When another crate's macro is unfolded, its `$crate` becomes a generated name (see
/// `crate_name`). The dependency makes that name resolve, until linking replaces it by a path.
fn depend_on_placeholder_crates(krate: &mut Crate) {
    let mut targets = BTreeSet::new();
    walk(krate.source.tokens(), &mut |cursor| targets.extend(crate_of(cursor.text())));
    for target in targets {
        let name = crate_name(target);
        if krate.dependency(&name).is_none() {
            krate.dependencies.push(Dependency { name, target, platform: None });
        }
    }
}
