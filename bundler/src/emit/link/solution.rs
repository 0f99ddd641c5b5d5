//! Adapts the solution to being the root of a crate that also holds the libraries.

use std::collections::BTreeSet;

use super::{attributes, roots, Input, Linker};
use crate::base::error::Result;
use crate::base::text::Text;
use crate::names::index::Used;
use crate::project::crates::{CrateId, SOLUTION};
use crate::syntax::source::Source;

/// The recursion limit that rustc uses when a crate sets none.
const DEFAULT_RECURSION_LIMIT: usize = 128;

/// The solution's text, split at the place where the libraries go.
#[derive(Clone)]
pub struct SolutionParts {
    /// The whole solution, or only its inner attributes if the libraries must come before the rest.
    pub before: Source,
    /// The rest of the solution. It is usually empty.
    pub after: Source,
}

impl Linker<'_> {
    /// Adds the edits that the solution needs. Its crate-level attributes now govern the libraries
    /// too, so this softens its lints, removes `no_std`, and raises its recursion limit if
    /// necessary.
    pub(super) fn fit_solution(&mut self) {
        let crates = self.input.crates;
        let tokens = crates[SOLUTION].source.tokens();
        let edits = &mut self.edits[SOLUTION];
        roots::rewrite_crate_placeholders(tokens, &self.crate_paths, edits);
        if self.kept.is_empty() {
            return;
        }
        attributes::soften_lints(tokens, edits);
        // A program with a panic handler of its own cannot have std at all.
        if !crates.iter().any(|krate| krate.source.as_str().contains("#[panic_handler]")) {
            attributes::drop_no_std(tokens, edits);
        }

        let limit_of = |id: CrateId| attributes::recursion_limit(crates[id].source.tokens());
        let needed = self.kept.iter().filter_map(|&id| limit_of(id)).map(|it| it.value).max();
        let own = limit_of(SOLUTION);
        let granted = own.as_ref().map_or(DEFAULT_RECURSION_LIMIT, |it| it.value);
        if let Some(needed) = needed.filter(|&needed| needed > granted) {
            own.into_iter().for_each(|it| edits.delete(it.range));
            edits.insert(0, format!("#![recursion_limit = \"{needed}\"]\n"));
        }
    }

    /// Returns the edited solution, split so that its macros do not affect the libraries.
    pub(super) fn solution(&self) -> Result<SolutionParts> {
        let whole = self.input.crates[SOLUTION].source.edited(&self.edits[SOLUTION])?;
        if !self.solution_macro_would_leak() {
            return Ok(SolutionParts { before: whole, after: Source::default() });
        }
        let split = attributes::end_of_inner(whole.tokens());
        let part = |range| {
            let mut text = Text::default();
            text.push_slice(whole.text(), range);
            Source::new(text)
        };
        Ok(SolutionParts { before: part(0..split)?, after: part(split..whole.text().len())? })
    }

    /// Returns whether a library uses a macro name that the solution also defines. A `macro_rules`
    /// is in scope for all the text after it, so the solution's `vec!`, say, would hide the one
    /// that the library means.
    fn solution_macro_would_leak(&self) -> bool {
        let Input { index, liveness, .. } = self.input;
        let nodes = index.macros.iter().map(|it| &index.nodes[it.node]);
        let names: BTreeSet<&String> =
            nodes.filter(|node| node.krate == SOLUTION).map(|node| &node.name).collect();
        let calls = index.uses.iter().filter_map(|it| {
            if let Used::Macro(path, _) = &it.what {
                Some((it.node, path))
            } else {
                None
            }
        });
        let mut paths = calls.chain(index.imports.iter().map(|it| (it.node, &it.path)));
        paths.any(|(node, path)| {
            index.nodes[node].krate != SOLUTION
                && liveness.has(node)
                && matches!(&path.segments[..], [name] if names.contains(name))
        })
    }
}
