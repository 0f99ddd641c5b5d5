//! Builds solutions and helper programs into executables.
//!
//! A solution is judged as its bundle, compiled the way its judge compiles it, since the bundle is
//! what the user submits. Every build gives a [`Program`] whose executable is a private
//! temporary copy, so that another build cannot replace it while it runs. Builds are cached,
//! because compiling usually takes longer than running the tests.
//!
//! - `bundle.rs` bundles, checks and compiles a solution, and `cache.rs` caches the result.
//! - `early.rs` does that in the background, and offers a program that can be judged meanwhile.
//! - `debug.rs` makes Cargo's debug build, which is used to explain failures.
//! - `helper.rs` builds helpers, `foreign.rs` handles those in C or C++ or with build scripts, and
//!   `helper_cache.rs` caches them.
//! - `cached_executable.rs` is the entry format of both caches.
//! - `stack.rs` has the linker arguments that set the stack size.

mod bundle;
mod cache;
mod cached_executable;
mod debug;
mod early;
mod foreign;
mod helper;
mod helper_cache;
mod stack;

pub use bundle::{bundle, bundle_expecting, quiet_build, quiet_bundle, Built, Identity};
pub use debug::DebugBuild;
pub use early::{BackgroundBuild, Origin};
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

/// Returns whether a judge would report this error as a compile error (CE).
pub fn is_compile_error(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(oj_bundler::Error::is_compile_error)
}

/// Builds `target` with Cargo, using the `--cfg` flags and the stack size of the solution's judge.
/// Adds the files that the build read to the solution's record of inputs.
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

/// Compiles a standalone Rust file, which is not a Cargo target, or takes it from the cache.
fn with_rustc(source: &Path, solution: &Solution, settings: &Settings) -> Result<Program> {
    let workspace = &solution.target.workspace;
    let arguments = link_arguments(workspace.host()?, settings);
    let loose = LooseProgram::new(source, workspace);
    let key = (loose.compiler_identity()?, &arguments);
    helper_cache::get_or_compile(source, key, solution, settings, |executable, read| {
        Ok(loose.build(&arguments, executable, read)?)
    })
}

/// Returns the rustc arguments that set the stack size and keep a cached executable small.
fn link_arguments(host: &str, settings: &Settings) -> Vec<String> {
    let mut arguments = stack::arguments(host, settings.stack_bytes());
    // The debug information of std is nine tenths of an executable, and a panic reports its line
    // without it. Apple's and Microsoft's linkers leave it out by default. Unlike `-Cstrip`, a
    // linker argument works with a judge's rustc of any age.
    if host.contains("linux") || host.contains("bsd") {
        arguments.push("-Clink-arg=-Wl,--strip-debug".into());
    } else if host.contains("windows-gnu") {
        // With MinGW, the symbol table takes a further third of a megabyte.
        arguments.push("-Clink-arg=-Wl,--strip-all".into());
    }
    arguments
}

/// Returns a program with a path in a new temporary folder. The caller writes the executable there.
fn temporary_program(settings: &Settings) -> Result<Program> {
    let folder = session::temporary_folder()?;
    Ok(Program {
        path: folder.path().join(format!("Main{EXE_SUFFIX}")),
        stack_bytes: Some(settings.stack_bytes()),
        _folder: Some(Arc::new(folder)),
        ..Program::default()
    })
}

/// Copies an executable to a temporary folder, where no other build can replace it.
fn copy_of(executable: &Path, settings: &Settings) -> Result<Program> {
    let program = temporary_program(settings)?;
    let copied = fs::copy(executable, &program.path);
    copied.with_context(|| format!("cannot copy {}", shown(executable)))?;
    Ok(program)
}

/// Waits for a thread and returns its result. If the thread panicked, so does the caller.
fn join<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
