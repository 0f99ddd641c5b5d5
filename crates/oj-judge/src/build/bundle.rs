//! Bundles a solution, has the bundler check the bundle, and compiles it.
//!
//! A "draft" is the bundle's text before the bundler's check. The check rarely changes it, so the
//! draft is compiled while the check runs. If no input has changed, the cached build is used.

use super::cache::BuildCache;
use super::{join, link_arguments, temporary_program};
use crate::environment;
use crate::process::Program;
use crate::progress;
use crate::project::{Settings, Solution};
use anyhow::Result;
use oj_bundler::{hash, Builder, Bundle, Bundler, JointCheck, Note, Options, Style};
use serde::{Deserialize, Serialize};
use std::thread;
use std::time::Duration;

/// A checked bundle and its executable.
pub struct Built {
    pub bundle: Bundle,
    pub program: Program,
    pub identity: Identity,
}

/// A hash of a bundle's text, of what compiles it, and of the environment variables that it names.
/// Two bundles with the same identity are the same program.
#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
pub struct Identity(u64);

/// What a caller that shows early verdicts does while a draft is being compiled.
#[derive(Clone, Copy)]
pub struct Hooks<'a> {
    /// Receives the draft's executable, without waiting for the check.
    pub offer: &'a (dyn Fn(Program) + Sync),
    /// Is called once the draft's compiler has started, and then again and again. The check starts
    /// when this returns false, or when that compiler has finished.
    pub hold_check: &'a (dyn Fn() -> bool + Sync),
}

impl Hooks<'_> {
    const NONE: Hooks<'static> = Hooks { offer: &|_| {}, hold_check: &|| false };
}

/// What the caller wants from a build, which decides the shortcut to take.
#[derive(Clone, Copy)]
enum Aim<'a> {
    /// The caller wants to run the program soon.
    Run(Hooks<'a>),
    /// The caller wants to know whether the bundle still has this identity, which is likely.
    Recognise(Identity, &'a JointCheck),
}

/// Bundles and checks a solution, saves the bundle, and compiles it as its judge would.
pub fn bundle(solution: &Solution, settings: &Settings, style: &Style) -> Result<Built> {
    with_draft(solution, settings, style, Hooks::NONE)
}

/// Like [`bundle`], but calls the `hooks` if a draft is compiled.
pub fn with_draft(
    solution: &Solution,
    settings: &Settings,
    style: &Style,
    hooks: Hooks,
) -> Result<Built> {
    build_and_save(solution, settings, style, Aim::Run(hooks))
}

/// Like [`bundle`], but much quicker if a library has changed and the bundle is still `expected`.
pub fn bundle_expecting(
    solution: &Solution,
    settings: &Settings,
    style: &Style,
    expected: Identity,
    joint: &JointCheck,
) -> Result<Built> {
    build_and_save(solution, settings, style, Aim::Recognise(expected, joint))
}

/// Bundles a solution without saving the bundle or printing status lines.
pub fn quiet_bundle(solution: &Solution) -> Result<Bundle> {
    solution.with_bundler(&quiet_options(solution), |bundler| Ok(bundler.bundle()?))
}

/// Bundles and compiles a solution without saving the bundle or printing status lines.
pub fn quiet_build(solution: &Solution) -> Result<Program> {
    let settings = solution.settings()?;
    solution.with_bundler(&quiet_options(solution), |bundler| {
        let (builder, draft) = (bundler.builder()?, bundler.draft()?);
        Ok(check_and_compile(bundler, &builder, &draft, &settings, Hooks::NONE)?.program)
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
        let cache = BuildCache::of(solution, link_arguments(builder.host()?, settings));
        let built = match load_cached(bundler, &cache, settings)? {
            Some(built) => built,
            None => build_again(bundler, &builder, &cache, settings, aim)?,
        };
        built.bundle.save(&solution.bundle_path)?;
        Ok(built)
    })
}

/// Returns the cached build, if nothing that the bundler read for it has changed.
fn load_cached(
    bundler: &mut Bundler,
    cache: &BuildCache,
    settings: &Settings,
) -> Result<Option<Built>> {
    let mut restore = || {
        let (description, executable) = cache.load()?;
        Some((executable.to_program(settings)?, bundler.restore(description.record)?))
    };
    let Some((program, bundle)) = restore() else { return Ok(None) };
    // Ask for the compiler again: the cached bundle may be in another edition, with another rustc.
    let version = bundler.builder()?.version()?;
    let how = format!("as it was checked, and built with rustc {version}");
    progress::show(&Note::status("Fresh", how));
    Ok(Some(Built { identity: Identity::of(&bundle, bundler)?, bundle, program }))
}

/// Builds when the cached build is missing or out of date. Updates the cache after a full check.
fn build_again(
    bundler: &mut Bundler,
    builder: &Builder,
    cache: &BuildCache,
    settings: &Settings,
    aim: Aim,
) -> Result<Built> {
    let draft = bundler.draft()?;
    let draft_identity = Identity::of(&draft, bundler)?;
    let same_draft = |expected| {
        let (last, executable) = cache.load()?;
        let is_same = last.bundle == expected && last.draft == draft_identity;
        Some((last.record, is_same.then(|| executable.to_program(settings))??))
    };
    let built = match aim {
        Aim::Run(hooks) => check_and_compile(bundler, builder, &draft, settings, hooks)?,
        Aim::Recognise(expected, joint) => match same_draft(expected) {
            None => check_and_compile(bundler, builder, &draft, settings, Hooks::NONE)?,
            Some((record, program)) => {
                if let Some(bundle) = bundler.restore_by_draft(record, &draft, joint) {
                    // The cache is left out of date, so that `test NAME` still does the full check.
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
    cache.store(bundler, &built, draft_identity);
    Ok(built)
}

/// Checks the bundle while compiling the draft. Compiles again only if the check changed the text.
fn check_and_compile(
    bundler: &mut Bundler,
    builder: &Builder,
    draft: &Bundle,
    settings: &Settings,
    hooks: Hooks,
) -> Result<Built> {
    let compile = |bundle| compile(builder, bundle, settings);
    let Hooks { offer, hold_check } = hooks;
    thread::scope(|scope| {
        let early = scope.spawn(move || compile(draft).inspect(|program| offer(program.clone())));
        while hold_check() && !early.is_finished() {
            thread::sleep(Duration::from_millis(5));
        }
        let bundle = bundler.bundle()?;
        let program = match bundle.source() == draft.source() {
            true => join(early)?,
            false => self::compile(builder, &bundle, settings)?,
        };
        Ok(Built { identity: Identity::of(&bundle, bundler)?, bundle, program })
    })
}

fn compile(builder: &Builder, bundle: &Bundle, settings: &Settings) -> Result<Program> {
    let program = temporary_program(settings)?;
    builder.build(bundle, &link_arguments(builder.host()?, settings), &program.path)?;
    Ok(program)
}

fn quiet_options(solution: &Solution) -> Options {
    let mut options = solution.options(&Style::default());
    options.quiet = true;
    options
}

impl Identity {
    /// `bundle` must be the latest bundle or draft that `bundler` has made.
    fn of(bundle: &Bundle, bundler: &mut Bundler) -> Result<Self> {
        let variables = environment::named_in(bundle.source());
        Ok(Self(hash((bundler.build_fingerprint(bundle)?, variables))))
    }
}
