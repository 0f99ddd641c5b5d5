//! Reads cargo-compete's file of tests, `testcases/ALIAS.yml`.

use super::listing::{ListedFile, Listing, Location};
use super::package::read_yaml;
use super::{recorded, ProvidedSettings};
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

/// An entry of `extend`, which adds more tests. It names a folder or, with no path, the judge's
/// system tests, which cargo-compete would download.
#[derive(Deserialize)]
struct Extension {
    path: Option<PathBuf>,
    timelimit: Option<String>,
    #[serde(rename = "match")]
    matching: Option<Match>,
}

/// Adds the tests of the file at `path` to the listing, and returns the file's settings.
pub fn add(path: &Path, solution: &Solution, listing: &mut Listing) -> Result<ProvidedSettings> {
    let source = shown(path);
    let mut add = || {
        let file: File = read_yaml(path)?;
        let provided = file.provided()?;
        add_cases(&file.cases, &source, listing)?;
        for extension in &file.extend {
            let folder = extension.path.as_ref().map(|it| path.with_file_name(it));
            folder.iter().for_each(|folder| recorded::note_source(solution, folder));
            match folder {
                // cargo-compete names a folder of extra tests in every new file, so it need not
                // exist.
                Some(folder) if !folder.exists() => {}
                Some(folder) => {
                    let name = folder.file_name().unwrap_or_default().to_string_lossy();
                    listing.add(&Location::new(&folder, &name), &|_| false)?;
                }
                None => listing.unread.push(format!("the SystemTestCases of {source}")),
            }
        }
        anyhow::Ok(provided)
    };
    let provided = add().with_context(|| format!("cannot use {source}"))?;
    Ok(ProvidedSettings { source, ..provided })
}

/// Writes the inline cases to temporary files, since every test is read from files, and lists them.
fn add_cases(cases: &[Case], source: &str, listing: &mut Listing) -> Result<()> {
    let folder = Arc::new(session::temporary_folder()?);
    listing.temporary.push(folder.clone());
    let mut names = BTreeSet::new();
    for (number, case) in (1..).zip(cases) {
        let mut name = case.name.as_deref().unwrap_or_default().replace(['/', '\\'], "_");
        // Make the name unique, since a case that the user has copied may keep its name.
        while name.is_empty() || !names.insert(name.clone()) {
            name += &format!("#{number}");
        }
        for (ending, text) in [("in", Some(&case.input)), ("out", case.out.as_ref())] {
            let Some(text) = text else { continue };
            let path = folder.path().join(format!("{number}.{ending}"));
            fs::write(&path, text)?;
            let (name, title) = (format!("{name}.{ending}"), format!("`{name}` in {source}"));
            listing.files.push(ListedFile { path, name, title, is_temporary: true });
        }
    }
    Ok(())
}

impl File {
    fn provided(&self) -> Result<ProvidedSettings> {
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
        let mut provided = ProvidedSettings { settings, ..ProvidedSettings::default() };
        provided.settings.compare = match self.matching {
            None => None,
            Some(Match::Exact) => Some(Compare::Exact),
            Some(Match::SplitWhitespace) => Some(Compare::Words),
            // cargo-compete writes `Lines` for every problem, though judges accept trailing spaces.
            Some(Match::Lines) => Some(Compare::WordsByLine),
            Some(Match::Float { relative_error, absolute_error }) => {
                let [absolute, relative] =
                    [absolute_error, relative_error].map(Option::unwrap_or_default);
                provided.settings.split_tolerance = Some(Tolerance { absolute, relative });
                Some(Compare::WordsByLine)
            }
            Some(Match::Checker(_)) => {
                provided.unsupported_jury = Some("`match: Checker` is not supported".into());
                None
            }
        };
        Ok(provided)
    }
}
