//! Makes drafts until one is right, and changes the recipe after each that is not.

use std::collections::BTreeSet;

use super::compare::Difference;
use super::{Complaint, Rejection, Verdict, Verifier};
use crate::base::error::{Error, Result};
use crate::base::report::{self, Report};
use crate::emit::{self, Draft, Recipe};
use crate::front::Program;
use crate::project::metadata::Workspace;
use crate::shake::mark::Shaking;
use crate::syntax::functions::FunctionId;

/// How many errors or differences a message shows.
pub const SHOWN: usize = 5;

/// A draft, and what came of it.
pub struct Attempt {
    pub recipe: Recipe,
    pub draft: Draft,
    pub verdict: Verdict,
}

/// The first that is right, or else the one that came nearest. `draft` is that of `recipe`.
pub fn best_attempt(
    program: &Program,
    mut recipe: Recipe,
    draft: Draft,
    verifier: &Verifier,
) -> Result<Attempt> {
    let mut last =
        Attempt { verdict: verifier.examine(program, &draft)?, recipe: recipe.clone(), draft };
    let mut nearest: Option<Attempt> = None;
    while remedy(&mut recipe, &last, verifier)? {
        let draft = emit::draft(program, &recipe)?;
        if draft.printed.source == last.draft.printed.source {
            continue;
        }
        let next =
            Attempt { verdict: verifier.examine(program, &draft)?, recipe: recipe.clone(), draft };
        let earlier = std::mem::replace(&mut last, next);
        if earlier.differences() < nearest.as_ref().map_or(usize::MAX, Attempt::differences) {
            nearest = Some(earlier);
        }
    }
    let is_nearer = |it: &Attempt| {
        matches!(it.verdict, Verdict::Differs(_)) && it.differences() <= last.differences()
    };
    Ok(nearest.filter(is_nearer).unwrap_or(last))
}

impl Attempt {
    /// Fails unless the draft may be handed over.
    pub fn accept(self, verifier: &Verifier) -> Result<Attempt> {
        match self.verdict {
            Verdict::Differs(differences) if !self.recipe.style.allow_differences => {
                Err(refusal(&differences))
            }
            Verdict::Rejected(rejection) => {
                let headline = headline(&self.draft, &rejection, verifier)?;
                Err(verifier.checker.explain(headline, rejection, &self.draft.linked.plain())?)
            }
            _ => Ok(self),
        }
    }

    /// Tells the user how far the bundle has been checked.
    pub fn announce(&self, verifier: &Verifier) -> Result<()> {
        let Workspace { judge, report, .. } = verifier.workspace;
        if let (Some(judge), Report::Normal) = (judge, report) {
            report.status("Checked", verifier.checker.compiler.describe(judge)?);
        }
        match &self.verdict {
            Verdict::Same(1) => report.status("Compared", "with Cargo's build: 1 function matched"),
            Verdict::Same(count) => {
                report.status("Compared", format!("with Cargo's build: {count} functions matched"))
            }
            Verdict::NotCompared(cause) => report::warn(format!(
                "the bundle compiles, but could not be compared with Cargo's build: {cause}"
            )),
            Verdict::Differs(differences) => {
                differences.iter().take(SHOWN).for_each(|it| report::warn(it.to_error()))
            }
            Verdict::Rejected(_) => {}
        }
        match self.recipe.shaking {
            Shaking::Tight => {}
            Shaking::Cautious => report.status("Kept", "more impls than usual, since type inference needs one that no code names"),
            Shaking::Off if self.recipe.style.no_shake => {}
            Shaking::Off => report::warn("the shaken bundle is not right, so this one is unshaken; that is a fault in the bundler"),
        }
        Ok(())
    }

    pub fn complaints(&self) -> Result<Vec<Complaint>> {
        match &self.verdict {
            Verdict::Same(_) | Verdict::NotCompared(_) => Ok(Vec::new()),
            Verdict::Differs(differences) => {
                Ok(differences.iter().map(|it| it.complaint.clone()).collect())
            }
            Verdict::Rejected(rejection) => rejection.complaints(&self.draft),
        }
    }

