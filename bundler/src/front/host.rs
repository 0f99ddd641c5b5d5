//! All that the front end takes from outside, so that a test can give it files from memory.

use std::path::Path;

use crate::base::error::Result;
use crate::project::setup::Setup;

pub trait Host {
    fn read(&self, path: &Path) -> Result<Vec<u8>>;
    fn exists(&self, path: &Path) -> bool;
    /// Only build scripts, procedural macros and a change of edition need it.
    fn setup(&self) -> Result<&Setup<'_>>;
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
