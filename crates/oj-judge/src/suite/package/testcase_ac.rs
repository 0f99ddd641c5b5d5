//! Reads a problem's folder in the archive of testcase.ac, whose `testcase/FORMAT.en.md` describes
//! it.
//!
//! A file's name says what the file is (see `FileKind::of`). Most inputs have no answer file, since
//! the folder has correct solutions that compute the answers.

use super::keys::{Keys, UnknownKeys};
use super::{memory_limit, note, text_of, time_limit};
use super::{Format, Listing, Package, ProvidedSettings};
use crate::project::{ArchivedProgram, CheckerStyle, HelperSpec, Settings, Stored};
use crate::session;
use crate::suite::listing::Location;
use crate::suite::names::is_never_a_test;
use crate::suite::{LineEnds, Origin, Programs};
use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{absolute, Path};
use std::sync::Arc;

const MANIFEST: &str = "metadata.yaml";

const KEYS: Keys = Keys {
    applied: "title timeLimitMs memoryLimitMb isSpecialJudge outputOnly codes",
    no_effect: "externalLink authors",
    refused: "",
};

/// The extensions of the languages that the site accepts.
const SOURCE_ENDINGS: [&str; 9] = ["c", "cpp", "cs", "go", "java", "js", "kt", "py", "rs"];

pub struct TestcaseAc;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Metadata {
    /// This is not a `String`, since YAML reads a title such as 2048 as a number.
    title: Value,
    time_limit_ms: Option<f64>,
    memory_limit_mb: Option<f64>,
    is_special_judge: bool,
    output_only: bool,
    /// The language of a program, by the name of its file.
    codes: Option<BTreeMap<String, String>>,
}

/// The role of a file in a problem's folder.
#[derive(Clone, Copy, Debug, PartialEq)]
enum FileKind {
    RightSolution,
    Generator,
    /// A program that prints one fixed input.
    SingleGenerator,
    Validator,
    Checker,
    Input,
    Answer,
    Other,
}

impl Format for TestcaseAc {
    /// Accepts any folder directly in `testcase/boj`. Elsewhere, `metadata.yaml` is required,
    /// because a user's own folder may have a `correct.cpp` too. The manifest must then have one of
    /// the site's keys, or a correct solution beside it.
    fn is_at(&self, folder: &Path) -> bool {
        if folder.parent().is_some_and(|it| it.ends_with("testcase/boj")) {
            return true;
        }
        let manifest = folder.join(MANIFEST);
        if !manifest.is_file() {
            return false;
        }
        let text = text_of(&manifest).unwrap_or_default();
        let keys = ["timeLimitMs", "memoryLimitMb", "isSpecialJudge", "outputOnly"];
        keys.iter().any(|key| text.contains(key))
            || names_in(folder).is_ok_and(|names| {
                names.iter().any(|it| FileKind::of(it) == FileKind::RightSolution)
            })
    }

    fn entries(&self) -> &'static str {
        MANIFEST
    }

    fn read(&self, package: &Package, listing: &mut Listing) -> Result<ProvidedSettings> {
        // Record the folder itself, since a new file in it changes what runs.
        note(&package.place.path, listing)?;
        let names = names_in(&package.place.path)?;
        let metadata = Metadata::read(package, listing)?;
        add_tests(package, &names, &metadata, listing)?;

        let programs = |kind| -> Result<Vec<_>> {
            let names = names.iter().filter(|name| FileKind::of(name) == kind);
            names.map(|name| metadata.program(package, name)).collect()
        };
        // The site writes 0 for a limit that it does not know.
        let seconds = metadata.time_limit_ms.filter(|&ms| ms != 0.0).map(|ms| ms / 1000.0);
        let megabytes = metadata.memory_limit_mb.filter(|&it| it != 0.0);
        let checker = programs(FileKind::Checker)?.pop();
        let settings = Stored {
            title: metadata.title(),
            time_limit_seconds: seconds.map(time_limit).transpose().context("bad `timeLimitMs`")?,
            memory_limit_mb: megabytes
                .map(memory_limit)
                .transpose()
                .context("bad `memoryLimitMb`")?,
            is_special_judge: metadata.is_special_judge,
            checker_style: checker.is_some().then_some(CheckerStyle::Testlib),
            checker: checker.map(HelperSpec::Archived),
            ..Stored::default()
        };
        listing.programs = Some(Programs {
            source: package.place.title.clone(),
            time_limit_seconds: seconds.unwrap_or(Settings::DEFAULT_SECONDS),
            right_solutions: programs(FileKind::RightSolution)?,
            generators: programs(FileKind::Generator)?,
            validator: programs(FileKind::Validator)?.pop(),
        });
        Ok(ProvidedSettings { settings, ..ProvidedSettings::default() })
    }
}

