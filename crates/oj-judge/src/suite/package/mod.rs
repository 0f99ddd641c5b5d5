//! Reads problem packages: folders whose structure or manifest says what the tests and settings
//! are.
//!
//! Reading a package adds its tests to the listing, and returns the settings that it provides. A
//! feature that would change verdicts and is not supported is refused rather than ignored.
//!
//! Each format is a module that implements [`Format`] and is listed in [`FORMATS`]: `kattis/`,
//! `polygon.rs`, `library_checker.rs` and `testcase_ac.rs`. `keys.rs` checks their manifests' keys.

mod kattis;
mod keys;
mod library_checker;
mod polygon;
mod testcase_ac;

pub use library_checker::Ungenerated;

use super::listing::{has_ending, Listing, Location};
use super::{samples, ProvidedSettings};
use crate::helper::{is_c, is_rust, is_script};
use crate::project::{HelperSpec, Stored};
use crate::text::shown;
use anyhow::{ensure, Context, Result};
use serde::de::DeserializeOwned;
use std::path::{absolute, Path, PathBuf};

/// The formats in the order in which they are tried. The first that recognises a folder is used.
const FORMATS: [&dyn Format; 4] = [
    &kattis::Kattis,
    &polygon::Polygon,
    &library_checker::LibraryChecker,
    &testcase_ac::TestcaseAc,
];

trait Format {
    /// Returns whether `folder` is the root of a package in this format.
    fn is_at(&self, folder: &Path) -> bool;

    /// Returns the space-separated names that the format uses in a package's root.
    fn entries(&self) -> &'static str;

    /// Returns whether `part`, relative to the package in `folder`, is one of its test folders.
    fn has_tests_in(&self, _folder: &Path, _part: &Path) -> bool {
        false
    }

    /// Returns whether the tests are directly in the root, to be paired as in a plain folder.
    fn has_loose_tests(&self, _folder: &Path) -> bool {
        false
    }

    /// Adds the package's tests to the listing, and returns its settings.
    fn read(&self, package: &Package, listing: &mut Listing) -> Result<ProvidedSettings>;
}

pub struct Package {
    pub place: Location,
    /// The folder of tests that the user asked for, if not the whole package.
    part: Option<Part>,
    format: &'static dyn Format,
}

struct Part {
    /// The folder as the user named it.
    place: Location,
    /// The folder's path relative to the package's root, such as `data/secret`.
    relative: PathBuf,
}

impl Package {
    /// Returns the package whose root folder is `place`, if it is one.
    pub fn at(place: &Location) -> Option<Self> {
        let format = FORMATS.into_iter().find(|format| format.is_at(&place.path))?;
        Some(Self { place: place.clone(), part: None, format })
    }

    /// Like `at`, but recognises only the format of testcase.ac.
    pub fn of_testcase_ac(place: &Location) -> Option<Self> {
        let format = &testcase_ac::TestcaseAc;
        format.is_at(&place.path).then(|| Self { place: place.clone(), part: None, format })
    }

    /// Returns the package that has `place` as a test folder, as when the user names `data/secret`.
    pub fn containing(place: &Location) -> Option<Self> {
        let path = absolute(&place.path).ok().filter(|it| it.is_dir())?;
        // The folder may be a link into a package, or a link from a package to somewhere else. So
        // try the path both with and without following it.
        let unfollowed = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        [path.canonicalize().ok(), unfollowed()].into_iter().flatten().find_map(|path| {
            path.ancestors().skip(1).find_map(|top| {
                let relative = path.strip_prefix(top).ok()?;
                let mut formats = FORMATS.into_iter();
                let format = formats.find(|it| it.has_tests_in(top, relative) && it.is_at(top))?;
                let part = Part { place: place.clone(), relative: relative.into() };
                Some(Self { place: Location::new(top, ""), part: Some(part), format })
            })
        })
    }

    /// Returns whether an entry in the package's root belongs to the format, and so not to the
    /// user.
    pub fn owns(&self, entry: &Path) -> bool {
        self.format.entries().split_whitespace().any(|name| entry.ends_with(name))
    }

    pub fn has_loose_tests(&self) -> bool {
        self.format.has_loose_tests(&self.place.path)
    }

    /// Adds the package's tests to the listing, and returns its settings.
    pub fn read(&self, listing: &mut Listing) -> Result<ProvidedSettings> {
        let title = &self.place.title;
        let provided = self.format.read(self, listing);
        let provided = provided.with_context(|| format!("cannot use the package {title}"))?;
        Ok(ProvidedSettings { source: title.clone(), ..provided })
    }

    fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.place.path.join(relative)
    }

    /// Returns whether the package has a file or a folder. A missing one is noted in the run's
    /// record, so that creating it counts as a change. Fails on a broken link.
    fn has(&self, relative: impl AsRef<Path>, listing: &Listing) -> Result<bool> {
        let (relative, path) = (relative.as_ref(), self.path(&relative));
        ensure!(!listing.is_broken_link(&path), "{} is a link to nothing", in_words(relative));
        let exists = path.exists();
        if !exists {
            note(&path, listing)?;
        }
        Ok(exists)
    }

    /// Reads one of the package's files, and notes it in the run's record. Returns `None` if it is
    /// missing.
    fn text(&self, relative: impl AsRef<Path>, listing: &Listing) -> Result<Option<String>> {
        if !self.has(&relative, listing)? {
            return Ok(None);
        }
        let path = self.path(relative);
        note(&path, listing)?;
        text_of(&path).map(Some)
    }
}

