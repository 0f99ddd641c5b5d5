//! Where a search gets its inputs and their answers: from the user's helpers, or from an archive's.

use crate::archived::Candidates;
use crate::build::{Helper, Helpers};
use crate::helper::{FoundHelper, Role};
use crate::project::{ArchivedProgram, Solution};
use crate::suite::Programs;
use crate::terminal::warn;
use anyhow::Result;
use std::{fmt, thread};

/// The program or programs that act as the generator, or as the reference.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// The user's helper. If it fails, the search ends, since the user can fix it.
    Own(&'a Helper),
    /// An archive's programs. If all of them fail on a seed, the seed is skipped.
    Archive(&'a Candidates<'a>),
}

/// An archive's programs, for the roles in which the user has no helper.
#[derive(Default)]
pub struct FromArchive<'a> {
    pub generators: Option<Candidates<'a>>,
    pub right_solutions: Option<Candidates<'a>>,
    /// Set if the archive's solutions are to answer inputs from the user's own generator.
    pub validator: Option<Candidates<'a>>,
}

impl<'a> FromArchive<'a> {
    /// Collects the archive's programs for the roles that `own` does not fill. Warns about a role
    /// whose programs are all in languages that this machine cannot run.
    pub fn new(programs: &Programs, own: &[FoundHelper], solution: &'a Solution) -> Result<Self> {
        let candidates = |role, sources: &[ArchivedProgram]| {
            if own.iter().any(|helper| helper.role == role) {
                return anyhow::Ok(None);
            }
            let candidates = Candidates::new(role, sources, programs, solution)?;
            if candidates.count() == 0 {
                candidates.unusable.iter().for_each(warn);
                return Ok(None);
            }
            Ok(Some(candidates))
        };
        let generators = candidates(Role::Generator, &programs.generators)?;
        let right_solutions = candidates(Role::Reference, &programs.right_solutions)?;
        let validator = match (&generators, &right_solutions) {
            (None, Some(_)) => candidates(Role::Validator, programs.validator.as_slice())?,
            _ => None,
        };
        Ok(Self { generators, right_solutions, validator })
    }

    /// Builds all the generators and one correct solution while `build_others` runs.
    pub fn build_beside<T>(&self, build_others: impl FnOnce() -> T) -> T {
        thread::scope(|scope| {
            scope.spawn(|| self.generators.iter().for_each(Candidates::build_all));
            scope.spawn(|| self.right_solutions.iter().for_each(Candidates::build_first));
            build_others()
        })
    }

    /// Returns the user's helper for `role`, or else the archive's programs.
    pub fn source(&'a self, role: Role, own: &'a Helpers) -> Option<Source<'a>> {
        let archived = match role {
            Role::Generator => self.generators.as_ref(),
            Role::Reference => self.right_solutions.as_ref(),
            _ => None,
        };
        own.get(role).map(Source::Own).or(archived.map(Source::Archive))
    }

    /// The names of the programs that have been built.
    pub fn built_names(&self) -> Vec<&str> {
        let all = self.generators.iter().chain(&self.right_solutions);
        all.flat_map(Candidates::built_names).collect()
    }
}

impl fmt::Display for Source<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Own(helper) => helper.fmt(f),
            Self::Archive(candidates) => {
                write!(f, "the archive's {}", candidates.built_names().join(" or "))
            }
        }
    }
}
