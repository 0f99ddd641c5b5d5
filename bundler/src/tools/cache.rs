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

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn get_or_make<T: Serialize + DeserializeOwned>(
        &self,
        kind: &str,
        inputs: impl Hash,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if let Some(value) = self.get(kind, &inputs) {
            return Ok(value);
        }
        make().inspect(|value| self.set(kind, &inputs, value))
    }

    pub fn get<T: DeserializeOwned>(&self, kind: &str, key: impl Hash) -> Option<T> {
        serde_json::from_slice(&read_sound(&self.path(kind, key).with_extension("json"))?).ok()
    }

    pub fn set(&self, kind: &str, key: impl Hash, value: &impl Serialize) {
        if let Ok(json) = serde_json::to_vec(value) {
            // A cache that cannot be written only costs time.
            let _ = write_with_sum(&self.path(kind, key).with_extension("json"), &json);
        }
    }

    /// The path of a file called `name`, whose bytes `make` gives.
    pub fn file(
        &self,
        kind: &str,
        name: &str,
        inputs: impl Hash,
        make: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Result<PathBuf> {
        let path = self.path(kind, inputs).join(name);
        if read_sound(&path).is_none() {
            write_with_sum(&path, &make()?)?;
        }
        Ok(path)
    }

    /// Writes a file for the user to look at, and returns its path.
    pub fn leave(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.folder.join(name);
        write_atomically(&path, text.as_bytes()).map(|()| path)
    }

    fn path(&self, kind: &str, inputs: impl Hash) -> PathBuf {
        self.folder.join(format!("{kind}-{:016x}", hash((env!("CARGO_PKG_VERSION"), inputs))))
    }
}

/// `None` if the file is missing or damaged.
fn read_sound(path: &Path) -> Option<Vec<u8>> {
    let bytes = std::fs::read(path).ok()?;
    let sum = std::fs::read_to_string(path.with_extension("sum")).ok()?;
    (sum == hash(&bytes[..]).to_string()).then_some(bytes)
}

fn write_with_sum(path: &Path, bytes: &[u8]) -> Result<()> {
    write_atomically(path, bytes)?;
    write_atomically(&path.with_extension("sum"), hash(bytes).to_string().as_bytes())
}

/// It is the same in every run of one build of the tool.
pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
