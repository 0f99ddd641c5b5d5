//! Keeps a solution's last checked bundle and its executable. The bundler tells if they still hold.

use super::bundle::{Built, Identity};
use super::kept_executable::KeptExecutable;
use crate::project::Solution;
use oj_bundler::{Bundler, Cache, Record};
use serde::{Deserialize, Serialize};
use std::fs;

/// The place of one solution's kept build.
pub struct Kept {
    cache: Cache,
    /// What the compiler was given that the bundler does not know of.
    arguments: Vec<String>,
}

/// What is kept beside the executable.
#[derive(Deserialize, Serialize)]
pub struct Description {
    pub record: Record,
    pub bundle: Identity,
    /// That of the first draft, which is the bundle's too unless the check called for a remedy.
    pub draft: Identity,
}

impl Kept {
    pub fn of(solution: &Solution, arguments: Vec<String>) -> Self {
        Self { cache: Cache::new(solution.work_dir.join("build")), arguments }
    }

    /// `None` if it is missing or damaged. It may be out of date.
    pub fn load(&self) -> Option<(Description, KeptExecutable)> {
        KeptExecutable::load(&self.cache, "build", &self.arguments)
    }

    /// Replaces the solution's kept build. A build that cannot be kept only costs time.
    pub fn store(&self, bundler: &mut Bundler, built: &Built, draft: Identity) {
        let _ = fs::remove_dir_all(self.cache.folder());
        let Some(record) = bundler.record(&built.bundle) else {
            return oj_bundler::log::debug("the build is not kept: a file was saved meanwhile");
        };
        let description = Description { record, bundle: built.identity, draft };
        KeptExecutable::store(&self.cache, "build", &self.arguments, &description, &built.program);
    }
}
