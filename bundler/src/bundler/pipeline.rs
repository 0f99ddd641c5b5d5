//! Runs the stages in order, to bundle one binary in one edition.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use crate::base::error::{Error, Result};
use crate::base::log;
use crate::base::notes::Note;
use crate::base::options::Options;
use crate::base::version::Stamp;
use crate::emit;
use crate::front::{self, Libraries, Program};
use crate::output::{BuildTools, Builder};
use crate::project::crates::{name_dependencies, Role, SOLUTION};
use crate::project::provided::Provided;
use crate::project::setup::{Setup, Toolchain};
use crate::reuse::{
    files_of_solution_alone, EditionChoice, KeptFacts, KeptResult, LibrariesSummary, Replay,
};
use crate::search::{self, Search};
use crate::shake::mark;
use crate::verify::{self, Attempt, Check, Checker, Renames, Stubs, Verifier};

/// The state of bundling in one edition. It reads the program once, when that is first needed.
pub struct Pipeline<'a> {
    pub setup: &'a Setup<'a>,
    options: &'a Options,
    program: Option<Program>,
    /// The draft that [`Pipeline::draft`] made, for the search to start from.
    first: Option<Attempt>,
    /// This is set while `program` has only the library code that a cached search result kept.
    kept: Option<KeptFacts>,
    /// The status lines and warnings from the last check.
    pub notes: Vec<Note>,
}

/// A bundle that may be given to the user.
pub struct Found {
    pub source: String,
    pub check: Check,
    /// The search's result for the cache, if a search was made and its result can be reused.
    pub to_keep: Option<KeptResult>,
}

impl<'a> Pipeline<'a> {
    pub fn new(setup: &'a Setup<'a>, options: &'a Options) -> Self {
        Pipeline { setup, options, program: None, first: None, kept: None, notes: Vec::new() }
    }

    /// Searches for a correct bundle, makes the final checks on it, and replaces `notes`.
    pub fn bundle(&mut self, choice: EditionChoice) -> Result<Found> {
        let (setup, options) = (self.setup, self.options);
        let start = |provided| Checker::start(setup, provided, Stubs::None);
        // Start the compilers now, so that they load while the program is read. If the judge
        // provides crates, that must wait, since the command depends on which of them the program
        // uses.
        let is_settled = setup.crates.iter().all(|krate| krate.role != Role::Provided);
        let mut checker = None;
        if !options.no_check && is_settled {
            checker = Some(start(Provided::default())?);
        }
        self.program()?;
        let program = self.program.as_ref().expect("it has just been read");
        if !options.no_check && !is_settled {
            checker = Some(start(Provided::in_use(&program.crates, setup.judge.as_ref()))?);
        }
        let verifier =
            checker.map(|checker| Verifier::new(checker, Renames::find(&program.crates)));
        let first =
            self.first.take().map_or_else(|| search::first_attempt(program, options, setup), Ok)?;

        let mut search = Search::new(program, first, setup, verifier.as_ref());
        search.run().map_err(|error| name_dependencies(error, &program.crates))?;
        let check = conclude(&search, setup, verifier.as_ref(), &mut self.notes)?;
        if let Some(path) = &options.style.why {
            let liveness = &search.attempt().draft.liveness;
            self.notes.push(Note::Why(mark::why(path, program, search.program(), liveness)?));
        }
        search.fit_limit()?;
        let verifier = verifier.as_ref().filter(|_| may_reuse(options));
        let to_keep = verifier.and_then(|verifier| {
            let result = KeptResult::of(&search, program, verifier, choice);
            result.inspect_err(|why| log::debug(format_args!("the result is not kept: {why}"))).ok()
        });
        Ok(Found { source: search.attempt().draft.printed.source.clone(), check, to_keep })
    }

    /// Reads the solution together with the libraries of a cached result. An error says why that
    /// result is not valid. After a success, call [`Pipeline::confirm_kept`] and not
    /// [`Pipeline::bundle`].
    pub fn start_from(&mut self, kept: KeptResult) -> Result<()> {
        self.setup.prepare_build_scripts()?;
        let Replay { program, attempt, facts } = kept.replay(self.setup, &self.options.style)?;
        self.refuse_unstable(&program)?;
        (self.program, self.first, self.kept) = (Some(program), Some(attempt), Some(facts));
        Ok(())
    }

    /// Checks the draft that was made from a cached result. An error says why it cannot be used.
    pub fn confirm_kept(&mut self) -> Result<Found> {
        let (Some(program), Some(kept), Some(first)) =
            (&self.program, &self.kept, self.first.take())
        else {
            return Err(Error::new("its draft has been checked before"));
        };
        let setup = self.setup;
        let provided = Provided::in_use(&program.crates, setup.judge.as_ref());
        let checker = Checker::start(setup, provided, Stubs::in_drafts_of(&first.recipe))?;
        let verifier = Verifier::new(checker, kept.renames(program));
        let mut search = Search::new(program, first, setup, Some(&verifier));
        kept.confirm(&mut search, &verifier)?;
        let check = conclude(&search, setup, Some(&verifier), &mut self.notes)?;
        self.notes.splice(..0, kept.note.clone());
        Ok(Found { source: search.attempt().draft.printed.source.clone(), check, to_keep: None })
    }

