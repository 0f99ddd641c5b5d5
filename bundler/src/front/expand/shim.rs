//! Runs a procedural macro on stable Rust: a copy of its crate gains one macro that calls the real
//! entry points and records their output, and `rustc` is given a file of calls to that.

use std::path::{Path, PathBuf};

use cargo_metadata::Artifact;

use crate::base::edition::Edition;
use crate::base::error::{Error, Result};
use crate::project::crates::{Crate, ProcMacro};
use crate::project::metadata::Workspace;
use crate::tools::rustc::{self, Rustc, Scratch};

pub struct Request<'a> {
    pub function: &'a ProcMacro,
    /// An attribute's arguments.
    pub arguments: String,
    pub input: String,
}

/// The output for each request, in order. `caller` is the crate that the calls are in.
pub fn run(
    krate: &Crate,
    requests: &[&Request],
    caller: &Crate,
    workspace: &Workspace,
) -> Result<Vec<String>> {
    let shim = build(krate, workspace)?;
    let call = |(number, request): (usize, &&Request)| {
        let Request { function, arguments, input } = request;
        format!("shim::__oj_expand! {{ {number} {} ({arguments}\n) ({input}\n) }}\n", function.name)
    };
    let scratch = Scratch::with(&requests.iter().enumerate().map(call).collect::<String>())?;
    let mut command = scratch.check(&Rustc::local(), caller.edition.max(Edition::E2018));
    command.args(["--crate-type=lib", "--cap-lints=allow"]);
    command.arg(format!("--extern=shim={}", shim.display()));
    command.envs(&caller.env).env("OJ_BUNDLE_OUTPUT", scratch.path());
    command.current_dir(workspace.root());
    let what = format!("the macros of `{}`", krate.package.name);
    if let Some(said) =
        workspace.report.if_slow("Expanding", &what, || rustc::run(&mut command))?.failure
    {
        return Err(Error::new(format!("cannot expand {what}\n{}", said.trim_end())));
    }
    let read = |path: PathBuf| {
        std::fs::read_to_string(&path).map_err(|cause| Error::io("read", &path, cause))
    };
    (0..requests.len()).map(|number| read(scratch.path().join(number.to_string()))).collect()
}

fn build(krate: &Crate, workspace: &Workspace) -> Result<PathBuf> {
    let (name, built) = (&krate.package.name, workspace.cargo.build()?);
    let original = built.libraries(&krate.package.id).find_map(linkable);
    let original = original.ok_or_else(|| Error::new(format!("Cargo did not build `{name}`")))?;
    // Cargo writes that file again whenever the crate, its dependencies or the compiler change.
    let changed = original.metadata().and_then(|metadata| metadata.modified()).ok();
    let file = format!("{}shim{}", std::env::consts::DLL_PREFIX, std::env::consts::DLL_SUFFIX);
    let folder = workspace.cache.path("shim", (original, changed, DRIVER));
    let shim = folder.join(&file);
    if shim.exists() {
        return Ok(shim);
    }

    let scratch = Scratch::with(&source(krate))?;
    let mut command = scratch.command(&Rustc::local(), krate.edition);
    command.args(["--crate-type=proc-macro", "--crate-name=shim", "--extern=proc_macro"]);
    command.args(["--cap-lints=allow", "-Cprefer-dynamic", "--out-dir"]).arg(scratch.path());
    command.args(rustc::cfg_arguments(&krate.flags)).envs(&krate.env);
    command.args(built.extern_arguments([].into_iter()));
    for dependency in workspace.dependencies_of(&krate.package.id) {
        let file = built.libraries(&dependency.pkg).find_map(linkable);
        command.args(file.map(|file| format!("--extern={}={}", dependency.name, file.display())));
    }
    let what = format!("the macros of `{name}`");
    if let Some(said) =
        workspace.report.if_slow("Preparing", &what, || rustc::run(&mut command))?.failure
    {
        return Err(Error::new(format!("cannot prepare {what}\n{}", said.trim_end())));
    }
    let made = scratch.path().join(file);
    let bytes = std::fs::read(&made).map_err(|cause| Error::io("read", &made, cause))?;
    crate::base::files::write_atomically(&shim, &bytes)?;
    Ok(shim)
}

/// The file with code in it, where `cargo check` gives other crates only metadata.
fn linkable(artifact: &Artifact) -> Option<&Path> {
    let file = artifact.filenames.iter().find(|file| file.extension() != Some("rmeta"))?;
    Some(file.as_std_path())
}

const DRIVER: &str = include_str!("driver.rs.in");

/// The crate with the driver added, which calls its entry points as plain functions.
fn source(krate: &Crate) -> String {
    let arm = |it: &ProcMacro| {
        let arguments = if it.is_attribute { "arguments, " } else { "" };
        format!("{}{:?} => self::{}({arguments}input),\n", it.conditions, it.name, it.function)
    };
    let arms: String = krate.macros.iter().map(arm).collect();
    format!("{}\n{}", krate.source.as_str(), DRIVER.replace("/* ARMS */", &arms))
}
