//! Runs procedural macros on stable Rust, and captures their output as text.
//!
//! A procedural macro can run only inside rustc, and stable rustc does not print expansions. So we
//! build a "shim": a copy of the macro's crate with `driver.rs.in` appended. The driver is one more
//! macro, which calls a real macro's function and writes the result to a file. We then have rustc
//! check a generated file that calls the driver once for each request.

use std::path::PathBuf;
use std::process::Command;

use cargo_metadata::{Artifact, PackageId};
use rustc_hash::FxHashMap;

use crate::base::edition::Edition;
use crate::base::error::{Error, Result};
use crate::base::files::read_text;
use crate::project::crates::{Crate, ProcMacro};
use crate::project::setup::Setup;
use crate::tools::build::extern_files;
use crate::tools::rustc::{self, Scratch};

/// A procedural macro, and the text to pass to it.
pub struct Request<'a> {
    pub function: &'a ProcMacro,
    /// The arguments of an attribute macro. It is empty for other kinds of macro.
    pub arguments: String,
    pub input: String,
}

/// The text of the driver calls made so far, for each macro package. A macro may keep state, such
/// as a counter, so each new run of rustc repeats the earlier calls first.
#[derive(Default)]
pub struct History(FxHashMap<PackageId, String>);

/// Runs macros of `krate` and returns the output for each request, in order. `caller` is the crate
/// that contains the calls. The requests are added to `history`.
pub fn run(
    krate: &Crate,
    requests: &[&Request],
    history: &mut History,
    caller: &Crate,
    setup: &Setup,
) -> Result<Vec<String>> {
    let shim = build(krate, setup)?;
    let call = |(number, request): (usize, &&Request)| {
        let Request { function, arguments, input } = request;
        format!("shim::__oj_expand! {{ {number} {} ({arguments}\n) ({input}\n) }}\n", function.name)
    };
    let calls = history.0.entry(krate.package.id.clone()).or_default();
    calls.extend(requests.iter().enumerate().map(call));
    let scratch = Scratch::with(calls)?;
    let mut command = scratch.check(&setup.cargo.rustc, caller.edition.max(Edition::E2018));
    command.args(["--crate-type=lib", "--cap-lints=allow"]);
    command.arg(format!("--extern=shim={}", shim.display()));
    command.envs(&caller.env).env("OJ_BUNDLE_OUTPUT", scratch.path());
    command.current_dir(setup.workspace.root());
    let what = format!("the macros of `{}`", krate.package.name);
    if let Some(said) =
        setup.progress.if_slow("Expanding", &what, || rustc::run(&mut command))?.failure
    {
        return Err(Error::new(format!("cannot expand {what}\n{}", said.trim_end())));
    }
    (0..requests.len()).map(|number| read_text(&scratch.path().join(number.to_string()))).collect()
}

/// Returns the path of the compiled shim for `krate`, building it unless it is cached.
fn build(krate: &Crate, setup: &Setup) -> Result<PathBuf> {
    let original = setup.cargo.check()?.library_for_macros(&krate.package.id);
    let name = &krate.package.name;
    let original = original.ok_or_else(|| Error::new(format!("Cargo did not build `{name}`")))?;
    // Cargo rewrites the compiled macro crate whenever it or a dependency changes, so that file's
    // modification time can be part of the cache key.
    let changed = original.filenames[0].metadata().and_then(|it| it.modified()).ok();
    let key = (&original.filenames, changed, DRIVER, setup.cargo.rustc.identity()?);
    let file = format!("{}shim{}", std::env::consts::DLL_PREFIX, std::env::consts::DLL_SUFFIX);
    setup.cache.file("shim", &file, key, || {
        let scratch = Scratch::with(&source(krate))?;
        let made = scratch.path().join(&file);
        let command = scratch.command(&setup.cargo.rustc, krate.edition, &made);
        compile(command, krate, original, setup)?;
        std::fs::read(&made).map_err(|cause| Error::io("read", &made, cause))
    })
}

/// Compiles the shim with the settings that Cargo used for the `original` crate.
fn compile(mut command: Command, krate: &Crate, original: &Artifact, setup: &Setup) -> Result<()> {
    let built = setup.cargo.check()?;
    command.args(["--crate-type=proc-macro", "--crate-name=shim", "--extern=proc_macro"]);
    command.args(["--cap-lints=allow", "-Cprefer-dynamic"]);
    let switch = |is_on| if is_on { "on" } else { "off" };
    command.arg(format!("-Cdebug-assertions={}", switch(original.profile.debug_assertions)));
    command.arg(format!("-Coverflow-checks={}", switch(original.profile.overflow_checks)));
    command.args(rustc::cfg_arguments(&krate.flags)).envs(&krate.env);
    command.args(built.extern_arguments([].into_iter()));
    for dependency in setup.dependencies_of(&krate.package.id) {
        let library = built.library_for_macros(&dependency.pkg);
        command.args(library.iter().flat_map(|it| extern_files(&dependency.name, it)));
    }
    let what = format!("the macros of `{}`", krate.package.name);
    match setup.progress.if_slow("Preparing", &what, || rustc::run(&mut command))?.failure {
        Some(said) => Err(Error::new(format!("cannot prepare {what}\n{}", said.trim_end()))),
        None => Ok(()),
    }
}

const DRIVER: &str = include_str!("driver.rs.in");

/// Returns the shim's source: the crate's text, and the driver with a `match` arm for each macro.
fn source(krate: &Crate) -> String {
    let arm = |it: &ProcMacro| {
        let arguments = if it.is_attribute { "arguments, " } else { "" };
        format!("{}{:?} => self::{}({arguments}input),\n", it.conditions, it.name, it.function)
    };
    let arms: String = krate.macros.iter().map(arm).collect();
    format!("{}\n{}", krate.source.as_str(), DRIVER.replace("/* ARMS */", &arms))
}
