//! Writes out the macro calls that the judge's compiler could not expand.
//!
//! Those are procedural macros, and the rare `macro_rules` call whose expansion needs a file, a
//! feature or a crate root. Every other call stays as written.

mod declared;
mod flags;
mod hygiene;
mod proc_macros;
mod shim;
mod splice;
mod unfold;

use std::collections::BTreeSet;

use crate::front::edition::{self, Stage};
use crate::project::crates::{Crate, Dependency, Role};

use crate::base::error::{Error, Result};
use crate::front::load::Loader;
use crate::names::index::{self, Index, Site};
use crate::project::metadata::Workspace;
use crate::syntax::macro_rules;

/// rustc's own default for how deep macros may call macros.
const ROUND_LIMIT: usize = 128;

/// Loads the crates that are named, and returns their index once nothing is left to expand.
pub fn load_and_expand(
    crates: &mut [Crate],
    loader: &mut Loader,
    workspace: &Workspace,
) -> Result<Index> {
    let mut renamer = hygiene::Renamer::default();
    let mut last = None;
    let mut changed = BTreeSet::new();
    for _ in 0..ROUND_LIMIT {
        for id in loader.load_named(crates)? {
            match crates[id].role {
                Role::ProcMacro => crates[id].macros = declared::macros(&crates[id])?,
                Role::Solution => {}
                _ => {
                    let is_done =
                        edition::migrate(id, crates, loader.edition, Stage::Loaded, workspace)?;
                    changed.extend((!is_done).then_some(id));
                }
            }
        }
        let mut index = index::build(crates)?;
        if flags::settle(&mut index, crates) {
            continue;
        }
        // A macro sees its input before the macros inside that are expanded.
        let sites = index
            .to_unfold
            .iter()
            .map(|call| &call.site)
            .chain(index.proc_calls.iter().map(|call| call.site.whole()));
        let outermost = outermost(sites.collect());
        let Some(&first) = outermost.first() else {
            if changed.is_empty() {
                return Ok(index);
            }
            // The edition lints can now see what the macros made.
            while let Some(id) = changed.pop_first() {
                edition::migrate(id, crates, loader.edition, Stage::Expanded, workspace)?;
            }
            continue;
        };
        last = crates[first.krate].text.as_ref().and_then(|text| text.place(first.range.start));
        for sites in outermost.chunk_by(|a, b| a.krate == b.krate) {
            let id = sites[0].krate;
            changed.extend(crates[id].is_library().then_some(id));
            let mut edits = unfold::unfold(&index, sites, &crates[id], &mut renamer)?;
            edits.append(proc_macros::expand(
                &index,
                sites,
                crates,
                loader.edition,
                workspace,
                &mut renamer,
            )?);
            let Some(text) = crates[id].text.as_ref().map(|text| edits.apply(text)) else {
                continue;
            };
            for target in (0..crates.len())
                .filter(|&it| text.as_str().contains(&format!("{} ", macro_rules::crate_name(it))))
            {
                let name = macro_rules::crate_name(target);
                if crates[id].dependency(&name).is_none() {
                    crates[id].dependencies.push(Dependency { name, target, platform: None });
                }
            }
            crates[id].text = Some(loader.flatten(id, &crates[id], &text)?);
        }
    }
    Err(Error::at(last, format!("macros nest deeper than the limit of {ROUND_LIMIT}")))
}

/// The sites that no other holds, in order.
fn outermost(mut sites: Vec<&Site>) -> Vec<&Site> {
    sites.sort_by_key(|site| (site.krate, site.range.start, std::cmp::Reverse(site.range.end)));
    sites.dedup_by(|next, kept| kept.contains(next));
    sites
}
