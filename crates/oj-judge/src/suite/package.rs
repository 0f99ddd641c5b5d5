//! A problem's package, which has settings beside its tests.

use super::listing::{has_ending, Place};
use super::samples;
use super::{kattis, Offer, Test};
use crate::project::{CheckerStyle, Naming, Stored};
use crate::text::shown;
use anyhow::{ensure, Context, Result};
use serde::de::DeserializeOwned;
use std::path::{Path, PathBuf};

/// Library Checker has this limit for every problem.
const LIBRARY_CHECKER_MEGABYTES: u32 = 1024;

pub struct Package {
    pub place: Place,
    format: Format,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    /// ICPC's is the same.
    Kattis,
    LibraryChecker,
}

impl Package {
    /// The one whose own folder this is.
    pub fn at(place: &Place) -> Option<Self> {
        let has = |name| place.path.join(name).exists();
        let format = if has("data") && (has("problem.yaml") || has("domjudge-problem.ini")) {
            Format::Kattis
        } else if has("info.toml") && (has("in") || has("checker.cpp")) {
            Format::LibraryChecker
        } else {
            return None;
        };
        Some(Self { place: place.clone(), format })
    }

    /// The one that has `path` among its tests, as when the user names `data/secret`.
    pub fn round(path: &Path) -> Option<Self> {
        let path = path.canonicalize().ok()?;
        let data = path.ancestors().find(|folder| folder.ends_with("data"))?;
        Self::at(&Place::new(data.parent()?, "")).filter(|it| it.format == Format::Kattis)
    }

    /// The files and folders that hold its tests.
    pub fn data(&self) -> Result<Vec<PathBuf>> {
        let Place { path, title, .. } = &self.place;
        if self.format == Format::LibraryChecker {
            let folders = ["in", "out"].map(|name| path.join(name));
            ensure!(
                folders.iter().all(|it| it.is_dir()),
                "{title} has no tests yet; Library Checker's generate.py makes its `in` and `out`"
            );
            return Ok(folders.into());
        }
        let entries =
            path.join("data").read_dir().with_context(|| format!("cannot read {title}"))?;
        let mut paths = entries.map(|it| Ok(it?.path())).collect::<Result<Vec<_>>>()?;
        paths.retain(|path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            // These are tests of the package's own validators.
            !["invalid_", "valid_", "bad", "."].iter().any(|start| name.starts_with(start))
        });
        Ok(paths)
    }

    /// Whether a file among its tests is only for showing in the statement.
    pub fn leaves_out(&self, path: &Path) -> bool {
        let is_example_output = has_ending(path, "out") && path.with_extension("ans").exists();
        self.format == Format::Kattis
            && (is_example_output || has_ending(path, "statement download"))
    }

    pub fn offer(&self, tests: &[Test]) -> Result<Offer> {
        let Place { path, title, .. } = &self.place;
        let offer = match self.format {
            Format::Kattis => kattis::offer(path, tests),
            Format::LibraryChecker => library_checker(path),
        };
        let offer = offer.with_context(|| format!("cannot use the package {title}"))?;
        Ok(Offer { source: title.clone(), ..offer })
    }
}

fn library_checker(folder: &Path) -> Result<Offer> {
    ensure!(!folder.join("interactor.cpp").exists(), "its interactor.cpp is not supported");
    let info: toml::Table = text_of(&folder.join("info.toml"))?.parse()?;
    let seconds = info.get("timelimit").map(|it| it.clone().try_into()).transpose();
    let checker = folder.join("checker.cpp");
    let settings = Stored {
        time_limit_seconds: seconds.context("its `timelimit` is not a number")?,
        memory_limit_mb: Some(LIBRARY_CHECKER_MEGABYTES),
        checker: checker.exists().then(|| command(&checker, &[])).transpose()?,
        checker_style: Some(CheckerStyle::Testlib),
        ..Stored::default()
    };
    Ok(Offer { settings, ..Offer::default() })
}

/// A helper that is in a package.
pub fn command(path: &Path, flags: &[String]) -> Result<Naming> {
    let path = std::path::absolute(path)?;
    let path = path.to_str().with_context(|| format!("{} is not UTF-8", shown(&path)))?;
    Ok(Naming::Words([&[path.to_owned()], flags].concat()))
}

pub fn text_of(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&samples::read(path)?).into())
}

pub fn read_yaml<T: DeserializeOwned>(path: &Path, options: serde_saphyr::Options) -> Result<T> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    serde_saphyr::from_str_with_options(&text_of(path)?, options)
        .with_context(|| format!("cannot read {name}"))
}
