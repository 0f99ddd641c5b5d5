//! Turns file-system events into a list of the files that the user has saved.
//!
//! An event only says where to look. A file counts as saved if it differs from the version that was
//! last seen, which lets the tool exclude its own writes. Symbolic links are followed: the real
//! file is watched, and a save is reported under every path that leads to it.

use super::events::{real, EventSource, Paths};
use crate::project::{Record, Repository};
use anyhow::Result;
use oj_bundler::Version;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;
use walkdir::WalkDir;

/// The longest chain of symbolic links that is followed to find a file's other paths.
const MOST_LINKS: usize = 4;

/// Watches the project, and remembers the last seen version of each file.
pub struct FileTracker {
    events: EventSource,
    /// The last known state of each file, by its path as events report it.
    seen: BTreeMap<PathBuf, Seen>,
    /// For each canonical path, the other paths that lead to it.
    aliases: BTreeMap<PathBuf, Paths>,
    /// The watched files and folders, as Cargo and the records spell them.
    known: Paths,
}

enum Seen {
    File(Version),
    Link { target: PathBuf },
}

impl FileTracker {
    /// Starts watching a workspace's folder.
    pub fn new(root: &Path) -> Result<Self> {
        let (seen, aliases, known) = Default::default();
        let mut files = Self { events: EventSource::new(), seen, aliases, known };
        files.add_root(root);
        files.events.renew_if_due()?;
        Ok(files)
    }

    /// Also watches the folders of the project's current programs, samples and libraries.
    pub fn watch(&mut self, repository: &Repository) -> Result<()> {
        self.add_root(&repository.root);
        let mut folders = library_folders(repository);
        for target in &repository.targets {
            folders.extend([target.dir().into(), target.samples_dir()]);
            folders.extend(target.source.parent().map(Path::to_owned));
        }
        folders.iter().for_each(|folder| self.add_root(folder));
        self.events.renew_if_due()
    }

