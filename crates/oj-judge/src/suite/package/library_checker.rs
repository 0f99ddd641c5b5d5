//! Reads a problem of Library Checker. Its `generate.py` must have generated the tests first.

use super::keys::{Keys, UnknownKeys};
use super::{command, time_limit, Format, Listing, Package, ProvidedSettings};
use crate::project::{CheckerStyle, NoTests, Stored};
use crate::suite::unzip::inside;
use crate::text::shown;
use anyhow::{anyhow, ensure, Context, Result};
use serde_json::Value;
use std::fmt;
use std::path::{absolute, Path, PathBuf};

/// Library Checker has this limit for every problem.
const MEGABYTES: u32 = 1024;

const INFO: Keys = Keys {
    applied: "timelimit checker",
    no_effect: "title forum tests solutions params verifier",
    refused: "",
};

pub struct LibraryChecker;

/// Problems in one clone whose tests have not been generated yet.
#[derive(Clone, Debug)]
pub struct Ungenerated {
    /// The clone's `generate.py`.
    pub script: PathBuf,
    pub problems: Vec<String>,
}

impl Ungenerated {
    /// Returns `Some` if `folder` is a problem of Library Checker that lacks its tests.
    pub fn at(folder: &Path) -> Option<Self> {
        let has_files = |name| folder.join(name).read_dir().is_ok_and(|mut it| it.next().is_some());
        if !folder.join("info.toml").is_file() || has_files("in") && has_files("out") {
            return None;
        }
        let folder = absolute(folder).ok()?;
        let script = folder.ancestors().nth(2).unwrap_or(&folder).join("generate.py");
        Some(Self { script, problems: vec![folder.file_name()?.to_string_lossy().into()] })
    }

    /// Returns the command line that generates the tests.
    pub fn command(&self) -> String {
        let script = shown(&self.script);
        let script = if script.contains(' ') { format!("\"{script}\"") } else { script };
        let python = if cfg!(windows) { "python" } else { "python3" };
        format!("{python} {script} -p {}", self.problems.join(" "))
    }
}

impl fmt::Display for Ungenerated {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`{}` makes them", self.command())
    }
}

impl Format for LibraryChecker {
    fn is_at(&self, folder: &Path) -> bool {
        let has = |name| folder.join(name).exists();
        has("info.toml") && (has("in") || has("checker.cpp") || has("../../generate.py"))
    }

    fn entries(&self) -> &'static str {
        "in out gen sol grader hash.json"
    }

    fn read(&self, package: &Package, listing: &mut Listing) -> Result<ProvidedSettings> {
        let folders = ["in", "out"].map(|name| package.path(name));
        if let Some(ungenerated) = Ungenerated::at(&package.place.path) {
            return Err(anyhow!(NoTests(format!("it has no tests yet; {ungenerated}"))));
        }
        ensure!(!package.has("interactor.cpp", listing)?, "its interactor.cpp is not supported");
        for folder in folders {
            listing.add(&package.place.below(&folder), &|_| false)?;
        }

        let text = package.text("info.toml", listing)?.unwrap_or_default();
        let info: Value = toml::from_str(&text).context("cannot read info.toml")?;
        let mut unknown = UnknownKeys::default();
        INFO.check(&info, "info.toml", &mut unknown)?;
        unknown.warn(&package.place.title);
        let seconds =
            info.get("timelimit").map(|it| time_limit(it.as_f64().context("it is not a number")?));
        let named = info["checker"].as_str();
        let checker = inside(named.unwrap_or("checker.cpp").as_ref());
        let checker = checker.context("`checker` in info.toml leads out of the package")?;
        let has_checker = package.has(&checker, listing)?;
        ensure!(has_checker || named.is_none(), "the `checker` in info.toml is missing");
        let settings = Stored {
            time_limit_seconds: seconds.transpose().context("bad `timelimit` in info.toml")?,
            memory_limit_mb: Some(MEGABYTES),
            checker: has_checker.then(|| command(&package.path(checker), &[])).transpose()?,
            checker_style: Some(CheckerStyle::Testlib),
            ..Stored::default()
        };
        Ok(ProvidedSettings { settings, ..ProvidedSettings::default() })
    }
}
