//! From a solution to its checked bundle and that bundle's executable, as quickly as is sound.

use super::cache::Kept;
use super::{join, stack, unbuilt};
use crate::process::Program;
use crate::progress;
use crate::project::{Settings, Solution};
use anyhow::Result;
use oj_bundler::{Builder, Bundle, Bundler, Note, Options, Style};
use std::thread;

pub struct Built {
    pub bundle: Bundle,
    pub program: Program,
}

/// Checks and saves a solution's bundle, and builds it as its judge would.
pub fn bundle(solution: &Solution, settings: &Settings, style: &Style) -> Result<Built> {
    with_draft(solution, settings, style, &drop)
}

/// The same. `offer` gets the draft's program, if that is built, without waiting for the check.
pub fn with_draft(
    solution: &Solution,
    settings: &Settings,
    style: &Style,
    offer: &(dyn Fn(Program) + Sync),
) -> Result<Built> {
    solution.with_bundler(&solution.options(style), |bundler| {
        let builder = bundler.builder()?;
        let kept = Kept::of(solution, link_arguments(&builder, settings)?);
        let built = match kept.load(bundler, settings) {
            Some(built) => {
                // The kept bundle may be in another edition, which has another compiler.
                let version = bundler.builder()?.version()?;
                let how = format!("as it was checked, and built with rustc {version}");
                progress::show(&Note::status("Fresh", how));
                built
            }
            None => {
                let built = check_and_compile(bundler, &builder, settings, offer)?;
                kept.store(bundler, &built);
                built
            }
        };
        built.bundle.save(&solution.bundle_path)?;
        Ok(built)
    })
}

/// A bundle that is neither saved nor announced.
pub fn quiet_bundle(solution: &Solution) -> Result<Bundle> {
    solution.with_bundler(&quiet_options(solution), |bundler| Ok(bundler.bundle()?))
}

/// Builds a bundle that is neither saved nor announced.
pub fn quiet_build(solution: &Solution) -> Result<Program> {
    let settings = solution.settings()?;
    solution.with_bundler(&quiet_options(solution), |bundler| {
        let builder = bundler.builder()?;
        Ok(check_and_compile(bundler, &builder, &settings, &drop)?.program)
    })
}

/// The draft is compiled while the check runs, since the bundle is nearly always the same.
fn check_and_compile(
    bundler: &mut Bundler,
    builder: &Builder,
    settings: &Settings,
    offer: &(dyn Fn(Program) + Sync),
) -> Result<Built> {
    let compile = |bundle: &Bundle| {
        let program = unbuilt(settings)?;
        builder.build(bundle, &link_arguments(builder, settings)?, &program.path)?;
        anyhow::Ok(program)
    };
    let draft = bundler.draft()?;
    thread::scope(|scope| {
        let early = scope.spawn(|| compile(&draft).inspect(|program| offer(program.clone())));
        let bundle = bundler.bundle()?;
        let program =
            if bundle.source() == draft.source() { join(early) } else { compile(&bundle) };
        Ok(Built { program: program?, bundle })
    })
}

fn link_arguments(builder: &Builder, settings: &Settings) -> Result<Vec<String>> {
    Ok(stack::arguments(builder.host()?, settings.stack_bytes()))
}

fn quiet_options(solution: &Solution) -> Options {
    let mut options = solution.options(&Style::default());
    options.quiet = true;
    options
}
