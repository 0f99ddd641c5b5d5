//! Makes drafts until one is right, and changes the recipe after each that is not.

use std::collections::BTreeSet;

use super::compare::Difference;
use super::{Rejection, Verdict, Verifier};
use crate::base::error::{Error, Result};
use crate::base::report::{self, Report};
use crate::emit::{self, Draft, Recipe};
use crate::front::{borrows, Program};
use crate::shake::mark::Shaking;
use crate::syntax::source::Source;

/// How many errors or differences a message shows.
pub const SHOWN: usize = 5;

/// A draft, and what came of it.
struct Attempt {
    recipe: Recipe,
    draft: Draft,
    verdict: Verdict,
}

pub fn checked_draft(program: &Program, recipe: Recipe, verifier: &Verifier) -> Result<Draft> {
    let asked = recipe.shaking;
    let Attempt { recipe, draft, verdict } = best_attempt(program, recipe, verifier)?;
    let workspace = verifier.workspace;
    let comparison = match verdict {
        Verdict::Same(count) => Some(count),
        Verdict::NotCompared(cause) => {
            report::warn(format!(
                "the bundle compiles, but could not be compared with Cargo's build: {cause}"
            ));
            None
        }
        Verdict::Differs(differences) if recipe.style.allow_differences => {
            differences.iter().take(SHOWN).for_each(|it| report::warn(it.to_error()));
            None
        }
        Verdict::Differs(differences) => return Err(refusal(&differences)),
        Verdict::Rejected(rejection) => {
            let headline = headline(&draft, &rejection, verifier)?;
            return Err(verifier.checker.explain(headline, rejection, &draft.linked.plain())?);
        }
    };
    if let (Some(judge), Report::Normal) = (&workspace.judge, workspace.report) {
        workspace.report.status("Checked", verifier.checker.compiler.describe(judge)?);
    }
    if let Some(count) = comparison {
        let noun = if count == 1 { "function" } else { "functions" };
        workspace.report.status("Compared", format!("with Cargo's build: {count} {noun} matched"));
    }
    match recipe.shaking {
        shaking if shaking == asked => {}
        Shaking::Off => report::warn("the shaken bundle is not right, so this one is unshaken; that is a fault in the bundler"),
        _ => workspace.report.status("Kept", "more impls than usual, since type inference needs one that no code names"),
    }
    Ok(draft)
}

/// The first that is right, or else the one that came nearest.
fn best_attempt(program: &Program, recipe: Recipe, verifier: &Verifier) -> Result<Attempt> {
    let draft = emit::draft(program, &recipe)?;
    let mut last = Attempt { verdict: verifier.examine(program, &draft)?, recipe, draft };
    let mut nearest: Option<Attempt> = None;
    while let Some(recipe) = remedy(&last, verifier)? {
        let draft = emit::draft(program, &recipe)?;
        if draft.printed.source == last.draft.printed.source {
            last.recipe = recipe;
            continue;
        }
        let next = Attempt { verdict: verifier.examine(program, &draft)?, recipe, draft };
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
    fn differences(&self) -> usize {
        match &self.verdict {
            Verdict::Same(_) | Verdict::NotCompared(_) => 0,
            Verdict::Differs(differences) => differences.len(),
            Verdict::Rejected(_) => usize::MAX,
        }
    }
}

/// The next recipe to try, with the smallest change first. `None` if nothing more can help.
fn remedy(attempt: &Attempt, verifier: &Verifier) -> Result<Option<Recipe>> {
    let mut recipe = attempt.recipe.clone();
    let bundle = &attempt.draft.printed.source;
    let is_changed = match &attempt.verdict {
        Verdict::Same(_) => false,
        // Nothing can tell where the order of drops matters.
        Verdict::NotCompared(_) => !std::mem::replace(&mut recipe.pins.everywhere, true),
        Verdict::Differs(differences) => {
            let droppers = differences.iter().filter(|it| it.is_of_drop).map(|it| it.item.clone());
            let names = differences.iter().flat_map(|it| it.names.clone());
            pin(&mut recipe, droppers.collect()) || shake_less(&mut recipe, names.collect())
        }
        Verdict::Rejected(_) if verifier.checker.is_only_too_new(bundle)? => false,
        Verdict::Rejected(rejection) => {
            let source = Source::new(bundle.into())?;
            let borrowers =
                rejection.borrows().into_iter().filter_map(|at| borrows::function_at(&source, at));
            // A lint that only the shaken bundle breaks would be a sign of a wrong shake.
            pin(&mut recipe, borrowers.collect())
                || shake_less(&mut recipe, rejection.names())
                || allow_lints(&mut recipe, rejection)
        }
    };
    Ok(is_changed.then_some(recipe))
}

/// Spells out the order of drops in these functions, and if that is done, in the macros that they call too.
fn pin(recipe: &mut Recipe, functions: BTreeSet<String>) -> bool {
    let pins = &mut recipe.pins;
    !functions.is_empty()
        && (grow(&mut pins.functions, functions) || !std::mem::replace(&mut pins.everywhere, true))
}

fn shake_less(recipe: &mut Recipe, names: BTreeSet<String>) -> bool {
    match recipe.shaking {
        Shaking::Tight if grow(&mut recipe.put_back, names) => {}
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
fn grow(set: &mut BTreeSet<String>, more: BTreeSet<String>) -> bool {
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
