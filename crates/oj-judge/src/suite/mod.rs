//! Finds the tests that a solution is judged on, and the settings that come with them.
//!
//! A solution goes in, and a `Suite` comes out: an ordered list of tests, and the solution with the
//! tests' settings filled in under the user's own. Tests can come from the samples folder, from
//! other folders or zip files, from a problem package, or from a local archive. A file that may be
//! a test but is not run is always reported, so that a pass never silently rests on fewer tests.
//!
//! - `listing.rs` lists the files, with `unzip.rs` for zip files and `names.rs` to tell which are
//!   not tests. `pairing.rs` matches inputs with answers.
//! - `package/` reads problem packages, and `compete.rs` reads cargo-compete's files. `provided.rs`
//!   merges their settings into the user's.
//! - `archives.rs` finds a problem in a local archive, and `archived.rs` has its programs.
//! - `samples.rs` reads and saves the solution's own samples.
//! - `recorded.rs` notes the tests in the run's record, so that a change to them is noticed.

mod archived;
pub mod archives;
mod compete;
mod listing;
mod names;
mod package;
mod pairing;
mod provided;
mod recorded;
pub mod samples;
mod unzip;

pub use archived::{Origin, Programs, Statement};
pub use package::Ungenerated;
pub use recorded::{forget_tests, may_be_test, new_tests, would_be_read};
pub use samples::LineEnds;

use self::samples::Sample;
use crate::progress::Step;
use crate::project::{NoTests, Solution, SETTINGS_FILE};
use crate::terminal::{tool, warn};
use crate::text::{printable, shown};
use anyhow::{bail, ensure, Context, Result};
use archives::{Archives, WORKSPACE_SETTINGS};
use listing::{has_ending, ListedFile, Listing, Location};
use package::Package;
use pairing::Pairing;
use provided::ProvidedSettings;
use same_file::is_same_file;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::TempDir;

/// The most files that one message names.
const SHOWN: usize = 10;

/// The folder name with which the names of an archive's tests start.
const ARCHIVE_FOLDER: &str = "archive";

pub struct Suite {
    /// The tests in natural order, with the samples first. Tests that need one of `programs` come
    /// last.
    pub tests: Vec<Test>,
    /// The solution, with the package's settings filled in where it has none of its own.
    pub solution: Solution,
    /// Lines for the user, such as which settings were taken from the package.
    pub notes: Vec<String>,
    pub leftovers: Leftovers,
    /// The archive's programs, if the package is a problem's folder in testcase.ac.
    pub programs: Option<Programs>,
    /// The name in messages of the package that was read, if there was one.
    package: Option<String>,
    /// Keeps alive the temporary folders that may hold the tests and the checker.
    _temporary: Vec<Arc<TempDir>>,
}

/// The files that belong to no test, by their names in messages.
pub struct Leftovers {
    lone_answers: Vec<String>,
    ambiguous: Vec<String>,
    /// Files that may hold tests in an unknown format.
    pub skipped: Vec<String>,
    /// Broken symbolic links. The tests that they belong to are not run.
    pub broken_links: Vec<String>,
}

/// The paths of one test. Its files are read only when it is run, so that memory use does not grow
/// with the number of tests.
#[derive(Clone)]
pub struct Test {
    /// A unique name, which starts with the test's folder, as in `secret/group1/3`.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    pub ends: LineEnds,
    pub origin: Origin,
    /// Whether the files are deleted when the command ends, as those from a zip file are.
    pub is_temporary: bool,
    /// Whether the package says that 0 points is not a failure, because the test gives none or
    /// lower is better.
    pub may_score_zero: bool,
}

