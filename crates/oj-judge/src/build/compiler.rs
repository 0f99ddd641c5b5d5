//! Builds a bundle as its judge would, as nearly as this machine can.

use super::cache::Stamp;
use super::provided::Provided;
use super::{stack, unbuilt};
use crate::process::Program;
use crate::project::{cargo, Settings, Solution};
use anyhow::{ensure, Result};
use oj_bundler::{Bundle, Judge};
use std::env;
use std::hash::{Hash, Hasher};
use std::path::PathBuf;
use std::process::Command;

/// What this machine has for a solution's judge.
pub struct Toolchain {
    local: Rustc,
    judges: Option<Rustc>,
    provided: Provided,
}

/// The way to build one bundle.
pub struct Compiler<'a> {
    toolchain: &'a Toolchain,
    rustc: &'a Rustc,
    arguments: Vec<String>,
    settings: &'a Settings,
}

#[derive(Hash)]
pub struct Rustc {
    path: PathBuf,
    /// All that `rustc -vV` prints.
    pub version: String,
    /// A wrapper can change while the version stays.
    stamp: Option<Stamp>,
}

impl Toolchain {
    pub fn of(solution: &Solution) -> Result<Self> {
        let judges = solution.judge.as_ref().map(Judge::find_rustc).transpose()?.flatten();
        Ok(Self {
            local: Rustc::local()?,
            judges: judges.map(Rustc::at).transpose()?,
            provided: Provided::to(solution)?,
        })
    }

    pub fn compiler<'a>(
        &'a self,
        solution: &Solution,
        settings: &'a Settings,
        bundle: &Bundle,
    ) -> Result<Compiler<'a>> {
        let mut arguments = self.provided.arguments(&solution.target, bundle.source())?;
        // Only the compiler that built the provided crates can read them.
        let rustc = self.judges.as_ref().filter(|_| arguments.is_empty()).unwrap_or(&self.local);
        arguments.extend(stack::arguments(&rustc.version, settings.stack_bytes()));
        Ok(Compiler { toolchain: self, rustc, arguments, settings })
    }
}

impl Compiler<'_> {
    pub fn compile(&self, bundle: &Bundle) -> Result<Program> {
        let program = unbuilt(self.settings)?;
        bundle.compile_with(&self.rustc.path, &self.arguments, &program.path)?;
        Ok(program)
    }

    /// Such as "rustc 1.73.0".
    pub fn name(&self) -> String {
        Vec::from_iter(self.rustc.version.split_whitespace().take(2)).join(" ")
    }
}

/// The check uses both compilers. The settings count only as far as they are arguments.
impl Hash for Compiler<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.toolchain.local, &self.toolchain.judges, &self.arguments).hash(hasher);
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
        let stamp = which::which(&path).ok().and_then(|file| Stamp::of(&file));
        Ok(Self { path, version: String::from_utf8_lossy(&output.stdout).into(), stamp })
    }
}
