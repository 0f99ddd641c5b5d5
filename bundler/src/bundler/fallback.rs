//! Decides whether a failure in one edition is a reason to try another edition, and which error to
//! show if every edition fails.

use std::cmp::Ordering;

use cargo_metadata::semver::Version;

use crate::base::error::{Error, ErrorKind};
use crate::base::notes::Note;
use crate::project::setup::Setup;

/// The error that kept one edition from giving a bundle.
pub struct Refusal<'a> {
    pub setup: &'a Setup<'a>,
    pub error: Error,
}

impl Refusal<'_> {
    /// Whether the edition of `next` is worth trying. A mistake in the user's code, or a tool that
    /// does not work, must never change the language that the user submits in.
    pub fn may_be_avoided_in(&self, next: &Setup) -> bool {
        let may_help = match (self.error.kind(), rustc_of(next).cmp(&rustc_of(self.setup))) {
            (ErrorKind::Io, _) => false,
            // The edition hardly changes the size, but another compiler needs other stand-ins.
            (ErrorKind::TooLarge, order) => order != Ordering::Equal,
            (_, Ordering::Equal) if self.error.is_too_new() => false,
            // An older compiler is tried only if it is installed. Otherwise the local rustc would
            // do the check, and would accept the code that is too new.
            (_, Ordering::Less) if self.error.is_too_new() => has_judges_compiler(next),
            _ => true,
        };
        may_help && self.setup.cargo.check().is_ok_and(|build| build.succeeded().is_ok())
    }

    /// Returns the status line that says why the bundle is in the edition of `chosen`.
    pub fn note(&self, chosen: &Setup) -> Note {
        let place = self.error.place().map(|place| format!(" ({place})")).unwrap_or_default();
        let (to, from, cause) = (chosen.edition, self.setup.edition, self.error.message());
        Note::status("Switched", format!("to Rust {to}, since in Rust {from} {cause}{place}"))
    }

    /// Names the edition and its compiler for the start of a sentence: "Rust 2024, with rustc
    /// 1.85,".
    fn language(&self) -> String {
        let rustc = self.setup.judge.as_ref().and_then(|judge| judge.rustc.as_ref());
        let rustc = rustc.map(|it| format!(", with rustc {},", it.text)).unwrap_or_default();
        format!("Rust {}{rustc}", self.setup.edition)
    }
}

/// Returns the error to show when every edition has failed. `refusals` must not be empty, and is in
/// the order in which the editions were tried.
pub fn explain(mut refusals: Vec<Refusal>) -> Error {
    // If a tool failed, nothing is known about the program. If the program is too new even for the
    // newest compiler, the older compilers' complaints would only mislead.
    let newest = refusals.iter().map(|it| rustc_of(it.setup)).max().flatten();
    let decisive = refusals.iter().position(|it| it.error.kind() == ErrorKind::Io).or_else(|| {
        refusals.iter().position(|it| it.error.is_too_new() && rustc_of(it.setup) == newest)
    });
    if let Some(index) = decisive {
        return refusals.swap_remove(index).error;
    }
    let first = refusals.remove(0).error;
    let first_text = first.to_string();
    refusals.into_iter().fold(first, |error, other| {
        let tried = format!("{} was tried too", other.language());
        error.and(Error::new(match other.error.to_string() {
            text if text == first_text => tried,
            text => format!("{tried}: {text}"),
        }))
    })
}

/// Returns the version of the judge's rustc for this edition, if it is known.
fn rustc_of<'a>(setup: &'a Setup) -> Option<&'a Version> {
    Some(&setup.judge.as_ref()?.rustc.as_ref()?.version)
}

/// Whether the judge's version of rustc for this edition is installed.
fn has_judges_compiler(setup: &Setup) -> bool {
    let find = |judge| setup.workspace.compilers.find_judges_rustc(judge).ok().flatten();
    setup.judge.as_ref().and_then(find).is_some()
}
