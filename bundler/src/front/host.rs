//! All that the front end takes from outside, so that a test can give it files from memory.

use std::path::Path;

use cargo_metadata::semver::Version;

use crate::base::error::Result;
use crate::project::setup::Setup;

pub trait Host {
    fn read(&self, path: &Path) -> Result<Vec<u8>>;
    fn exists(&self, path: &Path) -> bool;
    /// Only build scripts, procedural macros and a change of edition need it.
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
