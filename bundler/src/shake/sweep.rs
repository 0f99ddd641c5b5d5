//! Deletes dead code, and code whose `cfg` is false.

use std::ops::Range;

use crate::base::text::Text;
use crate::names::index::{Index, Site};
use crate::project::crates::Crate;
use crate::shake::mark::Liveness;
use crate::syntax::edits::Edits;
use crate::syntax::templates;

/// The deletions for each crate.
pub fn sweep(crates: &[Crate], index: &Index, liveness: &Liveness) -> Vec<Edits> {
    let dead = index.nodes.iter().enumerate().filter_map(|(id, node)| {
        let is_outermost = !liveness.has(id) && liveness.has(node.parent?);
        node.site().filter(|_| is_outermost)
    });
    let mut edits = vec![Edits::default(); crates.len()];
    for Site { krate, range } in dead.chain(index.switched_off.iter().cloned()) {
        if let Some(text) = &crates[krate].text {
            edits[krate].delete(text.with_its_line(with_comma(text, range)));
        }
    }
    for definition in index.macros.iter().filter(|it| liveness.has(it.node)) {
        let Some(site) = index.nodes[definition.node].site() else { continue };
        let inside = liveness.dead_templates.iter().filter(|template| site.contains(template));
        let dead: Vec<_> = inside.map(|template| template.range.clone()).collect();
        if let Some(text) = crates[site.krate].text.as_ref().filter(|_| !dead.is_empty()) {
            templates::remove(text, site.range, &dead, &mut edits[site.krate]);
        }
    }
    edits
}

/// An entry of a list takes the comma after it along.
pub fn with_comma(text: &Text, range: Range<usize>) -> Range<usize> {
    let mut rest = text.as_str()[range.end..].trim_start();
    while rest.starts_with("//") || rest.starts_with("/*") {
        rest = rest[crate::syntax::lexer::first_length(rest).unwrap_or(rest.len())..].trim_start();
    }
    match rest.strip_prefix(',') {
        Some(after) => range.start..text.len() - after.trim_start_matches(' ').len(),
        None => range,
    }
}
