//! Reads the user's files, and remembers what each one held.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::base::error::{Error, Result};
use crate::base::files::Stamp;
use crate::tools::cache::hash;

const SIZE_LIMIT: u64 = 64 << 20;

/// Its copies share what is remembered.
#[derive(Clone, Debug, Default)]
pub struct Inputs(Arc<Mutex<BTreeMap<PathBuf, Seen>>>);

/// Both are `None` for a file that was looked for, and is missing.
#[derive(Debug, Default)]
struct Seen {
    contents: Option<u64>,
    stamp: Option<Stamp>,
}

impl Inputs {
    pub fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let stamp = Stamp::of(path);
        let bytes = read(path);
        let contents = bytes.as_ref().ok().map(hash);
        self.seen().entry(path.into()).or_insert(Seen { contents, stamp });
        bytes
    }

    pub fn exists(&self, path: &Path) -> bool {
        let exists = path.exists();
        if !exists {
            self.seen().entry(path.into()).or_default();
        }
        exists
    }

    /// Those that were read, and those that would have been if they were there.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.seen().keys().cloned().collect()
    }

    /// The stamps show an edit that was undone again, while Cargo may have read it.
    pub fn are_unchanged(&self) -> bool {
        self.seen().iter().all(|(path, seen)| {
            Stamp::of(path) == seen.stamp && read(path).ok().map(hash) == seen.contents
        })
    }

    fn seen(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Seen>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// By contents and not by times, so an edit within one tick of the clock is seen too.
impl Hash for Inputs {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        for (path, seen) in self.seen().iter() {
            (path, seen.contents).hash(hasher);
        }
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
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
