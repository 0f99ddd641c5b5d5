//! Bundles a Cargo project into one source file for an online judge, with only the code that it
//! uses.
//!
//! The bundle behaves as `cargo run --release` does, or there is an error that says why not.
//!
//! ```no_run
//! let mut options = oj_bundler::Options::default();
//! options.project.package = Some("boj2447".into());
//! options.style.minify = true;
//! oj_bundler::bundle(&options)?.save("main.rs".as_ref())?;
//! # Ok::<(), oj_bundler::Error>(())
//! ```
//!
//! [`bundle`] prints its notes. A tool that wants them as data, or that bundles several binaries,
//! loads a [`Workspace`] and opens a [`Bundler`] for each.

#![warn(missing_docs)]

mod base;
mod bundler;
mod emit;
mod front;
mod names;
mod output;
mod project;
mod reuse;
mod search;
mod shake;
mod syntax;
#[cfg(test)]
mod tests;
mod tools;
mod typed;
mod verify;

pub use base::error::{Error, ErrorKind};
pub use base::notes::{Note, Progress};
pub use base::options::{Options, Project, Style};
pub use base::place::Location;
pub use bundler::{Bundler, Record};
pub use output::{Builder, Bundle, OutputFile};
pub use project::judge::{Compare, Judge, Judges, Stack};
pub use project::workspace::{Depth, Workspace};
pub use tools::build::Build;
pub use tools::cache::Cache;
pub use tools::cargo::Profile;
pub use verify::{Check, Compared, Compiled};

/// The crate that defines the types which [`Workspace::metadata`] returns.
pub use cargo_metadata;

// Helpers that oj-judge uses too. They are not part of the public API.
#[doc(hidden)]
pub use {
    base::clipboard::copy,
    base::files::write_atomically,
    base::inputs::{Inputs, Writer},
    base::log,
    base::options::allow_repeats,
    base::paths,
    base::version::{contents_of, Version},
    bundler::JointCheck,
    output::{enclosing_workspace_root, prerequisites, LooseProgram},
    tools::cache::hash,
};

/// Bundles one binary. Unless [`Options::no_check`] is set, it also compiles the bundle and
/// compares it with Cargo's build.
///
/// Status lines, warnings and the answer to [`Style::why`] go to stderr.
pub fn bundle(options: &Options) -> Result<Bundle, Error> {
    let progress = if options.quiet { Progress::Hidden } else { Progress::Shown(Note::print) };
    let workspace = Workspace::load(&options.project, Depth::Dependencies, progress)?;
    workspace.open(options, |bundler| {
        let bundle = bundler.bundle();
        bundler.notes().iter().for_each(Note::print);
        bundle
    })?
}
