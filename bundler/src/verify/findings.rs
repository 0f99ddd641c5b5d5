//! The results of examining a draft: `Findings` for the search, and `Check` for the public API.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Complaint, Difference, Rejection};
use crate::base::error::{Error, Result};
use crate::emit::stand_ins::StandIns;
use crate::emit::{Draft, Recipe};

/// How many errors or differences a message shows.
pub const SHOWN: usize = 5;

/// A draft, the recipe that it was made from, and the result of examining it.
pub struct Attempt {
    pub recipe: Recipe,
    pub draft: Draft,
    pub findings: Findings,
}

/// The result of examining a draft.
pub enum Findings {
    /// The draft has not been examined.
    Unchecked,
    /// The draft compiles and matches Cargo's build. This is the number of functions that matched.
    Same(usize),
    /// The draft compiles, but the comparison could not be made, for this reason.
    NotCompared(Error),
    /// The draft compiles, but some of its functions differ from those in Cargo's build.
    Differs(Vec<Difference>),
    /// The checking compiler rejects the draft.
    Rejected(Rejection),
    /// The draft needs more stand-ins. This is the whole set, including those that it has.
    Lacks(StandIns),
}

/// How thoroughly a bundle was checked.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// Which compiler accepted the bundle.
    pub compiled: Compiled,
    /// What the comparison with Cargo's build showed.
    pub compared: Compared,
    /// The judge's crates of which the check used a later version than the judge has. Each is
    /// written as `name version`.
    pub newer_crates: Vec<String>,
}

/// Which compiler accepted a bundle.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub enum Compiled {
    /// No compiler has checked the bundle.
    #[default]
    Not,
    /// The judge's version of rustc accepted it, or the local rustc if the judge's version is
    /// unknown.
    AsByTheJudge,
    /// A compiler other than the judge's accepted it. The string is the judge's version of rustc.
    WithoutRustc(String),
}

/// What the comparison of a bundle with Cargo's build showed.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize)]
pub enum Compared {
    /// The comparison was not made, or could not be made.
    #[default]
    Not,
    /// All the functions match. This is their number.
    Same(usize),
    /// This many functions differ. The bundle was still made, because of
    /// [`Style::allow_differences`](crate::Style::allow_differences).
    Differs(usize),
}

impl Attempt {
    pub fn unchecked(draft: Draft, recipe: Recipe) -> Attempt {
        Attempt { recipe, draft, findings: Findings::Unchecked }
    }

    /// Returns the size of the draft in bytes.
    pub fn size(&self) -> usize {
        self.draft.printed.source.len()
    }

    /// Returns a complaint for each compile error or difference that was found.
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

/// This text is for the debug log.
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
