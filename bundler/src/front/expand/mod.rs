//! Writes out the macro calls that the judge's compiler could not expand.
//!
//! Those are procedural macros, and the rare `macro_rules` call whose expansion needs a file, a
//! feature or a crate root. Every other call stays as written.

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

pub struct Expander<'a> {
    host: &'a dyn Host,
    /// The bundle's.
    edition: Edition,
    /// For each crate, how many outputs have had their variables renamed.
    renamed: FxHashMap<CrateId, usize>,
    /// For each crate that calls procedural macros.
    histories: FxHashMap<CrateId, History>,
}

/// The calls to write out next, in order.
pub fn next_calls(index: &Index) -> Vec<&Site> {
    // Unfolding may bring more procedural macros, which have to run in the order of the text.
    let by_rules = next_calls_by_rules(index);
    if by_rules.is_empty() {
        outermost_calls(index)
    } else {
        by_rules
    }
}

/// The same, of `macro_rules` macros alone.
pub fn next_calls_by_rules(index: &Index) -> Vec<&Site> {
    let by_rules: FxHashSet<&Site> = index.to_unfold.iter().map(|call| &call.site).collect();
    outermost_calls(index).into_iter().filter(|site| by_rules.contains(site)).collect()
}

/// A macro sees its input before the macros inside that are expanded, so those wait.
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

/// Another crate's `$crate` is written as a stand-in name, which has to mean that crate here.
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
