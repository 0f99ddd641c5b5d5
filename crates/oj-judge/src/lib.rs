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
// With `bundle` alone, what the other commands share with it is partly unused.
#![cfg_attr(not(feature = "all-commands"), allow(dead_code, unused_imports))]

#[cfg(feature = "all-commands")]
mod build;
mod commands;
mod excerpt;
#[cfg(feature = "all-commands")]
mod judge;
#[cfg(feature = "all-commands")]
#[allow(missing_docs)]
mod process;
#[allow(missing_docs)]
mod project;
#[cfg(feature = "all-commands")]
mod report;
mod session;
#[cfg(feature = "all-commands")]
mod store;
#[cfg(feature = "all-commands")]
mod stress;
mod terminal;
mod text;
#[cfg(feature = "all-commands")]
mod watch;

pub use commands::Command;

use std::process::ExitCode;

/// What xtask's `view` and `bench` are built from. It may change in any release.
#[cfg(feature = "all-commands")]
#[doc(hidden)]
pub mod internal {
    pub use crate::build::quiet_build;
    pub use crate::excerpt::excerpt;
    pub use crate::process::{Job, Limit, Limits, Usage};
    pub use crate::project::Workspace;
    pub use crate::store::samples::clean;
    pub use crate::terminal::{note, say};
    pub use crate::text::shown;
}

/// Does `work` as the whole of a command-line tool, which its messages call `name`.
///
/// It prints the error, if there is one, and removes every process and temporary file, also after
/// Ctrl-C. Call it once, from `main`, in a program that accepts every [`Command`]: programs under
/// test are started by a second copy of it.
pub fn main(name: &'static str, work: impl FnOnce() -> anyhow::Result<()>) -> ExitCode {
    terminal::set_tool(name);
    let result = work();
    session::end();
    let result = match result.map_err(anyhow::Error::downcast::<clap::Error>) {
        // clap gives its help as an error too.
        Err(Ok(usage)) => {
            terminal::record(usage.print());
            Ok(ExitCode::from(usage.exit_code() as u8))
        }
        Err(Err(error)) => Err(error),
        Ok(()) => Ok(ExitCode::SUCCESS),
    };
    result.and_then(|code| terminal::check().map(|()| code)).unwrap_or_else(|error| {
        terminal::report(&error);
        ExitCode::FAILURE
    })
}
