//! The front end's access to files, environment variables and tools. It is a trait so that tests
//! can supply files from memory.

use std::path::Path;

use cargo_metadata::semver::Version;

use crate::base::error::Result;
use crate::project::setup::Setup;

/// Everything that the front end reads from outside the process.
pub trait Host {
    fn read(&self, path: &Path) -> Result<Vec<u8>>;
    fn exists(&self, path: &Path) -> bool;
    /// Returns the Cargo project and its tools, or an error if the host has none. The front end
    /// requires them only for build scripts, procedural macros and changes of edition.
    fn setup(&self) -> Result<&Setup<'_>>;

    /// Reads an environment variable of this process.
    fn variable(&self, name: &str) -> Option<String> {
        self.setup().map_or_else(|_| std::env::var(name).ok(), |it| it.environment.read(name))
    }

    /// The version of the judge's compiler, if it is known.
    fn judges_rustc(&self) -> Option<Version> {
        Some(self.setup().ok()?.judge.as_ref()?.rustc.as_ref()?.version.clone())
    }
}

impl Host for Setup<'_> {
    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        self.inputs.read(path)
    }

    fn exists(&self, path: &Path) -> bool {
        self.inputs.exists(path)
    }

    fn setup(&self) -> Result<&Setup<'_>> {
        Ok(self)
    }
}
