//! Runs the layers in order.

use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::report::{self, Report};
use crate::emit::{self, Recipe};
use crate::front::{self, Libraries};
use crate::output::{Bundle, Sources};
use crate::project::crates::SOLUTION;
use crate::project::metadata;
use crate::shake::mark;
use crate::verify::{self, Verifier};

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
    let mut recipe = Recipe::new(&options.style);
    let draft = if options.no_check {
        // Only the check can tell where the order of drops matters.
        recipe.pins.everywhere = true;
        emit::draft(&program, &recipe)?
    } else {
        let verifier =
            early.map_or_else(|| Verifier::new(&workspace, &program.crates, edition), Ok)?;
        verify::checked_draft(&program, recipe, &verifier)?
    };

    if let Some(path) = &options.style.why {
        report::say(mark::why(path, &program.index, &draft.liveness, &program.crates)?);
    }
    if let Some(judge) = &workspace.judge {
        emit::fit_limit(&draft, &program, &options.style, judge)?;
    }
    let sources = Sources { read: program.files_read, others: workspace.manifests() };
    Ok(Bundle::new(draft.printed.source, edition, workspace.judge, sources))
}
