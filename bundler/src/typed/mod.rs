//! Shaking by types: removes the library code that only type information can show to be unused.
//!
//! Shaking by names keeps every method that is called `area` once live code calls any `area`. This
//! stage starts from such a bundle and asks rustc which functions the program *instantiates*, that
//! is, generates code for. It cuts the other methods and trait impls. That list says nothing of
//! what type checking needs, so a draft may fail to compile or differ from Cargo's build. The stage
//! then puts back what the errors point to, and `search/` checks the next draft.
//!
//! ```text
//! trait Shape { fn area(&self) -> f64; }
//! impl Shape for Circle { fn area(&self) -> f64 { … } }
//! impl Shape for Square { fn area(&self) -> f64 { … } }
//! fn register<T: Shape>(_: &T) {}
//! fn main() { Circle::new().area(); register(&Square::new()); }
//!
//! by names:  both impls stay, since both types and the trait are live
//! rustc:     `Circle`'s `area` is instantiated, and `Square`'s is not
//! draft 1:   `impl Shape for Square` is cut; the compiler says that `Square: Shape` fails
//! draft 2:   that impl is back, but its `area` is a stub, whose body is `{panic!{}}`
//! ```
//!
//! - `narrow.rs` first decides more `cfg`s of third-party crates, so that less code is in doubt.
//! - `instances.rs` gets the list of instantiated functions from rustc.
//! - `plan.rs` turns that list into the `Cuts` that `shake/mark/` applies.
//! - `undecided.rs` finds the code that the judge may compile differently than this machine does.
//! - `missing.rs` chooses what to put back after a failed draft.
//! - `uses.rs` tells the other files what each item may refer to.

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

/// The number of failed drafts after which everything that was cut is put back at once, so that
/// only stubs still save space. Until then, each round puts back one more layer of what the trait
/// bounds require.
const CAREFUL_ROUNDS: usize = 12;

/// Makes the successive drafts of shaking by types. Each draft has more code than the one before.
pub struct ByTypes {
    /// The live code, read again as a program, and the plan that borrows from it.
    planned: Planned,
    recipe: Recipe,
    /// How many times `put_back` has been called.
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
    /// Reads the live code of the draft `by_names` again, and runs rustc on it to list the
    /// instantiated functions. Returns `None` if no function could be removed or made a stub.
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
        narrow::turn_off_custom_flags(&mut crates, setup.judge.as_ref());
        if narrow::restrict_platforms(&mut crates) {
            // Shake again first, to avoid unfolding macro calls that only other platforms used.
            let narrowed = front::read_again(crates, program.edition, Goal::Bundle, setup)?;
            crates = live_crates(&narrowed, &recipe.mark(&narrowed))?;
        }
        let read = |goal| front::read_again(crates.clone(), program.edition, goal, setup);
        // Unfold the macro calls among items, so that each function has its own text. If that
        // fails, leave the calls as they are: each can still be kept or removed as a whole.
        let program = read(Goal::PlainItems).or_else(|_| read(Goal::Bundle))?;
        query.ask(&program, &recipe)?;
        let instances = query.answer()?;
        let planned =
            Planned::new(program.into(), |program| CutPlan::new(program, instances, &rejected));
        Ok(Some(ByTypes { planned, recipe, rounds: 0 }))
    }

    /// Returns the program that the drafts are made from, which has only the code live by names.
    pub fn program(&self) -> &Program {
        self.planned.borrow_owner()
    }

    /// Makes the next draft, which is not yet checked. Marking and planning alternate until the
    /// plan covers all that the live code may need.
    pub fn draft(&mut self, verifier: &Verifier) -> Result<Attempt> {
        verifier.checker.prestart(Stubs::Allowed)?;
        let mut recipe = self.recipe.clone();
        let liveness = self.planned.with_dependent_mut(|program, plan| loop {
            recipe.cuts = Some(plan.cuts());
            let liveness = recipe.mark(program);
            if !plan.extend_for(&liveness) {
                break liveness;
            }
        });
        Ok(Attempt::unchecked(emit::draft_of(self.program(), &recipe, liveness)?, recipe))
    }

    /// Sets the stand-ins (replacements for items that the judge's std lacks) for later drafts.
    pub fn use_stand_ins(&mut self, stand_ins: StandIns) {
        log::debug(format_args!("remedy: use {stand_ins:?}"));
        self.recipe.stand_ins = stand_ins;
    }

    /// Changes the plan so that the next draft has what the failed `attempt` seems to lack. Fails
    /// if there is nothing left to put back.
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
