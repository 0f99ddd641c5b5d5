//! Reuses the result of the last search, when an edit to the solution cannot have changed it.
//!
//! Reading large third-party crates and searching for a correct bundle (`search/`) can take half a
//! minute, and most edits change the outcome of neither. So after a search, the cache stores the
//! libraries with only their live code, the recipe for the bundle, and the solution's *needs*: a
//! summary of all in the solution that the search depended on. The next run reads the edited
//! solution together with those small libraries, and makes one draft:
//!
//! ```text
//! first run:  whole libraries + solution ─▶ search ─▶ bundle, and a `KeptResult`
//! later runs: `KeptResult` + edited solution ─▶ one draft ─▶ same needs? ─▶ correct? ─▶ bundle
//! ```
//!
//! That draft is compiled and compared with Cargo's build like any other. If it fails, or the needs
//! differ, the result is dropped and the whole search runs. The needs must be equal, and not merely
//! covered: after an edit that uses less, the old result would be correct, but larger than a new
//! one. A result is stored only if this shortcut gives the search's own bundle, byte for byte.
//!
//! `needs.rs` computes the needs. It gets the types that the solution uses from `mir.rs`, and the
//! uses in code that our compiler does not check from `unchecked.rs`.

mod mir;
mod needs;
mod unchecked;

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use self::needs::{provided_in_use, CompiledNeeds, Criteria, TextNeeds};
use crate::base::environment::Environment;
use crate::base::error::{Error, Result};
use crate::base::inputs::Inputs;
use crate::base::log;
use crate::base::notes::Note;
use crate::base::options::Style;
use crate::emit::{self, Recipe};
use crate::front::borrows::Pins;
use crate::front::{self, Libraries, Program};
use crate::project::crates::{has_patched_dependency, Crates, Role, StoredCrate, SOLUTION};
use crate::project::crates::{CrateId, PerCrate};
use crate::project::setup::Setup;
use crate::search::Search;
use crate::shake::mark::Cuts;
use crate::shake::sweep::live_crates;
use crate::tools::cache::hash;
use crate::typed::InstanceQuery;
use crate::verify::{Attempt, Findings, Imports, Renames, Verifier};

/// The cache entry that stores the result of a search.
#[derive(Deserialize, Serialize)]
pub struct KeptResult {
    /// The libraries, with only their live code.
    libraries: Vec<StoredCrate>,
    /// The files that the libraries were read from.
    inputs: Inputs,
    /// The environment variables whose values `env!` has put into the libraries' text.
    environment: Environment,
    /// A hash of the crates' settings, including those that the libraries' build scripts gave.
    settings: u64,
    pub facts: KeptFacts,
}

/// The part of a [`KeptResult`] that is still needed once the program has been read.
#[derive(Deserialize, Serialize)]
pub struct KeptFacts {
    /// The recipe, without the remedies for the solution's own code.
    recipe: Recipe,
    /// How to compute the needs of an edited solution, for comparison with the two fields below.
    criteria: Criteria,
    text_needs: TextNeeds,
    compiled_needs: CompiledNeeds,
    /// The imports of the libraries before shaking. The comparison with Cargo's build needs the
    /// dead imports too.
    imports: PerCrate<Imports>,
    pub libraries: LibrariesSummary,
    /// The note that tells the user why the bundle is shaken by types, if there is one.
    pub note: Option<Note>,
}

/// What `Bundler::fingerprint` needs to know about the libraries before shaking. It is stored so
/// that they need not be read again.
#[derive(Clone, Copy, Deserialize, Hash, Serialize)]
pub struct LibrariesSummary {
    hash: u64,
    /// Whether a library mentions `option_env`, and so may read a variable when it is compiled.
    pub has_option_env: bool,
}

/// Whether a search was for the first edition tried, or for another after the first was refused.
#[derive(Clone, Copy, PartialEq)]
pub enum EditionChoice {
    First,
    AfterRefusal,
}

/// The edited solution read together with the stored libraries, and the unchecked draft made from
/// it.
pub struct Replay {
    pub program: Program,
    pub attempt: Attempt,
    pub facts: KeptFacts,
}

