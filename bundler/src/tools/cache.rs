//! A cache on disk for the results of slow steps, keyed by a hash of their inputs.

mod limit;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::Serialize;

use self::limit::Limit;
use crate::base::error::Result;
use crate::base::files::write_atomically;
use crate::base::log;

/// A folder that keeps the results of slow steps from one run to the next.
///
/// An entry is found by its `kind`, a plain word that starts its file names, and by a `key` that
/// covers everything that the result depends on. Each entry has a checksum, so an entry that is
/// damaged or half written counts as missing. Several processes may use one folder at once, and
/// any entry may be deleted between runs. Another version of this crate finds none of the entries.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// let cache = oj_bundler::Cache::new(folder.path());
/// let (generator, seed) = ("print(6 * 7)", 1);
/// cache.set_bytes("input", (generator, seed), b"42\n");
/// assert_eq!(cache.get_bytes("input", (generator, seed)).unwrap(), b"42\n");
/// assert_eq!(cache.get_bytes("input", (generator, seed + 1)), None);
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Cache {
    folder: PathBuf,
    limit: Option<Limit>,
}

impl Cache {
    /// Opens the cache in `folder`. The folder is created when the first entry is written.
    pub fn new(folder: impl Into<PathBuf>) -> Cache {
        Cache { folder: folder.into(), limit: None }
    }

    /// Keeps the entries within `bytes` of disk space, by deleting the least recently used ones.
    ///
    /// Other files and subfolders in the folder are neither counted nor deleted. An entry that
    /// would take nearly all the space is not kept.
    pub fn limited_to(self, bytes: u64) -> Cache {
        Cache { limit: Some(Limit::of_bytes(bytes)), ..self }
    }

    /// Opens the bundler's general cache, which has no size limit.
    pub(crate) fn of_bundler(target_folder: &Path) -> Cache {
        Cache::new(target_folder.join("oj-bundle"))
    }

    /// Opens the cache of processed library code. Its entries are large, so it has a size limit.
    pub(crate) fn of_libraries(target_folder: &Path) -> Cache {
        Cache::new(Cache::of_bundler(target_folder).folder.join("libraries")).limited_to(256 << 20)
    }

    /// Returns the folder that holds the entries.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Reads an entry. Returns `None` if it is missing or damaged.
    pub fn get_bytes(&self, kind: &str, key: impl Hash) -> Option<Vec<u8>> {
        let path = self.path(kind, key).with_extension("data");
        let bytes = read_verified(&path)?;
        if self.limit.is_some() {
            limit::mark_as_used(&path);
        }
        Some(bytes)
    }

    /// Writes or replaces an entry. A failed write only costs time later, so it is just logged.
    pub fn set_bytes(&self, kind: &str, key: impl Hash, bytes: &[u8]) {
        let (path, size) = (self.path(kind, key).with_extension("data"), bytes.len() as u64);
        if self.limit.is_some_and(|limit| !limit.admits(size)) {
            log::debug(format_args!("a result of {size} bytes is too large to keep"));
            return remove_with_sum(&path);
        }
        if let Err(error) = write_with_sum(&path, bytes) {
            log::debug(format_args!("a result is not kept: {error}"));
        }
        if let Some(limit) = self.limit {
            limit::mark_as_used(&path);
            limit.enforce_after_write(&self.folder, size);
        }
    }

    /// Returns the cached value, or else calls `make` and caches its result if it succeeds.
    pub(crate) fn get_or_make<T: Serialize + DeserializeOwned>(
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

    pub(crate) fn get<T: DeserializeOwned>(&self, kind: &str, key: impl Hash) -> Option<T> {
        serde_json::from_slice(&self.get_bytes(kind, key)?).ok()
    }

    pub(crate) fn set(&self, kind: &str, key: impl Hash, value: &impl Serialize) {
        if let Ok(json) = serde_json::to_vec(value) {
            self.set_bytes(kind, key, &json);
        }
    }

    /// Returns the path of a cached file called `name`, and first writes the bytes from `make` to
    /// it if it is missing or damaged. The caller goes on using the path, so the file is put in a
    /// subfolder, where the size limit never deletes it.
    pub(crate) fn file(
        &self,
        kind: &str,
        name: &str,
        inputs: impl Hash,
        make: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Result<PathBuf> {
        let path = self.path(kind, inputs).join(name);
        if read_verified(&path).is_none() {
            write_with_sum(&path, &make()?)?;
        }
        Ok(path)
    }

    /// Writes a file for the user to look at, and returns its path.
    pub(crate) fn leave(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.folder.join(name);
        write_atomically(&path, text.as_bytes()).map(|()| path)
    }

    fn path(&self, kind: &str, inputs: impl Hash) -> PathBuf {
        self.folder.join(format!("{kind}-{:016x}", hash((env!("CARGO_PKG_VERSION"), inputs))))
    }
}

/// Reads a file and verifies its checksum. Returns `None` if it is missing or damaged.
fn read_verified(path: &Path) -> Option<Vec<u8>> {
    let bytes = std::fs::read(path).ok()?;
    let sum = std::fs::read_to_string(path.with_extension("sum")).ok()?;
    (sum == hash(&bytes[..]).to_string()).then_some(bytes)
}

fn write_with_sum(path: &Path, bytes: &[u8]) -> Result<()> {
    write_atomically(path, bytes)?;
    write_atomically(&path.with_extension("sum"), hash(bytes).to_string().as_bytes())
}

fn remove_with_sum(path: &Path) {
    // The checksum goes first. A sweep lists only data files, so it would never delete a checksum
    // that was left without its data.
    let _ = std::fs::remove_file(path.with_extension("sum"));
    let _ = std::fs::remove_file(path);
}

/// Hashes `value`. The result is the same in every run of one build of the tool.
pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::{fs, thread};

    #[test]
    fn an_entry_with_a_damaged_or_missing_file_is_missing_until_it_is_written_again() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::new(folder.path());
        cache.set_bytes("kind", 1, b"whole");
        let files = Vec::from_iter(folder.path().read_dir().unwrap().map(|it| it.unwrap().path()));
        assert!(!files.is_empty());
        for file in files {
            fs::write(&file, "who").unwrap();
            assert_eq!(cache.get_bytes("kind", 1), None);
            fs::remove_file(&file).unwrap();
            assert_eq!(cache.get_bytes("kind", 1), None);
            cache.set_bytes("kind", 1, b"whole");
            assert_eq!(cache.get_bytes("kind", 1).unwrap(), b"whole");
        }
    }

    #[test]
    fn writers_at_once_never_give_a_mixed_entry() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::new(folder.path());
        let values = [vec![1; 50_000], vec![2; 90_000]];
        let write_and_read = |value| {
            for _ in 0..20 {
                cache.set_bytes("kind", 1, value);
                assert!(cache.get_bytes("kind", 1).is_none_or(|it| values.contains(&it)));
            }
        };
        thread::scope(|scope| {
            scope.spawn(|| write_and_read(&values[0]));
            write_and_read(&values[1]);
        });
    }
}
