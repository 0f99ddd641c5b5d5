//! Tells whose the saved files are: a solution's, a library's, or nobody's.

use crate::helper::is_rust;
use crate::project::{Repository, Runnable};
use crate::suite;
use crate::text::{printable, shown};
use crate::watch::{has_known_ending, library_folders, Readings, Running};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Files that may bear on any build. `Cargo.lock` is not among them, since builds write it themselves.
const FOR_ALL_BUILDS: [&str; 3] = ["Cargo.toml", ".cargo/config.toml", "rust-toolchain.toml"];

/// Each set has names of programs.
#[derive(Default)]
pub struct Changes {
    /// The solutions whose own code was saved.
    pub code: BTreeSet<String>,
    /// Those whose samples or settings were.
    pub data: BTreeSet<String>,
    /// Whether a library was, or anything else that the solution in focus is built from.
    pub has_library: bool,
    pub renamed: Option<Renamed>,
    /// The programs that were saved and are no solutions.
    unjudged: BTreeSet<String>,
    /// A saved Rust file that is no program's own.
    other_source: Option<PathBuf>,
    /// The solutions whose last verdict rests on a saved file.
    readers: BTreeSet<String>,
}

pub struct Renamed {
    pub from: String,
    pub to: String,
}

/// Whether Cargo would have nothing new to tell of these files.
pub fn are_in_known_programs(saved: &[PathBuf], repository: &Repository) -> bool {
    saved.iter().all(|file| file.exists() && author(file, repository).is_some())
}

/// Whether a written file is worth a look. A helper's scratch file must not stop its own round.
pub fn may_matter(file: &Path, readings: &Readings, running: Option<Running>) -> bool {
    let is_running = running.is_some();
    if file.ends_with("Cargo.lock") || is_running && readings.may_be_written_by_a_round(file) {
        return false;
    }
    let name = Path::new(file.file_name().unwrap_or_default());
    is_rust(file)
        || readings.is_read(file)
        || suite::may_be_test(name)
        || name == Path::new(crate::project::SETTINGS_FILE)
        || is_for_all_builds(file)
        || !is_running && has_known_ending(file) && !readings.is_scratch(file)
}

impl Changes {
    /// If one program has gone just as another came, that is a new name and no save.
    pub fn add_renamed(&mut self, before: &[Runnable], repository: &Repository) {
        let only_in = |these: &[Runnable], those: &[Runnable]| {
            let is_extra = |it: &&Runnable| those.iter().all(|other| other.label != it.label);
            Vec::from_iter(these.iter().filter(is_extra).map(|it| it.label.clone()))
        };
        let now = &repository.targets;
        if let ([from], [to]) = (&only_in(before, now)[..], &only_in(now, before)[..]) {
            self.renamed = Some(Renamed { from: from.clone(), to: to.clone() });
        }
    }

    pub fn add(
        &mut self,
        saved: &[PathBuf],
        repository: &Repository,
        readings: &Readings,
        focus: Option<&str>,
    ) {
        for file in saved {
            let readers = Vec::from_iter(readings.readers(file));
            let is_in_focus = focus.is_some_and(|it| readers.contains(&it));
            let is_renamed =
                |it: &Runnable| self.renamed.as_ref().is_some_and(|new| new.to == it.label);
            match (author(file, repository), keeper(file, repository)) {
                // `listen` may be running in another terminal.
                (Some(it), _) | (None, Some(it)) if it.is_as_it_arrived() => continue,
                (Some(it), _) | (None, Some(it)) if is_renamed(it) => {}
                // Deleting another solution's code is not working on it.
                (Some(_), _) | (None, None) if !file.exists() && !is_in_focus => {}
                (Some(it), _) if it.is_problem() => drop(self.code.insert(it.label.clone())),
                (Some(_), _) if is_in_focus => self.has_library = true,
                (Some(it), _) => drop(self.unjudged.insert(it.label.clone())),
                (None, Some(it)) => {
                    self.data.insert(it.label.clone());
                    self.has_library |= is_in_focus && focus != Some(&it.label);
                }
                (None, None) => {
                    self.has_library |=
                        is_in_focus || is_for_all_builds(file) || is_in_library(file, repository);
                    if is_rust(file) {
                        self.other_source = Some(file.clone());
                    }
                }
            }
            self.readers.extend(readers.into_iter().map(String::from));
        }
    }

    /// The solutions whose verdicts no longer hold.
    pub fn outdated(&self) -> impl Iterator<Item = &String> {
        self.code.iter().chain(&self.data).chain(&self.readers)
    }

    /// A line for saves that have led to no round. `None` if they were not of code.
    pub fn why_not_judged(&self, focus: Option<&str>) -> Option<String> {
        let names = Vec::from_iter(self.unjudged.iter().map(String::as_str)).join(", ");
        match self.unjudged.len() {
            0 => {}
            1 => return Some(format!("{names} has no samples, so it is not judged")),
            _ => return Some(format!("{names} have no samples, so they are not judged")),
        }
        let file = self.other_source.as_ref().map(|file| printable(&shown(file)));
        let file = file.or(self.has_library.then(|| "a manifest or a setting".into()))?;
        Some(match focus {
            Some(focus) if self.has_library => {
                format!("{focus} is gone; save a solution to judge it")
            }
            Some(focus) => format!("{file} is not part of {focus}, so nothing is judged"),
            None => format!("{file} was saved, but no solution has been yet, so nothing is judged"),
        })
    }
}

fn is_for_all_builds(file: &Path) -> bool {
    FOR_ALL_BUILDS.iter().any(|it| file.ends_with(it))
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

fn is_in_library(file: &Path, repository: &Repository) -> bool {
    // What is left of a program that has gone is no library's.
    let holds =
        |folder: &PathBuf| file.starts_with(folder) && !file.starts_with(folder.join("bin"));
    is_rust(file) && (file.ends_with("build.rs") || library_folders(repository).iter().any(holds))
}
