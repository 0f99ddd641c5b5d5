//! Compiles a bundle as the judge will, compares it with Cargo's own build, and mends it if it can.

mod check;
mod compare;
mod compiler;
mod retry;

use std::cell::Cell;

use self::check::{Checker, Rejection};
use self::compare::{Comparison, Difference, Probe};
use crate::base::edition::Edition;
use crate::base::error::{Error, Result};
use crate::emit::Draft;
use crate::front::Program;
use crate::project::crates::{Crates, Role};
use crate::project::metadata::Workspace;
use crate::tools::standby::Standby;

pub use self::compiler::judges_rustc;
pub use self::retry::checked_draft;

pub struct Verifier<'a> {
    workspace: &'a Workspace,
    checker: Checker<'a>,
    /// Started before the first draft is ready.
    waiting: Cell<Option<Compilers>>,
}

struct Compilers {
    check: Standby,
    probe: Standby,
}

enum Verdict {
    /// With the number of functions that matched.
    Same(usize),
    /// It compiles, and this is why no more is known.
    NotCompared(Error),
    Differs(Vec<Difference>),
    Rejected(Rejection),
}

impl<'a> Verifier<'a> {
    pub fn new(workspace: &'a Workspace, crates: &Crates, edition: Edition) -> Result<Self> {
        let checker = Checker::new(workspace, crates, edition)?;
        let verifier = Verifier { workspace, checker, waiting: Cell::default() };
        verifier.waiting.set(Some(verifier.start()?));
        Ok(verifier)
    }

    /// One that can start before any crate is loaded, because the judge provides none of them.
    pub fn early(
        workspace: &'a Workspace,
        crates: &Crates,
        edition: Edition,
    ) -> Result<Option<Self>> {
        let is_settled = crates.iter().all(|krate| krate.role != Role::Provided);
        is_settled.then(|| Verifier::new(workspace, crates, edition)).transpose()
    }

    fn start(&self) -> Result<Compilers> {
        let probe = Probe::start(self.workspace, self.checker.edition, &self.checker.externs)?;
        Ok(Compilers { check: self.checker.start()?, probe })
    }

    /// Cargo and the two compilers work side by side.
    fn examine(&self, program: &Program, draft: &Draft) -> Result<Verdict> {
        let mut compilers = self.waiting.take().map_or_else(|| self.start(), Ok)?;
        compilers.check.feed(&draft.printed.source);
        let probe = Probe::of(&draft.printed.source)?;
        compilers.probe.feed(probe.source.as_str());
        // Shaking would hide an error in code that the solution does not use.
        let build = self.workspace.cargo.build()?;
        build.succeeded()?;
        if let Some(rejection) = self.checker.finish(compilers.check)? {
            return Ok(Verdict::Rejected(rejection));
        }
        let mir = Probe::finish(compilers.probe);
        Ok(match mir.and_then(|mir| compare::compare(program, build, draft, &probe, &mir)) {
            Ok(Comparison { matched, differences }) if differences.is_empty() => {
                Verdict::Same(matched)
            }
            Ok(Comparison { differences, .. }) => Verdict::Differs(differences),
            Err(cause) => Verdict::NotCompared(cause),
        })
    }
}
