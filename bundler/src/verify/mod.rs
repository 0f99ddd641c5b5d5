//! Compiles a draft as the judge will, and compares it with Cargo's own build.

mod blocked;
mod check;
mod compare;
mod contested;
mod findings;
mod hidden;
mod lacking;
mod system;

use std::cell::RefCell;

use self::compare::{Comparison, Positions};
use crate::base::error::Result;
use crate::emit::stand_ins::{StandIn, StandIns};
use crate::emit::Recipe;
use crate::front::Program;
use crate::tools::rustc::Product;

pub use self::blocked::blocked_text;
pub use self::check::{Checker, Complaint, Rejection};
pub use self::compare::{Difference, Imports, Probe, Renames, Stubs};
pub use self::contested::with_assertions;
pub use self::findings::{Attempt, Check, Compared, Compiled, Findings, SHOWN};
pub use self::lacking::StandInNames;
pub use self::system::refuse_other_systems;

pub struct Verifier<'a> {
    pub checker: Checker<'a>,
    pub renames: Renames,
    /// The latest draft, without stand-ins, in which the calls to rename were looked for.
    last_renamed: RefCell<String>,
}

impl Stubs {
    pub fn in_drafts_of(recipe: &Recipe) -> Stubs {
        if recipe.cuts.is_some() {
            Stubs::Allowed
        } else {
            Stubs::None
        }
    }
}

impl<'a> Verifier<'a> {
    pub fn new(checker: Checker<'a>, renames: Renames) -> Self {
        Verifier { checker, renames, last_renamed: RefCell::default() }
    }

    /// Cargo and the two compilers work side by side.
    pub fn examine(&self, program: &Program, attempt: &Attempt) -> Result<Findings> {
        let Attempt { recipe, draft, .. } = attempt;
        let stubs = Stubs::in_drafts_of(recipe);
        let mut waiting = self.checker.take_waiting(stubs)?;
        let covered = StandInNames::by(&recipe.stand_ins, program);
        waiting.check.feed(&self.checker.as_checked(&draft.printed.source, &covered)?);
        let draft = draft.bare();
        let mut probe = Probe::of(&draft.printed.source, stubs, Positions::Literal)?;
        waiting.probe.feed(probe.source.as_str());
        // Shaking would hide an error in code that the solution does not use.
        let build = self.checker.setup.cargo.check()?;
        build.succeeded()?;
        let rejection = self.checker.finish(&mut waiting.check, &covered)?;
        let mut mir = waiting.probe.output(Product::Mir);
        if mir.is_err() && probe.has_positions {
            probe = Probe::of(&draft.printed.source, stubs, Positions::Named)?;
            waiting.probe = self.checker.take_waiting(stubs)?.probe;
            waiting.probe.feed(probe.source.as_str());
            mir = waiting.probe.output(Product::Mir);
        }
        if let Ok(mir) = &mir {
            let mut all = self.stand_ins(program, attempt, &probe, mir, rejection.as_ref())?;
            if rejection.is_none() && all == recipe.stand_ins {
                let judges = waiting.check.output(Product::Mir).unwrap_or_default();
                let listings = hidden::Listings {
                    probe: &probe,
                    local: mir,
                    judges: &judges,
                    module: &draft.linked.module,
                    renames: &self.renames,
                };
                let calls = hidden::without_stand_ins(
                    &all,
                    program,
                    &attempt.draft,
                    &self.checker,
                    &listings,
                )?;
                all.hidden_calls.extend(calls);
            }
            if all != recipe.stand_ins {
                return Ok(Findings::Lacks(all));
            }
        }
        if let Some(rejection) = rejection {
            return Ok(Findings::Rejected(rejection));
        }
        let rustc = self.checker.setup.cargo.rustc.version()?;
        let compare = |mir: String| {
            compare::compare(program, build, draft, &self.renames, &probe, &mir, rustc)
        };
        Ok(match mir.and_then(compare) {
            Ok(Comparison { matched, differences }) if differences.is_empty() => {
                probe.check_stubs(&mut waiting.probe)?;
                Findings::Same(matched)
            }
            Ok(Comparison { differences, .. }) => Findings::Differs(differences),
            Err(cause) => Findings::NotCompared(self.checker.with_untested_rustc_hint(cause)?),
        })
    }

    /// Those that the attempt has, and those that it turns out to need.
    fn stand_ins(
        &self,
        program: &Program,
        attempt: &Attempt,
        probe: &Probe,
        mir: &str,
        rejection: Option<&Rejection>,
    ) -> Result<StandIns> {
        let (Attempt { recipe, draft, .. }, checker) = (attempt, &self.checker);
        let mut all = recipe.stand_ins.clone();
        let candidates = StandIn::candidates(&draft.bare().linked, checker.setup.judge.as_ref());
        all.chosen.extend(lacking::needed(candidates, probe, mir, rejection, &all.names()));
        // The draft that follows `Findings::Lacks` has the same code, and so the same calls.
        let bare = &draft.bare().printed.source;
        if all != recipe.stand_ins || *self.last_renamed.borrow() != *bare {
            contested::rename_calls(&mut all, program, draft.bare(), checker)?;
            self.last_renamed.replace(bare.clone());
        }
        all.needs_exact_types |= rejection.is_some_and(lacking::blames_unnamed_type);
        Ok(all)
    }
}
