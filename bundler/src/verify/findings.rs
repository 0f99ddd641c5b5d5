//! What came of examining a draft.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Complaint, Difference, Rejection};
use crate::base::error::{Error, Result};
use crate::emit::stand_ins::StandIns;
use crate::emit::{Draft, Recipe};

/// How many errors or differences a message shows.
pub const SHOWN: usize = 5;

/// A draft, and what came of it.
pub struct Attempt {
    pub recipe: Recipe,
    pub draft: Draft,
    pub findings: Findings,
}

pub enum Findings {
    Unchecked,
    /// With the number of functions that matched.
    Same(usize),
    /// It compiles, and this is why no more is known.
    NotCompared(Error),
    Differs(Vec<Difference>),
    Rejected(Rejection),
    /// It needs more stand-ins than it has. These are all of them.
    Lacks(StandIns),
}

/// How far a bundle was checked.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// Which compiler accepted it.
    pub compiled: Compiled,
    /// What its comparison with Cargo's build showed.
    pub compared: Compared,
    /// The judge's crates that it was built with in a later version, each as `name version`.
    pub newer_crates: Vec<String>,
}

/// Which compiler accepted a bundle.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub enum Compiled {
    /// None has seen it.
    #[default]
    Not,
    /// The judge's version of rustc, or the local one if no version is known.
    AsByTheJudge,
    /// Another than this version, which is the judge's.
    WithoutRustc(String),
}

/// What the comparison of a bundle with Cargo's build showed.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize)]
pub enum Compared {
    /// It was not made, or could not be.
    #[default]
    Not,
    /// All its functions match, and they are this many.
    Same(usize),
    /// This many differ, which [`Style::allow_differences`](crate::Style::allow_differences) let pass.
    Differs(usize),
}

impl Attempt {
    pub fn unchecked(draft: Draft, recipe: Recipe) -> Attempt {
        Attempt { recipe, draft, findings: Findings::Unchecked }
    }

    pub fn size(&self) -> usize {
        self.draft.printed.source.len()
    }

    pub fn complaints(&self) -> Result<Vec<Complaint>> {
        match &self.findings {
            Findings::Unchecked
            | Findings::Same(_)
            | Findings::NotCompared(_)
            | Findings::Lacks(_) => Ok(Vec::new()),
            Findings::Differs(differences) => {
                Ok(differences.iter().map(|it| it.complaint.clone()).collect())
            }
            Findings::Rejected(rejection) => rejection.complaints(&self.draft),
        }
    }
}

/// For the log.
impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Findings::Unchecked => write!(f, "nothing yet"),
            Findings::Lacks(stand_ins) => write!(f, "it needs {stand_ins:?}"),
            Findings::Same(count) => write!(f, "{count} functions match"),
            Findings::NotCompared(cause) => write!(f, "it cannot be compared: {cause}"),
            Findings::Differs(differences) => {
                write!(f, "{} functions differ", differences.len())?;
                differences.iter().take(SHOWN).try_for_each(|it| write!(f, "\n{}", it.to_error()))
            }
            Findings::Rejected(Rejection { errors, .. }) => {
                write!(f, "{} errors", errors.len())?;
                errors.iter().take(SHOWN).try_for_each(|it| write!(f, "\n{}", it.message))
            }
        }
    }
}
