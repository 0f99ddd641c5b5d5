//! What is left of one solution's run, for a watching command to act on.

use super::trial::NotRun;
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

#[derive(Serialize, Deserialize)]
pub struct Run {
    pub name: String,
    pub record: Record,
    /// Whether it got far enough to read all that its outcome may rest on.
    pub is_complete: bool,
    pub outcome: Outcome,
    /// Set if the bundle may be copied.
    pub bundle: Option<Pasteable>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    Passed,
    /// It compiles, and its problem needs an interactor that it does not have.
    NotRun,
    /// With a code such as `WA`.
    Failed {
        code: String,
    },
    /// A failure that is no verdict.
    Error,
    /// Something that it read has changed meanwhile.
    Outdated,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pasteable {
    pub source: String,
    pub edition: u16,
    /// Such as " as Rust 2024", or nothing.
    pub language: String,
    /// Where it is saved, as messages show that.
    pub path: String,
}

impl Outcome {
    pub fn of_failure(error: &Error, tally: &Tally) -> Self {
        match tally.failed.iter().find(|(ruling, _)| ruling.is_failure()) {
            _ if error.is::<Changed>() => Self::Outdated,
            _ if error.is::<NotRun>() => Self::NotRun,
            _ if is_compile_error(error) => Self::Failed { code: "CE".into() },
            Some((ruling, _)) => Self::Failed { code: ruling.code() },
            None => Self::Error,
        }
    }
}

impl Pasteable {
    pub fn of(bundle: &Bundle, path: &Path) -> Self {
        let (source, edition) = (bundle.source().into(), bundle.edition());
        Self { source, edition, language: as_language(bundle), path: shown(path) }
    }
}
