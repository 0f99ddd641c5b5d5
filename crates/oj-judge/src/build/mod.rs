//! Makes the programs that are run.

mod cargo;
mod compiler;
mod provided;
mod stack;

use crate::process::Program;
use crate::project::{Settings, Solution};
use anyhow::Result;
use compiler::Compiler;
use oj_bundler::Style;

/// Checks and saves a solution's bundle, and builds it as its judge would.
pub fn bundle(solution: &Solution, settings: &Settings, style: &Style) -> Result<Program> {
    let bundle = solution.save_bundle(style)?;
    Compiler::for_bundle(solution, settings, &bundle)?.compile(&bundle)
}

/// Builds a bundle that is neither saved nor announced.
pub fn quiet_build(solution: &Solution) -> Result<Program> {
    let bundle = solution.quiet_bundle()?;
    Compiler::for_bundle(solution, &solution.settings()?, &bundle)?.compile(&bundle)
}

/// Whether an error is one that a judge would call CE.
pub fn is_compile_error(error: &anyhow::Error) -> bool {
    error.is::<cargo::DoesNotCompile>()
        || error.downcast_ref().is_some_and(oj_bundler::Error::is_compile_error)
}