impl LibrariesSummary {
    pub fn of(crates: &Crates) -> LibrariesSummary {
        let libraries = Vec::from_iter(crates.iter().filter(|it| it.role != Role::Solution));
        let has_option_env = libraries.iter().any(|it| it.source.as_str().contains("option_env"));
        LibrariesSummary { hash: hash(libraries), has_option_env }
    }
}

impl KeptResult {
    /// Makes the cache entry for a search that has found a bundle. `whole` is the program that the
    /// search started from. As a test, this rebuilds the bundle from the entry's contents. The
    /// error says why the result cannot be reused.
    pub fn of(
        search: &Search,
        whole: &Program,
        verifier: &Verifier,
        choice: EditionChoice,
    ) -> Result<KeptResult> {
        let (setup, found) = (verifier.checker.setup, search.attempt());
        check_reusable(found, whole)?;
        let live = live_crates(search.program(), &found.draft.liveness)?;
        let ids = Vec::from_iter(live.indices().filter(|&id| live[id].is_library()));
        let stored = || Vec::from_iter(ids.iter().map(|&id| StoredCrate::of(id, &live[id])));

        let own_files = files_of_solution_alone(&whole.crates);
        let mut recipe = found.recipe.clone();
        recipe.pins.functions.retain(|it| it.file().is_none_or(|file| !own_files.contains(file)));
        recipe.stand_ins.renamed_calls.retain(|call| !own_files.contains(&*call.file));

        let criteria = Criteria::of(search, whole, choice);
        let crates = configured(ids.iter().copied(), setup)?;
        let settings = hash(&crates);
        let program = read_with(stored(), crates, setup)?;
        let attempt = draft(&program, &recipe, &found.recipe.style, &criteria)?;
        if attempt.draft.printed.source != found.draft.printed.source {
            if log::is_on() {
                let _ = setup.cache.leave("drafts/replay.rs", &attempt.draft.printed.source);
            }
            return Err(Error::new("the live code alone gives another bundle"));
        }
        if provided_in_use(&program, setup) != provided_in_use(whole, setup) {
            return Err(Error::new("only dead code names one of the judge's crates"));
        }
        let query = criteria.ask_for_instances(&program, &attempt.recipe, verifier)?;
        let facts = KeptFacts {
            text_needs: TextNeeds::of(&program, &attempt, &criteria, setup)?,
            compiled_needs: CompiledNeeds::of(&program, query, setup)?,
            recipe,
            criteria,
            imports: verifier.renames.crates.clone(),
            libraries: LibrariesSummary::of(&whole.crates),
            note: search.note_on_types(),
        };
        let inputs = setup.inputs.filtered(|path| !own_files.contains(path));
        Ok(KeptResult {
            libraries: stored(),
            inputs,
            environment: setup.environment.clone(),
            settings,
            facts,
        })
    }

    /// Reads the solution with the stored libraries, and makes its draft. Fails if a library or the
    /// solution's `TextNeeds` have changed. The draft must still pass [`KeptFacts::confirm`].
    pub fn replay(self, setup: &Setup, style: &Style) -> Result<Replay> {
        let KeptResult { libraries, inputs, environment, settings, facts } = self;
        let crates = configured(libraries.iter().map(|it| it.id), setup)?;
        if hash(&crates) != settings
            || !setup.environment.adopt(&environment)
            || !setup.inputs.adopt(&inputs)
        {
            return Err(Error::new("a library has changed"));
        }
        let program = read_with(libraries, crates, setup)?;
        let attempt = draft(&program, &facts.recipe, style, &facts.criteria)?;
        let needs = TextNeeds::of(&program, &attempt, &facts.criteria, setup)?;
        same_needs(&facts.text_needs, &needs)?;
        Ok(Replay { program, attempt, facts })
    }
}

impl KeptFacts {
    /// Returns the renaming imports that the comparison with Cargo's build needs: those stored for
    /// the libraries, and those of the edited solution.
    pub fn renames(&self, program: &Program) -> Renames {
        let mut renames = Renames::find(&program.crates);
        for id in program.crates.indices().filter(|&id| id != SOLUTION) {
            renames.crates[id] = self.imports[id].clone();
        }
        renames
    }

