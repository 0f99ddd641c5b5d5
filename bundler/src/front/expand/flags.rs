//! Settles the features that a macro's expansion asks about, which are off at the judge.

use rustc_hash::FxHashSet;

use crate::base::error::Result;
use crate::names::index::{Index, Site};
use crate::project::crates::{Crates, PerCrate};
use crate::syntax::edits::Edits;

/// A flag that is on for every caller is settled where it is written. Returns whether any was,
/// which leaves the index out of date. Calls that need a flag of their own are to be unfolded.
pub fn settle(index: &mut Index, crates: &mut Crates) -> Result<bool> {
    let off: FxHashSet<&Site> =
        index.macro_flags.iter().filter(|it| !it.is_on).flat_map(|it| &it.site).collect();
    let mut edits: PerCrate<Edits> = crates.iter().map(|_| Edits::default()).collect();
    for flag in index.macro_flags.iter().filter(|it| it.is_on) {
        match &flag.site {
            Some(site) if !off.contains(site) => {
                edits[site.krate].replace(site.range.clone(), "all()")
            }
            _ => index.to_unfold.push(flag.call.clone()),
        }
    }
    for (krate, edits) in crates.iter_mut().zip(&edits) {
        krate.source = krate.source.edited(edits)?;
    }
    Ok(edits.iter().any(|edits| !edits.is_empty()))
}
