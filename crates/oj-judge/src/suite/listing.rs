//! Lists the files that may be tests, searching subfolders, zip files and packages.

use super::names::{as_text, is_never_a_test, needs_no_mention};
use super::package::Package;
use super::pairing::{read_name, Side};
use super::unzip::Unpacked;
use super::{LineEnds, Origin, Programs, Test};
use crate::session;
use crate::text::shown;
use anyhow::{bail, ensure, Context, Result};
use oj_bundler::Inputs;
use same_file::is_same_file;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::TempDir;
use walkdir::WalkDir;

pub const MOST_TESTS: usize = 100_000;

/// The limit on nested zip files. Without it, a zip file that contains itself would never end.
const DEEPEST_ZIP: usize = 4;

/// The extensions of archives that are not unpacked. They may hold tests, so the user is told that
/// they were skipped.
const OTHER_ARCHIVES: &str = "7z bz2 gz rar tar tgz xz zst";

/// Everything that has been found so far in the places that hold a solution's tests.
#[derive(Default)]
pub struct Listing {
    /// The plain files, which are yet to be paired into tests.
    pub files: Vec<ListedFile>,
    /// The packages that were found and have not been read yet.
    pub packages: Vec<Package>,
    /// The tests that a package defines itself, which need no pairing.
    pub tests: Vec<Test>,
    /// The programs that come with the package's tests, if the package is from an archive.
    pub programs: Option<Programs>,
    /// The answer files in a package that have no input.
    pub lone_answers: Vec<String>,
    /// The broken symbolic links among the tests, each with its name in messages.
    pub broken_links: BTreeMap<PathBuf, String>,
    /// Whether a package was unpacked directly into the solution's samples folder.
    pub has_package_among_samples: bool,
    /// A handle to the run's record, in which the files that are read get noted.
    pub recorded: Inputs,
    /// The solution's own folder of samples.
    own: PathBuf,
    /// The empty files that were written in place of broken links in zip files.
    broken_link_files: BTreeSet<PathBuf>,
    /// The names, for messages, of files that may hold tests but cannot be used.
    pub unread: Vec<String>,
    /// The temporary folders that hold listed files. Each is deleted when it is dropped.
    pub temporary: Vec<Arc<TempDir>>,
    unpacked: Unpacked,
    /// How many of the files are named like inputs.
    inputs: usize,
}

pub struct ListedFile {
    pub path: PathBuf,
    /// The file's path relative to the tests, with `/` as the separator.
    pub name: String,
    /// The file's name in messages.
    pub title: String,
    pub is_temporary: bool,
}

/// A file or a folder to list, with the names that tests and messages use for it. These differ from
/// its path when it was unpacked from a zip file.
#[derive(Clone)]
pub struct Location {
    pub path: PathBuf,
    /// The path relative to the tests. For a folder, the names of the files in it start with this.
    pub name: String,
    pub title: String,
    /// How many zip files it was unpacked from, one inside another.
    zip_depth: usize,
}

impl Location {
    pub fn new(path: &Path, name: &str) -> Self {
        let title = shown(path);
        Self { path: path.into(), name: name.into(), title, zip_depth: 0 }
    }

    /// Like `below`, but the subfolder does not become part of the tests' names.
    pub fn unnamed(&self, path: &Path) -> Self {
        Self { name: self.name.clone(), ..self.below(path) }
    }

    /// Returns the location of `path`, which is inside this folder.
    pub fn below(&self, path: &Path) -> Self {
        let parts = path.strip_prefix(&self.path).unwrap_or(path).iter().map(as_text);
        let parts: Vec<_> = parts.collect();
        let join = |start: &str| {
            let all = [start].into_iter().chain(parts.iter().map(AsRef::as_ref));
            Vec::from_iter(all.filter(|it| !it.is_empty())).join("/")
        };
        Self { path: path.into(), name: join(&self.name), title: join(&self.title), ..*self }
    }
}

impl From<Location> for ListedFile {
    fn from(Location { path, name, title, zip_depth }: Location) -> Self {
        Self { path, name, title, is_temporary: zip_depth > 0 }
    }
}

