//! Shaking by types: asks rustc which functions the program instantiates, and cuts the rest.
//!
//! It starts from a bundle that is shaken by names. It cuts all that it can,
//! and puts back what the compiler or the comparison then asks for.

mod instances;
mod missing;
mod narrow;
mod plan;
mod polyfills;
mod undecided;
mod uses;

use self::plan::CutPlan;
use crate::base::error::{Error, Result};
use crate::emit::{self, Draft, Recipe};
use crate::front::{self, Goal, Program};
use crate::names::index::NodeKind;
use crate::project::crates::Crates;
use crate::shake::mark::Liveness;
use crate::shake::sweep::sweep;
use crate::syntax::source::Source;
use crate::verify::{Attempt, Stubs, Verdict, Verifier};

/// Each round puts back one more layer of what bounds ask for. After these, all goes back at once,
/// and only the bodies of functions are saved.
const CAREFUL_ROUNDS: usize = 12;

pub struct Shaken {
    /// What the attempt was made from.
    pub program: Program,
    pub attempt: Attempt,
}

/// `None` if there is nothing to gain.
pub fn shake(
    program: &Program,
    recipe: &Recipe,
    by_names: &Draft,
    verifier: &Verifier,
) -> Result<Option<Shaken>> {
    let liveness = &by_names.liveness;
    let may_go = |node| liveness.has(node) && !program.index.nodes[node].is_fixed;
    if !program.index.signatures.keys().copied().any(may_go) {
        return Ok(None);
    }
    let compilers = instances::InstanceQuery::start(verifier)?;
    let mut crates = live_crates(program, liveness)?;
    narrow::own_flags(&mut crates, verifier.workspace.judge.as_ref());
    if narrow::platforms(&mut crates) {
        // What only other platforms used need not be written out.
        let narrowed =
            front::read_again(crates, program.edition, Goal::Bundle, verifier.workspace)?;
        crates = live_crates(&narrowed, &recipe.mark(&narrowed))?;
    }
    let read = |goal| front::read_again(crates.clone(), program.edition, goal, verifier.workspace);
    // If a macro cannot be written out, its calls still stay or go whole.
    let program = read(Goal::PlainItems).or_else(|_| read(Goal::Bundle))?;
    let mut recipe = recipe.clone();
    let mut plan = CutPlan::new(&program, compilers.ask(&program, &recipe)?);
    for round in 0.. {
        verifier.get_ready(Stubs::Allowed)?;
        let liveness = loop {
            recipe.cuts = plan.cuts();
            let liveness = recipe.mark(&program);
            if !plan.follow(&liveness) {
                break liveness;
            }
        };
        let draft = emit::draft_of(&program, &recipe, liveness)?;
        // Drafts only grow from here, and with macros written out they can grow very large.
        if draft.printed.source.len() >= by_names.printed.source.len() {
            return Ok(None);
        }
        let attempt =
            Attempt { verdict: verifier.examine(&program, &draft)?, recipe: recipe.clone(), draft };
        match attempt.verdict {
            Verdict::Same(_) => return Ok(Some(Shaken { program, attempt })),
            Verdict::NotCompared(cause) => return Err(cause),
            _ if round >= CAREFUL_ROUNDS => {
                if missing::put_back_everything(&attempt.draft.liveness, &mut plan).is_none() {
                    break;
                }
            }
            _ if missing::put_back(&attempt.complaints()?, &attempt.draft.liveness, &mut plan)
                .is_some() => {}
            _ => break,
        }
    }
    Err(Error::new("the compiler needs more of the code than could be put back"))
}

/// The crates with only their live code.
fn live_crates(program: &Program, liveness: &Liveness) -> Result<Crates> {
    let mut liveness = liveness.clone();
    for (id, node) in program.index.nodes.iter_enumerated() {
        // Its name works in the whole crate, until linking has made up for it.
        if matches!(node.kind, NodeKind::ExternCrate(_)) {
            liveness.add(id);
        }
    }
    let mut crates = program.crates.clone();
    for ((id, krate), edits) in crates.iter_mut_enumerated().zip(sweep(program, &liveness)?) {
        if !krate.is_bundled() {
            continue;
        }
        let is_live = program.index.root_node(id).is_some_and(|root| liveness.has(root));
        krate.source = if is_live { krate.source.edited(&edits)? } else { Source::default() };
    }
    Ok(crates)
}