    /// Checks the draft of a [`Replay`], which must be the first attempt of `search`. Fails if the
    /// draft does not match Cargo's build, or if the solution's `CompiledNeeds` have changed.
    pub fn confirm(&self, search: &mut Search, verifier: &Verifier) -> Result<()> {
        let recipe = &search.attempt().recipe;
        let query: Option<InstanceQuery> =
            self.criteria.ask_for_instances(search.program(), recipe, verifier)?;
        if !search.run_once()? {
            return Err(Error::new("the draft is not right"));
        }
        let needs = CompiledNeeds::of(search.program(), query, verifier.checker.setup)?;
        same_needs(&self.compiled_needs, &needs)
    }
}

/// Fails for a result that is not worth keeping, or that depends on more than the needs can tell.
fn check_reusable(found: &Attempt, whole: &Program) -> Result<()> {
    let (crates, recipe) = (&whole.crates, &found.recipe);
    let is_own = |&id: &CrateId| crates[id].role == Role::Own;
    let reason = if !crates.iter().any(|it| it.role == Role::ThirdParty) {
        "there is no third-party crate, so a new search is quick"
    } else if !matches!(found.findings, Findings::Same(_)) {
        "the bundle does not match Cargo's build"
    } else if has_patched_dependency(crates) || whole.callers_of_proc_macros.iter().any(is_own) {
        "a library's code depends on more than its files"
    } else if recipe.stand_ins.needs_exact_types
        || recipe.pins.everywhere && crates[SOLUTION].edition != whole.edition
    {
        "a remedy may be for the solution's own code"
    } else {
        return Ok(());
    };
    Err(Error::new(reason))
}

/// Returns the files that the solution has code from, and that no library shares.
pub fn files_of_solution_alone(crates: &Crates) -> BTreeSet<&Path> {
    let mut files: BTreeSet<&Path> = crates[SOLUTION].source.text().files().collect();
    for library in crates.iter().filter(|it| it.role != Role::Solution) {
        library.source.text().files().for_each(|file| _ = files.remove(file));
    }
    files
}

/// Returns the crates, not yet read, with the output of the build scripts of `libraries` applied.
fn configured(libraries: impl Iterator<Item = CrateId>, setup: &Setup) -> Result<Crates> {
    let mut crates = setup.crates.clone();
    for id in libraries {
        if crates[id].has_build_script() {
            front::apply_build_script(&mut crates[id], setup)?;
        }
    }
    Ok(crates)
}

/// Reads the solution from its files, and takes the libraries as they were stored. Fails if the
/// number of libraries in the resulting program is different.
fn read_with(libraries: Vec<StoredCrate>, mut crates: Crates, setup: &Setup) -> Result<Program> {
    let count = libraries.len();
    libraries.into_iter().try_for_each(|it| it.restore(&mut crates))?;
    let program = front::read(crates, setup.edition, Libraries::Named, setup)?;
    if program.crates.iter().filter(|it| it.is_library()).count() != count {
        return Err(Error::new("the solution names another library"));
    }
    Ok(program)
}

/// Makes an unchecked draft of `program` with the stored recipe, in the given style.
fn draft(program: &Program, kept: &Recipe, style: &Style, criteria: &Criteria) -> Result<Attempt> {
    // The cuts were applied to the stored text already. An empty set still tells the check to
    // expect stubs.
    let cuts = criteria.is_by_types.then(Cuts::default);
    let mut recipe = Recipe { style: style.clone(), cuts, ..kept.clone() };
    recipe.pins.functions.extend(Pins::for_undecided(program));
    Ok(Attempt::unchecked(emit::draft(program, &recipe)?, recipe))
}

/// Fails, with both values in the message, if the needs have changed.
fn same_needs<T: PartialEq + std::fmt::Debug>(then: &T, now: &T) -> Result<()> {
    if then == now {
        return Ok(());
    }
    Err(Error::new(format!("the solution needed {then:x?}, and now needs {now:x?}")))
}
