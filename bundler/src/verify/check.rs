//! Compiles the bundle as the judge will, as nearly as this machine can.

use std::cell::Cell;
use std::collections::BTreeSet;

use cargo_metadata::diagnostic::Diagnostic;

use super::compiler::Compiler;
use super::retry::SHOWN;
use crate::base::edition::Edition;
use crate::base::error::{Error, Result};
use crate::base::report::Report;
use crate::base::text::Text;
use crate::emit::Draft;
use crate::front::borrows;
use crate::project::crates::{Crate, Crates, Role};
use crate::project::metadata::Workspace;
use crate::syntax::functions::{FunctionId, LaidOut};
use crate::syntax::source::Source;
use crate::tools::rustc::{self, Scratch};
use crate::tools::standby::Standby;

const TOO_NEW: &str = "clippy::incompatible_msrv";

pub struct Checker<'a> {
    pub compiler: Compiler,
    pub edition: Edition,
    /// The arguments that give rustc the crates that the judge provides.
    pub externs: Vec<String>,
    workspace: &'a Workspace,
    /// Quiet after the first check, so that later drafts do not repeat its status line.
    report: Cell<Report>,
}

/// Why a compiler rejected a bundle.
pub struct Rejection {
    errors: Vec<Diagnostic>,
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
    pub fn new(workspace: &'a Workspace, crates: &Crates, edition: Edition) -> Result<Self> {
        let judge = workspace.judge.as_ref();
        let dependencies =
            crates.iter().filter(|it| it.is_bundled()).flat_map(|it| &it.dependencies);
        let provided: Vec<&Crate> = dependencies
            .map(|it| &crates[it.target])
            .filter(|it| it.role == Role::Provided)
            .collect();
        let (compiler, externs) = if provided.is_empty() {
            (Compiler::nearest(judge)?, Vec::new())
        } else {
            let externs = provided.iter().map(|krate| (krate.name.as_str(), &krate.package.id));
            // Only the compiler that built those crates can read them.
            (Compiler::local(judge)?, workspace.cargo.build()?.extern_arguments(externs))
        };
        Ok(Checker { compiler, edition, externs, workspace, report: workspace.report.into() })
    }

    pub fn start(&self) -> Result<Standby> {
        self.start_with(&self.compiler)
    }

    /// Whether the only fault is that the judge's compiler is older than this machine's.
    pub fn is_only_too_new(&self, source: &str) -> Result<bool> {
        Ok(!matches!(self.compiler, Compiler::Local)
            && self.check(&Compiler::Local, source)?.is_none())
    }

    fn check(&self, compiler: &Compiler, source: &str) -> Result<Option<Rejection>> {
        let mut standby = self.start_with(compiler)?;
        standby.feed(source);
        self.finish(standby)
    }

    fn start_with(&self, compiler: &Compiler) -> Result<Standby> {
        let scratch = Scratch::for_stdin()?;
        let mut command = match compiler {
            Compiler::Local => scratch.check(&self.workspace.cargo.rustc, self.edition),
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
        command.arg("--emit=mir").args(&self.externs);
        command.args(self.workspace.judge.iter().flat_map(|judge| &judge.flags));
        Standby::start(command, scratch)
    }

    pub fn finish(&self, mut standby: Standby) -> Result<Option<Rejection>> {
        let outcome =
            self.report
                .replace(Report::Quiet)
                .if_slow("Checking", "the bundle", || standby.finish())?;
        let too_new = outcome.diagnostics.iter().filter(|it| code(it) == TOO_NEW);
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
        rejection: Rejection,
        plain: &Text,
    ) -> Result<Error> {
        let Some(Rejection { errors, .. }) = self.check(&self.compiler, plain.as_str())? else {
            return Ok(headline.and(rejection.said.trim_end()));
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
            headline = headline.and(detail).at(place);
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
