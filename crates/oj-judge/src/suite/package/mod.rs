//! A problem's package: a folder whose structure or manifest says what its tests and settings are.
//!
//! Each format is a module that implements [`Format`], and is listed in [`FORMATS`].

mod kattis;
mod keys;
mod library_checker;
mod polygon;
mod testcase_ac;

pub use library_checker::Ungenerated;

use super::listing::{has_ending, Listing, Place};
use super::{samples, Offer};
use crate::helper::{is_c, is_rust, is_script};
use crate::project::{Naming, Stored};
use crate::text::shown;
use anyhow::{ensure, Context, Result};
use serde::de::DeserializeOwned;
use std::path::{absolute, Path, PathBuf};

/// A folder is in the first format that recognises it.
const FORMATS: [&dyn Format; 4] = [
    &kattis::Kattis,
    &polygon::Polygon,
    &library_checker::LibraryChecker,
    &testcase_ac::TestcaseAc,
];

trait Format {
    /// Whether `folder` is the top of a package in this format.
    fn is_at(&self, folder: &Path) -> bool;

    /// The names that the format uses at the top of a package, with spaces between them.
    fn entries(&self) -> &'static str;

    /// Whether `part`, a path from the top of the package in `folder`, is a folder of its tests.
    fn has_tests_in(&self, _folder: &Path, _part: &Path) -> bool {
        false
    }

    /// Whether the tests lie loose at the top, so that they are paired as in a plain folder.
    fn has_loose_tests(&self, _folder: &Path) -> bool {
        false
    }

    /// Adds the package's tests to the listing, and returns its settings.
    fn read(&self, package: &Package, listing: &mut Listing) -> Result<Offer>;
}

pub struct Package {
    pub place: Place,
    /// Set if only one folder of its tests was asked for.
    part: Option<Part>,
    format: &'static dyn Format,
}

struct Part {
    /// As the user named it.
    place: Place,
    /// From the top of the package, such as `data/secret`.
    relative: PathBuf,
}

impl Package {
    /// The package whose top folder is `place`.
    pub fn at(place: &Place) -> Option<Self> {
        let format = FORMATS.into_iter().find(|format| format.is_at(&place.path))?;
        Some(Self { place: place.clone(), part: None, format })
    }

    /// The problem of testcase.ac whose folder is `place`.
    pub fn of_testcase_ac(place: &Place) -> Option<Self> {
        let format = &testcase_ac::TestcaseAc;
        format.is_at(&place.path).then(|| Self { place: place.clone(), part: None, format })
    }

    /// The package that has `place` as a folder of its tests, as when the user names `data/secret`.
    pub fn round(place: &Place) -> Option<Self> {
        let path = absolute(&place.path).ok().filter(|it| it.is_dir())?;
        // The folder may be a link into a package, or a package's link to somewhere else.
        let unfollowed = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        [path.canonicalize().ok(), unfollowed()].into_iter().flatten().find_map(|path| {
            path.ancestors().skip(1).find_map(|top| {
                let relative = path.strip_prefix(top).ok()?;
                let mut formats = FORMATS.into_iter();
                let format = formats.find(|it| it.has_tests_in(top, relative) && it.is_at(top))?;
                let part = Part { place: place.clone(), relative: relative.into() };
                Some(Self { place: Place::new(top, ""), part: Some(part), format })
            })
        })
    }

    /// Whether a file or folder at the top of the package is the format's, and so not the user's.
    pub fn owns(&self, entry: &Path) -> bool {
        self.format.entries().split_whitespace().any(|name| entry.ends_with(name))
    }

    pub fn has_loose_tests(&self) -> bool {
        self.format.has_loose_tests(&self.place.path)
    }

    /// Adds its tests to the listing, and returns its settings.
    pub fn read(&self, listing: &mut Listing) -> Result<Offer> {
        let title = &self.place.title;
        let offer = self.format.read(self, listing);
        let offer = offer.with_context(|| format!("cannot use the package {title}"))?;
        Ok(Offer { source: title.clone(), ..offer })
    }

    fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.place.path.join(relative)
    }

    /// Whether it has a file or a folder. The run's record notes one that is missing.
    fn has(&self, relative: impl AsRef<Path>, listing: &Listing) -> Result<bool> {
        let (relative, path) = (relative.as_ref(), self.path(&relative));
        ensure!(!listing.leads_nowhere(&path), "{} is a link to nothing", in_words(relative));
        let exists = path.exists();
        if !exists {
            note(&path, listing)?;
        }
        Ok(exists)
    }

    /// The text of one of its files, which is noted in the run's record. `None` if it is missing.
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

/// A path within a package as messages give it, with `/` between its parts.
fn in_words(relative: &Path) -> String {
    let parts = Vec::from_iter(relative.iter().map(|part| part.to_string_lossy()));
    crate::text::printable(&parts.join("/"))
}

/// Fails unless a run can have this time limit.
fn time_limit(seconds: f64) -> Result<f64> {
    let settings = Stored { time_limit_seconds: Some(seconds), ..Stored::default() };
    ensure!(settings.validate().is_ok(), "{seconds} seconds cannot be a time limit");
    Ok(seconds)
}

/// Fails unless a run can have this memory limit.
fn memory_limit(megabytes: f64) -> Result<u32> {
    let is_possible = megabytes > 0.0 && megabytes <= f64::from(u32::MAX);
    ensure!(is_possible, "{megabytes} MB cannot be a memory limit");
    Ok(megabytes.ceil() as u32)
}

/// Whether a helper's file or folder is in a language that the judge can start.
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

/// The command of a helper that is in a package.
fn command(path: &Path, flags: &[String]) -> Result<Naming> {
    let path = absolute(path)?;
    let path = path.to_str().with_context(|| format!("{} is not UTF-8", shown(&path)))?;
    Ok(Naming::Words([&[path.to_owned()], flags].concat()))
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

    /// The names of the tests on which a package with these files allows 0 points.
    fn may_score_zero(files: &[(&str, &str)]) -> String {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let mut listing = Listing::default();
        Package::at(&Place::new(folder.path(), "")).unwrap().read(&mut listing).unwrap();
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
