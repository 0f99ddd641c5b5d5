//! Takes a snapshot of a file's size, timestamps and contents, to detect later changes to the file.

use std::collections::BTreeSet;
use std::fs::{self, Metadata};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

/// `Version::of` does not hash a file larger than this, and records only its size and timestamps.
const MAX_BYTES_TO_READ: u64 = 1 << 20;

/// A snapshot of a file at one moment, with symbolic links followed. The default value describes a
/// missing file.
///
/// The "contents" of a folder are the names of its entries, apart from hidden entries.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct Version {
    /// The size and modification time, or `None` if the file is missing.
    stamp: Option<Stamp>,
    /// When the file was last written or moved. On Unix this is the ctime, which a program cannot
    /// set back. Elsewhere it is the modification time.
    touched: Option<Nanoseconds>,
    /// A hash of the contents, if the file was read.
    contents: Option<u64>,
}

/// The size and modification time of a file. Unlike the ctime, these stay the same when a new hard
/// link to the file is made.
#[derive(Clone, Copy, Debug, Default, Deserialize, Hash, PartialEq, Serialize)]
pub struct Stamp {
    bytes: u64,
    modified: Nanoseconds,
}

/// A time in nanoseconds since 1970. A file's time may be earlier than 1970, and serde refuses to
/// serialize such a `SystemTime`.
type Nanoseconds = i128;

impl Version {
    /// Takes a snapshot of the file, with a hash of its contents unless the file is large.
    pub fn of(path: &Path) -> Version {
        let version = Version::unread(path);
        match version.stamp {
            Some(stamp) if stamp.bytes <= MAX_BYTES_TO_READ => {
                Version { contents: contents_of(path), ..version }
            }
            _ => version,
        }
    }

    /// Takes a snapshot of the file's size and timestamps, without reading the file.
    pub fn unread(path: &Path) -> Version {
        match path.metadata() {
            Ok(file) if file.is_file() => {
                Version { stamp: Stamp::of_file(&file), touched: touched(&file), contents: None }
            }
            Ok(_) => Version { stamp: Some(Stamp::default()), ..Version::default() },
            Err(_) => Version::default(),
        }
    }

    /// Adds the hash of `bytes`, which the caller read from the file just after taking this
    /// snapshot.
    pub(crate) fn with_contents(self, bytes: Option<&[u8]>) -> Version {
        Version { contents: bytes.map(hash), ..self }
    }

    pub(crate) fn contents(&self) -> Option<u64> {
        self.contents
    }

    /// Returns whether a file or a folder existed when the snapshot was taken.
    pub fn exists(&self) -> bool {
        self.stamp.is_some()
    }

    /// Returns whether the file has not been written since the snapshot. An edit that was undone
    /// counts as a write.
    pub fn is_current(&self, path: &Path) -> bool {
        let now = Version::unread(path);
        (now.stamp, now.touched) == (self.stamp, self.touched) && self.has_same_contents(path)
    }

    /// Returns whether the file has the same contents as in the snapshot. If the snapshot has no
    /// hash of the contents, any write counts as a difference.
    pub fn has_same_contents(&self, path: &Path) -> bool {
        match self.contents {
            Some(then) => contents_of(path) == Some(then),
            None => Version::unread(path) == *self,
        }
    }

    /// Returns whether both snapshots show the same save of the file. A change of permissions or
    /// attributes between them is ignored.
    pub fn is_same_save(&self, other: &Version) -> bool {
        (self.stamp, self.contents) == (other.stamp, other.contents)
    }

    /// Returns whether the file was written between `start` and now. A timestamp in the future says
    /// nothing about when the write happened, so it gives false.
    pub(crate) fn is_from_after(&self, start: SystemTime) -> bool {
        let (start, now) = (nanoseconds(start), nanoseconds(SystemTime::now()));
        self.touched.is_some_and(|time| start < time && time <= now)
    }
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Stamp> {
        Version::unread(path).stamp
    }

    /// Returns the stamp of the running executable, which distinguishes builds of this tool.
    pub(crate) fn of_this_tool() -> Option<Stamp> {
        Stamp::of(&std::env::current_exe().ok()?)
    }

    fn of_file(file: &Metadata) -> Option<Stamp> {
        Some(Stamp { bytes: file.len(), modified: nanoseconds(file.modified().ok()?) })
    }
}

/// Returns a hash of a file's bytes or of a folder's visible names, or `None` if they cannot be
/// read. A pipe or a device is never opened.
pub fn contents_of(path: &Path) -> Option<u64> {
    if path.is_file() {
        return fs::read(path).ok().map(|bytes| hash(&bytes[..]));
    }
    let names = fs::read_dir(path).ok()?.flatten().map(|entry| entry.file_name());
    Some(hash(BTreeSet::from_iter(names.filter(|it| !it.to_string_lossy().starts_with('.')))))
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

fn nanoseconds(time: SystemTime) -> Nanoseconds {
    match time.duration_since(SystemTime::UNIX_EPOCH) {
        Ok(after) => after.as_nanos() as Nanoseconds,
        Err(before) => -(before.duration().as_nanos() as Nanoseconds),
    }
}

#[cfg(unix)]
fn touched(file: &Metadata) -> Option<Nanoseconds> {
    use std::os::unix::fs::MetadataExt;
    Some(Nanoseconds::from(file.ctime()) * 1_000_000_000 + Nanoseconds::from(file.ctime_nsec()))
}

#[cfg(not(unix))]
fn touched(file: &Metadata) -> Option<Nanoseconds> {
    file.modified().ok().map(nanoseconds)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    fn write(path: &Path, text: &str, second: u64) {
        fs::write(path, text).unwrap();
        let time = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000 + second);
        fs::File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
    }

    #[test]
    fn an_edit_that_keeps_size_and_time_is_seen_and_so_is_one_that_is_undone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        let (missing, empty) = (Version::of(&path), Version::of(folder.path()));
        assert!(missing.is_current(&path) && empty.is_current(folder.path()));
        write(&path, "old", 0);
        assert!(!missing.is_current(&path) && !empty.is_current(folder.path()));

        let (read, unread) = (Version::of(&path), Version::unread(&path));
        assert!(read.is_current(&path) && unread.is_current(&path));
        write(&path, "new", 0);
        assert!(!read.is_current(&path) && !read.has_same_contents(&path));
        write(&path, "old", 10);
        assert!(!read.is_current(&path) && read.has_same_contents(&path));
        assert!(!unread.has_same_contents(&path));
    }
}
