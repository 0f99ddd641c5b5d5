//! Compiles the bundle as the judge will, as nearly as this machine can.

mod compiler;
mod retry;
mod standby;

use std::cell::Cell;

use cargo_metadata::diagnostic::Diagnostic;

use self::standby::Standby;
use crate::base::edition::Edition;
use crate::base::error::{Error, Result};
use crate::base::text::Text;
use crate::project::crates::{Crate, Crates, Role};
use crate::project::metadata::Workspace;
use crate::tools::rustc::{self, Rustc, Scratch};

pub use self::compiler::{judges_rustc, Compiler};
pub use self::retry::checked_draft;

const TOO_NEW: &str = "clippy::incompatible_msrv";

pub struct Verifier<'a> {
    pub compiler: Compiler,
    workspace: &'a Workspace,
    edition: Edition,
    arguments: Vec<String>,
    is_standalone: bool,
    first: Cell<Option<Standby>>,
}

/// Why a compiler rejected a bundle.
pub struct Rejection {
    errors: Vec<Diagnostic>,
    said: String,
}

impl<'a> Verifier<'a> {
    pub fn new(workspace: &'a Workspace, crates: &Crates, edition: Edition) -> Result<Self> {
        let judge = workspace.judge.as_ref();
        let mut arguments = judge.map(|judge| judge.flags.clone()).unwrap_or_default();
        let dependencies =
            crates.iter().filter(|it| it.is_bundled()).flat_map(|it| &it.dependencies);
        let provided: Vec<&Crate> = dependencies
            .map(|it| &crates[it.target])
            .filter(|it| it.role == Role::Provided)
            .collect();
        let compiler = if provided.is_empty() {
            Compiler::nearest(judge)?
        } else {
            let externs = provided.iter().map(|krate| (krate.name.as_str(), &krate.package.id));
            arguments.extend(workspace.cargo.build()?.extern_arguments(externs));
            // Only the compiler that built those crates can read them.
            Compiler::local(judge)?
        };
        let (is_standalone, first) = (provided.is_empty(), Cell::default());
        let verifier = Verifier { compiler, workspace, edition, arguments, is_standalone, first };
        verifier.first.set(Some(verifier.start(&verifier.compiler)?));
        Ok(verifier)
    }

    /// One that can start before any crate is loaded, because the judge provides none of them.
    pub fn early(
        workspace: &'a Workspace,
        crates: &Crates,
        edition: Edition,
    ) -> Result<Option<Self>> {
        let is_settled = crates.iter().all(|krate| krate.role != Role::Provided);
        is_settled.then(|| Verifier::new(workspace, crates, edition)).transpose()
    }

    pub fn check(&self, source: &str) -> Result<Option<Rejection>> {
        let standby = self.first.take().map_or_else(|| self.start(&self.compiler), Ok)?;
        self.check_with(standby, source)
    }

    /// Whether the only fault is that the judge's compiler is older than this machine's.
    pub fn is_only_too_new(&self, source: &str) -> Result<bool> {
        Ok(!matches!(self.compiler, Compiler::Local)
            && self.check_with(self.start(&Compiler::Local)?, source)?.is_none())
    }

    fn start(&self, compiler: &Compiler) -> Result<Standby> {
        let scratch = Scratch::for_stdin()?;
        let mut command = match compiler {
            Compiler::Local => scratch.check(&Rustc::local(), self.edition),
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
        // That needs the code of other crates, where `cargo check` leaves only their metadata.
        command.args(self.is_standalone.then_some("--emit=mir"));
        command.args(&self.arguments);
        Standby::start(command, scratch)
    }

    fn check_with(&self, standby: Standby, source: &str) -> Result<Option<Rejection>> {
        let report = self.workspace.report;
        let outcome = report.if_slow("Checking", "the bundle", || standby.compile(source))?;
        let has_errors = outcome.errors().next().is_some();
        let too_new = outcome.diagnostics.iter().filter(|it| code(it) == TOO_NEW);
        let errors: Vec<_> = outcome
            .errors()
            .filter(|it| !code(it).starts_with("clippy::"))
            .chain(too_new)
            .cloned()
            .collect();
        let is_rejected = !errors.is_empty() || outcome.failure.is_some() && !has_errors;
        Ok(is_rejected.then(|| Rejection { errors, said: outcome.failure.unwrap_or_default() }))
    }

    /// An error in terms of the user's files, from checking the bundle before it was formatted.
    pub fn explain(
        &self,
        mut headline: Error,
        rejection: Rejection,
        plain: &Text,
    ) -> Result<Error> {
        const SHOWN: usize = 5;
        let Some(Rejection { errors, .. }) =
            self.check(plain.as_str())?.filter(|it| !it.errors.is_empty())
        else {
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
