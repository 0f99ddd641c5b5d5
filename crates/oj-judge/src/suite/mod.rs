//! Finds the tests that a solution is judged on, and the settings that come with them.

mod archived;
pub mod archives;
mod compete;
mod listing;
mod names;
mod offer;
mod package;
mod pairing;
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
use listing::{has_ending, Listed, Listing, Place};
use offer::Offer;
use package::Package;
use pairing::Pairing;
use same_file::is_same_file;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::TempDir;

/// How many files a message names.
const SHOWN: usize = 10;

/// What the names of the tests from an archive start with.
const ARCHIVE_FOLDER: &str = "archive";

pub struct Suite {
    /// In natural order, with the samples first. Those that need one of `programs` come last.
    pub tests: Vec<Test>,
    /// The solution, with the settings of the tests' package under its own.
    pub solution: Solution,
    /// Lines that say what was taken from that package.
    pub notes: Vec<String>,
    pub leftovers: Leftovers,
    /// Set if the package is a problem's folder in testcase.ac.
    pub programs: Option<Programs>,
    /// What messages call the package that was read, if there was one.
    package: Option<String>,
    /// The tests and the checker may be in these.
    _temporary: Vec<Arc<TempDir>>,
}

/// The files that are part of no test, by what messages call them.
pub struct Leftovers {
    lone_answers: Vec<String>,
    ambiguous: Vec<String>,
    /// They may hold tests in a form that is not known.
    pub skipped: Vec<String>,
    /// The links to nothing. The tests that they belong to are not run.
    pub broken_links: Vec<String>,
}

/// It is only read when its turn comes, so that memory does not grow with the number of tests.
#[derive(Clone)]
pub struct Test {
    /// No other test has it. It starts with the test's folder, as in `secret/group1/3`.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    pub ends: LineEnds,
    pub origin: Origin,
    /// Whether its files go when the command ends, as those from a zip file do.
    pub is_temporary: bool,
    /// Its package says that 0 points are no failure: the test gives none, or lower is better.
    pub may_score_zero: bool,
}

impl Suite {
    /// `asked` is a folder or a zip file that takes the place of the solution's own tests.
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

    /// Even with no tests or with stray files, for a command that only needs the settings.
    pub fn as_it_is(solution: &Solution, asked: Option<&Path>) -> Result<Self> {
        let suite = Self::read(solution, asked)?;
        suite.solution.settings()?.ensure_judgeable(&solution.name)?;
        Ok(suite)
    }

