//! Compiles a bundle as the judge will, as nearly as this machine can, and reads the errors.
//!
//! The *checking compiler* is the judge's version of rustc if that is installed. Otherwise it is
//! clippy, which reports the uses of std that are too new for the judge, or else the local rustc.

use std::cell::Cell;
use std::collections::BTreeSet;

use cargo_metadata::diagnostic::Diagnostic;

use super::needed_stand_ins::{blamed_words, StandInNames};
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
use crate::syntax::functions::{FormattedText, FunctionId};
use crate::syntax::source::Source;
use crate::tools::prestarted::PrestartedRustc;
use crate::tools::rustc::{self, Product, Scratch, LLVM_FLAGS, MIR_FLAGS};

/// Clippy's lint for a use of std that is newer than the configured version of Rust.
const TOO_NEW: &str = "clippy::incompatible_msrv";

/// Runs compilers on the drafts of one binary, in one edition.
pub struct Checker<'a> {
    pub setup: &'a Setup<'a>,
    /// The checking compiler.
    pub compiler: Compiler,
    pub edition: Edition,
    /// The crates that the judge provides, and that the program uses.
    pub provided: Provided,
    /// The arguments that give rustc the project's own build of the crates that the judge provides.
    externs: Vec<String>,
    /// The crates that the judge provides, built with the judge's compiler and features. If this is
    /// set, the check links them instead of `externs`.
    replica: Option<&'a Replica>,
    /// Whether to show a status line. It is hidden after the first check, so that it appears once.
    progress: Cell<Progress>,
    /// The compilers that were started for the next draft.
    prestarted: Cell<Option<PrestartedCompilers>>,
}

/// The two compiler processes that examine a draft. They are started before the draft is ready, and
/// wait for it on stdin.
pub struct PrestartedCompilers {
    /// Tells whether the judge will accept the draft.
    pub check: PrestartedRustc,
    /// Prints the MIR for the comparison.
    pub probe: PrestartedRustc,
    /// The kind of draft that `probe` was started for. With stubs, it must print LLVM IR too.
    stubs: Stubs,
}

/// Why a compiler rejected a bundle.
pub struct Rejection {
    pub errors: Vec<Diagnostic>,
    /// The errors as the compiler rendered them.
    said: String,
}

/// One compile error or difference, reduced to what the search needs to choose a remedy.
#[derive(Clone)]
pub struct Complaint {
    /// The names that the message quotes. Shaking may have removed an item with one of these names.
    pub names: BTreeSet<String>,
    /// The function that has the error or the difference, if it is known.
    pub function: Option<FunctionId>,
    /// Whether a borrow or a value lives too long, or not long enough.
    pub is_about_lifetime: bool,
}

impl<'a> Checker<'a> {
    /// Chooses the checking compiler, and starts the processes for the first draft. `stubs` says
    /// whether that draft may have stubs.
    pub fn start(setup: &'a Setup<'a>, provided: Provided, stubs: Stubs) -> Result<Self> {
        let Toolchain { compiler, replica } = setup.toolchain(&provided)?;
        let (compiler, replica) = (compiler.clone(), replica.as_ref());
        let externs =
            if provided.is_empty() { Vec::new() } else { provided.arguments(setup.cargo.check()?) };
        let (edition, progress, prestarted) =
            (setup.edition, setup.progress.into(), Cell::default());
        let checker =
            Checker { setup, compiler, edition, provided, externs, replica, progress, prestarted };
        checker.prestart(stubs)?;
        Ok(checker)
    }

    /// Starts the compilers for the next draft, so that they load while it is made.
    pub fn prestart(&self, stubs: Stubs) -> Result<()> {
        self.prestarted.set(Some(self.take_prestarted(stubs)?));
        Ok(())
    }

    /// Takes the compilers that were started for this kind of draft, or else starts new ones.
    pub fn take_prestarted(&self, stubs: Stubs) -> Result<PrestartedCompilers> {
        if let Some(prestarted) = self.prestarted.take().filter(|it| it.stubs == stubs) {
            return Ok(prestarted);
        }
        let mut arguments = MIR_FLAGS.to_vec();
        arguments.extend(if stubs == Stubs::Allowed { &LLVM_FLAGS[..] } else { &[] });
        let check = self.start_with(&self.compiler, self.replica)?;
        Ok(PrestartedCompilers { check, probe: self.start_local(Product::Mir, &arguments)?, stubs })
    }

    /// Starts Cargo's rustc with the judge's `cfg` flags. It waits for a bundle on stdin.
    pub fn start_local(&self, product: Product, arguments: &[&str]) -> Result<PrestartedRustc> {
        let (scratch, cargo) = (Scratch::for_stdin()?, &self.setup.cargo);
        let mut command = scratch.command(&cargo.rustc, self.edition, &scratch.path_of(product));
        command.args(["--crate-name", Probe::NAME, "--cap-lints=allow"]);
        command.args(arguments).args(&self.externs).args(&cargo.conditions);
        PrestartedRustc::start(command, scratch)
    }

