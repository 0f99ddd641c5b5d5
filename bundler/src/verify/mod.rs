//! Compiles a bundle as the judge will, compares it with Cargo's own build, and mends it if it can.

mod check;
mod compare;
mod compiler;
mod retry;

use std::cell::Cell;

use self::check::Checker;
use self::compare::{Comparison, Renames};
use crate::base::edition::Edition;
use crate::base::error::{Error, Result};
use crate::emit::Draft;
use crate::front::Program;
use crate::project::crates::{Crates, Role};
use crate::project::metadata::Workspace;
use crate::tools::rustc::{Scratch, LLVM_FLAGS, MIR_FLAGS};
use crate::tools::standby::Standby;

pub use self::check::{Complaint, Rejection};
pub use self::compare::{Difference, Probe, Stubs};
pub use self::compiler::judges_rustc;
pub use self::retry::{best_attempt, Attempt};

pub struct Verifier<'a> {
    pub workspace: &'a Workspace,
    checker: Checker<'a>,
    renames: Renames,
    /// Started before the first draft is ready.
    waiting: Cell<Option<Compilers>>,
}

/// A verifier whose compilers load while the program is read.
pub struct Early<'a>(Verifier<'a>);

struct Compilers {
    check: Standby,
    probe: Standby,
    stubs: Stubs,
}

pub enum Verdict {
    /// With the number of functions that matched.
    Same(usize),
    /// It compiles, and this is why no more is known.
    NotCompared(Error),
    Differs(Vec<Difference>),
    Rejected(Rejection),
}

impl<'a> Verifier<'a> {
    /// `program` is the whole of it, before any shaking. `early` is taken over if there is one.
    pub fn new(
        workspace: &'a Workspace,
        program: &Program,
        early: Option<Early<'a>>,
    ) -> Result<Self> {
        let verifier = match early {
            Some(Early(verifier)) => verifier,
            None => Verifier::started(workspace, &program.crates, program.edition)?,
        };
        Ok(Verifier { renames: Renames::find(&program.crates), ..verifier })
    }

    fn started(workspace: &'a Workspace, crates: &Crates, edition: Edition) -> Result<Self> {
        let checker = Checker::new(workspace, crates, edition)?;
        let (renames, waiting) = Default::default();
        let verifier = Verifier { workspace, checker, renames, waiting };
        verifier.get_ready(Stubs::None)?;
        Ok(verifier)
    }

    /// One that can start before any crate is loaded, because the judge provides none of them.
    pub fn early(
        workspace: &'a Workspace,
        crates: &Crates,
        edition: Edition,
    ) -> Result<Option<Early<'a>>> {
        let is_settled = crates.iter().all(|krate| krate.role != Role::Provided);
        is_settled.then(|| Verifier::started(workspace, crates, edition).map(Early)).transpose()
    }

    /// Starts the compilers for the next draft, so that they load while it is made.
    pub fn get_ready(&self, stubs: Stubs) -> Result<()> {
        self.waiting.set(Some(self.start(stubs)?));
        Ok(())
    }

    fn start(&self, stubs: Stubs) -> Result<Compilers> {
        let mut arguments = MIR_FLAGS.to_vec();
        arguments.extend(if stubs == Stubs::Allowed { &LLVM_FLAGS[..] } else { &[] });
        Ok(Compilers { check: self.checker.start()?, probe: self.start_local(&arguments)?, stubs })
    }

    /// A compiler that waits for a bundle. It is the one that Cargo uses, with the judge's `cfg`s.
    pub fn start_local(&self, arguments: &[&str]) -> Result<Standby> {
        let (scratch, cargo) = (Scratch::for_stdin()?, &self.workspace.cargo);
        let mut command = scratch.command(&cargo.rustc, self.checker.edition);
        command
            .args(["--crate-name", Probe::NAME, "--cap-lints=allow", "--out-dir"])
            .arg(scratch.path());
        command.args(arguments).args(&self.checker.externs).args(&cargo.conditions);
        Standby::start(command, scratch)
    }

    /// Cargo and the two compilers work side by side.
    pub fn examine(&self, program: &Program, draft: &Draft) -> Result<Verdict> {
        let mut compilers = self.waiting.take().map_or_else(|| self.start(Stubs::None), Ok)?;
        compilers.check.feed(&draft.printed.source);
        let probe = Probe::of(&draft.printed.source, compilers.stubs)?;
        compilers.probe.feed(probe.source.as_str());
        // Shaking would hide an error in code that the solution does not use.
        let build = self.workspace.cargo.build()?;
        build.succeeded()?;
        if let Some(rejection) = self.checker.finish(compilers.check)? {
            return Ok(Verdict::Rejected(rejection));
        }
        let mir = compilers.probe.output("mir");
        let compare =
            |mir: String| compare::compare(program, build, draft, &self.renames, &probe, &mir);
        Ok(match mir.and_then(compare) {
            Ok(Comparison { matched, differences }) if differences.is_empty() => {
                probe.check_stubs(&mut compilers.probe)?;
                Verdict::Same(matched)
            }
            Ok(Comparison { differences, .. }) => Verdict::Differs(differences),
            Err(cause) => Verdict::NotCompared(cause),
        })
    }
}