    fn differences(&self) -> usize {
        match &self.verdict {
            Verdict::Same(_) | Verdict::NotCompared(_) => 0,
            Verdict::Differs(differences) => differences.len(),
            Verdict::Rejected(_) => usize::MAX,
        }
    }
}

/// Makes the smallest change that may help. Returns false if there is none left.
fn remedy(recipe: &mut Recipe, attempt: &Attempt, verifier: &Verifier) -> Result<bool> {
    let complaints = attempt.complaints()?;
    let borrowers = complaints
        .iter()
        .filter(|it| it.is_of_borrow)
        .filter_map(|it| it.function.clone())
        .collect();
    let names = complaints.into_iter().flat_map(|it| it.names).collect();
    Ok(match &attempt.verdict {
        Verdict::Same(_) => false,
        // Nothing can tell where the order of drops matters.
        Verdict::NotCompared(_) => !std::mem::replace(&mut recipe.pins.everywhere, true),
        Verdict::Differs(_) => mend(recipe, borrowers, names),
        Verdict::Rejected(_)
            if verifier.checker.is_only_too_new(&attempt.draft.printed.source)? =>
        {
            false
        }
        // A lint that only the shaken bundle breaks would be a sign of a wrong shake.
        Verdict::Rejected(rejection) => {
            mend(recipe, borrowers, names) || allow_lints(recipe, rejection)
        }
    })
}

/// `borrowers` are the functions in which the order of drops may be wrong, and `names` are of what
/// shaking may have taken.
fn mend(recipe: &mut Recipe, borrowers: BTreeSet<FunctionId>, names: BTreeSet<String>) -> bool {
    let has_borrowers = !borrowers.is_empty();
    if grow(&mut recipe.pins.functions, borrowers) {
        return true;
    }
    match recipe.shaking {
        Shaking::Tight if grow(&mut recipe.put_back, names) => {}
        // The cause may be in a macro that those functions call.
        _ if has_borrowers && !recipe.pins.everywhere => recipe.pins.everywhere = true,
        Shaking::Tight => recipe.shaking = Shaking::Cautious,
        Shaking::Cautious => recipe.shaking = Shaking::Off,
        Shaking::Off => return false,
    }
    true
}

/// With the lints allowed, shaking starts afresh.
fn allow_lints(recipe: &mut Recipe, rejection: &Rejection) -> bool {
    let is_new = grow(&mut recipe.allowed_lints, rejection.lints().collect());
    if is_new {
        recipe.shaking = Recipe::new(&recipe.style).shaking;
        recipe.put_back.clear();
    }
    is_new
}

/// Returns whether any was new.
fn grow<T: Ord>(set: &mut BTreeSet<T>, more: BTreeSet<T>) -> bool {
    let before = set.len();
    set.extend(more);
    set.len() > before
}

fn headline(draft: &Draft, rejection: &Rejection, verifier: &Verifier) -> Result<Error> {
    if let Some(judge) = &verifier.workspace.judge {
        if verifier.checker.is_only_too_new(&draft.printed.source)? {
            let version = judge.rustc.as_ref().map_or("of another version", |it| &it.text);
            return Ok(Error::compile(format!(
                "{} has rustc {version}, which cannot compile this",
                judge.name
            )));
        }
    }
    let edition = verifier.checker.edition;
    let headline =
        format!("`cargo check` passes, but the bundle does not compile in edition {edition}");
    // A lint that is an error by default is the program's fault.
    Ok(match rejection.lints().next() {
        Some(_) => Error::compile(headline),
        None => Error::new(headline),
    })
}

fn refusal(differences: &[Difference]) -> Error {
    let mut error = Error::new("the bundle would not behave as `cargo run --release` does");
    for difference in differences.iter().take(SHOWN) {
        error = error.and(difference.to_error());
    }
    if differences.len() > SHOWN {
        error = error.and(format!("and {} more differ", differences.len() - SHOWN));
    }
    error.help("`--allow-differences` hands the bundle over all the same")
}