    /// Starts the checking compiler, with the judge's `cfg` flags and the check's build of the
    /// judge's crates. It waits for a bundle on stdin.
    pub fn start_judge_compiler(
        &self,
        product: Product,
        arguments: &[&str],
    ) -> Result<PrestartedRustc> {
        let (scratch, rustc) =
            (Scratch::for_stdin()?, self.setup.workspace.compilers.rustc(&self.compiler));
        let mut command = scratch.command(rustc, self.edition, &scratch.path_of(product));
        command.arg("--cap-lints=allow").args(arguments);
        command.args(self.replica.map_or(&self.externs, |it| &it.externs));
        command.args(&self.setup.cargo.conditions);
        PrestartedRustc::start(command, scratch)
    }

    /// Whether the check uses the judge's own rustc, and that differs in version from Cargo's.
    pub fn uses_another_version(&self) -> Result<bool> {
        let Compiler::Judges(rustc) = &self.compiler else { return Ok(false) };
        Ok(rustc.version()? != self.setup.cargo.rustc.version()?)
    }

    /// Returns whether the local rustc accepts `source`, which the check has rejected. If it does,
    /// the only fault is that the judge has an older compiler, or crates with fewer features.
    pub fn compiles_only_here(&self, source: &str) -> Result<bool> {
        Ok((!matches!(self.compiler, Compiler::Local) || self.replica.is_some())
            && self.check(&Compiler::Local, None, source, &StandInNames::default())?.is_none())
    }

    /// Returns the features that the judge's crates lack, if even the local rustc rejects `source`
    /// without them. Otherwise the list is empty.
    pub fn needed_features(&self, source: &str) -> Result<Vec<String>> {
        if self.replica.is_none_or(|it| it.lacking.is_empty()) {
            return Ok(Vec::new());
        }
        let replica = self.setup.replica(&self.provided, &self.setup.cargo.rustc)?;
        let rejection =
            self.check(&Compiler::Local, Some(&replica), source, &StandInNames::default())?;
        Ok(rejection.map_or(Vec::new(), |_| replica.lacking))
    }

    /// Compiles `source` and waits for the result. Returns `None` if the compiler accepts it.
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

    /// Returns the text to give to the checking compiler. It has the same byte offsets as `source`.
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
        // rustc reports `[1][3]` and constants that fail to evaluate only if it has to emit MIR.
        // The judge's full build will report them.
        command.arg("--emit=mir").args(replica.map_or(&self.externs, |it| &it.externs));
        command.args(self.setup.judge.iter().flat_map(|judge| &judge.flags));
        PrestartedRustc::start(command, scratch)
    }

    /// Waits for the checking compiler, and returns `None` if it accepts the bundle. Clippy's
    /// report of an item that is too new counts as an error, unless `covered` has a stand-in for
    /// it.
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

    /// Adds the compiler's errors to `headline`, each with its place in the user's files.
    ///
    /// To find those places it compiles `plain`, the bundle before formatting. If `plain` has no
    /// errors, the text of `rejection` is added as it is.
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
    /// Returns a complaint for each error. `draft` is the draft that was rejected.
    pub fn complaints(&self, draft: &Draft) -> Result<Vec<Complaint>> {
        let printed = Source::new(draft.printed.source.as_str().into())?;
        let bundle = FormattedText::new(printed, Source::new(draft.linked.plain())?);
        let complaint = |error: &Diagnostic| {
            let labels = error.spans.iter().filter_map(|span| span.label.as_ref());
            // Only notes about a missing impl are read, since the others list impls that exist.
            // When a type "is not an iterator", only the note with "to implement" names
            // `IntoIterator`.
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
                is_about_lifetime: borrows::BORROW_ERRORS.contains(&code(error)),
            }
        };
        Ok(self.errors.iter().map(complaint).collect())
    }

    /// Returns the names of the lints among the errors.
    pub fn lints(&self) -> impl Iterator<Item = String> + '_ {
        // Some lints are reported under an error code, so the name is read from the note that says
        // why the lint is denied.
        let notes = self.errors.iter().flat_map(|error| &error.children);
        notes.filter_map(|note| {
            Some(note.message.split_once("#[deny(")?.1.split_once(")]")?.0.to_owned())
        })
    }
}

fn code(diagnostic: &Diagnostic) -> &str {
    diagnostic.code.as_ref().map_or("", |code| &code.code)
}

/// Splits code or a message into its identifiers and numbers.
pub fn words(code: &str) -> impl Iterator<Item = String> + '_ {
    let words = code.split(|c: char| c != '_' && !c.is_alphanumeric());
    words.filter(|word| !matches!(*word, "" | "_")).map(String::from)
}