    /// Forgets the program, so that it is read again with the whole libraries.
    pub fn reset(&mut self) {
        *self = Pipeline::new(self.setup, self.options);
    }

    /// Returns the files that hold code of the solution and of no library. The set is empty if the
    /// program has not been read.
    pub fn solution_files(&self) -> BTreeSet<&Path> {
        self.program.as_ref().map(|it| files_of_solution_alone(&it.crates)).unwrap_or_default()
    }

    /// Returns the text of the first draft, unchecked, and keeps the draft for the search.
    pub fn draft(&mut self) -> Result<String> {
        let (options, setup) = (self.options, self.setup);
        let first = match self.first.take() {
            Some(first) => first,
            None => search::first_attempt(self.program()?, options, setup)?,
        };
        Ok(self.first.insert(first).draft.printed.source.clone())
    }

    /// Returns a `Builder` with the compiler and the judge's crates for this edition.
    pub fn builder(&mut self) -> Result<Builder<'a>> {
        let setup = self.setup;
        let provided = Provided::in_use(&self.program()?.crates, setup.judge.as_ref());
        let Toolchain { compiler, replica } = setup.toolchain(&provided)?;
        let rustc = setup.workspace.compilers.rustc(compiler).clone();
        let tools = BuildTools { rustc, externs: replica.as_ref().map(|it| it.externs.clone()) };
        Ok(Builder { tools, provided, cargo: &setup.cargo })
    }

    /// Returns a hash of everything that can change the bundle, its check or what it compiles to.
    pub fn fingerprint(&mut self) -> Result<u64> {
        let (setup, options) = (self.setup, self.options);
        let kept = self.kept.as_ref().map(|it| it.libraries);
        let crates = &self.program()?.crates;
        let libraries = kept.unwrap_or_else(|| LibrariesSummary::of(crates));
        let mut hasher = DefaultHasher::new();
        (&crates[SOLUTION], libraries).hash(&mut hasher);
        // The bundler leaves `option_env!` to the compiler, so any variable may change the program.
        if libraries.has_option_env || crates[SOLUTION].source.as_str().contains("option_env") {
            BTreeMap::from_iter(std::env::vars_os()).hash(&mut hasher);
        }
        let compilers = &setup.workspace.compilers;
        let compiler = &setup.toolchain(&Provided::in_use(crates, setup.judge.as_ref()))?.compiler;
        (compilers.local.identity()?, compilers.rustc(compiler).identity()?).hash(&mut hasher);
        (std::mem::discriminant(compiler), &setup.inputs, options.no_check).hash(&mut hasher);
        format!("{:?} {:?}", options.style, setup.judge).hash(&mut hasher);
        Stamp::of_this_tool().hash(&mut hasher);
        Ok(hasher.finish())
    }

    /// Returns the program, and reads it on the first call.
    fn program(&mut self) -> Result<&Program> {
        let program = match self.program.take() {
            Some(program) => program,
            None => self.read()?,
        };
        Ok(self.program.insert(program))
    }

    fn read(&self) -> Result<Program> {
        let libraries =
            if self.options.style.no_shake { Libraries::AllOwn } else { Libraries::Named };
        let setup = self.setup;
        setup.prepare_build_scripts()?;
        let program = front::read(setup.crates.clone(), setup.edition, libraries, setup)
            .map_err(|error| name_dependencies(error, &setup.crates))?;
        self.refuse_unstable(&program)?;
        Ok(program)
    }

    fn refuse_unstable(&self, program: &Program) -> Result<()> {
        self.setup.judge.iter().try_for_each(|judge| emit::refuse_unstable(program, judge))
    }
}

/// Whether a cached result can serve these options. `--no-shake` and `--why` need the whole
/// libraries, and `--no-check` makes no search.
pub fn may_reuse(options: &Options) -> bool {
    !options.no_check && !options.style.no_shake && options.style.why.is_none()
}

/// Makes the final checks on the draft that a search ended with, and replaces `notes` with the
/// notes about that draft.
fn conclude(
    search: &Search,
    setup: &Setup,
    verifier: Option<&Verifier>,
    notes: &mut Vec<Note>,
) -> Result<Check> {
    let draft = &search.attempt().draft;
    notes.clear();
    if let Some(judge) = &setup.judge {
        verify::refuse_other_systems(search.program(), &draft.liveness, judge)?;
        *notes = verify::blocked_text(draft, judge)?;
    }
    let mut check = search.check()?;
    if let Some(verifier) = verifier {
        notes.extend(verifier.checker.compare_older_forms(search.attempt(), &mut check)?);
    }
    notes.splice(..0, search.notes()?);
    Ok(check)
}