impl Suite {
    /// Finds a solution's tests. It warns of skipped files, and fails if there is no test or if
    /// files cannot be paired. `asked` is the value of `--tests`, which replaces the solution's own
    /// tests.
    ///
    /// An interactive problem with no interactor is not run, so its tests are not checked.
    pub fn find(solution: &Solution, asked: Option<&Path>) -> Result<Self> {
        let suite = Self::read(solution, asked)?;
        if suite.solution.stored.lacks_interactor() {
            return Ok(suite);
        }
        suite.solution.settings()?.ensure_judgeable(&solution.name)?;
        let Leftovers { lone_answers, ambiguous, skipped, broken_links } = &suite.leftovers;
        if !broken_links.is_empty() {
            warn(format_args!("not run, as each is a link to nothing: {}", some_of(broken_links)));
        }
        ensure!(
            lone_answers.is_empty(),
            "there is no input for {}; add it, even if it is empty, or remove what looks like an answer",
            some_of(lone_answers)
        );
        ensure!(
            ambiguous.is_empty(),
            "cannot tell which input goes with which answer among {}; rename or remove one",
            some_of(ambiguous)
        );
        if !skipped.is_empty() {
            warn(format_args!(
                "skipped, as no input or answer that can be read: {}",
                some_of(skipped)
            ));
        }
        if let (Some(package), None, []) = (&suite.package, &suite.programs, &suite.tests[..]) {
            bail!(NoTests(format!(
                "there are no tests in the package {package}: \
                 its input files are yet to be generated, or were not published"
            )));
        }
        ensure!(!suite.tests.is_empty(), NoTests(no_tests(solution, asked)));
        Ok(suite)
    }

    /// Like `find`, but accepts stray files and an empty list of tests. It is for a command that
    /// only needs the settings.
    pub fn find_unchecked(solution: &Solution, asked: Option<&Path>) -> Result<Self> {
        let suite = Self::read(solution, asked)?;
        suite.solution.settings()?.ensure_judgeable(&solution.name)?;
        Ok(suite)
    }

    fn read(solution: &Solution, asked: Option<&Path>) -> Result<Self> {
        let _step = Step::start("Reading the tests");
        let own = solution.target.samples_dir();
        let (mut listing, mut all_provided) =
            (Listing::new(own.clone(), solution.inputs()), Vec::new());
        let sources = match asked {
            Some(path) => vec![path.to_owned()],
            None => sources(solution)?,
        };
        if asked.is_none() && !sources.contains(&own) {
            recorded::note_source(solution, &own);
        }
        for source in &sources {
            recorded::note_source(solution, source);
            ensure!(!listing.is_broken_link(source), "{} is a link to nothing", shown(source));
            ensure!(source.exists(), "cannot read the tests: there is no {}", shown(source));
            if has_ending(source, "yml") {
                all_provided.push(compete::add(source, solution, &mut listing)?);
                continue;
            }
            ensure!(
                source.is_dir() || has_ending(source, "zip"),
                "{} is neither a folder nor a zip file; unpack any other archive first",
                shown(source)
            );
            // The source's name is put before its tests' names only if there are other tests
            // already.
            let is_plain = *source == own || listing.is_empty();
            let name = source.file_name().filter(|_| !is_plain).unwrap_or_default();
            let place = Location::new(source, &name.to_string_lossy());
            let is_left_out =
                |path: &Path| *source == own && solution.target.is_anothers_samples(path);
            match Package::containing(&place) {
                Some(package) => listing.packages.push(package),
                None => listing.add(&place, &is_left_out)?,
            }
        }
        let mut ungenerated = None;
        // An archive is used only if the user has not put a package among the tests.
        if asked.is_none() && listing.packages.is_empty() {
            if let Some(folder) = folder_in_archive(solution)? {
                recorded::note_source(solution, &folder);
                // If the archive's tests have not been generated yet, the user's samples still run.
                ungenerated = Ungenerated::at(&folder).filter(|_| !listing.is_empty());
                if ungenerated.is_none() {
                    listing.add(&Location::new(&folder, ARCHIVE_FOLDER), &|_| false)?;
                }
            }
        }
        let package = listing.packages.first().map(|it| it.place.title.clone());
        all_provided.splice(0..0, read_package(&mut listing)?);

        let (mut tests, leftovers) = all_tests(&mut listing, solution);
        recorded::note_tests(&solution.inputs(), &tests);
        let mut solution = solution.clone();
        solution.stored = solution.stored.over_older_table(&solution.target)?;
        let notes =
            all_provided.into_iter().map(|provided| provided.merge_into(&mut solution.stored));
        let mut notes: Vec<_> = notes.collect::<Result<_>>()?;
        notes.extend(ungenerated.map(|it| format!("the archive has no tests for it yet; {it}")));
        let mut programs = listing.programs;
        if let Some(programs) = &mut programs {
            programs.arrange(&mut tests, &solution.stored)?;
        }
        if asked.is_some_and(|path| !lies_in(path, &own)) && !samples::inputs_in(&own).is_empty() {
            notes.push(format!("with --tests, the samples in {} are not run", shown(&own)));
        }
        Ok(Self {
            tests,
            solution,
            notes,
            leftovers,
            programs,
            package,
            _temporary: listing.temporary,
        })
    }
}

