//! One binary, opened for bundling. This runs the layers in order.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::base::edition::Edition;
use crate::base::error::{Error, Result};
use crate::base::files::Stamp;
use crate::base::notes::Note;
use crate::base::options::Options;
use crate::emit;
use crate::front::{self, Libraries, Program};
use crate::output::{Builder, Bundle, Sources};
use crate::project::crates::{Role, SOLUTION};
use crate::project::provided::Provided;
use crate::project::setup::{Setup, Toolchain};
use crate::project::workspace::Workspace;
use crate::search::{self, Search};
use crate::shake::mark;
use crate::verify::{self, Attempt, Check, Checker, Verifier};

/// Parsing recurses as deep as the code nests. More would not fit under a usual `ulimit -v`.
pub const STACK_SIZE: usize = 256 << 20;

/// Bundles one binary. It reads the program once, when that is first needed, and prints nothing.
pub struct Bundler<'a> {
    setup: &'a Setup<'a>,
    options: &'a Options,
    edition: Edition,
    program: Option<Program>,
    /// The draft that [`Bundler::draft`] made, for the search to start from.
    first: Option<Attempt>,
    /// Those of the check.
    notes: Vec<Note>,
}

/// A checked bundle with its notes, to store for as long as nothing changes.
#[derive(Deserialize, Serialize)]
pub struct Record {
    fingerprint: u64,
    source: String,
    check: Check,
    notes: Vec<Note>,
}

impl Workspace {
    /// Opens the binary that `options` choose, and does `work` with it on a thread with a large stack.
    pub fn open<T: Send>(
        &self,
        options: &Options,
        work: impl FnOnce(&mut Bundler) -> T + Send,
    ) -> Result<T> {
        let open = || {
            let setup = &Setup::new(self, options)?;
            let own = setup.crates[SOLUTION].edition;
            let edition = setup.judge.as_ref().map_or(own, |judge| judge.edition_for(own));
            let (program, first, notes) = (None, None, Vec::new());
            Ok(work(&mut Bundler { setup, options, edition, program, first, notes }))
        };
        std::thread::scope(|scope| {
            let thread =
                std::thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, open);
            let thread =
                thread.map_err(|cause| Error::new(format!("cannot start a thread: {cause}")))?;
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}

impl<'a> Bundler<'a> {
    /// Makes the bundle. Unless told not to, it compiles that and compares it with Cargo's build.
    pub fn bundle(&mut self) -> Result<Bundle> {
        let (setup, options, edition) = (self.setup, self.options, self.edition);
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
        search.run()?;
        let draft = &search.attempt().draft;
        self.notes.clear();
        if let Some(judge) = &setup.judge {
            verify::refuse_other_systems(search.program(), &draft.liveness, judge)?;
            self.notes = verify::blocked_text(draft, judge)?;
        }
        self.notes.splice(..0, search.notes()?);
        if let Some(path) = &options.style.why {
            let liveness = &search.attempt().draft.liveness;
            self.notes.push(Note::Why(mark::why(path, program, search.program(), liveness)?));
        }
        search.fit_limit()?;
        Ok(self.finished(search.attempt().draft.printed.source.clone(), search.check()?))
    }

    /// The text before any check, to start compiling. The bundle is nearly always the same.
    pub fn draft(&mut self) -> Result<Bundle> {
        let (options, setup) = (self.options, self.setup);
        let first = search::first_attempt(self.program()?, options, setup)?;
        let draft = self.finished(first.draft.printed.source.clone(), Check::default());
        self.first = Some(first);
        Ok(draft)
    }

    /// What there is to tell the user so far, also after a failure.
    pub fn notes(&self) -> Vec<Note> {
        let mut notes = self.setup.warnings();
        notes.extend(self.notes.iter().cloned());
        notes.retain(|note| !self.options.quiet || !matches!(note, Note::Status { .. }));
        notes
    }

    /// The files that have been read or looked for so far, also after a failure.
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.setup.inputs.paths()
    }

    /// Builds this binary's bundles, on any thread.
    pub fn builder(&mut self) -> Result<Builder<'a>> {
        let setup = self.setup;
        let provided = Provided::in_use(&self.program()?.crates, setup.judge.as_ref());
        let Toolchain { compiler, replica } = setup.toolchain(&provided)?;
        let rustc = setup.workspace.compilers.rustc(compiler).clone();
        Ok(Builder { rustc, provided, replica: replica.as_ref(), cargo: &setup.cargo })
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

    /// The record of what [`Bundler::bundle`] made. `None` if a file was saved again meanwhile.
    pub fn record(&mut self, bundle: &Bundle) -> Option<Record> {
        self.setup.inputs.are_unchanged().then_some(Record {
            fingerprint: self.fingerprint().ok()?,
            source: bundle.source().into(),
            check: bundle.check().clone(),
            notes: self.notes.clone(),
        })
    }

    /// The bundle in a record, with its notes. `None` unless its fingerprint is still the same.
    pub fn restore(&mut self, record: Record) -> Option<Bundle> {
        if record.fingerprint != self.fingerprint().ok()? {
            return None;
        }
        self.notes = record.notes;
        Some(self.finished(record.source, record.check))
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
        let program = front::read(self.setup.crates.clone(), self.edition, libraries, self.setup)?;
        if let Some(judge) = &self.setup.judge {
            emit::refuse_unstable(&program, judge)?;
        }
        Ok(program)
    }

    fn finished(&self, source: String, check: Check) -> Bundle {
        let mut read = self.inputs();
        read.retain(|path| path.exists());
        let sources = Sources { read, others: self.setup.workspace.own_files() };
        let (judge, seen) = (self.setup.judge.clone(), self.setup.inputs.clone());
        Bundle { source, check, edition: self.edition, judge, sources, seen }
    }
}
