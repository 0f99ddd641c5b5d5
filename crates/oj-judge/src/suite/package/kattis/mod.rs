//! Reads a package of Kattis, the ICPC or DOMjudge, in the formats legacy, 2023-07-draft and
//! 2025-09.
//!
//! `manifest.rs` parses the settings files, `data.rs` finds the tests, `validator.rs` chooses how
//! output is judged, and `constants.rs` substitutes `{{name}}`.

mod constants;
mod data;
mod manifest;
mod validator;

use super::keys::UnknownKeys;
use super::{memory_limit, time_limit, Format, Listing, Package, ProvidedSettings};
use crate::project::{CheckerStyle, MayScoreZero, Stored};
use crate::suite::listing::has_ending;
use crate::terminal::warn;
use crate::text::printable;
use anyhow::{bail, ensure, Context, Result};
use constants::Constants;
use manifest::{number, words, Manifest};
use std::path::Path;

/// The memory limit for a package that states none. It is the usual one at ICPC contests.
const USUAL_MEGABYTES: u32 = 2048;

const VERSIONS: [&str; 7] =
    ["legacy", "legacy-icpc", "draft", "2023-07", "2023-07-draft", "2025-09", "2025-09-draft"];

pub struct Kattis;

/// The settings from the files in a package's root folder.
struct ProblemConfig {
    /// `None` if there is no `problem.yaml`, as in many repositories of contests.
    yaml: Option<Manifest>,
    ini: Option<Manifest>,
    constants: Constants,
    /// The words of `type` and of `validation`, such as `interactive` or `custom`.
    kinds: Vec<String>,
}

impl Format for Kattis {
    fn is_at(&self, folder: &Path) -> bool {
        let has = |names: &str| {
            names
                .split(' ')
                .any(|name| folder.join(name).is_dir() || folder.join(name).is_symlink())
        };
        // Other tools have a `problem.yaml` too, so one of Kattis's folders must be beside it.
        let has_yaml = folder.join(manifest::PROBLEM).exists()
            && has("data submissions input_validators output_validator output_validators");
        has("data/sample data/secret") || has_yaml || folder.join(manifest::DOMJUDGE).exists()
    }

    fn entries(&self) -> &'static str {
        "answer_validators attachments data generators graders include input_format_validators
        input_validators input_visualizer output_validator output_validators output_visualizer
        problem_slide problem_statement solution statement static_validator submissions"
    }

    fn has_tests_in(&self, folder: &Path, part: &Path) -> bool {
        let has_manifest =
            || [manifest::PROBLEM, manifest::DOMJUDGE].iter().any(|it| folder.join(it).exists());
        part == Path::new("data")
            || part.starts_with("data/sample")
            || part.starts_with("data/secret")
            || part.starts_with("data") && has_manifest()
    }

    /// DOMjudge's older format has no `data` folder, and keeps its tests in the root.
    fn has_loose_tests(&self, folder: &Path) -> bool {
        folder.join(manifest::DOMJUDGE).exists() && !folder.join("data").exists()
    }

    fn read(&self, package: &Package, listing: &mut Listing) -> Result<ProvidedSettings> {
        let mut unknown = UnknownKeys::default();
        let problem = ProblemConfig::read(package, listing, &mut unknown)?;
        for included in ["include/rust", "include/default"] {
            ensure!(!package.has(included, listing)?, "its code in {included} is not supported");
        }
        let flags = data::add_tests(package, &problem, listing, &mut unknown)?;
        unknown.warn(&package.place.title);

        let megabytes = number(problem.get("/limits/memory"))
            .and_then(|it| it.map_or(Ok(USUAL_MEGABYTES), memory_limit));
        let settings = Stored {
            time_limit_seconds: problem.seconds(package, listing)?,
            memory_limit_mb: Some(megabytes.context("bad `limits.memory` in problem.yaml")?),
            interactive: problem.is("interactive").then_some(true),
            checker_style: Some(CheckerStyle::Kattis),
            // This is a setting of the problem, so that it covers the user's own tests too.
            may_score_zero: problem.lower_is_better().then_some(MayScoreZero::All),
            ..Stored::default()
        };
        let mut provided = ProvidedSettings {
            settings,
            remarks: problem.remarks(),
            ..ProvidedSettings::default()
        };
        validator::choose(package, &problem, flags, listing, &mut provided)?;
        Ok(provided)
    }
}

