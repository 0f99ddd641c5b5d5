//! Compiles the bundle as the judge will, as nearly as this machine can.

use std::cell::Cell;
use std::collections::BTreeSet;

use cargo_metadata::diagnostic::Diagnostic;

use super::lacking::{blamed_words, StandInNames};
use super::{Probe, Stubs, SHOWN};
use crate::base::edition::Edition;
use crate::base::error::{Error, Result};
use crate::base::notes::Progress;
use crate::base::text::Text;
use crate::emit::Draft;
use crate::front::borrows;
use crate::project::compilers::Compiler;
use crate::project::provided::Provided;
use crate::project::replica::Replica;
use crate::project::setup::{Setup, Toolchain};
use crate::syntax::functions::{FunctionId, LaidOut};
use crate::syntax::source::Source;
use crate::tools::prestarted::PrestartedRustc;
use crate::tools::rustc::{self, Product, Scratch, LLVM_FLAGS, MIR_FLAGS};

const TOO_NEW: &str = "clippy::incompatible_msrv";

pub struct Checker<'a> {
    pub setup: &'a Setup<'a>,
    pub compiler: Compiler,
    pub edition: Edition,
    pub provided: Provided,
    /// The arguments that give rustc the project's own build of the crates that the judge provides.
    externs: Vec<String>,
    /// What the check has in place of that build.
    replica: Option<&'a Replica>,
    /// Hidden after the first check, so that later drafts do not repeat its status line.
    progress: Cell<Progress>,
    waiting: Cell<Option<Waiting>>,
}

/// The two compilers that examine a draft. They are started before it is ready.
pub struct Waiting {
    pub check: PrestartedRustc,
    pub probe: PrestartedRustc,
    stubs: Stubs,
}

/// Why a compiler rejected a bundle.
pub struct Rejection {
    pub errors: Vec<Diagnostic>,
    said: String,
}

/// One error or difference, as far as a remedy needs it.
#[derive(Clone)]
pub struct Complaint {
    /// The names that it quotes. Shaking may have taken one of them.
    pub names: BTreeSet<String>,
    pub function: Option<FunctionId>,
    /// Whether a borrow or a value lasts too long, or not long enough.
    pub is_of_borrow: bool,
}

impl<'a> Checker<'a> {
    /// `stubs` says what the first draft will have.
    pub fn start(setup: &'a Setup<'a>, provided: Provided, stubs: Stubs) -> Result<Self> {
        let Toolchain { compiler, replica } = setup.toolchain(&provided)?;
        let (compiler, replica) = (compiler.clone(), replica.as_ref());
        let externs =
            if provided.is_empty() { Vec::new() } else { provided.arguments(setup.cargo.check()?) };
        let (edition, progress, waiting) = (setup.edition, setup.progress.into(), Cell::default());
        let checker =
            Checker { setup, compiler, edition, provided, externs, replica, progress, waiting };
        checker.get_ready(stubs)?;
        Ok(checker)
    }

    /// Starts the compilers for the next draft, so that they load while it is made.
    pub fn get_ready(&self, stubs: Stubs) -> Result<()> {
        self.waiting.set(Some(self.take_waiting(stubs)?));
        Ok(())
    }

    pub fn take_waiting(&self, stubs: Stubs) -> Result<Waiting> {
        if let Some(waiting) = self.waiting.take().filter(|it| it.stubs == stubs) {
            return Ok(waiting);
        }
        let mut arguments = MIR_FLAGS.to_vec();
        arguments.extend(if stubs == Stubs::Allowed { &LLVM_FLAGS[..] } else { &[] });
        let check = self.start_with(&self.compiler, self.replica)?;
        Ok(Waiting { check, probe: self.start_local(Product::Mir, &arguments)?, stubs })
    }