/// Notes a file in the run's record. Call it before the file is read.
fn note(path: &Path, listing: &Listing) -> Result<()> {
    listing.recorded.note(&absolute(path)?);
    Ok(())
}

/// Formats a path within a package for a message, with `/` as the separator.
fn in_words(relative: &Path) -> String {
    let parts = Vec::from_iter(relative.iter().map(|part| part.to_string_lossy()));
    crate::text::printable(&parts.join("/"))
}

/// Returns `seconds` if it is a valid time limit, and fails otherwise.
fn time_limit(seconds: f64) -> Result<f64> {
    let settings = Stored { time_limit_seconds: Some(seconds), ..Stored::default() };
    ensure!(settings.validate().is_ok(), "{seconds} seconds cannot be a time limit");
    Ok(seconds)
}

/// Rounds a memory limit up to whole megabytes. Fails if it is not a valid limit.
fn memory_limit(megabytes: f64) -> Result<u32> {
    let is_possible = megabytes > 0.0 && megabytes <= f64::from(u32::MAX);
    ensure!(is_possible, "{megabytes} MB cannot be a memory limit");
    Ok(megabytes.ceil() as u32)
}

/// Returns whether a helper's file or folder is in a language that this tool can build or run.
fn can_start(path: &Path) -> bool {
    let is_source =
        |file: &Path| is_c(file) || is_rust(file) || is_script(file) && !has_ending(file, "jar");
    match path.read_dir() {
        Ok(entries) => entries
            .flatten()
            .map(|entry| entry.path())
            .any(|file| is_source(&file) || file.ends_with("build") || file.ends_with("run")),
        Err(_) => is_source(path) || path.extension().is_none(),
    }
}

/// Returns the setting that runs a package's helper: its absolute path, followed by its flags.
fn command(path: &Path, flags: &[String]) -> Result<HelperSpec> {
    let path = absolute(path)?;
    let path = path.to_str().with_context(|| format!("{} is not UTF-8", shown(&path)))?;
    Ok(HelperSpec::Words([&[path.to_owned()], flags].concat()))
}

fn text_of(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&samples::read(path)?).into())
}

pub fn read_yaml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    serde_saphyr::from_str(&text_of(path)?).with_context(|| format!("cannot read {name}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    /// Returns the names of the tests on which a package with these files allows 0 points.
    fn may_score_zero(files: &[(&str, &str)]) -> String {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let mut listing = Listing::default();
        Package::at(&Location::new(folder.path(), "")).unwrap().read(&mut listing).unwrap();
        let tests = listing.tests.iter().filter(|test| test.may_score_zero);
        Vec::from_iter(tests.map(|test| test.name.as_str())).join(" ")
    }

    #[test]
    fn a_kattis_package_says_where_zero_points_are_no_failure() {
        let group = "data/secret/a/testdata.yaml";
        let all = "sample/1 secret/a/1 secret/b/1";
        for (file, text, expected) in [
            ("problem.yaml", "type: scoring", "sample/1"),
            ("problem.yaml", "grading: {objective: min}", all),
            ("problem.yaml", "scoring: {objective: max}", "sample/1"),
            ("data/secret/test_group.yaml", "max_score: 0", all),
            (group, "range: 0 0", "sample/1 secret/a/1"),
            (group, "range: -inf +inf", "sample/1"),
            (group, "accept_score: 0", "sample/1 secret/a/1"),
            (group, "accept_score: 0\nrange: 0 10", "sample/1"),
            (group, "scoring: {score: 0}", "sample/1 secret/a/1"),
        ] {
            let inputs = ["data/sample/1.in", "data/secret/a/1.in", "data/secret/b/1.in"];
            let files = [&inputs.map(|name| (name, ""))[..], &[(file, text)]].concat();
            assert_eq!(may_score_zero(&files), expected, "{text}");
        }
    }

    #[test]
    fn a_polygon_package_says_where_zero_points_are_no_failure() {
        let policy = |it| format!("<group name='g' points-policy='{it}'/>");
        let grouped = "<test group='g' points='0.0'/><test group='g' points='5.0'/>";
        for (tests, groups, expected) in [
            ("<test sample='true'/><test/>", String::new(), "1"),
            ("<test sample='true' points='5'/><test points='0'/>", String::new(), "2"),
            ("<test points='0.0'/><test points='0.0'/>", String::new(), ""),
            (grouped, policy("each-test"), "1"),
            (grouped, policy("complete-group"), ""),
        ] {
            let manifest = format!(
                "<problem><judging><testset><input-path-pattern>%d</input-path-pattern>
                <answer-path-pattern>%d.a</answer-path-pattern><tests>{tests}</tests>
                <groups>{groups}</groups></testset></judging></problem>"
            );
            let files =
                [("problem.xml", &*manifest), ("1", ""), ("1.a", ""), ("2", ""), ("2.a", "")];
            assert_eq!(may_score_zero(&files), expected, "{tests}{groups}");
        }
    }
}
