//! Resolves the `cfg` flags, such as Cargo features, that appear in a macro's body.
//!
//! Such a flag takes its value from the crate that calls the macro. On the judge every feature is
//! off, so a flag that is off needs no change, but a flag that is on does.

use rustc_hash::FxHashSet;

use crate::base::error::Result;
use crate::names::index::{Index, Site};
use crate::project::crates::{Crates, PerCrate};
use crate::syntax::edits::Edits;

/// Replaces a flag by `all()` in the macro's definition if it is on for every caller. Otherwise,
/// adds the calls for which it is on to `index.to_unfold`.
///
/// Returns whether any text changed, in which case the index is out of date.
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
