//! Caches a solution's last checked bundle and its executable. The bundler decides whether the
//! cached bundle is still up to date.

use super::bundle::{Built, Identity};
use super::cached_executable::CachedExecutable;
use crate::project::Solution;
use oj_bundler::{Bundler, Cache, Record};
use serde::{Deserialize, Serialize};
use std::fs;

/// The cache for one solution's build. It holds at most one entry.
pub struct BuildCache {
    cache: Cache,
    /// The extra rustc arguments. The bundler does not know about them, so they are the cache key.
    arguments: Vec<String>,
}

/// What is stored with the executable.
#[derive(Deserialize, Serialize)]
pub struct Description {
    /// The bundler's record, from which it restores the bundle.
    pub record: Record,
    pub bundle: Identity,
    /// The identity of the first draft. It equals `bundle` unless the check had to change the
    /// draft.
    pub draft: Identity,
    pub bundle_bytes: usize,
}

impl BuildCache {
    pub fn of(solution: &Solution, arguments: Vec<String>) -> Self {
        Self { cache: Cache::new(solution.work_dir.join("build")), arguments }
    }

    /// Returns the cached build, which may be out of date, or `None` if it is missing or damaged.
    pub fn load(&self) -> Option<(Description, CachedExecutable)> {
        CachedExecutable::load(&self.cache, "build", &self.arguments)
    }

    /// Replaces the cached build. Failures are ignored, since they only cost time later.
    pub fn store(&self, bundler: &mut Bundler, built: &Built, draft: Identity) {
        let _ = fs::remove_dir_all(self.cache.folder());
        let Some(record) = bundler.record(&built.bundle) else {
            return oj_bundler::log::debug("the build is not kept: a file was saved meanwhile");
        };
        let description = Description {
            record,
            bundle: built.identity,
            draft,
            bundle_bytes: built.bundle.source().len(),
        };
        CachedExecutable::store(
            &self.cache,
            "build",
            &self.arguments,
            &description,
            &built.program,
        );
    }
}
