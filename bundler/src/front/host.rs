//! All that the front end takes from outside, so that a test can give it files from memory.

use std::path::Path;

use crate::base::error::{Error, Result};
use crate::project::metadata::Workspace;

const SIZE_LIMIT: u64 = 64 << 20;

pub trait Host {
    fn read(&self, path: &Path) -> Result<Vec<u8>>;
    fn exists(&self, path: &Path) -> bool;
    /// Only build scripts, procedural macros and a change of edition need it.
    fn workspace(&self) -> Result<&Workspace>;
}

impl Host for Workspace {
    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let metadata = path.metadata().map_err(|cause| Error::io("read", path, cause))?;
        if !metadata.is_file() {
            return Err(Error::io("read", path, "it is not a regular file"));
        }
        if metadata.len() > SIZE_LIMIT {
            let cause = format!("it is over the limit of {} MiB", SIZE_LIMIT >> 20);
            return Err(Error::io("read", path, cause));
        }
        std::fs::read(path).map_err(|cause| Error::io("read", path, cause))
    }

    fn exists(&self, path: &Path) -> bool {
        path.exists()
    }

    fn workspace(&self) -> Result<&Workspace> {
        Ok(self)
    }
}
