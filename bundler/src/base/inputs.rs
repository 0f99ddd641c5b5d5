//! Records which files a piece of work has read, so that it can tell later whether they changed.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::error::{Error, Result};
use crate::base::version::Version;

/// The size in bytes of the largest file that `Inputs::read` accepts.
const SIZE_LIMIT: u64 = 64 << 20;

/// A record of the files that were read, and of the paths that were looked for and not found. To
/// "note" a file is to add it to the record. Clones share one record.
#[derive(Clone, Debug, Default)]
pub struct Inputs(Arc<Mutex<BTreeMap<PathBuf, FileRecord>>>);

/// Who is expected to write a file during a run. If a file is noted with several writers, the
/// variant that is declared last wins.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub enum Writer {
    /// The source of a checker or an interactor names the file, and may use it as a scratch file.
    Helper,
    /// The file should not be written, so any write counts as a change.
    Nobody,
    /// A build script names the file, and may rewrite it in each build. Only a difference in its
    /// contents counts as a change.
    BuildScript,
}

/// What is recorded about one path.
#[derive(Clone, Debug, Deserialize, Serialize)]
struct FileRecord {
    /// Each distinct version of the file that a reader found. The list is never empty.
    versions: Vec<Version>,
    writer: Writer,
    /// Whether the file was written while another program, such as Cargo, may have been reading it.
    was_written: bool,
}

