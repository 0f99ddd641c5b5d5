//! Shaking by types: asks rustc which functions the program instantiates, and cuts the rest.
//!
//! It starts from a bundle that is shaken by names. It cuts all that it can,
//! and puts back what the compiler or the comparison then asks for.

mod instances;
mod missing;
mod narrow;
mod plan;
mod undecided;
mod uses;

use self::plan::CutPlan;
use crate::base::error::{Error, Result};
use crate::base::log;
use crate::emit::stand_ins::StandIns;
use crate::emit::{self, Recipe};
use crate::front::{self, Goal, Program};
use crate::shake::sweep::live_crates;
use crate::syntax::functions::FunctionId;
use crate::verify::{Attempt, Findings, Stubs, Verifier};

pub use self::instances::InstanceQuery;
pub use self::undecided::items as undecided_items;
pub use self::uses::Uses;

/// Each round puts back one more layer of what bounds ask for. After these, all goes back at once,
/// and only the bodies of functions are saved.
const CAREFUL_ROUNDS: usize = 12;

/// The drafts that are shaken by types. Each has more in it than the one before.
pub struct ByTypes {
    planned: Planned,
    recipe: Recipe,
    rounds: usize,
}

self_cell::self_cell!(
    struct Planned {
        owner: Box<Program>,
        #[not_covariant]
        dependent: CutPlan,
    }
);

impl ByTypes {
    /// `None` if there is nothing to gain.
    pub fn start(
        program: &Program,
        by_names: &Attempt,
        verifier: &Verifier,
    ) -> Result<Option<Self>> {
        let (recipe, liveness) = (by_names.recipe.clone(), &by_names.draft.liveness);
        let rejected: Vec<FunctionId> = match by_names.findings {
            Findings::Rejected(_) => {
                by_names.complaints()?.into_iter().filter_map(|it| it.function).collect()
            }
            _ => Vec::new(),
        };
        let may_go = |node| liveness.has(node) && !program.index.nodes[node].is_fixed;
        if rejected.is_empty() && !program.index.signatures.keys().copied().any(may_go) {
            return Ok(None);
        }
        let setup = verifier.checker.setup;
        let mut query = InstanceQuery::start(&verifier.checker)?;
        let mut crates = live_crates(program, liveness)?;
        narrow::own_flags(&mut crates, setup.judge.as_ref());
        if narrow::platforms(&mut crates) {
            // What only other platforms used need not be written out.
            let narrowed = front::read_again(crates, program.edition, Goal::Bundle, setup)?;
            crates = live_crates(&narrowed, &recipe.mark(&narrowed))?;
        }
        let read = |goal| front::read_again(crates.clone(), program.edition, goal, setup);
        // If a macro cannot be written out, its calls still stay or go whole.
        let program = read(Goal::PlainItems).or_else(|_| read(Goal::Bundle))?;
        query.ask(&program, &recipe)?;
        let instances = query.answer()?;
        let planned =
            Planned::new(program.into(), |program| CutPlan::new(program, instances, &rejected));
        Ok(Some(ByTypes { planned, recipe, rounds: 0 }))
    }

    /// What its drafts are made from.
    pub fn program(&self) -> &Program {
        self.planned.borrow_owner()
    }

    pub fn draft(&mut self, verifier: &Verifier) -> Result<Attempt> {
        verifier.checker.get_ready(Stubs::Allowed)?;
        let mut recipe = self.recipe.clone();
        let liveness = self.planned.with_dependent_mut(|program, plan| loop {
            recipe.cuts = Some(plan.cuts());
            let liveness = recipe.mark(program);
            if !plan.follow(&liveness) {
                break liveness;
            }
        });
        Ok(Attempt::unchecked(emit::draft_of(self.program(), &recipe, liveness)?, recipe))
    }

    pub fn use_stand_ins(&mut self, stand_ins: StandIns) {
        log::debug(format_args!("remedy: use {stand_ins:?}"));
        self.recipe.stand_ins = stand_ins;
    }

    /// The remedy for a draft that was not right. It fails if there is none.
    pub fn put_back(&mut self, attempt: &Attempt) -> Result<()> {
        let (complaints, liveness) = (attempt.complaints()?, &attempt.draft.liveness);
        let is_careful = self.rounds < CAREFUL_ROUNDS;
        self.rounds += 1;
        let guess = self.planned.with_dependent_mut(|_, plan| match is_careful {
            true => missing::put_back(&complaints, liveness, plan),
            false => missing::put_back_everything(liveness, plan),
        });
        let guess = guess.ok_or_else(|| {
            Error::new("the compiler needs more of the code than could be put back")
        })?;
        log::debug(format_args!("remedy: put back by types ({guess:?})"));
        Ok(())
    }
}
