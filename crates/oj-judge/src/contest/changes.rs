//! Classifies saved files: each belongs to a solution, to a library, or to nothing that is judged.

use crate::helper::is_rust;
use crate::project::{Repository, Runnable};
use crate::suite;
use crate::text::{printable, shown};
use crate::watch::{has_known_ending, library_folders, Dependencies, Running};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Files that may affect any build. `Cargo.lock` is left out, since builds write it themselves.
const FOR_ALL_BUILDS: [&str; 3] = ["Cargo.toml", ".cargo/config.toml", "rust-toolchain.toml"];

/// What a group of saves has changed. The sets hold the labels of programs.
#[derive(Default)]
pub struct Changes {
    /// The solutions whose own code was saved.
    pub code: BTreeSet<String>,
    /// The solutions whose samples or settings were saved.
    pub data: BTreeSet<String>,
    /// Whether a library was saved, or any other file that the solution in focus is built from.
    pub has_library: bool,
    pub renamed: Option<Renamed>,
    /// The saved programs that are not solutions.
    unjudged: BTreeSet<String>,
    /// A saved Rust file that belongs to no program.
    other_source: Option<PathBuf>,
    /// The solutions whose last verdict depends on a saved file.
    readers: BTreeSet<String>,
}

pub struct Renamed {
    pub from: String,
    pub to: String,
}

/// Returns whether all the files exist and are code of known programs. If so, there is no need to
/// reload the project with Cargo.
pub fn are_in_known_programs(saved: &[PathBuf], repository: &Repository) -> bool {
    saved.iter().all(|file| file.exists() && code_owner(file, repository).is_some())
}

/// Returns whether a written file may affect a verdict. A scratch file that a helper writes must
/// not count, because it would then cancel the helper's own round.
pub fn may_matter(file: &Path, dependencies: &Dependencies, running: Option<Running>) -> bool {
    let is_running = running.is_some();
    if file.ends_with("Cargo.lock") || is_running && dependencies.may_be_written_by_a_round(file) {
        return false;
    }
    let name = Path::new(file.file_name().unwrap_or_default());
    is_rust(file)
        || dependencies.is_read(file)
        || suite::may_be_test(name)
        || name == Path::new(crate::project::SETTINGS_FILE)
        || is_for_all_builds(file)
        || !is_running && has_known_ending(file) && !dependencies.is_scratch(file)
}

impl Changes {
    /// Records a rename if exactly one program has disappeared and one has appeared. The files
    /// under the new name then do not count as saved.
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

    /// Classifies the saved files. `focus` is the solution that the user is working on.
    pub fn add(
        &mut self,
        saved: &[PathBuf],
        repository: &Repository,
        dependencies: &Dependencies,
        focus: Option<&str>,
    ) {
        for file in saved {
            let readers = Vec::from_iter(dependencies.readers(file));
            let is_in_focus = focus.is_some_and(|it| readers.contains(&it));
            let is_renamed =
                |it: &Runnable| self.renamed.as_ref().is_some_and(|new| new.to == it.label);
            match (code_owner(file, repository), data_owner(file, repository)) {
                // The user has not saved this solution yet. A `listen` in another terminal may have
                // created it.
                (Some(it), _) | (None, Some(it)) if it.is_unedited() => continue,
                (Some(it), _) | (None, Some(it)) if is_renamed(it) => {}
                // Deleting another solution's code does not count as working on it.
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

    /// Returns the solutions whose verdicts no longer hold.
    pub fn outdated(&self) -> impl Iterator<Item = &String> {
        self.code.iter().chain(&self.data).chain(&self.readers)
    }

    /// Returns a message that explains why the saves started no round. Returns `None` if they
    /// touched no code and nothing that builds depend on.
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

/// Returns the program that has this file as its own code.
fn code_owner<'a>(file: &Path, repository: &'a Repository) -> Option<&'a Runnable> {
    let owners = repository.targets.iter().filter(|it| it.has_code_in(file));
    owners.max_by_key(|it| (it.source == file, it.source.components().count()))
}

/// Returns the solution that has this file among its samples, or as the manifest of its own
/// package.
fn data_owner<'a>(file: &Path, repository: &'a Repository) -> Option<&'a Runnable> {
    let keeps = |it: &&Runnable| {
        let has_own_package = it.is_main && it.dir() != repository.root;
        file.starts_with(it.samples_dir()) || has_own_package && it.package.manifest_path == file
    };
    let owners = repository.targets.iter().filter(keeps);
    owners.max_by_key(|it| it.samples_dir().components().count()).filter(|it| it.is_problem())
}

fn is_in_library(file: &Path, repository: &Repository) -> bool {
    // A file under `bin` is left from a deleted program, and is not part of the library.
    let holds =
        |folder: &PathBuf| file.starts_with(folder) && !file.starts_with(folder.join("bin"));
    is_rust(file) && (file.ends_with("build.rs") || library_folders(repository).iter().any(holds))
}
