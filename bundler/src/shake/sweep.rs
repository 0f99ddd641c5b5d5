//! Deletes dead code, and code whose `cfg` is false.

use super::mark::Liveness;
use crate::base::error::Result;
use crate::front::Program;
use crate::names::index::Site;
use crate::project::crates::PerCrate;
use crate::syntax::edits::Edits;
use crate::syntax::lists::with_comma;
use crate::syntax::templates;

/// The deletions for each crate.
pub fn sweep(program: &Program, liveness: &Liveness) -> Result<PerCrate<Edits>> {
    let Program { crates, index, .. } = program;
    let dead = index.nodes.iter_enumerated().filter_map(|(id, node)| {
        let is_outermost = !liveness.has(id) && liveness.has(node.parent?);
        if is_outermost {
            node.site()
        } else {
            None
        }
    });
    let mut edits: PerCrate<Edits> = crates.iter().map(|_| Edits::default()).collect();
    for Site { krate, range } in dead.chain(index.switched_off.iter().cloned()) {
        let text = crates[krate].source.text();
        edits[krate].delete(text.with_its_line(with_comma(text, range)));
    }
    for definition in index.macros.iter().filter(|it| liveness.has(it.node)) {
        let Some(site) = index.nodes[definition.node].site() else { continue };
        let inside = liveness.dead_templates.iter().filter(|template| site.contains(template));
        let dead: Vec<_> = inside.map(|template| template.range.clone()).collect();
        if !dead.is_empty() {
            let text = crates[site.krate].source.text();
            templates::remove(text, site.range, &dead, &mut edits[site.krate])?;
        }
    }
    Ok(edits)
}
