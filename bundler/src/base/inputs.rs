//! Remembers which files a piece of work has read, so that it can tell later whether they changed.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::error::{Error, Result};
use crate::base::version::Version;

const SIZE_LIMIT: u64 = 64 << 20;

/// The files that were read, and those that were looked for and are missing. Its clones share them.
#[derive(Clone, Debug, Default)]
pub struct Inputs(Arc<Mutex<BTreeMap<PathBuf, Seen>>>);

/// Who may write a file during a run. If a file is noted with several, the last in this list holds.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub enum Writer {
    /// A checker or an interactor names it, and may use it for scratch.
    Helper,
    /// Any write is a change.
    Nobody,
    /// A build script names it, and may write it anew in each build. Only its contents count.
    BuildScript,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
struct Seen {
    /// As each reader found the file. There is at least one.
    versions: Vec<Version>,
    writer: Writer,
    /// Whether it was written while another program, such as Cargo, may have been reading it.
    was_written: bool,
}

impl Inputs {
    /// Reads a file and notes it.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let version = Version::unread(path);
        let bytes = read(path);
        self.note_as(path, version.holding(bytes.as_deref().ok()), Writer::Nobody);
        bytes
    }

    /// Whether a file exists. If it does not, that is noted.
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

    /// Notes a version that the caller has taken.
    pub fn note_as(&self, path: &Path, version: Version, writer: Writer) {
        self.add(path, Seen { versions: vec![version], writer, was_written: false });
    }

    /// Notes a file that another program has read at some time after `start`.
    pub(crate) fn note_since(&self, path: &Path, start: SystemTime) {
        let version = Version::of(path);
        let was_written = version.is_from_after(start);
        self.add(path, Seen { versions: vec![version], writer: Writer::Nobody, was_written });
    }

    /// Adds all that `other` has noted.
    pub fn extend(&self, other: &Inputs) {
        let others = other.seen().clone();
        others.into_iter().for_each(|(path, seen)| self.add(&path, seen));
    }

    /// Reads again each file that an earlier run noted. If all of them hold what they held then,
    /// notes them here and returns true. Otherwise notes nothing.
    pub(crate) fn adopt(&self, earlier: &Inputs) -> bool {
        let now = Inputs::default();
        let is_unchanged = |(path, seen): (&PathBuf, &Seen)| {
            let version = Version::unread(path).holding(read(path).ok().as_deref());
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

    /// A copy with only the files that `is_wanted` picks.
    pub(crate) fn filtered(&self, is_wanted: impl Fn(&Path) -> bool) -> Inputs {
        let copy = Inputs::default();
        copy.extend(self);
        copy.forget(|path, _| !is_wanted(path));
        copy
    }

    /// Drops the files that `is_dropped` picks.
    pub fn forget(&self, is_dropped: impl Fn(&Path, Writer) -> bool) {
        self.seen().retain(|path, seen| !is_dropped(path, seen.writer));
    }

    /// Every file that is noted.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.seen().keys().cloned().collect()
    }

    /// `None` if the file is not noted.
    pub fn writer_of(&self, path: &Path) -> Option<Writer> {
        self.seen().get(path).map(|seen| seen.writer)
    }

    /// Whether this path is noted, or any below it.
    pub fn has_any_at(&self, place: &Path) -> bool {
        self.seen().range(place.to_owned()..).next().is_some_and(|(it, _)| it.starts_with(place))
    }

    /// The files that were written since they were noted. An edit that was undone counts, since a
    /// compiler may have read it.
    pub fn changed(&self) -> Vec<PathBuf> {
        self.paths_where(|path, seen| match seen.writer {
            Writer::BuildScript => seen.is_edited(path),
            _ => seen.was_written || seen.versions.iter().any(|it| !it.is_current(path)),
        })
    }

    /// The files that now hold something else than when they were noted.
    pub fn edited(&self) -> Vec<PathBuf> {
        self.paths_where(|path, seen| seen.is_edited(path))
    }

    fn paths_where(&self, holds: impl Fn(&Path, &Seen) -> bool) -> Vec<PathBuf> {
        let all = self.seen();
        all.iter().filter(|(path, seen)| holds(path, seen)).map(|(path, _)| path.clone()).collect()
    }

    fn add(&self, path: &Path, new: Seen) {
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

    fn seen(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Seen>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Seen {
    fn is_edited(&self, path: &Path) -> bool {
        self.versions.iter().any(|it| !it.has_same_contents(path))
    }
}

/// By contents and not by times, so an edit within one tick of the clock is seen too.
impl Hash for Inputs {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        for (path, seen) in self.seen().iter() {
            (path, seen.versions[0].contents()).hash(hasher);
        }
    }
}

/// A path as it is stored. JSON has no string for a path that is not Unicode.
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
        for (path, seen) in Vec::<(StoredPath, Seen)>::deserialize(deserializer)? {
            match path {
                StoredPath::Text(text) => inputs.add(text.as_ref(), seen),
                StoredPath::Raw(raw) => inputs.add(raw.as_ref(), seen),
            }
        }
        Ok(inputs)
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
