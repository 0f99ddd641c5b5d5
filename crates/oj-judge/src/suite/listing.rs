//! Lists the files that may be tests, through subfolders, zip files and packages.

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

/// A zip file may hold itself.
const DEEPEST_ZIP: usize = 4;

/// Archives that are not read. What they hold may be tests, so they are named as skipped.
const OTHER_ARCHIVES: &str = "7z bz2 gz rar tar tgz xz zst";

#[derive(Default)]
pub struct Listing {
    pub files: Vec<Listed>,
    /// The packages that were found, and are yet to be read.
    pub packages: Vec<Package>,
    /// The tests that a package has named, which need no pairing.
    pub tests: Vec<Test>,
    /// The programs that come with those tests, if they are an archive's.
    pub programs: Option<Programs>,
    /// The answers in a package that have no input.
    pub lone_answers: Vec<String>,
    /// The links to nothing among the tests, with what messages call them.
    pub broken_links: BTreeMap<PathBuf, String>,
    /// Whether a package shares its top folder with the solution's own samples.
    pub has_package_among_samples: bool,
    /// The files in the run's record.
    pub recorded: Inputs,
    /// The solution's own folder of samples.
    own: PathBuf,
    /// The empty files that stand for zip files' links to nothing.
    stand_ins: BTreeSet<PathBuf>,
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
    pub name: String,
    pub title: String,
    zips_round_it: usize,
}

impl Place {
    pub fn new(path: &Path, name: &str) -> Self {
        let title = shown(path);
        Self { path: path.into(), name: name.into(), title, zips_round_it: 0 }
    }

    /// A folder below this one that is left out of the names of tests.
    pub fn unnamed(&self, path: &Path) -> Self {
        Self { name: self.name.clone(), ..self.below(path) }
    }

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

impl From<Place> for Listed {
    fn from(Place { path, name, title, zips_round_it }: Place) -> Self {
        Self { path, name, title, is_temporary: zips_round_it > 0 }
    }
}

impl Listing {
    pub fn new(own: PathBuf, recorded: Inputs) -> Self {
        Self { own, recorded, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.files.iter().all(|file| needs_no_mention(&file.path)) && self.packages.is_empty()
    }

    /// Adds a folder or a zip file. `is_left_out` is asked of each thing below it.
    pub fn add(&mut self, place: &Place, is_left_out: &dyn Fn(&Path) -> bool) -> Result<()> {
        let walk = WalkDir::new(&place.path).follow_links(true).sort_by_file_name().into_iter();
        let mut walk = walk.filter_entry(|entry| {
            entry.depth() == 0 || !is_hidden(entry.file_name()) && !is_left_out(entry.path())
        });
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Err(error) if error.path().is_some_and(|it| self.leads_nowhere(it)) => {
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

    /// Adds a test that a package names, and returns it. One with a link to nothing is left out.
    pub fn add_test(
        &mut self,
        name: String,
        input: &Place,
        answer: Option<&Place>,
    ) -> Result<Option<&mut Test>> {
        let files = [input].into_iter().chain(answer);
        let links = Vec::from_iter(files.filter(|file| self.leads_nowhere(&file.path)));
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
            is_temporary: input.zips_round_it > 0,
            may_score_zero: false,
        });
        Ok(self.tests.last_mut())
    }

    /// Notes a file that is in no test, so that the user is told of it.
    pub fn skip(&mut self, file: &Place) {
        if self.leads_nowhere(&file.path) {
            self.broken_links.insert(file.path.clone(), file.title.clone());
        } else {
            self.unread.push(file.title.clone());
        }
    }

    /// Whether it is a link to nothing.
    pub fn leads_nowhere(&self, path: &Path) -> bool {
        self.stand_ins.contains(path) || path.is_symlink() && !path.exists()
    }

    /// A package that was unpacked among the solution's own samples does not hide them.
    fn add_package(&mut self, package: Package, is_left_out: &dyn Fn(&Path) -> bool) -> Result<()> {
        let Place { path, title, .. } = &package.place;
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

    fn add_file(&mut self, file: Place) -> Result<()> {
        if self.leads_nowhere(&file.path) {
            // Some editors mark a file that is open by a hidden link to nothing.
            if !is_never_a_test(&file.path) {
                self.skip(&file);
                // It is still paired, so that its partner is not taken for a stray file.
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

    fn add_zip(&mut self, zip: &Place) -> Result<()> {
        let title = &zip.title;
        ensure!(zip.zips_round_it < DEEPEST_ZIP, "{title} is inside {DEEPEST_ZIP} other zip files");
        let folder = Arc::new(session::temporary_folder()?);
        self.temporary.push(folder.clone());
        let links = self.unpacked.add(&zip.path, folder.path());
        let links = links.with_context(|| format!("cannot unpack {title}"))?;
        let root = Place {
            path: folder.path().into(),
            zips_round_it: zip.zips_round_it + 1,
            ..zip.clone()
        };
        self.unread.extend(links.to_folders.iter().map(|link| root.below(link).title));
        self.stand_ins.extend(links.to_nothing.iter().map(|link| root.path.join(link)));

        // Most have one folder round all the rest, which would only lengthen each name.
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

/// `endings` have spaces between them.
pub fn has_ending(path: &Path, endings: &str) -> bool {
    path.extension()
        .is_some_and(|found| endings.split_whitespace().any(|it| found.eq_ignore_ascii_case(it)))
}
