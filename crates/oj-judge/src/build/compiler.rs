//! Builds a bundle as its judge would, as nearly as this machine can.

use super::{provided, stack};
use crate::process::Program;
use crate::project::{cargo, Settings, Solution};
use crate::session;
use anyhow::{ensure, Context, Result};
use oj_bundler::{Bundle, Judge};
use std::env::{self, consts::EXE_SUFFIX};
use std::path::PathBuf;
use std::process::Command;
use tempfile::TempDir;

pub struct Compiler {
    rustc: Rustc,
    arguments: Vec<String>,
    stack_bytes: u64,
}

#[derive(Clone, Hash)]
pub struct Rustc {
    path: PathBuf,
    /// All that `rustc -vV` prints.
    pub version: String,
}

impl Compiler {
    pub fn for_bundle(solution: &Solution, settings: &Settings, bundle: &Bundle) -> Result<Self> {
        let mut arguments = provided::arguments(solution, bundle.source())?;
        // Only the compiler that built the provided crates can read them.
        let judge = solution.judge.as_ref().filter(|_| arguments.is_empty());
        let rustc = match judge.map(Judge::find_rustc).transpose()?.flatten() {
            Some(path) => Rustc::at(path)?,
            None => Rustc::local()?,
        };
        let stack_bytes = settings.stack_bytes();
        arguments.extend(stack::arguments(&rustc.version, stack_bytes));
        Ok(Self { rustc, arguments, stack_bytes })
    }

    /// The program lasts until the command ends.
    pub fn compile(&self, bundle: &Bundle) -> Result<Program> {
        let dir = TempDir::new_in(session::begin()?).context("cannot create a temporary folder")?;
        let path = dir.keep().join(format!("Main{EXE_SUFFIX}"));
        bundle.compile_with(&self.rustc.path, &self.arguments, &path)?;
        Ok(Program::from(&path).with_stack(self.stack_bytes))
    }
}

impl Rustc {
    /// The one that Cargo uses.
    pub fn local() -> Result<Self> {
        Self::at(env::var_os("RUSTC").unwrap_or("rustc".into()).into())
    }

    fn at(path: PathBuf) -> Result<Self> {
        let output = cargo::run(Command::new(&path).arg("-vV"))?;
        ensure!(
            output.status.success(),
            "cannot use {}: {}",
            path.display(),
            cargo::complaint(&output)
        );
        Ok(Self { path, version: String::from_utf8_lossy(&output.stdout).into() })
    }
}
