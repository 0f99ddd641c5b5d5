//! Finds the tests under a Kattis package's `data`, and the settings that they inherit from their
//! groups.

use super::super::keys::UnknownKeys;
use super::super::{in_words, Listing, Package};
use super::manifest::{number, words, Manifest};
use super::validator::Flags;
use super::ProblemConfig;
use crate::suite::listing::{has_ending, is_hidden, Location};
use crate::suite::names::needs_no_mention;
use anyhow::{bail, ensure, Context, Result};
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use walkdir::WalkDir;

/// The extensions of the files that describe a test, or that show it in the statement.
const DESCRIPTIONS: &str = "desc download hint interaction jpeg jpg png statement svg yaml";

/// The files of one test.
#[derive(Default)]
struct Case {
    input: Option<Location>,
    answer: Option<Location>,
    /// The `.out` file. It is only an example if there is an `.ans`, but some contests use it
    /// instead of one.
    output: Option<Location>,
    has_settings: bool,
    is_dialogue: bool,
}

/// Reads the settings files of test groups, and caches them so that each is read once.
struct Groups<'a> {
    package: &'a Package,
    problem: &'a ProblemConfig,
    unknown: &'a mut UnknownKeys,
    read: BTreeMap<PathBuf, Option<Rc<Manifest>>>,
}

/// The settings files that apply to a test, the nearest first.
struct Inherited(Vec<Rc<Manifest>>);

/// Adds the tests to the listing. Returns the validator's flags, which all the tests must share.
pub fn add_tests(
    package: &Package,
    problem: &ProblemConfig,
    listing: &mut Listing,
    unknown: &mut UnknownKeys,
) -> Result<Flags> {
    let (top, top_in_package) = match &package.part {
        Some(part) => (part.place.clone(), part.relative.clone()),
        None => (package.place.unnamed(&package.path("data")), "data".into()),
    };
    let mut groups = Groups { package, problem, unknown, read: BTreeMap::new() };
    let mut shared: Option<Flags> = None;
    let files = files_below(&top, &top_in_package, listing)?;
    for (stem, case) in cases(files, listing)? {
        let answer = case.answer.as_ref().or(case.output.as_ref());
        let Some(input) = &case.input else {
            match answer {
                Some(answer) if listing.is_broken_link(&answer.path) => listing.skip(answer),
                Some(answer) if case.answer.is_none() => listing.skip(answer),
                Some(answer) if !case.is_dialogue => {
                    listing.lone_answers.push(answer.title.clone())
                }
                _ => {}
            }
            continue;
        };
        let mut own_file = top_in_package.join(stem.strip_prefix(&top.path)?).into_os_string();
        own_file.push(".yaml");
        let own_file = PathBuf::from(own_file);
        let group = own_file.parent().unwrap_or(&top_in_package);
        let mut settings = groups.settings_of(group, listing)?;
        if case.has_settings && !listing.is_broken_link(&input.path) {
            settings.0.splice(0..0, groups.file(&own_file, listing)?);
        }
        let name = input.name.rsplit_once('.').map_or(&*input.name, |(name, _)| name);
        let Some(test) = listing.add_test(name.into(), input, answer)? else { continue };
        test.may_score_zero = problem.lower_is_better()
            || group.starts_with("data/sample")
            || settings.gives_no_points();

        let flags = settings.flags();
        let first = shared.get_or_insert_with(|| flags.clone());
        if first.words != flags.words {
            let files = [&first.files[..], &flags.files].concat().join(" and ");
            bail!(
                "validator flags that differ between tests, as by {files}, are not supported; \
                 give one group's folder to --tests"
            );
        }
    }
    match shared {
        Some(flags) => Ok(flags),
        None if package.part.is_some() => Ok(groups.settings_of(&top_in_package, listing)?.flags()),
        None => Ok(groups.settings_of(&Path::new("data").join("secret"), listing)?.flags()),
    }
}