    fn read(solution: &Solution, asked: Option<&Path>) -> Result<Self> {
        let _step = Step::start("Reading the tests");
        let own = solution.target.samples_dir();
        let (mut listing, mut offers) = (Listing::new(own.clone(), solution.inputs()), Vec::new());
        let sources = match asked {
            Some(path) => vec![path.to_owned()],
            None => sources(solution)?,
        };
        if asked.is_none() && !sources.contains(&own) {
            recorded::note_source(solution, &own);
        }
        for source in &sources {
            recorded::note_source(solution, source);
            ensure!(!listing.leads_nowhere(source), "{} is a link to nothing", shown(source));
            ensure!(source.exists(), "cannot read the tests: there is no {}", shown(source));
            if has_ending(source, "yml") {
                offers.push(compete::add(source, solution, &mut listing)?);
                continue;
            }
            ensure!(
                source.is_dir() || has_ending(source, "zip"),
                "{} is neither a folder nor a zip file; unpack any other archive first",
                shown(source)
            );
            // Only tests that join others need their source in their names.
            let is_plain = *source == own || listing.is_empty();
            let name = source.file_name().filter(|_| !is_plain).unwrap_or_default();
            let place = Place::new(source, &name.to_string_lossy());
            let is_left_out =
                |path: &Path| *source == own && solution.target.is_anothers_samples(path);
            match Package::round(&place) {
                Some(package) => listing.packages.push(package),
                None => listing.add(&place, &is_left_out)?,
            }
        }
        let mut ungenerated = None;
        // A package that the user has put among the tests wins over an archive's.
        if asked.is_none() && listing.packages.is_empty() {
            if let Some(folder) = folder_in_archive(solution)? {
                recorded::note_source(solution, &folder);
                // The user's own samples still run while the archive's tests are not generated.
                ungenerated = Ungenerated::at(&folder).filter(|_| !listing.is_empty());
                if ungenerated.is_none() {
                    listing.add(&Place::new(&folder, ARCHIVE_FOLDER), &|_| false)?;
                }
            }
        }
        let package = listing.packages.first().map(|it| it.place.title.clone());
        offers.splice(0..0, read_package(&mut listing)?);

        let (mut tests, leftovers) = all_tests(&mut listing, solution);
        recorded::note_tests(&solution.inputs(), &tests);
        let mut solution = solution.clone();
        solution.stored = solution.stored.over_older_table(&solution.target)?;
        let notes = offers.into_iter().map(|offer| offer.complete(&mut solution.stored));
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

/// The folders and files that hold a solution's own tests.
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

/// The folder of the solution's problem in one of the user's archives.
pub fn folder_in_archive(solution: &Solution) -> Result<Option<PathBuf>> {
    solution.inputs().note(&solution.root.join(WORKSPACE_SETTINGS));
    let archives = Archives::read(&solution.root)?;
    // An archive has no interactors, and its samples of such a problem are only transcripts.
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

/// Adds the tests of the package that was found, if any was, and returns its settings.
fn read_package(listing: &mut Listing) -> Result<Option<Offer>> {
    let Some(package) = listing.packages.pop() else { return Ok(None) };
    let offer = listing.packages.is_empty().then(|| package.read(listing)).transpose()?;
    // A zip file among its tests may have held another package.
    if let Some(other) = listing.packages.first() {
        let (first, second) = (&other.place.title, &package.place.title);
        bail!("{first} and {second} are each a problem's package; give one to --tests");
    }
    Ok(offer)
}

/// The paired files and the tests of a package, in order.
fn all_tests(listing: &mut Listing, solution: &Solution) -> (Vec<Test>, Leftovers) {
    let (mut tests, mut leftovers) = paired(&listing.files, solution);
    let is_broken = |file: &PathBuf| listing.broken_links.contains_key(file);
    tests.retain(|test| !is_broken(&test.input) && !test.answer.iter().any(is_broken));
    let links = BTreeSet::from_iter(listing.broken_links.values());
    leftovers.lone_answers.retain(|title| !links.contains(title));
    leftovers.skipped.retain(|title| !links.contains(title));
    leftovers.broken_links = links.into_iter().cloned().collect();
    if listing.has_package_among_samples {
        // A lone `a.out` there is more likely the package's scratch than the user's answer.
        leftovers.skipped.append(&mut leftovers.lone_answers);
    }
    leftovers.lone_answers.append(&mut listing.lone_answers);
    leftovers.skipped.append(&mut listing.unread);

    let mut names = BTreeSet::from_iter(tests.iter().map(|test| test.name.clone()));
    for mut test in listing.tests.drain(..) {
        // The user's own samples may have a folder such as `secret` too.
        while !names.insert(test.name.clone()) {
            test.name += "#2";
        }
        tests.push(test);
    }
    sort(&mut tests, &solution.target.samples_dir());
    (tests, leftovers)
}

/// In natural order. The samples in the folder `own` come first, and then other samples.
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

fn paired(files: &[Listed], solution: &Solution) -> (Vec<Test>, Leftovers) {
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
    /// A sample in the solution's own folder.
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

    /// Whether its input is directly in this folder, and not in a subfolder.
    pub fn is_in(&self, folder: &Path) -> bool {
        self.input.parent() == Some(folder)
    }

    /// The start of its name. It is empty for a test in no subfolder.
    pub fn folder(&self) -> &str {
        self.name.rsplit_once('/').map_or("", |(folder, _)| folder)
    }
}