impl Listing {
    pub fn new(own: PathBuf, recorded: Inputs) -> Self {
        Self { own, recorded, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.files.iter().all(|file| needs_no_mention(&file.path)) && self.packages.is_empty()
    }

    /// Lists a folder or a zip file recursively, skipping the paths for which `is_left_out` is
    /// true. A package is not entered, but added to `packages`.
    pub fn add(&mut self, place: &Location, is_left_out: &dyn Fn(&Path) -> bool) -> Result<()> {
        let walk = WalkDir::new(&place.path).follow_links(true).sort_by_file_name().into_iter();
        let mut walk = walk.filter_entry(|entry| {
            entry.depth() == 0 || !is_hidden(entry.file_name()) && !is_left_out(entry.path())
        });
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Err(error) if error.path().is_some_and(|it| self.is_broken_link(it)) => {
                    if let Some(link) = error.path().filter(|it| !is_left_out(it)) {
                        self.add_file(place.below(link))?;
                    }
                    continue;
                }
                Err(error) if error.path().is_some_and(needs_no_mention) => continue,
                entry => entry.with_context(|| format!("cannot read {}", place.title))?,
            };
            let here = place.below(entry.path());
            if !entry.file_type().is_dir() {
                self.add_file(here)?;
            } else if let Some(package) = Package::at(&here) {
                walk.skip_current_dir();
                self.add_package(package, is_left_out)?;
            }
        }
        Ok(())
    }

    /// Adds a test that a package defines, and returns it. If one of its files is a broken link,
    /// notes that and returns `None`.
    pub fn add_test(
        &mut self,
        name: String,
        input: &Location,
        answer: Option<&Location>,
    ) -> Result<Option<&mut Test>> {
        let files = [input].into_iter().chain(answer);
        let links = Vec::from_iter(files.filter(|file| self.is_broken_link(&file.path)));
        if !links.is_empty() {
            links.into_iter().for_each(|link| self.skip(link));
            return Ok(None);
        }
        for file in [input].into_iter().chain(answer).filter(|file| file.path.exists()) {
            ensure!(file.path.is_file(), "cannot read {}: it is not a regular file", file.title);
        }
        ensure!(self.tests.len() < MOST_TESTS, "the tests are over the limit of {MOST_TESTS}");
        self.tests.push(Test {
            name,
            input: input.path.clone(),
            answer: answer.map(|it| it.path.clone()),
            ends: LineEnds::Exact,
            origin: Origin::Plain,
            is_temporary: input.zip_depth > 0,
            may_score_zero: false,
        });
        Ok(self.tests.last_mut())
    }

    /// Notes a file that belongs to no test, so that the user is told about it.
    pub fn skip(&mut self, file: &Location) {
        if self.is_broken_link(&file.path) {
            self.broken_links.insert(file.path.clone(), file.title.clone());
        } else {
            self.unread.push(file.title.clone());
        }
    }

    /// Returns whether a path is a broken symbolic link, on disk or in a zip file.
    pub fn is_broken_link(&self, path: &Path) -> bool {
        self.broken_link_files.contains(path) || path.is_symlink() && !path.exists()
    }

    /// Adds a package to be read later. If it shares its folder with the solution's samples, or
    /// keeps its tests loose, the other files in that folder are listed too.
    fn add_package(&mut self, package: Package, is_left_out: &dyn Fn(&Path) -> bool) -> Result<()> {
        let Location { path, title, .. } = &package.place;
        let is_among_samples = is_same_file(path, &self.own).unwrap_or(false);
        self.has_package_among_samples |= is_among_samples;
        if is_among_samples || package.has_loose_tests() {
            let entries = path.read_dir().with_context(|| format!("cannot read {title}"))?;
            let paths = entries.map(|it| Ok(it?.path())).collect::<Result<BTreeSet<_>>>()?;
            for path in paths {
                let is_hidden = path.file_name().is_some_and(is_hidden);
                if !is_hidden && !package.owns(&path) && !is_left_out(&path) {
                    self.add(&package.place.below(&path), is_left_out)?;
                }
            }
        }
        self.packages.push(package);
        Ok(())
    }

    fn add_file(&mut self, file: Location) -> Result<()> {
        if self.is_broken_link(&file.path) {
            // Some editors lock an open file with a hidden broken link, which is not worth a
            // warning.
            if !is_never_a_test(&file.path) {
                self.skip(&file);
                // The link still takes part in pairing, so that the test's other file is not
                // reported as a stray.
                self.files.push(file.into());
            }
            return Ok(());
        }
        if has_ending(&file.path, "zip") {
            return self.add_zip(&file);
        }
        if has_ending(&file.path, OTHER_ARCHIVES) {
            self.unread.push(file.title);
        } else if !is_never_a_test(&file.path)
            && (file.path.is_file() || !needs_no_mention(&file.path))
        {
            ensure!(file.path.is_file(), "cannot read {}: it is not a regular file", file.title);
            let name = file.path.file_name().unwrap_or_default().to_string_lossy();
            self.inputs += usize::from(read_name(&name).0 == Some(Side::Input));
            if self.inputs > MOST_TESTS || self.files.len() > 4 * MOST_TESTS {
                bail!("at {}, the tests are over the limit of {MOST_TESTS}", file.title);
            }
            self.files.push(file.into());
        }
        Ok(())
    }

    fn add_zip(&mut self, zip: &Location) -> Result<()> {
        let title = &zip.title;
        ensure!(zip.zip_depth < DEEPEST_ZIP, "{title} is inside {DEEPEST_ZIP} other zip files");
        let folder = Arc::new(session::temporary_folder()?);
        self.temporary.push(folder.clone());
        let links = self.unpacked.add(&zip.path, folder.path());
        let links = links.with_context(|| format!("cannot unpack {title}"))?;
        let root =
            Location { path: folder.path().into(), zip_depth: zip.zip_depth + 1, ..zip.clone() };
        self.unread.extend(links.to_folders.iter().map(|link| root.below(link).title));
        self.broken_link_files.extend(links.to_nothing.iter().map(|link| root.path.join(link)));

        // Most zip files wrap everything in one folder, which would only lengthen each test's name.
        let entries: Vec<_> = root.path.read_dir()?.collect::<Result<_, _>>()?;
        let is_wrapper =
            |path: &Path| path.is_dir() && !path.ends_with("in") && !path.ends_with("out");
        match &entries[..] {
            [only] if is_wrapper(&only.path()) && Package::at(&root).is_none() => {
                self.add(&root.unnamed(&only.path()), &|_| false)
            }
            _ => self.add(&root, &|_| false),
        }
    }
}

pub fn is_hidden(name: &OsStr) -> bool {
    name.to_string_lossy().starts_with('.') || name == "__MACOSX" || name == "__pycache__"
}

/// Returns whether the path's extension, in any letter case, is in the space-separated `endings`.
pub fn has_ending(path: &Path, endings: &str) -> bool {
    path.extension()
        .is_some_and(|found| endings.split_whitespace().any(|it| found.eq_ignore_ascii_case(it)))
}
