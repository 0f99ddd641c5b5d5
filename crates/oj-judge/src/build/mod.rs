//! Makes the programs that are run.

mod bundle;
mod cache;
mod cargo;
mod compiler;
mod debug;
mod helper;
mod provided;
mod stack;

pub use bundle::{bundle, quiet_build};
pub use debug::DebugBuild;
pub use helper::{beside_helpers, Helper, Helpers};

use crate::process::Program;
use crate::project::Settings;
use crate::session;
use anyhow::{Context, Result};
use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::thread::ScopedJoinHandle;

/// Whether an error is one that a judge would call CE.
pub fn is_compile_error(error: &anyhow::Error) -> bool {
    error.is::<cargo::DoesNotCompile>()
        || error.downcast_ref().is_some_and(oj_bundler::Error::is_compile_error)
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
    copied.with_context(|| format!("cannot copy {}", executable.display()))?;
    Ok(program)
}

fn join<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