impl ProblemConfig {
    fn read(package: &Package, listing: &Listing, unknown: &mut UnknownKeys) -> Result<Self> {
        let yaml = Manifest::of_problem(package, listing, unknown)?;
        let ini = Manifest::of_domjudge(package, listing, unknown)?;
        let mut problem = Self { yaml, ini, constants: Constants::default(), kinds: Vec::new() };
        problem.constants =
            Constants::of(problem.get("/constants")).context("bad `constants` in problem.yaml")?;
        for key in ["type", "validation"] {
            let line = words(problem.get(&format!("/{key}"))).join(" ");
            for kind in line.split_whitespace() {
                match kind {
                    "pass-fail" | "scoring" | "score" | "interactive" | "default" | "custom" => {}
                    _ => bail!(
                        "{} problems are not supported, and `{key}` in problem.yaml asks for one",
                        printable(kind)
                    ),
                }
                problem.kinds.push(kind.into());
            }
        }
        if problem.yaml.is_none() && has_dialogue(package, listing)? {
            problem.kinds.push("interactive".into());
        }
        let version = words(problem.get("/problem_format_version")).join(" ");
        if !version.is_empty() && !VERSIONS.contains(&&*version) {
            let (version, title) = (printable(&version), &package.place.title);
            warn(format_args!(
                "the format `{version}` in {title}/problem.yaml is unknown, and is read as 2025-09"
            ));
        }
        Ok(problem)
    }

    /// Returns the value in `problem.yaml` at a path such as `/limits/memory`, or null if it is
    /// missing.
    fn get(&self, path: &str) -> &serde_json::Value {
        manifest::get(self.yaml.as_ref(), path)
    }

    /// Returns the words of a value in `domjudge-problem.ini`.
    fn in_ini(&self, key: &str) -> Vec<String> {
        words(&manifest::get(self.ini.as_ref(), "")[key])
    }

    fn is(&self, kind: &str) -> bool {
        self.kinds.iter().any(|it| it == kind)
    }

    fn is_legacy(&self) -> bool {
        let version = words(self.get("/problem_format_version"));
        self.yaml.is_some() && version.first().is_none_or(|it| it.starts_with("legacy"))
    }

    fn lower_is_better(&self) -> bool {
        ["/grading/objective", "/scoring/objective"].iter().any(|path| self.get(path) == "min")
    }

    fn seconds(&self, package: &Package, listing: &Listing) -> Result<Option<f64>> {
        let plain = package.text(".timelimit", listing)?;
        let plain = plain.map(|it| it.trim().trim_matches(['\'', '"']).to_owned()).into();
        let places = [
            (self.get("/limits/time_limit"), "`limits.time_limit` in problem.yaml"),
            (&plain, "time limit in .timelimit"),
            (manifest::get(self.ini.as_ref(), "/timelimit"), "`timelimit` in domjudge-problem.ini"),
        ];
        let Some((value, place)) = places.iter().find(|(value, _)| !value.is_null()) else {
            return Ok(None);
        };
        let seconds = number(value).and_then(|it| it.map(time_limit).transpose());
        seconds.with_context(|| format!("bad {place}"))
    }

    /// Returns notes on why the contest's own judge may give the whole submission another result.
    fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        if self.yaml.is_none() {
            remarks.push("it has no problem.yaml".into());
        }
        if self.is("scoring") {
            remarks.push("its rules for scoring groups are not applied".into());
        }
        let languages = words(self.get("/languages"));
        if !languages.is_empty() && !languages.iter().any(|it| it == "all" || it == "rust") {
            remarks.push("its `languages` do not include Rust".into());
        }
        for limit in ["output", "code"] {
            if !self.get("/limits")[limit].is_null() {
                remarks.push(format!("its `limits.{limit}` is not applied"));
            }
        }
        remarks
    }
}

/// Returns whether a sample is an `.interaction` file. Without `problem.yaml`, that is the only
/// sign of an interactive problem. Fails if a sample has several passes.
fn has_dialogue(package: &Package, listing: &Listing) -> Result<bool> {
    let folder = Path::new("data").join("sample");
    let entries = package.path(&folder).read_dir().into_iter().flatten().flatten();
    let files = entries.map(|entry| folder.join(entry.file_name()));
    let dialogues = Vec::from_iter(files.filter(|file| has_ending(file, "interaction")));
    for file in dialogues.iter().filter(|file| package.path(file).is_file()) {
        let text = package.text(file, listing)?.unwrap_or_default();
        ensure!(
            !text.lines().any(|line| line == "---"),
            "multi-pass problems are not supported, and {} shows several passes",
            super::in_words(file)
        );
    }
    Ok(!dialogues.is_empty())
}
