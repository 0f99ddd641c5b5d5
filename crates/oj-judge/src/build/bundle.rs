//! From a solution to its checked bundle and that bundle's executable, as quickly as is sound.

use super::cache::Kept;
use super::{join, link_arguments, unbuilt};
use crate::environment;
use crate::process::Program;
use crate::progress;
use crate::project::{Settings, Solution};
use anyhow::Result;
use oj_bundler::{hash, Builder, Bundle, Bundler, JointCheck, Note, Options, Style};
use serde::{Deserialize, Serialize};
use std::thread;

pub struct Built {
    pub bundle: Bundle,
    pub program: Program,
    pub identity: Identity,
}

/// A hash of a bundle's text, of what compiles it, and of the environment variables that it names.
/// Two bundles with one identity are the same program.
#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
pub struct Identity(u64);

/// What the caller wants from a build.
#[derive(Clone, Copy)]
enum Aim<'a> {
    /// To run it soon. The function gets the draft's program, without waiting for the check.
    Run(&'a (dyn Fn(Program) + Sync)),
    /// To learn whether it is still this bundle, which is likely.
    Recognise(Identity, &'a JointCheck),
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
    build_and_save(solution, settings, style, Aim::Run(offer))
}

/// The same, but much quicker if the bundle is still the `expected` one after a library's change.
pub fn bundle_expecting(
    solution: &Solution,
    settings: &Settings,
    style: &Style,
    expected: Identity,
    joint: &JointCheck,
) -> Result<Built> {
    build_and_save(solution, settings, style, Aim::Recognise(expected, joint))
}

/// A bundle that is neither saved nor announced.
pub fn quiet_bundle(solution: &Solution) -> Result<Bundle> {
    solution.with_bundler(&quiet_options(solution), |bundler| Ok(bundler.bundle()?))
}

/// Builds a bundle that is neither saved nor announced.
pub fn quiet_build(solution: &Solution) -> Result<Program> {
    let settings = solution.settings()?;
    solution.with_bundler(&quiet_options(solution), |bundler| {
        let (builder, draft) = (bundler.builder()?, bundler.draft()?);
        Ok(check_and_compile(bundler, &builder, &draft, &settings, &drop)?.program)
    })
}

fn build_and_save(
    solution: &Solution,
    settings: &Settings,
    style: &Style,
    aim: Aim,
) -> Result<Built> {
    solution.with_bundler(&solution.options(style), |bundler| {
        let builder = bundler.builder()?;
        let kept = Kept::of(solution, link_arguments(builder.host()?, settings));
        let built = match fresh(bundler, &kept, settings)? {
            Some(built) => built,
            None => build_again(bundler, &builder, &kept, settings, aim)?,
        };
        built.bundle.save(&solution.bundle_path)?;
        Ok(built)
    })
}

/// The kept build, if nothing that the bundler has read has changed.
fn fresh(bundler: &mut Bundler, kept: &Kept, settings: &Settings) -> Result<Option<Built>> {
    let mut restore = || {
        let (description, executable) = kept.load()?;
        Some((executable.to_program(settings)?, bundler.restore(description.record)?))
    };
    let Some((program, bundle)) = restore() else { return Ok(None) };
    // The kept bundle may be in another edition, which has another compiler.
    let version = bundler.builder()?.version()?;
    let how = format!("as it was checked, and built with rustc {version}");
    progress::show(&Note::status("Fresh", how));
    Ok(Some(Built { identity: Identity::of(&bundle, bundler)?, bundle, program }))
}

fn build_again(
    bundler: &mut Bundler,
    builder: &Builder,
    kept: &Kept,
    settings: &Settings,
    aim: Aim,
) -> Result<Built> {
    let draft = bundler.draft()?;
    let draft_identity = Identity::of(&draft, bundler)?;
    let same_draft = |expected| {
        let (last, executable) = kept.load()?;
        let is_same = last.bundle == expected && last.draft == draft_identity;
        Some((last.record, is_same.then(|| executable.to_program(settings))??))
    };
    let built = match aim {
        Aim::Run(offer) => check_and_compile(bundler, builder, &draft, settings, offer)?,
        Aim::Recognise(expected, joint) => match same_draft(expected) {
            None => check_and_compile(bundler, builder, &draft, settings, &drop)?,
            Some((record, program)) => {
                if let Some(bundle) = bundler.restore_by_draft(record, &draft, joint) {
                    // The kept build stays out of date, so `test NAME` still makes the whole check.
                    return Ok(Built { bundle, program, identity: draft_identity });
                }
                let bundle = bundler.bundle()?;
                let identity = Identity::of(&bundle, bundler)?;
                let is_same = identity == expected;
                let program = if is_same { program } else { compile(builder, &bundle, settings)? };
                Built { bundle, program, identity }
            }
        },
    };
    kept.store(bundler, &built, draft_identity);
    Ok(built)
}

/// The draft is compiled while the check runs, since the bundle is nearly always the same.
fn check_and_compile(
    bundler: &mut Bundler,
    builder: &Builder,
    draft: &Bundle,
    settings: &Settings,
    offer: &(dyn Fn(Program) + Sync),
) -> Result<Built> {
    let compile = |bundle| compile(builder, bundle, settings);
    thread::scope(|scope| {
        let early = scope.spawn(move || compile(draft).inspect(|program| offer(program.clone())));
        let bundle = bundler.bundle()?;
        let program = match bundle.source() == draft.source() {
            true => join(early)?,
            false => self::compile(builder, &bundle, settings)?,
        };
        Ok(Built { identity: Identity::of(&bundle, bundler)?, bundle, program })
    })
}

fn compile(builder: &Builder, bundle: &Bundle, settings: &Settings) -> Result<Program> {
    let program = unbuilt(settings)?;
    builder.build(bundle, &link_arguments(builder.host()?, settings), &program.path)?;
    Ok(program)
}

fn quiet_options(solution: &Solution) -> Options {
    let mut options = solution.options(&Style::default());
    options.quiet = true;
    options
}

impl Identity {
    /// `bundle` is the latest bundle or draft that `bundler` has made.
    fn of(bundle: &Bundle, bundler: &mut Bundler) -> Result<Self> {
        let variables = environment::named_in(bundle.source());
        Ok(Self(hash((bundler.build_fingerprint(bundle)?, variables))))
    }
}
