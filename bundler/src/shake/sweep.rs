//! Turns the result of marking into text edits, which delete dead code and code whose `cfg` is
//! false.

use super::mark::{is_for_proc_macros, Liveness};
use crate::base::error::Result;
use crate::front::Program;
use crate::names::index::{NodeKind, Site};
use crate::project::crates::{Crates, PerCrate, SOLUTION};
use crate::syntax::cursor::Cursor;
use crate::syntax::edits::Edits;
use crate::syntax::lists::{with_comma, with_comments};
use crate::syntax::source::Source;
use crate::syntax::templates;

/// The body of a *stub*: a function that must exist for the bundle to compile, but never runs. The
/// spelling is unusual so that it is unlikely to be confused with a body that a person wrote.
pub const STUB: &str = "{panic!{}}";

/// Returns the edits for each crate. They delete dead nodes and switched-off code, replace the
/// bodies of stubs, and remove dead items and tests from the bodies of live macros.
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
        let range = with_comma(text, range);
        // Only the solution's comments reach the bundle, so only they need deleting with their
        // item.
        let range = if krate == SOLUTION { with_comments(text, range) } else { range };
        edits[krate].delete(text.with_its_line(range));
    }
    for stub in liveness.stubs() {
        let (Some(whole), Some(body)) = (index.nodes[stub].site(), &index.signatures[&stub].body)
        else {
            continue;
        };
        edits[body.krate].replace(body.range.clone(), STUB);
        let first = Cursor::at_byte(crates[body.krate].source.tokens(), whole.range.start);
        for hint in
            first.into_iter().flat_map(Cursor::attributes_from).filter(|it| it.name() == "inline")
        {
            edits[body.krate].delete(hint.range);
        }
    }
    let tests: PerCrate<_> = crates.iter().map(|it| templates::tests(it.source.tokens())).collect();
    for definition in index.macros.iter().filter(|it| liveness.has(it.node)) {
        let Some(site) = index.nodes[definition.node].site() else { continue };
        let inside = liveness.dead_templates.iter().filter(|template| site.contains(template));
        let mut dead: Vec<_> = inside.map(|template| template.range.clone()).collect();
        dead.extend(
            tests[site.krate].iter().filter(|test| site.range.contains(&test.start)).cloned(),
        );
        if !dead.is_empty() {
            let text = crates[site.krate].source.text();
            templates::remove(text, site.range, &dead, &mut edits[site.krate])?;
        }
    }
    Ok(edits)
}

/// Returns a copy of the crates that has only their live code, and that can be indexed again. For
/// that, it keeps a few dead items which name resolution still needs.
pub fn live_crates(program: &Program, liveness: &Liveness) -> Result<Crates> {
    let (index, mut liveness) = (&program.index, liveness.clone());
    let is_resolved = |import| index.import(import).iter().any(|it| !it.defs.is_empty());
    for (id, node) in index.nodes.iter_enumerated() {
        match node.kind {
            // An `extern crate` can give the whole crate a name, and until linking has rewritten
            // the paths, they still rely on that.
            NodeKind::ExternCrate(_) => liveness.add(id),
            // When these crates are reused, the edited solution calls the procedural macro again,
            // and must find it through this import.
            NodeKind::Import(import)
                if node.krate != SOLUTION
                    && is_for_proc_macros(index, id)
                    && is_resolved(import) =>
            {
                index.ancestors(id).for_each(|it| liveness.add(it));
            }
            _ => {}
        }
    }
    let mut crates = program.crates.clone();
    for ((id, krate), edits) in crates.iter_mut_enumerated().zip(sweep(program, &liveness)?) {
        if !krate.is_bundled() {
            continue;
        }
        let is_live = index.root_node(id).is_some_and(|root| liveness.has(root));
        krate.source = if is_live { krate.source.edited(&edits)? } else { Source::default() };
    }
    Ok(crates)
}
