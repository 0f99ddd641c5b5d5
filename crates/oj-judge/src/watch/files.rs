//! Tells a user's saves from other events, and from the tool's own writes.
//!
//! An event only says where to look. A file counts as saved if it is not as it was last seen.
//! Links are followed: what is watched is the real file, and a save is reported under every name.

use super::saves::{real, Paths, Saves};
use crate::project::{Record, Repository};
use anyhow::Result;
use oj_bundler::Version;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;
use walkdir::WalkDir;

/// How many links are followed, one after another, to find a file's names.
const MOST_LINKS: usize = 4;

pub struct Files {
    saves: Saves,
    /// By paths as events spell them.
    seen: BTreeMap<PathBuf, Seen>,
    /// For a real path, the other paths that lead to it.
    aliases: BTreeMap<PathBuf, Paths>,
    /// The watched files and folders, as Cargo and the records spell them.
    known: Paths,
}

enum Seen {
    File(Version),
    Link { target: PathBuf },
}

impl Files {
    /// Starts to watch a workspace's folder.
    pub fn new(root: &Path) -> Result<Self> {
        let (seen, aliases, known) = Default::default();
        let mut files = Self { saves: Saves::new(), seen, aliases, known };
        files.add_root(root);
        files.saves.renew_if_due()?;
        Ok(files)
    }

    /// Watches the project's folders as they are now.
    pub fn watch(&mut self, repository: &Repository) -> Result<()> {
        self.add_root(&repository.root);
        let mut folders = library_folders(repository);
        for target in &repository.targets {
            folders.extend([target.dir().into(), target.samples_dir()]);
            folders.extend(target.source.parent().map(Path::to_owned));
        }
        folders.iter().for_each(|folder| self.add_root(folder));
        self.saves.renew_if_due()
    }

    /// Watches what these records name, wherever it is.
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
        self.saves.renew_if_due()
    }

    /// The files that have been saved or removed, by all their names. It waits only so long for one.
    pub fn saved_within(&mut self, patience: Duration) -> Result<Vec<PathBuf>> {
        let places = self.saves.next_within(patience)?;
        if places.iter().any(|it| it.is_dir()) {
            // It may be new, and the files that are in it by now have had no event.
            self.saves.renew()?;
        }
        let saved = Vec::from_iter(places.iter().flat_map(|place| self.look_at(place)));
        self.saves.renew_if_due()?;
        Ok(Vec::from_iter(Paths::from_iter(saved.iter().flat_map(|it| self.names_of(it)))))
    }

    /// Takes what is now at these places for no save.
    pub fn pass_over(&mut self, places: &[PathBuf]) {
        places.iter().for_each(|place| drop(self.look_at(&real(place))));
    }

    fn add_root(&mut self, folder: &Path) {
        self.known.insert(folder.into());
        let real = self.resolve(folder);
        if self.saves.add_root(&real) {
            self.look_for_the_first_time(&real);
        }
    }

    fn add_input(&mut self, path: &Path) {
        let real = self.resolve(path);
        if self.saves.add_input(&real) {
            self.look_for_the_first_time(&real);
        }
    }

    /// The real path, for which `path` is remembered as another name.
    fn resolve(&mut self, path: &Path) -> PathBuf {
        let real = real(path);
        if real != path {
            self.aliases.entry(real.clone()).or_default().insert(path.into());
        }
        real
    }

    /// A file that was seen before is left alone, since the event of its save may be on its way.
    fn look_for_the_first_time(&mut self, place: &Path) {
        for file in self.files_at(place) {
            if !self.seen.contains_key(&file) {
                self.has_changed(&file);
            }
        }
    }

    /// The files at or under `place` that are not as they were last seen.
    fn look_at(&mut self, place: &Path) -> Vec<PathBuf> {
        let under = self.seen.range(place.to_owned()..).map(|(path, _)| path);
        let mut files = Paths::from_iter(under.take_while(|it| it.starts_with(place)).cloned());
        files.extend(self.files_at(place));
        files.into_iter().filter(|file| self.has_changed(file)).collect()
    }

    fn files_at(&self, place: &Path) -> Vec<PathBuf> {
        let walk = WalkDir::new(place).follow_root_links(false).into_iter();
        let entries = walk.filter_entry(|it| self.saves.covers(it.path())).flatten();
        let files = entries.filter(|it| !it.file_type().is_dir()).map(walkdir::DirEntry::into_path);
        files.filter(|it| self.saves.is_read(it)).collect()
    }

    /// Looks at a file, and remembers what it finds. The target of a link is watched from now on.
    fn has_changed(&mut self, file: &Path) -> bool {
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
        // A source may be saved twice within one tick of the clock. Tests are too many to read.
        let is_source = file.extension().is_some_and(|it| it == "rs" || it == "toml");
        let now = if is_source { Version::of(file) } else { Version::unread(file) };
        let last = self.seen.insert(file.into(), Seen::File(now.clone()));
        !matches!(last, Some(Seen::File(last)) if last.is_same_save(&now))
    }

    /// The paths by which Cargo and the records know a file. Its real path may be none of them, as
    /// on Windows, where it starts with `\\?\`. No program would be found to own it by that name.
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

/// The folders of the libraries that the user has on disk, as far as the members' manifests tell.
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