/// Returns the folders and files that hold a solution's own tests: its samples folder, other tools'
/// tests, and the `tests` setting.
fn sources(solution: &Solution) -> Result<Vec<PathBuf>> {
    let target = &solution.target;
    let own = target.samples_dir();
    let mut sources = Vec::from_iter(own.is_dir().then(|| own.clone()));
    sources.extend(target.tests_of_other_tools());
    if let Some(tests) = &solution.stored.tests {
        let paths = [&own, target.dir(), &solution.root].map(|it| it.join(tests));
        let path = paths.iter().find(|path| path.exists()).cloned().with_context(|| {
            paths.iter().for_each(|path| recorded::note_source(solution, path));
            let settings = own.join(SETTINGS_FILE);
            format!("cannot use `tests` in {}: there is no {}", shown(&settings), shown(tests))
        })?;
        let is_hidden = tests.iter().any(|it| listing::is_hidden(it) && it != "." && it != "..");
        if is_hidden || !sources.iter().any(|source| lies_in(&path, source)) {
            sources.push(path);
        }
    }
    Ok(sources)
}

/// Returns the folder of the solution's problem in one of the user's archives, if any has it.
pub fn folder_in_archive(solution: &Solution) -> Result<Option<PathBuf>> {
    solution.inputs().note(&solution.root.join(WORKSPACE_SETTINGS));
    let archives = Archives::read(&solution.root)?;
    // An archive has no interactors, and its samples of an interactive problem are only
    // transcripts.
    let stored = &solution.stored;
    if archives.is_empty() || stored.interactive == Some(true) || stored.interactor.is_some() {
        return Ok(None);
    }
    solution.address()?.map_or(Ok(None), |address| archives.folder_of(&address))
}

fn lies_in(path: &Path, folder: &Path) -> bool {
    let path = path.canonicalize().unwrap_or_default();
    path.ancestors().any(|it| is_same_file(it, folder).unwrap_or(false))
}

/// Adds the tests of the package that was found, if any, and returns its settings. Fails if there
/// are several packages.
fn read_package(listing: &mut Listing) -> Result<Option<ProvidedSettings>> {
    let Some(package) = listing.packages.pop() else { return Ok(None) };
    let provided = listing.packages.is_empty().then(|| package.read(listing)).transpose()?;
    // Check this after reading, since a zip file among its tests may have held another package.
    if let Some(other) = listing.packages.first() {
        let (first, second) = (&other.place.title, &package.place.title);
        bail!("{first} and {second} are each a problem's package; give one to --tests");
    }
    Ok(provided)
}

/// Pairs the listed files and adds the package's tests. Returns all tests in order, and the files
/// that are left over.
fn all_tests(listing: &mut Listing, solution: &Solution) -> (Vec<Test>, Leftovers) {
    let (mut tests, mut leftovers) = paired(&listing.files, solution);
    let is_broken = |file: &PathBuf| listing.broken_links.contains_key(file);
    tests.retain(|test| !is_broken(&test.input) && !test.answer.iter().any(is_broken));
    let links = BTreeSet::from_iter(listing.broken_links.values());
    leftovers.lone_answers.retain(|title| !links.contains(title));
    leftovers.skipped.retain(|title| !links.contains(title));
    leftovers.broken_links = links.into_iter().cloned().collect();
    if listing.has_package_among_samples {
        // A lone `a.out` there is more likely a leftover of the package than the user's answer.
        leftovers.skipped.append(&mut leftovers.lone_answers);
    }
    leftovers.lone_answers.append(&mut listing.lone_answers);
    leftovers.skipped.append(&mut listing.unread);

    let mut names = BTreeSet::from_iter(tests.iter().map(|test| test.name.clone()));
    for mut test in listing.tests.drain(..) {
        // Make the name unique, since the user's samples may have a folder such as `secret` too.
        while !names.insert(test.name.clone()) {
            test.name += "#2";
        }
        tests.push(test);
    }
    sort(&mut tests, &solution.target.samples_dir());
    (tests, leftovers)
}

