//! Lists the files that may be tests, through subfolders, zip files and packages.

use super::archive::Unpacked;
use super::names::{as_text, is_never_a_test, needs_no_mention};
use super::package::Package;
use super::pairing::{read_name, Side};
use crate::session;
use crate::text::shown;
use anyhow::{bail, ensure, Context, Result};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::TempDir;
use walkdir::WalkDir;

pub const MOST_TESTS: usize = 100_000;

/// A zip file may hold itself.
const DEEPEST_ZIP: usize = 4;

/// Archives that are not read. What they hold may be tests, so they are named as skipped.
const OTHER_ARCHIVES: &str = "7z bz2 gz rar tar tgz xz zst";

#[derive(Default)]
pub struct Listing {
    pub files: Vec<Listed>,
    pub packages: Vec<Package>,
    /// What may hold tests, and cannot be read.
    pub unread: Vec<String>,
    /// The folders that zip files were unpacked in.
    pub temporary: Vec<Arc<TempDir>>,
    unpacked: Unpacked,
    inputs: usize,
}

pub struct Listed {
    pub path: PathBuf,
    /// Its path among the tests, with `/` between the parts.
    pub name: String,
    /// What messages call it.
    pub title: String,
    pub is_temporary: bool,
}

/// A file or a folder to list.
#[derive(Clone)]
pub struct Place {
    pub path: PathBuf,
    /// What the names of its files start with.
    name: String,
    pub title: String,
    zips_round_it: usize,
}

impl Place {
    pub fn new(path: &Path, name: &str) -> Self {
        let title = shown(path);
        Self { path: path.into(), name: name.into(), title, zips_round_it: 0 }
    }

    fn below(&self, path: &Path) -> Self {
        let parts = path.strip_prefix(&self.path).unwrap_or(path).iter().map(as_text);
        let parts: Vec<_> = parts.collect();
        let join = |start: &str| {
            let all = [start].into_iter().chain(parts.iter().map(AsRef::as_ref));
            Vec::from_iter(all.filter(|it| !it.is_empty())).join("/")
        };
        Self { path: path.into(), name: join(&self.name), title: join(&self.title), ..*self }
    }
}

impl Listing {
    /// Adds a folder or a zip file. `is_left_out` is asked of each thing below it.
    pub fn add(&mut self, place: &Place, is_left_out: &dyn Fn(&Path) -> bool) -> Result<()> {
        let walk = WalkDir::new(&place.path).follow_links(true).sort_by_file_name().into_iter();
        let mut walk = walk.filter_entry(|entry| {
            entry.depth() == 0 || !is_hidden(entry.file_name()) && !is_left_out(entry.path())
        });
        while let Some(entry) = walk.next() {
            let entry = match entry {
                // Some editors mark a file that is open by a hidden link to nothing.
                Err(error) if error.path().is_some_and(needs_no_mention) => continue,
                entry => entry.with_context(|| format!("cannot read {}", place.title))?,
            };
            let here = place.below(entry.path());
            if !entry.file_type().is_dir() {
                self.add_file(here)?;
            } else if let Some(package) = Package::at(&here) {
                walk.skip_current_dir();
                self.add_package(package)?;
            }
        }
        Ok(())
    }

    fn add_package(&mut self, package: Package) -> Result<()> {
        for path in package.data()? {
            // A Kattis package's `data` is left out of the names.
            let in_names = package.place.path.join(path.file_name().unwrap_or_default());
            let place =
                Place { name: package.place.below(&in_names).name, ..package.place.below(&path) };
            self.add(&place, &|path| package.leaves_out(path))?;
        }
        self.packages.push(package);
        Ok(())
    }

    fn add_file(&mut self, file: Place) -> Result<()> {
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
            let Place { path, name, title, zips_round_it } = file;
            self.files.push(Listed { path, name, title, is_temporary: zips_round_it > 0 });
        }
        Ok(())
    }

    fn add_zip(&mut self, zip: &Place) -> Result<()> {
        let title = &zip.title;
        ensure!(zip.zips_round_it < DEEPEST_ZIP, "{title} is inside {DEEPEST_ZIP} other zip files");
        let folder = Arc::new(session::temporary_folder()?);
        self.temporary.push(folder.clone());
        let broken_links = self.unpacked.add(&zip.path, folder.path());
        let broken_links = broken_links.with_context(|| format!("cannot unpack {title}"))?;
        let root = Place {
            path: folder.path().into(),
            zips_round_it: zip.zips_round_it + 1,
            ..zip.clone()
        };
        let links = broken_links.iter().filter(|link| !needs_no_mention(link));
        self.unread.extend(links.map(|link| root.below(link).title));

        // Most have one folder round all the rest, which would only lengthen each name.
        let entries: Vec<_> = root.path.read_dir()?.collect::<Result<_, _>>()?;
        let is_wrapper =
            |path: &Path| path.is_dir() && !path.ends_with("in") && !path.ends_with("out");
        match &entries[..] {
            [only] if is_wrapper(&only.path()) => {
                self.add(&Place { name: root.name.clone(), ..root.below(&only.path()) }, &|_| false)
            }
            _ => self.add(&root, &|_| false),
        }
    }
}

pub fn is_hidden(name: &OsStr) -> bool {
    name.to_string_lossy().starts_with('.') || name == "__MACOSX" || name == "__pycache__"
}

/// `endings` have spaces between them.
pub fn has_ending(path: &Path, endings: &str) -> bool {
    path.extension()
        .is_some_and(|found| endings.split_whitespace().any(|it| found.eq_ignore_ascii_case(it)))
}
