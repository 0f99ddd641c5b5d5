//! Starts, judges and bundles solutions for online judges, in any Cargo project.
//!
//! This is the command `cargo oj-judge` as a library, for a project that wants the same commands
//! in a tool of its own:
//!
//! ```no_run
//! use clap::Parser;
//!
//! #[derive(Parser)]
//! struct Arguments {
//!     #[command(subcommand)]
//!     command: oj_judge::Command,
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     oj_judge::main("cargo xtask", || Arguments::try_parse()?.command.run())
//! }
//! ```

#![warn(missing_docs)]

// The command `bundle` needs only these modules, so a fresh clone's first command builds little.
mod bundle;
mod caveats;
mod gate;
mod progress;
mod project;
mod session;
mod terminal;
mod text;

#[cfg(feature = "all-commands")]
mod archived;
#[cfg(feature = "all-commands")]
mod build;
#[cfg(feature = "all-commands")]
mod commands;
#[cfg(feature = "all-commands")]
mod companion;
#[cfg(feature = "all-commands")]
mod contest;
#[cfg(feature = "all-commands")]
mod environment;
#[cfg(feature = "all-commands")]
mod excerpt;
#[cfg(feature = "all-commands")]
mod files;
#[cfg(feature = "all-commands")]
mod helper;
#[cfg(feature = "all-commands")]
mod judge;
#[cfg(feature = "all-commands")]
mod pool;
#[cfg(feature = "all-commands")]
#[allow(missing_docs)]
mod process;
#[cfg(feature = "all-commands")]
mod report;
#[cfg(feature = "all-commands")]
mod runner;
#[cfg(feature = "all-commands")]
mod store;
#[cfg(feature = "all-commands")]
mod stress;
#[cfg(feature = "all-commands")]
mod suite;
#[cfg(feature = "all-commands")]
mod watch;

#[cfg(not(feature = "all-commands"))]
mod bundle_only;
#[cfg(not(feature = "all-commands"))]
pub use bundle_only::Command;
#[cfg(feature = "all-commands")]
pub use commands::Command;

use std::process::ExitCode;

/// The internals that xtask's `view` and `bench` use. They may change in any release.
#[doc(hidden)]
#[allow(missing_docs)]
pub mod internal {
    pub use crate::caveats::Caveats;
    pub use crate::progress::*;
    pub use crate::project::*;
    pub use crate::session::*;
    pub use crate::terminal::*;
    pub use crate::text::*;
    #[cfg(feature = "all-commands")]
    pub use crate::{
        build::{quiet_build, quiet_bundle},
        excerpt::excerpt,
        process::{Job, Limit, Limits, Usage},
        suite::samples::clean,
    };
}

/// Runs `work` as the body of a command-line tool, which messages call `name`.
///
/// Prints the error, if there is one, and cleans up every child process and temporary file, also
/// after Ctrl-C. Call it once, from `main`, in a program that accepts every [`Command`], because
/// programs under test are started by a second copy of that program.
pub fn main(name: &'static str, work: impl FnOnce() -> anyhow::Result<()>) -> ExitCode {
    terminal::set_tool(name);
    let result = work();
    session::end();
    let result = match result.map_err(anyhow::Error::downcast::<clap::Error>) {
        // clap also returns `--help` and `--version` as errors.
        Err(Ok(usage)) => {
            terminal::record(usage.print());
            Ok(ExitCode::from(usage.exit_code() as u8))
        }
        Err(Err(error)) => Err(error),
        Ok(()) => Ok(ExitCode::SUCCESS),
    };
    result.and_then(|code| terminal::check().map(|()| code)).unwrap_or_else(|error| {
        terminal::report(&error);
        error.downcast_ref().map_or(ExitCode::FAILURE, |it: &ExitsWith| it.code.into())
    })
}

/// An error that makes the tool exit with the exit code of a program that it ran.
#[derive(Debug)]
struct ExitsWith {
    code: u8,
    message: String,
}

impl std::fmt::Display for ExitsWith {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.message)
    }
}
