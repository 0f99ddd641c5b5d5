//! Makes the programs that are run.

mod bundle;
mod cache;
mod debug;
mod early;
mod foreign;
mod helper;
mod helper_cache;
mod kept_executable;
mod stack;

pub use bundle::{bundle, bundle_expecting, quiet_build, quiet_bundle, Built, Identity};
pub use debug::DebugBuild;
pub use early::{Building, Origin};
pub use helper::{beside_helpers, CannotBuild, Helper, Helpers};

use crate::process::Program;
use crate::project::{Runnable, Settings, Solution};
use crate::session;
use crate::text::shown;
use anyhow::{Context, Result};
use oj_bundler::{Build, LooseProgram, Profile};
use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::thread::ScopedJoinHandle;

/// Whether an error is one that a judge would call CE.
pub fn is_compile_error(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(oj_bundler::Error::is_compile_error)
}

/// Builds a program with Cargo, and with the `--cfg` flags and the stack of a solution's judge.
fn with_cargo(
    solution: &Solution,
    target: &Runnable,
    profile: Profile,
    settings: &Settings,
) -> Result<(Program, Build)> {
    let stack = stack::arguments(target.workspace.host()?, settings.stack_bytes());
    target.workspace.note_inputs(&target.package, &solution.sources);
    solution.sources.note(&target.source);
    let build =
        target.workspace.build(&target.project, solution.judge.as_ref(), profile, &stack)?;
    build.note_inputs(&solution.sources);
    let program = copy_of(build.executable().context("Cargo built no executable")?, settings)?;
    Ok((program, build))
}

/// Builds a Rust file that is no program of the project, unless its executable is kept.
fn with_rustc(source: &Path, solution: &Solution, settings: &Settings) -> Result<Program> {
    let workspace = &solution.target.workspace;
    let arguments = link_arguments(workspace.host()?, settings);
    let loose = LooseProgram::new(source, workspace);
    let key = (loose.compiler_identity()?, &arguments);
    helper_cache::get_or_compile(source, key, solution, settings, |executable, read| {
        Ok(loose.build(&arguments, executable, read)?)
    })
}

/// Arguments for a rustc that builds for `host` a program whose executable will be kept.
fn link_arguments(host: &str, settings: &Settings) -> Vec<String> {
    let mut arguments = stack::arguments(host, settings.stack_bytes());
    // The debug information of std is nine tenths of an executable, and a panic names its line
    // without it. The linkers of Apple and Microsoft leave it out by themselves. Unlike `-Cstrip`,
    // this works with a judge's rustc of any age.
    if host.contains("linux") || host.contains("bsd") {
        arguments.push("-Clink-arg=-Wl,--strip-debug".into());
    } else if host.contains("windows-gnu") {
        // There the table of symbols takes a third of a megabyte too.
        arguments.push("-Clink-arg=-Wl,--strip-all".into());
    }
    arguments
}

/// A program whose executable is yet to be written.
fn unbuilt(settings: &Settings) -> Result<Program> {
    let folder = session::temporary_folder()?;
    Ok(Program {
        path: folder.path().join(format!("Main{EXE_SUFFIX}")),
        stack_bytes: Some(settings.stack_bytes()),
        _folder: Some(Arc::new(folder)),
        ..Program::default()
    })
}

/// A copy of an executable, which no other build can replace while it is in use.
fn copy_of(executable: &Path, settings: &Settings) -> Result<Program> {
    let program = unbuilt(settings)?;
    let copied = fs::copy(executable, &program.path);
    copied.with_context(|| format!("cannot copy {}", shown(executable)))?;
    Ok(program)
}

fn join<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