    /// A compiler that waits for a bundle. It is the one that Cargo uses, with the judge's `cfg`s.
    pub fn start_local(&self, product: Product, arguments: &[&str]) -> Result<PrestartedRustc> {
        let (scratch, cargo) = (Scratch::for_stdin()?, &self.setup.cargo);
        let mut command = scratch.command(&cargo.rustc, self.edition, &scratch.path_of(product));
        command.args(["--crate-name", Probe::NAME, "--cap-lints=allow"]);
        command.args(arguments).args(&self.externs).args(&cargo.conditions);
        PrestartedRustc::start(command, scratch)
    }

    /// The same with the compiler of the check, and the judge's crates as that has them.
    pub fn start_judges(&self, product: Product, arguments: &[&str]) -> Result<PrestartedRustc> {
        let (scratch, rustc) =
            (Scratch::for_stdin()?, self.setup.workspace.compilers.rustc(&self.compiler));
        let mut command = scratch.command(rustc, self.edition, &scratch.path_of(product));
        command.arg("--cap-lints=allow").args(arguments);
        command.args(self.replica.map_or(&self.externs, |it| &it.externs));
        command.args(&self.setup.cargo.conditions);
        PrestartedRustc::start(command, scratch)
    }

    /// Whether the compiler of the check is not the version that Cargo uses.
    pub fn is_of_another_version(&self) -> Result<bool> {
        let Compiler::Judges(rustc) = &self.compiler else { return Ok(false) };
        Ok(rustc.version()? != self.setup.cargo.rustc.version()?)
    }

    /// Whether the only fault is that the judge has an older compiler or fewer features.
    pub fn compiles_only_here(&self, source: &str) -> Result<bool> {
        Ok((!matches!(self.compiler, Compiler::Local) || self.replica.is_some())
            && self.check(&Compiler::Local, None, source, &StandInNames::default())?.is_none())
    }

    /// The features that the judge's crates lack, if even this machine's compiler needs one.
    pub fn needed_features(&self, source: &str) -> Result<Vec<String>> {
        if self.replica.is_none_or(|it| it.lacking.is_empty()) {
            return Ok(Vec::new());
        }
        let replica = self.setup.replica(&self.provided, &self.setup.cargo.rustc)?;
        let rejection =
            self.check(&Compiler::Local, Some(&replica), source, &StandInNames::default())?;
        Ok(rejection.map_or(Vec::new(), |_| replica.lacking))
    }

    fn check(
        &self,
        compiler: &Compiler,
        replica: Option<&Replica>,
        source: &str,
        covered: &StandInNames,
    ) -> Result<Option<Rejection>> {
        let mut process = self.start_with(compiler, replica)?;
        process.feed(&self.as_checked(source, covered)?);
        self.finish(&mut process, covered)
    }

    /// The text that the checking compiler is given. Its offsets are those of `source`.
    pub fn as_checked(&self, source: &str, covered: &StandInNames) -> Result<String> {
        match self.compiler {
            Compiler::Judges(_) => Ok(source.into()),
            Compiler::Local | Compiler::Clippy(..) => covered.disguise(source),
        }
    }

    fn start_with(
        &self,
        compiler: &Compiler,
        replica: Option<&Replica>,
    ) -> Result<PrestartedRustc> {
        let scratch = Scratch::for_stdin()?;
        let mut command = match compiler {
            Compiler::Local => scratch.check(&self.setup.cargo.rustc, self.edition),
            Compiler::Judges(rustc) => scratch.check(rustc, self.edition),
            Compiler::Clippy(clippy, version) => {
                scratch.write("clippy.toml", &format!("msrv = \"{version}\"\n"))?;
                let mut command = scratch.check(clippy, self.edition);
                command.env("CLIPPY_CONF_DIR", scratch.path()).args([
                    "-Aclippy::all",
                    "--force-warn",
                    TOO_NEW,
                ]);
                command
            }
        };
        // Only with MIR does rustc find `[1][3]` and failing constants, as it will at the judge.
        command.arg("--emit=mir").args(replica.map_or(&self.externs, |it| &it.externs));
        command.args(self.setup.judge.iter().flat_map(|judge| &judge.flags));
        PrestartedRustc::start(command, scratch)
    }

