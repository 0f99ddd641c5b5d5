//! Keeps the results of slow steps in the project's target folder, by a hash of their inputs.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::Serialize;

use crate::base::error::Result;
use crate::base::files::write_atomically;

pub struct Cache {
    folder: PathBuf,
}

impl Cache {
    pub fn new(target_folder: &Path) -> Cache {
        Cache { folder: target_folder.join("oj-bundle") }
    }

    pub fn path(&self, kind: &str, inputs: impl Hash) -> PathBuf {
        self.folder.join(format!("{kind}-{:016x}", hash((env!("CARGO_PKG_VERSION"), inputs))))
    }

    pub fn get_or_make<T: Serialize + DeserializeOwned>(
        &self,
        kind: &str,
        inputs: impl Hash,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let path = self.path(kind, inputs).with_extension("json");
        let stored = std::fs::read(&path).ok();
        if let Some(value) = stored.and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
            return Ok(value);
        }
        let value = make()?;
        if let Ok(json) = serde_json::to_vec(&value) {
            // A cache that cannot be written only costs time.
            let _ = write_atomically(&path, &json);
        }
        Ok(value)
    }
}

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