    /// Also watches the files and test folders in these records, even outside the project.
    pub fn watch_records<'a>(&mut self, records: impl Iterator<Item = &'a Record>) -> Result<()> {
        for Record { files, test_folders } in records {
            let is_among_tests =
                |it: &PathBuf| test_folders.iter().any(|folder| it.starts_with(&folder.path));
            let others = files.paths().into_iter().filter(|it| !is_among_tests(it));
            for path in test_folders.iter().map(|it| it.path.clone()).chain(others) {
                self.add_input(&path);
                self.known.insert(path);
            }
        }
        self.events.renew_if_due()
    }

    /// Waits up to `patience` for a save. Returns the files that were saved or removed, each under
    /// all of its known paths.
    pub fn saved_within(&mut self, patience: Duration) -> Result<Vec<PathBuf>> {
        let places = self.events.next_within(patience)?;
        if places.iter().any(|it| it.is_dir()) {
            // The folder may be new, so start watching it. Files that are already in it have caused
            // no event, and the scan below finds them.
            self.events.renew()?;
        }
        let saved = Vec::from_iter(places.iter().flat_map(|place| self.refresh_below(place)));
        self.events.renew_if_due()?;
        Ok(Vec::from_iter(Paths::from_iter(saved.iter().flat_map(|it| self.names_of(it)))))
    }

    /// Accepts the current content of these files and folders, so that it is not reported as a
    /// save.
    pub fn mark_as_seen(&mut self, places: &[PathBuf]) {
        places.iter().for_each(|place| drop(self.refresh_below(&real(place))));
    }

    fn add_root(&mut self, folder: &Path) {
        self.known.insert(folder.into());
        let real = self.resolve(folder);
        if self.events.add_root(&real) {
            self.record_unseen(&real);
        }
    }

    fn add_input(&mut self, path: &Path) {
        let real = self.resolve(path);
        if self.events.add_input(&real) {
            self.record_unseen(&real);
        }
    }

    /// Returns the canonical form of `path`, and remembers `path` as an alias of it.
    fn resolve(&mut self, path: &Path) -> PathBuf {
        let real = real(path);
        if real != path {
            self.aliases.entry(real.clone()).or_default().insert(path.into());
        }
        real
    }

    /// Records the state of the files at or under `place` that have not been seen before. Known
    /// files are left alone, since the event for a save of theirs may still be on its way.
    fn record_unseen(&mut self, place: &Path) {
        for file in self.files_at(place) {
            if !self.seen.contains_key(&file) {
                self.refresh(&file);
            }
        }
    }

    /// Updates the recorded state of the files at or under `place`, and returns those that changed.
    fn refresh_below(&mut self, place: &Path) -> Vec<PathBuf> {
        let under = self.seen.range(place.to_owned()..).map(|(path, _)| path);
        let mut files = Paths::from_iter(under.take_while(|it| it.starts_with(place)).cloned());
        files.extend(self.files_at(place));
        files.into_iter().filter(|file| self.refresh(file)).collect()
    }

    fn files_at(&self, place: &Path) -> Vec<PathBuf> {
        let walk = WalkDir::new(place).follow_root_links(false).into_iter();
        let entries = walk.filter_entry(|it| self.events.covers(it.path())).flatten();
        let files = entries.filter(|it| !it.file_type().is_dir()).map(walkdir::DirEntry::into_path);
        files.filter(|it| self.events.is_watched(it)).collect()
    }

    /// Records a file's current state, and returns whether it differs from the previous one. If the
    /// file is a link, also starts watching its target.
    fn refresh(&mut self, file: &Path) -> bool {
        if file.is_symlink() {
            let target = real(file);
            let last = self.seen.insert(file.into(), Seen::Link { target: target.clone() });
            if !file.starts_with(&target) {
                self.add_input(file);
            }
            return !matches!(last, Some(Seen::Link { target: last }) if last == target);
        }
        if !file.is_file() {
            return self.seen.remove(file).is_some();
        }
        // Sources are compared by content, since one may be saved twice within a tick of the clock.
        // Tests are too many to read, so only their metadata is compared.
        let is_source = file.extension().is_some_and(|it| it == "rs" || it == "toml");
        let now = if is_source { Version::of(file) } else { Version::unread(file) };
        let last = self.seen.insert(file.into(), Seen::File(now.clone()));
        !matches!(last, Some(Seen::File(last)) if last.is_same_save(&now))
    }

    /// Returns the paths by which Cargo and the records know a file. Its canonical path may not be
    /// among them, as on Windows, where it starts with `\\?\` and would match no program.
    fn names_of(&self, file: &Path) -> Paths {
        let mut names = Paths::from([file.to_owned()]);
        for _ in 0..MOST_LINKS {
            for name in names.clone() {
                for (real, aliases) in
                    name.ancestors().filter_map(|it| self.aliases.get_key_value(it))
                {
                    let rest = name.strip_prefix(real).unwrap_or(&name);
                    names.extend(
                        aliases.iter().map(|it| it.iter().chain(rest).collect::<PathBuf>()),
                    );
                }
            }
        }
        names.retain(|name| name.ancestors().any(|it| self.known.contains(it)));
        names
    }
}

/// Returns the source folders of the workspace's libraries and of its members' path dependencies.
pub fn library_folders(repository: &Repository) -> Paths {
    let Some(any) = repository.targets.first() else { return Paths::new() };
    let mut folders = Paths::new();
    for package in any.workspace.metadata().workspace_packages() {
        let libraries = package.targets.iter().filter(|it| it.is_lib() || it.is_proc_macro());
        folders.extend(libraries.filter_map(|it| Some(it.src_path.parent()?.into())));
        let paths = package.dependencies.iter().filter_map(|it| it.path.as_ref());
        folders.extend(paths.map(|it| it.join("src").into()));
    }
    folders
}
