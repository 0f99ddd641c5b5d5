//! Turns the result of a search into what the user sees: an error, or else notes and a `Check`.

use super::{Aim, Search};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::notes::Note;
use crate::front::Program;
use crate::shake::mark::Shaking;
use crate::syntax::cursor::contains;
use crate::verify::{
    Attempt, Check, Compared, Compiled, Difference, Findings, Rejection, StandInNames, Verifier,
    SHOWN,
};

/// Fails, with the error to show to the user, if the draft does not compile or has differences that
/// are not allowed.
pub fn accept(attempt: &Attempt, program: &Program, verifier: &Verifier) -> Result<()> {
    match &attempt.findings {
        Findings::Differs(differences) if !attempt.recipe.style.allow_differences => {
            Err(verifier.checker.with_untested_rustc_hint(refusal(differences))?)
        }
        Findings::Rejected(rejection) => {
            let headline = headline(attempt, rejection, verifier)?;
            let (plain, covered) = (
                attempt.draft.linked.plain(),
                StandInNames::new(&attempt.recipe.stand_ins, program),
            );
            Err(verifier.checker.explain(headline, rejection, &plain, &covered)?)
        }
        _ => Ok(()),
    }
}

impl Search<'_> {
    /// Returns how thoroughly the final draft was checked.
    pub fn check(&self) -> Result<Check> {
        let compiled = match (self.verifier, &self.setup.judge) {
            (None, _) => Compiled::Not,
            (Some(_), None) => Compiled::AsByTheJudge,
            (Some(verifier), Some(judge)) => {
                let compilers = &self.setup.workspace.compilers;
                let missed = compilers.missed_version(&verifier.checker.compiler, judge)?;
                missed.map_or(Compiled::AsByTheJudge, Compiled::WithoutRustc)
            }
        };
        let compared = match &self.attempt().findings {
            Findings::Same(functions) => Compared::Same(*functions),
            Findings::Differs(differences) => Compared::Differs(differences.len()),
            _ => Compared::Not,
        };
        let newer_crates = self.verifier.map(|it| it.checker.provided.newer()).unwrap_or_default();
        Ok(Check { compiled, compared, newer_crates })
    }

    /// Says why the bundle is shaken by types, or why it is not, if the user would not expect that.
    pub fn note_on_types(&self) -> Option<Note> {
        let left_out =
            |why| format!("by types, to leave out a function that {why} and that never runs");
        let text = match (self.types.as_ref().map(|branch| branch.aim), &self.failure_by_types) {
            (Some(Aim::WithoutDifferences), _) => left_out("would differ"),
            (Some(Aim::WithoutNewCalls), _) => left_out("is too new for the judge"),
            (None, Some(cause)) => {
                format!("by names alone, since shaking by types failed: {cause}")
            }
            _ => return None,
        };
        Some(Note::status("Shaken", text))
    }

    /// Returns the status lines and warnings about the final draft.
    pub fn notes(&self) -> Result<Vec<Note>> {
        let Attempt { recipe, findings, .. } = self.attempt();
        let mut notes = Vec::from_iter(self.note_on_types());
        let bare = self.attempt().draft.bare();
        let is_used = |name: &&str| {
            bare.linked.sources().any(|it| contains(it.tokens(), &|word| word.is(name)))
        };
        let names: Vec<_> = recipe.stand_ins.names().into_iter().filter(is_used).collect();
        if !names.is_empty() {
            let text = format!("stand-ins for what the judge's std lacks: {}", names.join(", "));
            notes.push(Note::status("Added", text));
        }
        if let (Some(verifier), Some(judge)) = (self.verifier, &self.setup.judge) {
            let how = self.setup.workspace.compilers.describe(&verifier.checker.compiler, judge)?;
            notes.push(Note::status("Checked", how));
        }
        match findings {
            Findings::Same(count) => {
                let functions = if *count == 1 { "function" } else { "functions" };
                let text = format!("with Cargo's build: {count} {functions} matched");
                notes.push(Note::status("Compared", text));
            }
            Findings::NotCompared(cause) => notes.push(Note::Warning(format!(
                "the bundle compiles, but could not be compared with Cargo's build: {cause}"
            ))),
            Findings::Differs(differences) => notes.extend(
                differences.iter().take(SHOWN).map(|it| Note::Warning(it.to_error().to_string())),
            ),
            Findings::Unchecked | Findings::Rejected(_) | Findings::Lacks(_) => {}
        }
        match recipe.shaking {
            Shaking::Cautious => notes.push(Note::status(
                "Kept",
                "more impls than usual, since type inference needs one that no code names",
            )),
            Shaking::Off if !recipe.style.no_shake => notes.push(Note::Warning(
                "the shaken bundle is not right, so this one is unshaken; \
                 that is a fault in the bundler"
                    .into(),
            )),
            Shaking::Tight | Shaking::Off => {}
        }
        Ok(notes)
    }

    /// Refuses a bundle that is over the judge's size limit. To say whether `--minify` would help,
    /// it continues the search with that flag, so the search's result is of no use after an error.
    pub fn fit_limit(&mut self) -> Result<()> {
        const WHY: &str = "`--why PATH` shows what keeps an item";
        let (size, setup) = (self.attempt().size(), self.setup);
        let (Some(judge), Some(limit)) = (&setup.judge, self.limit().filter(|&it| size > it))
        else {
            return Ok(());
        };
        let mut sizes = self.attempt().draft.printed.sizes.clone();
        sizes.sort_by_key(|&(_, size)| std::cmp::Reverse(size));
        let crates = &self.program().crates;
        let largest = sizes.iter().take(SHOWN);
        let largest = largest.map(|&(id, size)| format!("{} {size}", crates[id].package.name));
        let largest = format!("largest crates, in bytes: {}", Vec::from_iter(largest).join(", "));
        let advice = if self.attempt().recipe.style.minify {
            format!("it is already built with `--minify`; {WHY}")
        } else {
            match self.minified_size()? {
                size if size <= limit => format!("with `--minify` it would fit, at {size} bytes"),
                size => format!("even with `--minify` it would not fit, at {size} bytes; {WHY}"),
            }
        };
        let message = format!("the bundle is {size} bytes, over {}'s limit of {limit}", judge.name);
        Err(Error::of_kind(ErrorKind::TooLarge, message).and(Error::new(largest)).help(advice))
    }
}

