//! Rewrites a linked bundle into the syntax of the judge's older compiler, using `front/lower/`.

use super::{link, Linked, Recipe};
use crate::base::error::Result;
use crate::front::{lower, Program};
use crate::project::crates::SOLUTION;
use crate::shake::mark::Liveness;
use crate::shake::sweep;
use crate::syntax::edits::Edits;
use crate::syntax::source::Source;
use crate::syntax::token_sensitive::TokenSensitiveMacros;

/// Returns `linked` with its newer syntax lowered, or `None` if nothing has to change.
pub fn lowered(
    linked: &Linked,
    program: &Program,
    recipe: &Recipe,
    liveness: &Liveness,
) -> Result<Option<Linked>> {
    // Range patterns are found through the index, whose offsets refer to the text before linking.
    // So if any range changes, the program is linked again with those edits.
    let mut ranges = lower::make_ranges_inclusive(program, |node| liveness.has(node))?;
    lower::complete_matches(program, |node| liveness.has(node), &mut ranges);
    let mut older = linked.clone();
    if !ranges.iter().all(Edits::is_empty) {
        let mut edits = sweep::sweep(program, liveness)?;
        edits.iter_mut().zip(ranges).for_each(|(edits, ranges)| edits.append(ranges));
        older = link(program, recipe, liveness, edits)?;
        if let Some(support) = lower::range_support(older.sources()) {
            let mut after = older.solution.after.text().clone();
            after.push_str(support);
            older.solution.after = Source::new(after)?;
        }
    }

    let (target, sensitive_macros) =
        (program.target(), TokenSensitiveMacros::find(linked.sources()));
    let halves = [&mut older.solution.before, &mut older.solution.after].map(|it| (SOLUTION, it));
    let libraries = older.libraries.iter_mut().map(|it| (it.krate, &mut it.body));
    for (id, source) in halves.into_iter().chain(libraries) {
        *source = lower::after_linking(source, &program.crates[id], &target, &sensitive_macros)?;
    }
    let is_same = older.sources().zip(linked.sources()).all(|(new, old)| new.is(old));
    Ok((!is_same).then_some(older))
}
