//! Keeps a cache's folder within a size limit, by deleting the least recently used entries.
//!
//! The modification time of an entry's file records when it was last used. A "sweep" lists the
//! entries and deletes the oldest. Listing thousands of entries after each write would be slow, so
//! a sweep leaves an eighth of the space free, and the next sweep comes when that much has been
//! written, by any process.

use std::cmp::Reverse;
use std::fs::{self, DirEntry, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Space is counted in blocks of this size, since even a tiny file takes one on most disks.
const BLOCK_BYTES: u64 = 4096;

/// The name of a file whose length is the number of blocks written since the last sweep. Counting
/// by appending bytes lets several processes count at once without a lock.
const COUNTER: &str = "written-since-sweep";

/// A cache's size limit, in blocks.
#[derive(Clone, Copy)]
pub struct Limit {
    /// How many blocks a sweep leaves in use.
    kept: u64,
    /// How many blocks may be written between two sweeps.
    spare: u64,
}

struct CachedFile {
    path: PathBuf,
    blocks: u64,
    last_used: SystemTime,
}

impl Limit {
    pub fn of_bytes(bytes: u64) -> Limit {
        let blocks = bytes / BLOCK_BYTES;
        Limit { kept: blocks - blocks / 8, spare: blocks / 8 }
    }

    /// Returns whether an entry of this size is small enough to survive a sweep.
    pub fn admits(self, bytes: u64) -> bool {
        blocks_of_entry(bytes) <= self.kept
    }

    /// Counts an entry that was just written, and sweeps the folder if that is due.
    pub fn enforce_after_write(self, folder: &Path, bytes: u64) {
        let counter = folder.join(COUNTER);
        // If the counter is missing, the size of the folder is unknown, so a sweep is due.
        if add_to(&counter, blocks_of_entry(bytes)).is_ok_and(|written| written <= self.spare) {
            return;
        }
        let _ = fs::write(&counter, "");
        let files = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut entries = Vec::from_iter(files.filter_map(|file| CachedFile::of(&file)));
        entries.sort_by_key(|entry| Reverse(entry.last_used));
        let mut total = 0;
        for entry in entries {
            total += entry.blocks;
            if total > self.kept {
                super::remove_with_sum(&entry.path);
            }
        }
    }
}

impl CachedFile {
    /// Describes a cache entry. Returns `None` unless `file` is a regular file with a name such as
    /// `kind-0123456789abcdef.data`.
    fn of(file: &DirEntry) -> Option<CachedFile> {
        let name = file.file_name();
        let (_, key) = name.to_str()?.strip_suffix(".data")?.rsplit_once('-')?;
        if key.len() != 16 || !key.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return None;
        }
        let metadata = file.metadata().ok().filter(|it| it.is_file())?;
        let (blocks, last_used) = (blocks_of_entry(metadata.len()), metadata.modified().ok()?);
        Some(CachedFile { path: file.path(), blocks, last_used })
    }
}

/// Sets the file's modification time to now, so that a sweep deletes it last.
pub fn mark_as_used(path: &Path) {
    let file = File::options().write(true).open(path);
    let _ = file.and_then(|file| file.set_modified(SystemTime::now()));
}

/// Returns the disk space that an entry takes, including one block for its checksum file.
fn blocks_of_entry(bytes: u64) -> u64 {
    bytes.div_ceil(BLOCK_BYTES) + 1
}

/// Adds `blocks` to the counter file, and returns its new value. Fails if the file is missing.
fn add_to(counter: &Path, blocks: u64) -> io::Result<u64> {
    File::options().append(true).open(counter)?.write_all(&vec![b'.'; blocks as usize])?;
    Ok(counter.metadata()?.len())
}

#[cfg(test)]
mod tests {
    use super::super::Cache;
    use super::*;

    const LIMIT: u64 = 64 * BLOCK_BYTES;

    fn bytes_in(folder: &Path) -> u64 {
        folder.read_dir().unwrap().map(|it| it.unwrap().metadata().unwrap().len()).sum()
    }

    #[test]
    fn the_folder_stays_within_the_limit_and_keeps_what_is_in_use() {
        let folder = tempfile::tempdir().unwrap();
        // Each use gets a new `Cache`, as each run of a tool does.
        let cache = || Cache::new(folder.path()).limited_to(LIMIT);
        let mut random = fastrand::Rng::with_seed(1);
        cache().set_bytes("kind", "favourite", b"often read");
        for key in 0..100 {
            cache().set_bytes("kind", key, &vec![0; random.usize(..40_000)]);
            assert!(bytes_in(folder.path()) <= LIMIT);
            assert!(cache().get_bytes("kind", key).is_some());
            assert!(cache().get_bytes("kind", "favourite").is_some());
        }
        assert!(cache().get_bytes("kind", 98).is_some() && cache().get_bytes("kind", 0).is_none());
    }

    #[test]
    fn a_folder_that_grew_without_a_limit_shrinks_at_the_first_write_and_only_entries_go() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::new(folder.path());
        let others = [
            cache.file("kind", "program.data", 1, || Ok(b"in use".into())).unwrap(),
            cache.leave("my-notes.data", "the user's").unwrap(),
        ];
        (0..10).for_each(|key| cache.set_bytes("kind", key, &[0; 100_000]));
        cache.limited_to(LIMIT).set_bytes("kind", "new", b"small");
        assert!(bytes_in(folder.path()) <= LIMIT);
        assert!(others.iter().all(|path| path.exists()));
    }

    #[test]
    fn an_entry_that_is_too_large_replaces_the_old_value_and_pushes_out_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::new(folder.path()).limited_to(LIMIT);
        cache.set_bytes("kind", 1, b"other");
        cache.set_bytes("kind", 2, b"old");
        cache.set_bytes("kind", 2, &vec![0; LIMIT as usize]);
        assert_eq!(cache.get_bytes("kind", 1).unwrap(), b"other");
        assert_eq!(cache.get_bytes("kind", 2), None);
    }
}
