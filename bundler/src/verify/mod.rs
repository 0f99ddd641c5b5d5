//! Compiles a draft as the judge will, and compares it with Cargo's own build.

mod blocked;
mod check;
mod compare;
mod findings;
mod system;

use self::compare::{Comparison, Renames};
use crate::base::error::Result;
use crate::front::Program;

pub use self::blocked::blocked_text;
pub use self::check::{Checker, Complaint, Rejection};
pub use self::compare::{Difference, Probe, Stubs};
pub use self::findings::{Attempt, Check, Compared, Compiled, Findings, SHOWN};
pub use self::system::refuse_other_systems;

pub struct Verifier<'a> {
    pub checker: Checker<'a>,
    renames: Renames,
}

impl<'a> Verifier<'a> {
    /// `program` is the whole of it, before any shaking.
    pub fn new(checker: Checker<'a>, program: &Program) -> Self {
        Verifier { checker, renames: Renames::find(&program.crates) }
    }

    /// Cargo and the two compilers work side by side.
    pub fn examine(&self, program: &Program, attempt: &Attempt) -> Result<Findings> {
        let Attempt { recipe, draft, .. } = attempt;
        let stubs = if recipe.cuts.is_some() { Stubs::Allowed } else { Stubs::None };
        let mut waiting = self.checker.take_waiting(stubs)?;
        waiting.check.feed(&draft.printed.source);
        let probe = Probe::of(&draft.printed.source, stubs)?;
        waiting.probe.feed(probe.source.as_str());
        // Shaking would hide an error in code that the solution does not use.
        let build = self.checker.setup.cargo.check()?;
        build.succeeded()?;
        if let Some(rejection) = self.checker.finish(waiting.check)? {
            return Ok(Findings::Rejected(rejection));
        }
        let mir = waiting.probe.output("mir");
        let compare =
            |mir: String| compare::compare(program, build, draft, &self.renames, &probe, &mir);
        Ok(match mir.and_then(compare) {
            Ok(Comparison { matched, differences }) if differences.is_empty() => {
                probe.check_stubs(&mut waiting.probe)?;
                Findings::Same(matched)
            }
            Ok(Comparison { differences, .. }) => Findings::Differs(differences),
            Err(cause) => Findings::NotCompared(cause),
        })
    }
}
