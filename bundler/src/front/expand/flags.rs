//! Settles the features that a macro's expansion asks about, which are off at the judge.

use rustc_hash::FxHashSet;

use crate::names::index::{Index, Site};
use crate::project::crates::Crate;
use crate::syntax::edits::Edits;

/// A flag that is on for every caller is settled where it is written. Returns whether any was,
/// which leaves the index out of date. Calls that need a flag of their own are to be unfolded.
pub fn settle(index: &mut Index, crates: &mut [Crate]) -> bool {
    let off: FxHashSet<&Site> =
        index.macro_flags.iter().filter(|it| !it.is_on).flat_map(|it| &it.site).collect();
    let mut edits = vec![Edits::default(); crates.len()];
    for flag in index.macro_flags.iter().filter(|it| it.is_on) {
        match flag.site.as_ref().filter(|site| !off.contains(site)) {
            Some(site) => edits[site.krate].replace(site.range.clone(), "all()"),
            None => index.to_unfold.push(flag.call.clone()),
        }
    }
    for (krate, edits) in crates.iter_mut().zip(&edits).filter(|(_, edits)| !edits.is_empty()) {
        krate.text = krate.text.as_ref().map(|text| edits.apply(text));
    }
    edits.iter().any(|edits| !edits.is_empty())
}
