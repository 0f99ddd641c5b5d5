//! Checks a draft (a candidate bundle) before it is given to the user.
//!
//! A draft and the program that it was made from go in, and `Findings` come out. This folder only
//! reports. `search/` decides what to do about a fault.
//!
//! Each draft is compiled twice. The *check* compiles it as the judge will. But a wrong bundle
//! often compiles, so the local rustc also compiles a marked copy, the *probe*, and the probe's MIR
//! (rustc's mid-level intermediate representation) is compared with the MIR of Cargo's build.
//!
//! A *stand-in* is plain Rust that the bundler adds in place of an item that the judge's older std
//! lacks. The *bare* draft is the draft without stand-ins and without rewrites for an older rustc.
//!
//! - `check.rs` starts the compilers and reads their errors.
//! - `compare/` compares the probe with Cargo's build.
//! - `findings.rs` has the types of the results.
//! - `needed_stand_ins.rs` finds which stand-ins a draft needs.
//! - `name_clashes.rs` finds the calls that must reach a stand-in under another name.
//! - `hidden_methods.rs` finds the calls that reach std here, but would reach a trait at the judge.
//! - `system.rs` and `blocked.rs` find what a judge refuses although a compiler here accepts it.

mod blocked;
mod check;
mod compare;
mod findings;
mod hidden_methods;
mod name_clashes;
mod needed_stand_ins;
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
pub use self::findings::{Attempt, Check, Compared, Compiled, Findings, SHOWN};
pub use self::name_clashes::with_assertions;
pub use self::needed_stand_ins::StandInNames;
pub use self::system::refuse_other_systems;

/// Examines the drafts of one search.
pub struct Verifier<'a> {
    pub checker: Checker<'a>,
    pub renames: Renames,
    /// The text of the last bare draft that `name_clashes::rename_calls` ran on. That function runs
    /// the compiler several times, so it is not repeated for the same text and the same stand-ins.
    last_renamed: RefCell<String>,
}

impl Stubs {
    /// Returns whether the drafts of this recipe may have stubs. Only shaking by types makes stubs.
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

    /// Compiles the attempt's draft and compares it with Cargo's build. Cargo, the check and the
    /// probe's compiler run in parallel.
    ///
    /// A fault in the draft is returned as `Findings`. An error means that the user's project does
    /// not build, that a tool failed, or that the program could run a stub.
    pub fn examine(&self, program: &Program, attempt: &Attempt) -> Result<Findings> {
        let Attempt { recipe, draft, .. } = attempt;
        let stubs = Stubs::in_drafts_of(recipe);
        let mut prestarted = self.checker.take_prestarted(stubs)?;
        let covered = StandInNames::new(&recipe.stand_ins, program);
        prestarted.check.feed(&self.checker.as_checked(&draft.printed.source, &covered)?);
        let draft = draft.bare();
        let mut probe = Probe::of(&draft.printed.source, stubs, Positions::Literal)?;
        prestarted.probe.feed(probe.source.as_str());
        // The original must build too. Shaking would hide an error in code that is not used.
        let build = self.checker.setup.cargo.check()?;
        build.succeeded()?;
        let rejection = self.checker.finish(&mut prestarted.check, &covered)?;
        let mut mir = prestarted.probe.output(Product::Mir);
        // The large number that replaces `line!` may have made a constant overflow.
        if mir.is_err() && probe.has_positions {
            probe = Probe::of(&draft.printed.source, stubs, Positions::Named)?;
            prestarted.probe = self.checker.take_prestarted(stubs)?.probe;
            prestarted.probe.feed(probe.source.as_str());
            mir = prestarted.probe.output(Product::Mir);
        }
        if let Ok(mir) = &mir {
            let mut all = self.stand_ins(program, attempt, &probe, mir, rejection.as_ref())?;
            if rejection.is_none() && all == recipe.stand_ins {
                let judges = prestarted.check.output(Product::Mir).unwrap_or_default();
                let listings = hidden_methods::MirOfBothCompilers {
                    probe: &probe,
                    local: mir,
                    judges: &judges,
                    module: &draft.linked.module,
                    renames: &self.renames,
                };
                let calls = hidden_methods::find_calls(
                    &all,
                    program,
                    &attempt.draft,
                    &self.checker,
                    &listings,
                )?;
                all.renamed_calls.extend(calls);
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
                probe.check_stubs(&mut prestarted.probe)?;
                Findings::Same(matched)
            }
            Ok(Comparison { differences, .. }) => Findings::Differs(differences),
            Err(cause) => Findings::NotCompared(self.checker.with_untested_rustc_hint(cause)?),
        })
    }

    /// Returns the stand-ins that the attempt has, together with any more that it needs.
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
        all.chosen.extend(needed_stand_ins::needed(
            candidates,
            probe,
            mir,
            rejection,
            &all.names(),
        ));
        // The draft that follows `Findings::Lacks` has the same bare text, so its calls to rename
        // are known already.
        let bare = &draft.bare().printed.source;
        if all != recipe.stand_ins || *self.last_renamed.borrow() != *bare {
            name_clashes::rename_calls(&mut all, program, draft.bare(), checker)?;
            self.last_renamed.replace(bare.clone());
        }
        all.needs_exact_types |= rejection.is_some_and(needed_stand_ins::blames_unnamed_type);
        Ok(all)
    }
}
