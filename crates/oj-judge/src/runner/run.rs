//! The result of testing one solution, in the form that `test --watch` and `contest` act on.

use super::test_run::NotRun;
use crate::build::is_compile_error;
use crate::bundle::as_language;
use crate::gate::Changed;
use crate::project::Record;
use crate::report::Tally;
use crate::text::shown;
use anyhow::Error;
use oj_bundler::Bundle;
use serde::{Deserialize, Serialize};
use std::path::Path;

/// The result of testing one solution. A worker process sends it to the watching process.
#[derive(Serialize, Deserialize)]
pub struct Run {
    pub name: String,
    /// The files that the run read, in the versions that it saw.
    pub record: Record,
    /// Whether the run got far enough for `record` to list every file that affects the outcome.
    pub is_complete: bool,
    pub outcome: Outcome,
    /// Set if the bundle may be copied.
    pub bundle: Option<CopyableBundle>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    Passed,
    /// The solution compiles, but its problem needs an interactor and none is set.
    NotRun,
    /// The solution got a failing verdict, with a code such as `WA`.
    Failed {
        code: String,
    },
    /// Something went wrong that is not a verdict.
    Error,
    /// A file changed after the run had read it.
    Outdated,
}

/// A bundle's text, with what the user needs to know to submit it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CopyableBundle {
    pub source: String,
    pub edition: u16,
    /// Words such as " as Rust 2024", or empty if the judge has only one edition.
    pub language: String,
    /// The path of the saved bundle, as messages show it.
    pub path: String,
}

impl Outcome {
    pub fn of_failure(error: &Error, tally: &Tally) -> Self {
        match tally.failed.iter().find(|(status, _)| status.is_failure()) {
            _ if error.is::<Changed>() => Self::Outdated,
            _ if error.is::<NotRun>() => Self::NotRun,
            _ if is_compile_error(error) => Self::Failed { code: "CE".into() },
            Some((status, _)) => Self::Failed { code: status.code() },
            None => Self::Error,
        }
    }
}

impl CopyableBundle {
    pub fn of(bundle: &Bundle, path: &Path) -> Self {
        let (source, edition) = (bundle.source().into(), bundle.edition());
        Self { source, edition, language: as_language(bundle), path: shown(path) }
    }
}
