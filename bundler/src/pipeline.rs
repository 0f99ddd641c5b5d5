//! Runs the layers in order.

use crate::base::error::Result;
use crate::base::options::{Options, Style};
use crate::base::report::{self, Report};
use crate::emit::{self, Draft, Recipe};
use crate::front::borrows::Pins;
use crate::front::{self, Libraries, Program};
use crate::output::{Bundle, Sources};
use crate::project::crates::SOLUTION;
use crate::project::metadata;
use crate::shake::mark;
use crate::typed::{self, Shaken};
use crate::verify::{self, Attempt, Verdict, Verifier};

pub fn run(options: &Options) -> Result<Bundle> {
    let report = if options.quiet { Report::Quiet } else { Report::Normal };
    let (workspace, crates) = metadata::read(options, report)?;
    let own_edition = crates[SOLUTION].edition;
    let edition =
        workspace.judge.as_ref().map_or(own_edition, |judge| judge.edition_for(own_edition));
    let early =
        if options.no_check { None } else { Verifier::early(&workspace, &crates, edition)? };

    let libraries = if options.style.no_shake { Libraries::AllOwn } else { Libraries::Named };
    let program = front::read(crates, edition, libraries, &workspace)?;
    if let Some(judge) = &workspace.judge {
        emit::refuse_unstable(&program, judge)?;
    }
    let verifier =
        (!options.no_check).then(|| Verifier::new(&workspace, &program, early)).transpose()?;
    let made = make(&program, &options.style, verifier.as_ref())?;
    let (shaken, draft) = (made.program.as_ref().unwrap_or(&program), made.draft());
    if let (Outcome::Checked(attempt), Some(verifier)) = (&made.outcome, &verifier) {
        attempt.announce(verifier)?;
    }
    if let Some(path) = &options.style.why {
        report::say(mark::why(path, &program, shaken, &draft.liveness)?);
    }
    if let Some(judge) = &workspace.judge {
        let minified = Style { minify: true, ..options.style.clone() };
        let minified_size =
            || Ok(make(&program, &minified, verifier.as_ref())?.draft().printed.source.len());
        emit::fit_limit(draft, shaken, &options.style, judge, minified_size)?;
    }
    let source = draft.printed.source.clone();
    let sources = Sources { read: program.files_read.clone(), others: workspace.manifests() };
    Ok(Bundle::new(source, edition, workspace.judge.clone(), sources))
}

struct Made {
    outcome: Outcome,
    /// What the draft was made from, if it is shaken by types.
    program: Option<Program>,
}

enum Outcome {
    Unchecked(Box<Draft>),
    Checked(Box<Attempt>),
}

impl Made {
    fn draft(&self) -> &Draft {
        match &self.outcome {
            Outcome::Unchecked(draft) => draft,
            Outcome::Checked(attempt) => &attempt.draft,
        }
    }
}

fn make(program: &Program, style: &Style, verifier: Option<&Verifier>) -> Result<Made> {
    let mut recipe = Recipe::new(style);
    let Some(verifier) = verifier else {
        // Only the check can tell where the order of drops matters.
        recipe.pins.everywhere = true;
        return Ok(Made {
            outcome: Outcome::Unchecked(emit::draft(program, &recipe)?.into()),
            program: None,
        });
    };
    recipe.pins.functions = Pins::for_undecided(program);
    let limit = verifier.workspace.judge.as_ref().and_then(|judge| judge.source_limit);
    let by_types = |recipe: &Recipe, draft: &Draft| {
        let fits = limit.is_some_and(|limit| draft.printed.source.len() <= limit);
        match style.minify && !style.no_shake && !fits {
            true => typed::shake(program, recipe, draft, verifier),
            false => Ok(None),
        }
    };
    // The first recipe is nearly always right, and then only the smaller bundle needs a check.
    let draft = emit::draft(program, &recipe)?;
    let first_text = draft.printed.source.clone();
    let mut shaken = by_types(&recipe, &draft);
    if let Ok(Some(shaken)) = shaken {
        return Ok(shaken.into());
    }
    let by_names = verify::best_attempt(program, recipe, draft, verifier)?;
    if let Some(shaken) = without_differences(program, &by_names, verifier) {
        return Ok(shaken.into());
    }
    let by_names = by_names.accept(verifier)?;
    if by_names.draft.printed.source != first_text && matches!(by_names.verdict, Verdict::Same(_)) {
        shaken = by_types(&by_names.recipe, &by_names.draft);
    }
    match shaken {
        Ok(Some(shaken)) => return Ok(shaken.into()),
        Ok(None) => {}
        Err(cause) => verifier
            .workspace
            .report
            .status("Shaken", format!("by names alone, since shaking by types failed: {cause}")),
    }
    Ok(Made { outcome: Outcome::Checked(by_names.into()), program: None })
}

/// A function that differs does no harm if it never runs, and types can tell that.
fn without_differences(
    program: &Program,
    by_names: &Attempt,
    verifier: &Verifier,
) -> Option<Shaken> {
    let Attempt { recipe, draft, verdict } = by_names;
    if !matches!(verdict, Verdict::Differs(_)) || recipe.style.no_shake {
        return None;
    }
    let shaken = typed::shake(program, recipe, draft, verifier).ok()??;
    let why = "by types, to leave out a function that would differ and that never runs";
    verifier.workspace.report.status("Shaken", why);
    Some(shaken)
}

impl From<Shaken> for Made {
    fn from(Shaken { program, attempt }: Shaken) -> Made {
        Made { outcome: Outcome::Checked(attempt.into()), program: Some(program) }
    }
}