/// Sorts tests in natural order, where 2 comes before 10. The samples in the folder `own` come
/// first, followed by other tests that are named as samples or examples.
fn sort(tests: &mut [Test], own: &Path) {
    tests.sort_by(|a, b| {
        let by_folder = alphanumeric_sort::compare_str(a.folder(), b.folder());
        by_folder.then_with(|| alphanumeric_sort::compare_str(&a.name, &b.name))
    });
    tests.sort_by_cached_key(|test| {
        let name = test.name.to_lowercase();
        let is_own = test.is_in(own);
        (!is_own, !is_own && !name.contains("sample") && !name.contains("example"))
    });
}

fn paired(files: &[ListedFile], solution: &Solution) -> (Vec<Test>, Leftovers) {
    let names: Vec<_> = files.iter().map(|file| file.name.as_str()).collect();
    let Pairing { pairs, lone_answers, ambiguous, others } = pairing::pair(&names);
    let titles = |list: &[usize]| Vec::from_iter(list.iter().map(|&it| files[it].title.clone()));
    let test = |pair: pairing::Pair| {
        let input = &files[pair.input];
        let is_received = samples::is_received(&pair.name, &solution.judges);
        Test {
            name: pair.name,
            input: input.path.clone(),
            answer: pair.answer.map(|file| files[file].path.clone()),
            ends: if is_received { LineEnds::Trimmed } else { LineEnds::Exact },
            origin: Origin::Plain,
            is_temporary: input.is_temporary,
            may_score_zero: false,
        }
    };
    let tests: Vec<_> = pairs.into_iter().map(test).collect();
    let (lone_answers, ambiguous) = (titles(&lone_answers), titles(&ambiguous.concat()));
    (
        tests,
        Leftovers { lone_answers, ambiguous, skipped: titles(&others), broken_links: Vec::new() },
    )
}

fn no_tests(solution: &Solution, asked: Option<&Path>) -> String {
    let (name, tool, dir) = (&solution.name, tool(), solution.target.samples_dir());
    match asked {
        Some(path) => format!("there are no tests in {}, such as 1.in and 1.out", shown(path)),
        None => format!(
            "{name} has no samples; save an input as {} and its answer as 1.out beside it, \
             type one with `{tool} add {name}`, or fetch them with `{tool} listen`",
            shown(&dir.join("1.in")),
        ),
    }
}

fn some_of(titles: &[String]) -> String {
    let first = Vec::from_iter(titles.iter().take(SHOWN).map(|it| printable(it))).join(", ");
    match titles.len().saturating_sub(SHOWN) {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}

impl Test {
    /// Returns the test for a sample that is saved in the solution's own folder.
    pub fn of_saved(sample: &Sample, solution: &Solution) -> Self {
        let (input, answer) = sample.paths(&solution.target.samples_dir());
        let is_received = sample.is_received(&solution.judges);
        Self {
            name: sample.name.clone(),
            input,
            answer: sample.expected.is_some().then_some(answer),
            ends: if is_received { LineEnds::Trimmed } else { LineEnds::Exact },
            origin: Origin::Plain,
            is_temporary: false,
            may_score_zero: false,
        }
    }

    pub fn read(&self) -> Result<Sample> {
        let expected = self.answer.as_deref().map(samples::read).transpose()?;
        Ok(Sample { name: self.name.clone(), input: samples::read(&self.input)?, expected })
    }

    /// Returns whether the input is directly in this folder, and not in a subfolder.
    pub fn is_in(&self, folder: &Path) -> bool {
        self.input.parent() == Some(folder)
    }

    /// Returns the folder part of the name. It is empty for a test that is in no subfolder.
    pub fn folder(&self) -> &str {
        self.name.rsplit_once('/').map_or("", |(folder, _)| folder)
    }
}
