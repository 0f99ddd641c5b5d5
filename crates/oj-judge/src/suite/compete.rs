//! cargo-compete's file of tests, `testcases/ALIAS.yml`.

use super::listing::{Listed, Listing, Place};
use super::package::read_yaml;
use super::{recorded, Offer};
use crate::project::{Solution, Stored, Tolerance};
use crate::session;
use crate::text::shown;
use anyhow::{bail, ensure, Context, Result};
use oj_bundler::Compare;
use serde::de::IgnoredAny;
use serde::Deserialize;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Deserialize)]
struct File {
    #[serde(rename = "type")]
    kind: Kind,
    timelimit: Option<String>,
    #[serde(rename = "match")]
    matching: Option<Match>,
    #[serde(default)]
    cases: Vec<Case>,
    #[serde(default)]
    extend: Vec<Extension>,
}

#[derive(Deserialize, PartialEq)]
enum Kind {
    Batch,
    Interactive,
    Unsubmittable,
}

#[derive(Deserialize, PartialEq)]
enum Match {
    Exact,
    SplitWhitespace,
    Lines,
    Float { relative_error: Option<f64>, absolute_error: Option<f64> },
    Checker(IgnoredAny),
}

#[derive(Deserialize)]
struct Case {
    name: Option<String>,
    #[serde(rename = "in")]
    input: String,
    out: Option<String>,
    timelimit: Option<String>,
    #[serde(rename = "match")]
    matching: Option<Match>,
}

/// More tests: a folder, or with no path the judge's own, which cargo-compete would download.
#[derive(Deserialize)]
struct Extension {
    path: Option<PathBuf>,
    timelimit: Option<String>,
    #[serde(rename = "match")]
    matching: Option<Match>,
}

/// Adds its tests to the listing, and returns its settings.
pub fn add(path: &Path, solution: &Solution, listing: &mut Listing) -> Result<Offer> {
    let source = shown(path);
    let mut add = || {
        let file: File = read_yaml(path)?;
        let offer = file.offer()?;
        add_cases(&file.cases, &source, listing)?;
        for extension in &file.extend {
            let folder = extension.path.as_ref().map(|it| path.with_file_name(it));
            folder.iter().for_each(|folder| recorded::note_source(solution, folder));
            match folder {
                // Every new file names a folder for more tests, which need not exist.
                Some(folder) if !folder.exists() => {}
                Some(folder) => {
                    let name = folder.file_name().unwrap_or_default().to_string_lossy();
                    listing.add(&Place::new(&folder, &name), &|_| false)?;
                }
                None => listing.unread.push(format!("the SystemTestCases of {source}")),
            }
        }
        anyhow::Ok(offer)
    };
    let offer = add().with_context(|| format!("cannot use {source}"))?;
    Ok(Offer { source, ..offer })
}

/// They become files, as all other tests are.
fn add_cases(cases: &[Case], source: &str, listing: &mut Listing) -> Result<()> {
    let folder = Arc::new(session::temporary_folder()?);
    listing.temporary.push(folder.clone());
    let mut names = BTreeSet::new();
    for (number, case) in (1..).zip(cases) {
        let mut name = case.name.as_deref().unwrap_or_default().replace(['/', '\\'], "_");
        // A case that was copied may keep its name.
        while name.is_empty() || !names.insert(name.clone()) {
            name += &format!("#{number}");
        }
        for (ending, text) in [("in", Some(&case.input)), ("out", case.out.as_ref())] {
            let Some(text) = text else { continue };
            let path = folder.path().join(format!("{number}.{ending}"));
            fs::write(&path, text)?;
            let (name, title) = (format!("{name}.{ending}"), format!("`{name}` in {source}"));
            listing.files.push(Listed { path, name, title, is_temporary: true });
        }
    }
    Ok(())
}

impl File {
    fn offer(&self) -> Result<Offer> {
        if self.kind == Kind::Unsubmittable {
            bail!("the type Unsubmittable is not supported");
        }
        let of_cases = self.cases.iter().map(|it| (&it.timelimit, &it.matching));
        let of_folders = self.extend.iter().map(|it| (&it.timelimit, &it.matching));
        for (timelimit, matching) in of_cases.chain(of_folders) {
            ensure!(
                (timelimit.is_none() || *timelimit == self.timelimit)
                    && (matching.is_none() || *matching == self.matching),
                "a `timelimit` or a `match` for only some of the cases is not supported"
            );
        }
        let limit = self.timelimit.as_deref().map(humantime::parse_duration).transpose();
        let settings = Stored {
            time_limit_seconds: limit.context("bad `timelimit`")?.map(|it| it.as_secs_f64()),
            interactive: (self.kind == Kind::Interactive).then_some(true),
            ..Stored::default()
        };
        let mut offer = Offer { settings, ..Offer::default() };
        offer.settings.compare = match self.matching {
            None => None,
            Some(Match::Exact) => Some(Compare::Exact),
            Some(Match::SplitWhitespace) => Some(Compare::Words),
            // It is written for every problem, though judges forgive a space at a line's end.
            Some(Match::Lines) => Some(Compare::WordsByLine),
            Some(Match::Float { relative_error, absolute_error }) => {
                let [absolute, relative] =
                    [absolute_error, relative_error].map(Option::unwrap_or_default);
                offer.settings.split_tolerance = Some(Tolerance { absolute, relative });
                Some(Compare::WordsByLine)
            }
            Some(Match::Checker(_)) => {
                offer.unsupported_jury = Some("`match: Checker` is not supported".into());
                None
            }
        };
        Ok(offer)
    }
}