impl Inputs {
    /// Reads a file and notes it, even if reading fails.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let version = Version::unread(path);
        let bytes = read(path);
        self.note_as(path, version.with_contents(bytes.as_deref().ok()), Writer::Nobody);
        bytes
    }

    /// Returns whether `path` exists. A missing path is noted, so creating it counts as a change.
    pub fn exists(&self, path: &Path) -> bool {
        let exists = path.exists();
        if !exists {
            self.note_as(path, Version::default(), Writer::Nobody);
        }
        exists
    }

    /// Notes a file that is about to be read.
    pub fn note(&self, path: &Path) {
        self.note_as(path, Version::of(path), Writer::Nobody);
    }

    /// Notes a file with a version that the caller has already taken.
    pub fn note_as(&self, path: &Path, version: Version, writer: Writer) {
        self.add(path, FileRecord { versions: vec![version], writer, was_written: false });
    }

    /// Notes a file that another program has read at some time after `start`. If the file was
    /// written since `start`, it counts as changed, because that program may have read either
    /// version.
    pub(crate) fn note_since(&self, path: &Path, start: SystemTime) {
        let version = Version::of(path);
        let was_written = version.is_from_after(start);
        self.add(path, FileRecord { versions: vec![version], writer: Writer::Nobody, was_written });
    }

    /// Adds every file that `other` has noted.
    pub fn extend(&self, other: &Inputs) {
        let others = other.seen().clone();
        others.into_iter().for_each(|(path, seen)| self.add(&path, seen));
    }

    /// Reads again each file that an earlier run noted. If all of them have the same contents as
    /// then, notes them here and returns true. Otherwise notes nothing and returns false.
    pub(crate) fn adopt(&self, earlier: &Inputs) -> bool {
        let now = Inputs::default();
        let is_unchanged = |(path, seen): (&PathBuf, &FileRecord)| {
            let version = Version::unread(path).with_contents(read(path).ok().as_deref());
            let is_same = |then: &Version| {
                (then.exists(), then.contents()) == (version.exists(), version.contents())
            };
            let holds = seen.versions.iter().all(is_same);
            now.note_as(path, version, seen.writer);
            holds
        };
        let are_unchanged = earlier.seen().iter().all(is_unchanged);
        if are_unchanged {
            self.extend(&now);
        }
        are_unchanged
    }

    /// Returns an independent copy that has only the files for which `is_wanted` returns true.
    pub(crate) fn filtered(&self, is_wanted: impl Fn(&Path) -> bool) -> Inputs {
        let copy = Inputs::default();
        copy.extend(self);
        copy.forget(|path, _| !is_wanted(path));
        copy
    }

    /// Removes from the record the files for which `is_dropped` returns true.
    pub fn forget(&self, is_dropped: impl Fn(&Path, Writer) -> bool) {
        self.seen().retain(|path, seen| !is_dropped(path, seen.writer));
    }

    /// Returns the path of every noted file.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.seen().keys().cloned().collect()
    }

    /// Returns who is expected to write the file, or `None` if the file is not noted.
    pub fn writer_of(&self, path: &Path) -> Option<Writer> {
        self.seen().get(path).map(|seen| seen.writer)
    }

    /// Returns whether `place`, or any path below it, is noted.
    pub fn has_any_at(&self, place: &Path) -> bool {
        self.seen().range(place.to_owned()..).next().is_some_and(|(it, _)| it.starts_with(place))
    }

    /// Returns the files that were written since they were noted. An edit that was undone counts,
    /// since a compiler may have read it, except in a file of [`Writer::BuildScript`].
    pub fn changed(&self) -> Vec<PathBuf> {
        self.paths_where(|path, seen| match seen.writer {
            Writer::BuildScript => seen.is_edited(path),
            _ => seen.was_written || seen.versions.iter().any(|it| !it.is_current(path)),
        })
    }

    /// Returns the files whose contents now differ from when they were noted.
    pub fn edited(&self) -> Vec<PathBuf> {
        self.paths_where(|path, seen| seen.is_edited(path))
    }

    fn paths_where(&self, holds: impl Fn(&Path, &FileRecord) -> bool) -> Vec<PathBuf> {
        let all = self.seen();
        all.iter().filter(|(path, seen)| holds(path, seen)).map(|(path, _)| path.clone()).collect()
    }

    /// Inserts `new`, or merges it into what is already recorded for `path`.
    fn add(&self, path: &Path, new: FileRecord) {
        let mut all = self.seen();
        let Some(seen) = all.get_mut(path) else {
            all.insert(path.into(), new);
            return;
        };
        seen.writer = seen.writer.max(new.writer);
        seen.was_written |= new.was_written;
        for version in new.versions {
            if !seen.versions.contains(&version) {
                seen.versions.push(version);
            }
        }
    }

    fn seen(&self) -> MutexGuard<'_, BTreeMap<PathBuf, FileRecord>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl FileRecord {
    fn is_edited(&self, path: &Path) -> bool {
        self.versions.iter().any(|it| !it.has_same_contents(path))
    }
}

/// Hashes the files' contents instead of their timestamps, so that an edit within one tick of the
/// clock changes the hash too.
impl Hash for Inputs {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        for (path, seen) in self.seen().iter() {
            (path, seen.versions[0].contents()).hash(hasher);
        }
    }
}

/// A path in serialized form. `Raw` is needed because a JSON string cannot hold a path that is not
/// Unicode.
#[derive(Deserialize, Serialize)]
enum StoredPath {
    Text(String),
    Raw(OsString),
}

impl Serialize for Inputs {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let stored = |path: &Path| match path.to_str() {
            Some(text) => StoredPath::Text(text.into()),
            None => StoredPath::Raw(path.into()),
        };
        serializer.collect_seq(self.seen().iter().map(|(path, seen)| (stored(path), seen)))
    }
}

impl<'de> Deserialize<'de> for Inputs {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let inputs = Inputs::default();
        for (path, seen) in Vec::<(StoredPath, FileRecord)>::deserialize(deserializer)? {
            match path {
                StoredPath::Text(text) => inputs.add(text.as_ref(), seen),
                StoredPath::Raw(raw) => inputs.add(raw.as_ref(), seen),
            }
        }
        Ok(inputs)
    }
}

/// Reads a regular file of at most `SIZE_LIMIT` bytes. Anything else is an error.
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
