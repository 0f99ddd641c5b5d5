//! Runs the layers in order, to bundle one binary in one edition.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::base::error::Result;
use crate::base::notes::Note;
use crate::base::options::Options;
use crate::base::version::Stamp;
use crate::emit;
use crate::front::{self, Libraries, Program};
use crate::output::{BuildTools, Builder};
use crate::project::crates::{name_dependencies, Role};
use crate::project::provided::Provided;
use crate::project::setup::{Setup, Toolchain};
use crate::search::{self, Search};
use crate::shake::mark;
use crate::verify::{self, Attempt, Check, Checker, Verifier};

/// It reads the program once, when that is first needed.
pub struct Pipeline<'a> {
    pub setup: &'a Setup<'a>,
    options: &'a Options,
    program: Option<Program>,
    /// The draft that [`Pipeline::draft`] made, for the search to start from.
    first: Option<Attempt>,
    /// What the last check has to tell the user.
    pub notes: Vec<Note>,
}

impl<'a> Pipeline<'a> {
    pub fn new(setup: &'a Setup<'a>, options: &'a Options) -> Self {
        Pipeline { setup, options, program: None, first: None, notes: Vec::new() }
    }

    /// Searches for a right bundle, and returns its text and how far it was checked.
    pub fn bundle(&mut self) -> Result<(String, Check)> {
        let (setup, options, edition) = (self.setup, self.options, self.setup.edition);
        let start = |provided| Checker::start(setup, provided, edition);
        // The compilers load while the program is read, unless it has to tell which they are.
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
        let verifier = checker.map(|checker| Verifier::new(checker, program));
        let first =
            self.first.take().map_or_else(|| search::first_attempt(program, options, setup), Ok)?;

        let mut search = Search::new(program, first, setup, verifier.as_ref());
        search.run().map_err(|error| name_dependencies(error, &program.crates))?;
        let draft = &search.attempt().draft;
        self.notes.clear();
        if let Some(judge) = &setup.judge {
            verify::refuse_other_systems(search.program(), &draft.liveness, judge)?;
            self.notes = verify::blocked_text(draft, judge)?;
        }
        let mut check = search.check()?;
        if let Some(verifier) = &verifier {
            self.notes.extend(verifier.checker.compare_older_forms(search.attempt(), &mut check)?);
        }
        self.notes.splice(..0, search.notes()?);
        if let Some(path) = &options.style.why {
            let liveness = &search.attempt().draft.liveness;
            self.notes.push(Note::Why(mark::why(path, program, search.program(), liveness)?));
        }
        search.fit_limit()?;
        Ok((search.attempt().draft.printed.source.clone(), check))
    }

    /// The text before any check.
    pub fn draft(&mut self) -> Result<String> {
        let (options, setup) = (self.options, self.setup);
        let first = search::first_attempt(self.program()?, options, setup)?;
        Ok(self.first.insert(first).draft.printed.source.clone())
    }

    pub fn builder(&mut self) -> Result<Builder<'a>> {
        let setup = self.setup;
        let provided = Provided::in_use(&self.program()?.crates, setup.judge.as_ref());
        let Toolchain { compiler, replica } = setup.toolchain(&provided)?;
        let rustc = setup.workspace.compilers.rustc(compiler).clone();
        let tools = BuildTools { rustc, externs: replica.as_ref().map(|it| it.externs.clone()) };
        Ok(Builder { tools, provided, cargo: &setup.cargo })
    }

    /// A hash of all that can change the bundle, its check or what it compiles to.
    pub fn fingerprint(&mut self) -> Result<u64> {
        let (setup, options) = (self.setup, self.options);
        let crates = &self.program()?.crates;
        let mut hasher = DefaultHasher::new();
        for krate in crates {
            let names: Vec<_> =
                krate.dependencies.iter().map(|it| (&it.name, &it.platform)).collect();
            (&krate.package.id, &krate.name, krate.edition, names).hash(&mut hasher);
            krate.package.metadata.to_string().hash(&mut hasher);
            (&krate.flags.on, &krate.env, krate.source.as_str()).hash(&mut hasher);
        }
        // The bundler leaves this macro to the compiler, which reads the environment for it.
        if crates.iter().any(|krate| krate.source.as_str().contains("option_env")) {
            BTreeMap::from_iter(std::env::vars_os()).hash(&mut hasher);
        }
        let compilers = &setup.workspace.compilers;
        let compiler = &setup.toolchain(&Provided::in_use(crates, setup.judge.as_ref()))?.compiler;
        (compilers.local.identity()?, compilers.rustc(compiler).identity()?).hash(&mut hasher);
        (std::mem::discriminant(compiler), &setup.inputs, options.no_check).hash(&mut hasher);
        format!("{:?} {:?}", options.style, setup.judge).hash(&mut hasher);
        std::env::current_exe().ok().and_then(|tool| Stamp::of(&tool)).hash(&mut hasher);
        Ok(hasher.finish())
    }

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
        if let Some(judge) = &self.setup.judge {
            emit::refuse_unstable(&program, judge)?;
        }
        Ok(program)
    }
}