/// Lists the files and the broken links in the folders that hold tests for solutions.
fn files_below(
    top: &Location,
    top_in_package: &Path,
    listing: &mut Listing,
) -> Result<Vec<Location>> {
    let is_data = top_in_package == Path::new("data");
    let groups = ["sample", "secret"].map(|name| top.path.join(name));
    let has_groups = is_data && groups.iter().any(|it| it.is_dir());
    // These folders hold tests for the package's own validators and tools.
    let is_for_the_jury = |name: &str| {
        name.starts_with("invalid_")
            || ["valid_output", "valid_outputs", "bad", "fuzz", "testing_tool_test"].contains(&name)
    };
    let is_left_out = |path: &Path| {
        let name = path.file_name().unwrap_or_default();
        let is_in_data = is_data && path.parent() == Some(&top.path);
        path != top.path
            && (is_hidden(name) || is_in_data && is_for_the_jury(&name.to_string_lossy()))
    };
    let mut files = Vec::new();
    if !top.path.exists() && !top.path.is_symlink() {
        return Ok(files);
    }
    let walk = WalkDir::new(&top.path).follow_links(true).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| !is_left_out(entry.path())) {
        let path = match entry {
            Ok(entry) if entry.file_type().is_dir() => {
                let folder = top_in_package.join(entry.path().strip_prefix(&top.path)?);
                ensure!(
                    !has_ending(&folder, "files"),
                    "a test's own files, as in {}, are not supported",
                    in_words(&folder)
                );
                continue;
            }
            Ok(entry) => entry.into_path(),
            Err(error) => match error.path().filter(|it| listing.is_broken_link(it)) {
                Some(link) if is_left_out(link) => continue,
                Some(link) => link.to_owned(),
                None => return Err(error).with_context(|| format!("cannot read {}", top.title)),
            },
        };
        let is_in_a_group = !has_groups || groups.iter().any(|group| path.starts_with(group));
        if is_in_a_group || has_ending(&path, "zip") {
            files.push(top.below(&path));
        } else if !needs_no_mention(&path) {
            listing.skip(&top.below(&path));
        }
    }
    Ok(files)
}

/// Groups files into tests by their paths without the extension. Other files are passed to the
/// listing.
fn cases(files: Vec<Location>, listing: &mut Listing) -> Result<BTreeMap<PathBuf, Case>> {
    // If there is no `.in` file at all, the tests are named in some other way, and are paired as in
    // a plain folder.
    let follows_format = files.iter().any(|file| has_ending(&file.path, "in interaction"));
    let mut cases = BTreeMap::<PathBuf, Case>::new();
    for file in files {
        let case = cases.entry(file.path.with_extension("")).or_default();
        let is = |endings| has_ending(&file.path, endings);
        if is(DESCRIPTIONS) {
            case.has_settings |= is("yaml");
            case.is_dialogue |= is("interaction");
        } else if !follows_format || is("zip") {
            listing.add(&file, &|_| false)?;
        } else if is("in ans out") {
            let side = match (is("in"), is("ans")) {
                (true, _) => &mut case.input,
                (_, true) => &mut case.answer,
                _ => &mut case.output,
            };
            if let Some(twin) = side.replace(file) {
                listing.skip(&twin);
            }
        } else if !needs_no_mention(&file.path) || listing.is_broken_link(&file.path) {
            listing.skip(&file);
        }
    }
    Ok(cases)
}

impl Groups<'_> {
    /// Returns the settings that a group has or inherits. `group` is relative to the package's
    /// root.
    fn settings_of(&mut self, group: &Path, listing: &Listing) -> Result<Inherited> {
        let mut manifests = Vec::new();
        for folder in group.ancestors().take_while(|it| it.starts_with("data")) {
            for name in ["test_group.yaml", "testdata.yaml"] {
                manifests.extend(self.file(&folder.join(name), listing)?);
            }
        }
        Ok(Inherited(manifests))
    }

    fn file(&mut self, file: &Path, listing: &Listing) -> Result<Option<Rc<Manifest>>> {
        if !self.read.contains_key(file) {
            let text = self.package.text(file, listing)?;
            let constants = &self.problem.constants;
            let manifest = text.map(|it| Manifest::of_tests(file, &it, constants, self.unknown));
            self.read.insert(file.into(), manifest.transpose()?.map(Rc::new));
        }
        Ok(self.read[file].clone())
    }
}

impl Inherited {
    /// Returns the nearest file that has one of the keys, and that key's value.
    fn nearest(&self, keys: &[&str]) -> Option<(&Manifest, &Value)> {
        self.0.iter().find_map(|it| Some((&**it, keys.iter().find_map(|key| it.table.get(key))?)))
    }

    fn flags(&self) -> Flags {
        let keys = ["output_validator_args", "output_validator_flags"];
        let Some((manifest, value)) = self.nearest(&keys) else { return Flags::default() };
        // In the legacy format, the value may also be a table with a validator's `name` and
        // `flags`.
        Flags::new(words(value.get("flags").unwrap_or(value)), &manifest.file)
    }

    fn gives_no_points(&self) -> bool {
        let is_zero = |value: &Value| number(value).is_ok_and(|it| it == Some(0.0));
        let has_no_maximum = self.0.iter().any(|manifest| {
            let paths = ["/max_score", "/scoring/score", "/scoring/max_score"];
            paths.iter().filter_map(|path| manifest.table.pointer(path)).any(is_zero)
        });
        let range = self.nearest(&["range"]).map(|(_, range)| words(range));
        let highest = range.and_then(|it| it.last()?.parse::<f64>().ok());
        has_no_maximum
            || highest.is_some_and(|it| it <= 0.0)
            || self.nearest(&["accept_score"]).is_some_and(|(manifest, score)| {
                // If the file also has a `range`, `accept_score` is only the default for a
                // validator that gives scores.
                is_zero(score) && manifest.table.get("range").is_none()
            })
    }
}
