//! Makes drafts until one compiles, and changes the recipe after each that does not.

use super::{Rejection, Verifier};
use crate::base::error::{Error, Result};
use crate::base::report::{self, Report};
use crate::emit::{self, Draft, Recipe};
use crate::front::Program;
use crate::project::crates::Role;
use crate::project::metadata::Workspace;
use crate::shake::mark::Shaking;

/// What to do about a draft that does not compile.
enum Remedy {
    ShakeLess(Shaking),
    AllowLints(Vec<String>),
    GiveUp(Error),
}

pub fn checked_draft(program: &Program, mut recipe: Recipe, verifier: &Verifier) -> Result<Draft> {
    let Workspace { cargo, judge, report, .. } = verifier.workspace;
    check_own_libraries(program, verifier.workspace)?;
    let asked = recipe.shaking;
    let draft = loop {
        let draft = emit::draft(program, &recipe)?;
        let Some(rejection) = verifier.check(&draft.printed.source)? else { break draft };
        cargo.build()?.succeeded()?;
        match remedy(&draft, &rejection, &recipe, verifier)? {
            Remedy::ShakeLess(shaking) => recipe.shaking = shaking,
            Remedy::AllowLints(lints) => {
                recipe.allowed_lints.extend(lints);
                recipe.shaking = asked;
            }
            Remedy::GiveUp(error) => {
                return Err(verifier.explain(error, rejection, &draft.linked.plain())?)
            }
        }
    };
    if let (Some(judge), Report::Normal) = (judge, report) {
        report.status("Checked", verifier.compiler.describe(judge)?);
    }
    if recipe.shaking == Shaking::Off && asked != Shaking::Off {
        report::warn("the shaken bundle does not compile, so this one is unshaken; that is a fault in the bundler");
    }
    Ok(draft)
}

fn remedy(
    draft: &Draft,
    rejection: &Rejection,
    recipe: &Recipe,
    verifier: &Verifier,
) -> Result<Remedy> {
    if let Some(judge) = &verifier.workspace.judge {
        if verifier.is_only_too_new(&draft.printed.source)? {
            let version = judge.rustc.as_ref().map_or("of another version", |it| &it.text);
            let headline = format!("{} has rustc {version}, which cannot compile this", judge.name);
            return Ok(Remedy::GiveUp(Error::compile(headline)));
        }
    }
    let lints: Vec<String> = rejection.lints().collect();
    Ok(match recipe.shaking {
        Shaking::Tight => Remedy::ShakeLess(Shaking::Cautious),
        Shaking::Cautious => Remedy::ShakeLess(Shaking::Off),
        // A lint that only the shaken bundle breaks would be a sign of a wrong shake.
        Shaking::Off if lints.iter().any(|it| !recipe.allowed_lints.contains(it)) => {
            Remedy::AllowLints(lints)
        }
        Shaking::Off => {
            let edition = verifier.edition;
            let headline = format!(
                "`cargo check` passes, but the bundle does not compile in edition {edition}"
            );
            // A lint that `cargo check` does not reach, such as an index out of bounds, is the program's fault.
            Remedy::GiveUp(if lints.is_empty() {
                Error::new(headline)
            } else {
                Error::compile(headline)
            })
        }
    })
}

/// Shaking would hide an error in code that the solution does not use.
fn check_own_libraries(program: &Program, workspace: &Workspace) -> Result<()> {
    let own = program.crates.iter().filter(|krate| krate.role == Role::Own);
    let texts: Vec<&str> = own.map(|krate| krate.source.as_str()).collect();
    if texts.is_empty() {
        return Ok(());
    }
    workspace.cache.get_or_make("checked", texts, || workspace.cargo.build()?.succeeded())
}