    pub fn finish(
        &self,
        process: &mut PrestartedRustc,
        covered: &StandInNames,
    ) -> Result<Option<Rejection>> {
        let progress = self.progress.replace(Progress::Hidden);
        let outcome = progress.if_slow("Checking", "the bundle", || process.finish())?;
        let too_new = outcome.diagnostics.iter().filter(|it| code(it) == TOO_NEW);
        let too_new = too_new.filter(|it| {
            !blamed_words(it).last().is_some_and(|word| covered.names.contains(&**word))
        });
        let errors: Vec<_> = outcome
            .errors()
            .filter(|it| !code(it).starts_with("clippy::"))
            .chain(too_new)
            .cloned()
            .collect();
        let is_rejected = !errors.is_empty();
        Ok(is_rejected.then(|| Rejection { errors, said: outcome.failure.unwrap_or_default() }))
    }

    /// An error in terms of the user's files, from checking the bundle before it was formatted.
    pub fn explain(
        &self,
        mut headline: Error,
        rejection: &Rejection,
        plain: &Text,
        covered: &StandInNames,
    ) -> Result<Error> {
        let Some(Rejection { errors, .. }) =
            self.check(&self.compiler, self.replica, plain.as_str(), covered)?
        else {
            return Ok(headline.and(Error::new(rejection.said.trim_end())));
        };
        for error in errors.iter().take(SHOWN) {
            let place = rustc::offset(error).and_then(|at| plain.place(at));
            let primary = error.spans.iter().find(|span| span.is_primary);
            let detail = match primary
                .and_then(|span| span.label.as_ref())
                .filter(|it| !error.message.contains(*it))
            {
                Some(label) => format!("{}: {label}", error.message),
                None => error.message.clone(),
            };
            headline = headline.and(Error::compile(covered.unmask(&detail)).at(place));
        }
        Ok(headline)
    }
}

impl Rejection {
    pub fn complaints(&self, draft: &Draft) -> Result<Vec<Complaint>> {
        let printed = Source::new(draft.printed.source.as_str().into())?;
        let bundle = LaidOut::new(printed, Source::new(draft.linked.plain())?);
        let complaint = |error: &Diagnostic| {
            let labels = error.spans.iter().filter_map(|span| span.label.as_ref());
            // Other notes list the impls that are there. The last of these is all that names
            // `IntoIterator` when something "is not an iterator".
            let is_telling = |note: &&String| {
                ["not implemented", "not satisfied", "to implement"]
                    .iter()
                    .any(|it| note.contains(it))
            };
            let notes = error.children.iter().map(|it| &it.message).filter(is_telling);
            let sentences = labels
                .chain(notes)
                .chain([&error.message])
                .filter_map(|it| it.split("but trait").next());
            let quotes = sentences.flat_map(|it| it.split('`').skip(1).step_by(2));
            Complaint {
                names: quotes.flat_map(words).collect(),
                function: rustc::offset(error).and_then(|at| bundle.function_around(at)),
                is_of_borrow: borrows::BORROW_ERRORS.contains(&code(error)),
            }
        };
        Ok(self.errors.iter().map(complaint).collect())
    }

    /// The lints among the errors.
    pub fn lints(&self) -> impl Iterator<Item = String> + '_ {
        // Some have an error's code, so the name comes from the note that says why it is denied.
        let notes = self.errors.iter().flat_map(|error| &error.children);
        notes.filter_map(|note| {
            Some(note.message.split_once("#[deny(")?.1.split_once(")]")?.0.to_owned())
        })
    }
}

fn code(diagnostic: &Diagnostic) -> &str {
    diagnostic.code.as_ref().map_or("", |code| &code.code)
}

pub fn words(code: &str) -> impl Iterator<Item = String> + '_ {
    let words = code.split(|c: char| c != '_' && !c.is_alphanumeric());
    words.filter(|word| !matches!(*word, "" | "_")).map(String::from)
}