/// Adds a test for each input file and each single generator, and lists answer files that have no
/// input as skipped. An output-only problem with no tests gets one test with an empty input, in a
/// temporary file.
fn add_tests(
    package: &Package,
    names: &BTreeSet<String>,
    metadata: &Metadata,
    listing: &mut Listing,
) -> Result<()> {
    let place = |name: &str| package.place.below(&package.path(name));
    let mut lone_answers =
        BTreeSet::from_iter(names.iter().filter(|it| FileKind::of(it) == FileKind::Answer));
    for name in names {
        let (answer, origin) = match FileKind::of(name) {
            FileKind::Input => (name.replacen(".in", ".out", 1), Origin::Archive),
            FileKind::SingleGenerator => {
                (format!("{name}.out"), Origin::PrintedBy(metadata.program(package, name)?))
            }
            _ => continue,
        };
        let answer = lone_answers.take(&answer).map(|answer| place(answer));
        let stem = name.split_once(".in").or(name.rsplit_once('.')).map_or(&**name, |it| it.0);
        if let Some(test) = listing.add_test(place(stem).name, &place(name), answer.as_ref())? {
            // The site ignores trailing spaces, so the trailing spaces in its answer files may be
            // wrong.
            (test.origin, test.ends) = (origin, LineEnds::Trimmed);
        }
    }
    lone_answers.into_iter().for_each(|name| listing.skip(&place(name)));

    if metadata.output_only && listing.tests.is_empty() {
        let folder = Arc::new(session::temporary_folder()?);
        let input = Location::new(&folder.path().join("empty"), "");
        fs::write(&input.path, "").context("cannot write a temporary file")?;
        listing.temporary.push(folder);
        if let Some(test) = listing.add_test(place("no-input").name, &input, None)? {
            (test.origin, test.is_temporary) = (Origin::Archive, true);
        }
    }
    Ok(())
}

/// Returns the names of the files in a folder, in the order in which the site tries them.
fn names_in(folder: &Path) -> Result<BTreeSet<String>> {
    let mut names = BTreeSet::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        if !entry.path().is_dir() && !is_never_a_test(&entry.path()) {
            names.insert(entry.file_name().to_string_lossy().into_owned());
        }
    }
    Ok(names)
}

impl Metadata {
    fn read(package: &Package, listing: &Listing) -> Result<Self> {
        let text = package.text(MANIFEST, listing)?.unwrap_or_default();
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        let table: Value =
            serde_saphyr::from_str(&text).with_context(|| format!("cannot read {MANIFEST}"))?;
        let mut unknown = UnknownKeys::default();
        KEYS.check(&table, MANIFEST, &mut unknown)?;
        unknown.warn(&package.place.title);
        let metadata: Option<Self> =
            serde_json::from_value(table).with_context(|| format!("cannot read {MANIFEST}"))?;
        Ok(metadata.unwrap_or_default())
    }

    fn title(&self) -> Option<String> {
        match &self.title {
            Value::Null => None,
            Value::String(text) => Some(text.clone()),
            other => Some(other.to_string()),
        }
    }

    fn program(&self, package: &Package, name: &str) -> Result<ArchivedProgram> {
        let language = self.codes.as_ref().and_then(|codes| codes.get(name)).cloned();
        Ok(ArchivedProgram { path: absolute(package.path(name))?, language })
    }
}

impl FileKind {
    fn of(name: &str) -> Self {
        let is_source = name.rsplit_once('.').is_some_and(|it| SOURCE_ENDINGS.contains(&it.1));
        match name {
            "checker.cpp" => Self::Checker,
            "validator.cpp" => Self::Validator,
            _ if is_source && name.starts_with("correct") => Self::RightSolution,
            _ if is_source && name.starts_with("generator") => Self::Generator,
            _ if is_source && name.starts_with("singlegen") => Self::SingleGenerator,
            _ if is_source => Self::Other,
            _ if name.contains(".in") => Self::Input,
            _ if name.contains(".out") => Self::Answer,
            _ if name.starts_with("testcase") => Self::Input,
            _ => Self::Other,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::FileKind::{self, *};

    #[test]
    fn a_name_says_what_a_file_is() {
        for (name, kind) in [
            ("correct.py", RightSolution),
            ("correct_12.inline.cpp", RightSolution),
            ("generator_small.cpp", Generator),
            ("singlegen_1.py", SingleGenerator),
            ("singlegen_1.py.out", Answer),
            ("testcase_1.txt", Input),
            ("testcase_1.in.txt", Input),
            ("testcase_1.out.txt", Answer),
            ("maxtc.in", Input),
            ("rejected_slow.cpp", Other),
            ("description.md", Other),
        ] {
            assert_eq!(FileKind::of(name), kind, "{name}");
        }
    }
}
