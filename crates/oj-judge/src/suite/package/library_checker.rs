//! A problem of Library Checker, once its script has generated the tests.

use super::keys::{Keys, UnknownKeys};
use super::{command, time_limit, Format, Listing, Offer, Package};
use crate::project::{CheckerStyle, Stored};
use crate::suite::unzip::inside;
use anyhow::{ensure, Context, Result};
use serde_json::Value;
use std::path::Path;

/// Library Checker has this limit for every problem.
const MEGABYTES: u32 = 1024;

const INFO: Keys = Keys {
    applied: "timelimit checker",
    no_effect: "title forum tests solutions params verifier",
    refused: "",
};

pub struct LibraryChecker;

impl Format for LibraryChecker {
    fn is_at(&self, folder: &Path) -> bool {
        let has = |name| folder.join(name).exists();
        has("info.toml") && (has("in") || has("checker.cpp"))
    }

    fn entries(&self) -> &'static str {
        "in out gen sol grader hash.json"
    }

    fn read(&self, package: &Package, listing: &mut Listing) -> Result<Offer> {
        let folders = ["in", "out"].map(|name| package.path(name));
        ensure!(
            folders.iter().all(|it| it.is_dir()),
            "it has no tests yet; Library Checker's generate.py makes its `in` and `out`"
        );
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
        Ok(Offer { settings, ..Offer::default() })
    }
}