/// Returns the first line of the error for a draft that does not compile, with any advice.
fn headline(attempt: &Attempt, rejection: &Rejection, verifier: &Verifier) -> Result<Error> {
    let checker = &verifier.checker;
    if let Some(judge) = &checker.setup.judge {
        let (name, source) = (&judge.name, &attempt.draft.bare().printed.source);
        if checker.compiles_only_here(source)? {
            let features = checker.needed_features(source)?.join("`, `");
            if !features.is_empty() {
                let message =
                    format!("this needs a feature that {name}'s crates lack: `{features}`");
                return Ok(Error::compile(message).help(format!(
                    "do without it, or put the crate in the bundle with `crates.NAME = false` \
                     under `[workspace.metadata.oj-bundle.judges.{name}]`"
                )));
            }
            let version = judge.rustc.as_ref().map_or("of another version", |it| &it.text);
            let error =
                Error::too_new(format!("{name} has rustc {version}, which cannot compile this"));
            return Ok(judge.advice_on_version().into_iter().fold(error, Error::help));
        }
    }
    let edition = checker.edition;
    let headline =
        format!("`cargo check` passes, but the bundle does not compile in edition {edition}");
    // A lint that is an error by default is the program's fault.
    Ok(match rejection.lints().next() {
        Some(_) => Error::compile(headline),
        None => Error::new(headline),
    })
}

/// Returns the error for a draft that differs from Cargo's build.
fn refusal(differences: &[Difference]) -> Error {
    let message = "the bundle would not behave as `cargo run --release` does";
    let mut error = Error::of_kind(ErrorKind::Differs, message);
    for difference in differences.iter().take(SHOWN) {
        error = error.and(difference.to_error());
    }
    if differences.len() > SHOWN {
        error = error.and(Error::new(format!("and {} more differ", differences.len() - SHOWN)));
    }
    error.help("`--allow-differences` hands the bundle over all the same")
}
