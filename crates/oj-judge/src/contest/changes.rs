//! Tells whose the saved files are: a solution's, a library's, or nobody's.

use crate::project::{Repository, Runnable};
use crate::suite;
use crate::watch::has_known_ending;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Files that bear on every build. `Cargo.lock` is not among them, since builds write it themselves.
const FOR_ALL_BUILDS: [&str; 3] = ["Cargo.toml", ".cargo/config.toml", "rust-toolchain.toml"];

/// The files and folders that each solution's rounds have read.
pub type Reading = BTreeMap<String, BTreeSet<PathBuf>>;

/// Each set has names of programs.
#[derive(Default)]
pub struct Changes {
    /// The solutions whose own code was saved or removed.
    pub code: BTreeSet<String>,
    /// Those whose samples or settings were.
    pub data: BTreeSet<String>,
    /// Whether a library was, or anything else that the solution in focus is built from.
    pub has_library: bool,
    /// The programs that were saved and are no solutions.
    pub unjudged: BTreeSet<String>,
    /// The solutions whose last verdict rests on a saved file.
    readers: BTreeSet<String>,
}

/// Whether Cargo would have nothing new to tell of these files.
pub fn are_in_known_programs(saved: &[PathBuf], repository: &Repository) -> bool {
    saved.iter().all(|file| file.exists() && author(file, repository).is_some())
}

/// Whether it is named as code, settings or a test is, or a round has read it by its name.
pub fn is_surely_read(file: &Path, reading: &Reading) -> bool {
    let (side, _) = suite::read_name(&file.file_name().unwrap_or_default().to_string_lossy());
    has_known_ending(file) || side.is_some() || reading.values().any(|read| read.contains(file))
}

impl Changes {
    pub fn add_removed(&mut self, saved: &[PathBuf], repository: &Repository) {
        let is_removed = |it: &&Runnable| saved.contains(&it.source) && !it.source.exists();
        self.code.extend(repository.targets.iter().filter(is_removed).map(|it| it.label.clone()));
    }

    pub fn add(
        &mut self,
        saved: &[PathBuf],
        repository: &Repository,
        reading: &Reading,
        focus: Option<&str>,
    ) {
        for file in saved {
            let is_for_all = FOR_ALL_BUILDS.iter().any(|it| file.ends_with(it));
            let readers = reading
                .iter()
                .filter(|(_, read)| is_for_all || file.ancestors().any(|it| read.contains(it)));
            let readers = Vec::from_iter(readers.map(|(name, _)| name.as_str()));
            let is_in_focus = focus.is_some_and(|it| readers.contains(&it));
            match (author(file, repository), keeper(file, repository)) {
                // `listen` may be running in another terminal.
                (Some(it), _) | (None, Some(it)) if it.is_as_it_arrived() => continue,
                (Some(it), _) if it.is_problem() => drop(self.code.insert(it.label.clone())),
                (Some(_), _) if is_in_focus => self.has_library = true,
                (Some(it), _) => drop(self.unjudged.insert(it.label.clone())),
                (None, Some(it)) => {
                    self.data.insert(it.label.clone());
                    continue;
                }
                (None, None) => {
                    self.has_library |= is_in_focus || is_for_all || is_in_library(file, repository)
                }
            }
            self.readers.extend(readers.into_iter().map(String::from));
        }
    }

    /// The solutions whose verdicts no longer hold.
    pub fn outdated(&self) -> impl Iterator<Item = &String> {
        self.code.iter().chain(&self.data).chain(&self.readers)
    }
}

/// The program that has this file as its own code.
fn author<'a>(file: &Path, repository: &'a Repository) -> Option<&'a Runnable> {
    let authors = repository.targets.iter().filter(|it| it.has_code_in(file));
    authors.max_by_key(|it| (it.source == file, it.source.components().count()))
}

/// The solution that has this file among its samples, or as the manifest of a package of its own.
fn keeper<'a>(file: &Path, repository: &'a Repository) -> Option<&'a Runnable> {
    let keeps = |it: &&Runnable| {
        let has_own_package = it.is_main && it.dir() != repository.root;
        file.starts_with(it.samples_dir()) || has_own_package && it.package.manifest_path == file
    };
    let keepers = repository.targets.iter().filter(keeps);
    keepers.max_by_key(|it| it.samples_dir().components().count()).filter(|it| it.is_problem())
}

/// The folders of the libraries that the user has on disk, as far as the members' manifests tell.
pub fn library_folders(repository: &Repository) -> BTreeSet<PathBuf> {
    let Some(any) = repository.targets.first() else { return BTreeSet::new() };
    let mut folders = BTreeSet::new();
    for package in any.workspace.metadata().workspace_packages() {
        let libraries = package.targets.iter().filter(|it| it.is_lib() || it.is_proc_macro());
        folders.extend(libraries.filter_map(|it| Some(it.src_path.parent()?.into())));
        let paths = package.dependencies.iter().filter_map(|it| it.path.as_ref());
        folders.extend(paths.map(|it| it.join("src").into()));
    }
    folders
}

fn is_in_library(file: &Path, repository: &Repository) -> bool {
    let is_rust = file.extension().is_some_and(|it| it == "rs");
    // What is left of a program that has gone is no library's.
    let holds =
        |folder: &PathBuf| file.starts_with(folder) && !file.starts_with(folder.join("bin"));
    is_rust && (file.ends_with("build.rs") || library_folders(repository).iter().any(holds))
}
