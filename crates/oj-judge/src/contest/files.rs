//! Tells a user's saves from other events, and from the tool's own writes.
//!
//! An event only says where to look. A file counts as saved if it is not as it was last seen.

use super::changes::library_folders;
use crate::project::Repository;
use crate::watch::{real, Paths, Saves};
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use walkdir::WalkDir;

pub struct Files {
    saves: Saves,
    /// By paths as events spell them.
    seen: BTreeMap<PathBuf, Version>,
    /// The folders that are watched, as events spell them and as Cargo does.
    spellings: BTreeMap<PathBuf, PathBuf>,
}

#[derive(PartialEq)]
struct Version {
    modified: Option<SystemTime>,
    bytes: u64,
    /// Of a source, which may be saved twice within one tick of the clock.
    hash: Option<u64>,
}

impl Files {
    pub fn of(repository: &Repository) -> Result<Self> {
        let mut files =
            Self { saves: Saves::new(), seen: BTreeMap::new(), spellings: BTreeMap::new() };
        files.watch(repository, &Paths::new())?;
        Ok(files)
    }

    /// Watches the project's folders as they are now, and `inputs` wherever they are.
    pub fn watch(&mut self, repository: &Repository, inputs: &Paths) -> Result<()> {
        let packages = repository.targets.iter().map(|it| it.dir().to_owned());
        let mut roots = Paths::from_iter(packages.chain(library_folders(repository)));
        roots.retain(|it| !it.starts_with(&repository.root));
        roots.insert(repository.root.clone());
        let watched = self.saves.watch(&roots, inputs);
        for root in roots {
            if self.spellings.insert(real(&root), root.clone()).is_none() {
                self.look_at(&real(&root));
            }
        }
        watched
    }

    /// The files that have been saved or removed, as Cargo spells them. It waits only so long for one.
    pub fn saved_within(&mut self, patience: Duration) -> Result<Vec<PathBuf>> {
        let places = self.saves.next_within(patience)?;
        if places.iter().any(|it| it.is_dir()) {
            // It may be new, and the files that are in it by now have had no event.
            self.saves.watch(&Paths::new(), &Paths::new())?;
        }
        let saved = Paths::from_iter(places.iter().flat_map(|place| self.look_at(place)));
        Ok(saved.iter().map(|it| self.as_by_cargo(it)).collect())
    }

    /// Takes what is now at these places for no save.
    pub fn pass_over(&mut self, places: &[PathBuf]) {
        places.iter().for_each(|place| drop(self.look_at(&real(place))));
    }

    /// These paths as `saved_within` would give them.
    pub fn spelled<'a>(&'a self, paths: &'a Paths) -> impl Iterator<Item = PathBuf> + 'a {
        paths.iter().map(|it| self.as_by_cargo(&real(it)))
    }

    /// The files at or under `place` that are not as they were last seen.
    fn look_at(&mut self, place: &Path) -> Vec<PathBuf> {
        let under = self.seen.range(place.to_owned()..).map(|(path, _)| path);
        let mut files = Paths::from_iter(under.take_while(|it| it.starts_with(place)).cloned());
        let entries =
            WalkDir::new(place).into_iter().filter_entry(|it| self.saves.covers(it.path()));
        let found = entries.flatten().map(walkdir::DirEntry::into_path);
        files.extend(found.filter(|it| self.saves.is_read(it) && !is_an_editors(it)));
        let has_changed = |file: &PathBuf| match Version::of(file) {
            Some(now) if self.seen.get(file) == Some(&now) => false,
            Some(now) => {
                self.seen.insert(file.clone(), now);
                true
            }
            None => self.seen.remove(file).is_some(),
        };
        files.into_iter().filter(has_changed).collect()
    }

    fn as_by_cargo(&self, path: &Path) -> PathBuf {
        let respelled =
            |(real, own): (&PathBuf, &PathBuf)| Some(own.join(path.strip_prefix(real).ok()?));
        self.spellings.iter().find_map(respelled).unwrap_or(path.into())
    }
}

impl Version {
    fn of(path: &Path) -> Option<Self> {
        let file = path.metadata().ok().filter(|it| it.is_file())?;
        let is_source = path.extension().is_some_and(|it| it == "rs");
        let hash = is_source.then(|| oj_bundler::hash(std::fs::read(path).ok()));
        Some(Self { modified: file.modified().ok(), bytes: file.len(), hash })
    }
}

/// A swap file, a lock or a backup.
fn is_an_editors(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(['.', '#']) || name.ends_with('~') || name == "Cargo.lock"
}
