//! A finished `Bundle`, and what a caller can do with it: save it, copy it, or build it into an
//! executable with a `Builder`.
//!
//! Saving is careful, because a mistyped path must not destroy the user's work.
//!
//! - `file` guards the file that `-o` names.
//! - `sources` tells whether a path is one of the project's own source files.
//! - `loose` builds a Rust file that is in no package, such as a test generator.

mod file;
mod loose;
mod sources;

use std::path::{Path, PathBuf};

use crate::base::clipboard;
use crate::base::edition::Edition;
use crate::base::error::{Error, Result};
use crate::base::files::write_atomically;
use crate::base::inputs::Inputs;
use crate::base::paths::spelled;
use crate::project::compilers::Compilers;
use crate::project::judge::Judge;
use crate::project::provided::Provided;
use crate::tools::cargo::{Cargo, Profile};
use crate::tools::config::Config;
use crate::tools::rustc::{self, Rustc, Scratch};
use crate::verify::Check;

pub use self::file::OutputFile;
pub use self::loose::{prerequisites, LooseProgram};
pub use self::sources::enclosing_workspace_root;

/// The result of bundling: one standalone source file.
#[derive(Debug)]
pub struct Bundle {
    pub(crate) source: String,
    pub(crate) check: Check,
    pub(crate) edition: Edition,
    pub(crate) judge: Option<Judge>,
    /// The tools for this bundle's edition. They are set only if the bundler fell back to another
    /// edition, since a `Builder` made earlier may then have the wrong compiler.
    pub(crate) tools: Option<BuildTools>,
    pub(crate) sources: Sources,
    /// The files that were read, with one record for each edition.
    pub(crate) seen: Vec<Inputs>,
}

/// Compiles a binary's bundles as the judge would, as nearly as this machine can.
pub struct Builder<'a> {
    pub(crate) tools: BuildTools,
    pub(crate) provided: Provided,
    pub(crate) cargo: &'a Cargo,
}

/// The compiler and the judge's crates with which the bundles of one edition are built.
#[derive(Debug)]
pub(crate) struct BuildTools {
    pub rustc: Rustc,
    /// The rustc arguments that link the judge's crates, or `None` if the project's own build of
    /// those crates can be used.
    pub externs: Option<Vec<String>>,
}

/// The project's files, which saving a bundle must not overwrite.
#[derive(Debug)]
pub(crate) struct Sources {
    /// The files that were read to make the bundle.
    pub read: Vec<PathBuf>,
    /// The manifests, and the root files of the other targets.
    pub others: Vec<PathBuf>,
}

impl Sources {
    fn contains(&self, path: &Path) -> bool {
        let is_it = |source: &PathBuf| same_file::is_same_file(source, path).unwrap_or(false);
        path.is_file() && self.read.iter().chain(&self.others).any(is_it)
    }
}

impl Bundle {
    /// Returns the text to submit.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Returns the edition that the bundle must be compiled in, such as 2021.
    pub fn edition(&self) -> u16 {
        self.edition as u16
    }

    /// Returns the language to choose when submitting, such as "Rust 2024". Returns `None` unless
    /// the judge offers several editions.
    pub fn language(&self) -> Option<String> {
        let has_choice = self.judge.as_ref().is_some_and(Judge::has_several_editions);
        has_choice.then(|| format!("Rust {}", self.edition))
    }

    /// Returns how thoroughly the bundle was checked.
    pub fn check(&self) -> &Check {
        &self.check
    }

    /// Returns the source files and manifests that the bundle was made from.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        let manifests = self.sources.others.iter().filter(|path| path.ends_with("Cargo.toml"));
        self.sources.read.iter().chain(manifests).map(PathBuf::as_path)
    }

    /// Returns whether none of the bundle's source files has been written since it was read.
    pub fn is_current(&self) -> bool {
        self.seen.iter().all(|inputs| inputs.changed().is_empty())
    }

    /// Writes the bundle to `path` atomically, and creates the folder if it is missing. Refuses to
    /// replace a file that the bundle was made from.
    pub fn save(&self, path: &Path) -> Result<()> {
        // Create the folder first: until `new` exists, a path such as `new/../src/main.rs` cannot
        // be resolved, and would not be recognised as a source.
        let folder = path.parent().unwrap_or(path);
        std::fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, cause))?;
        if self.sources.contains(path) {
            let path = spelled(path);
            return Err(Error::new(format!(
                "will not overwrite {path}: it is one of the project's sources"
            ))
            .help("choose another file"));
        }
        write_atomically(path, self.source.as_bytes())
    }

    /// Puts the bundle on the clipboard. The error says why it could not be copied.
    pub fn copy(&self) -> Result<()> {
        clipboard::copy(&self.source)
    }

    /// Builds an executable with `rustc -O` and the judge's flags. It uses the judge's version of
    /// rustc if that is installed, and the local rustc otherwise.
    pub fn compile(&self, executable: &Path) -> Result<()> {
        let compilers = Compilers::new(Rustc::of_cargo(&Config::read()));
        let compiler = compilers.nearest(self.judge.as_ref())?;
        self.compile_with(compilers.rustc(&compiler).path(), &[], executable)
    }

    /// Does the same as [`compile`](Self::compile), with a given compiler and extra `arguments`.
    pub fn compile_with(
        &self,
        rustc: &Path,
        arguments: &[String],
        executable: &Path,
    ) -> Result<()> {
        let scratch = Scratch::with(&self.source)?;
        let mut command = scratch.command(&Rustc::at(rustc), self.edition, executable);
        command.args(self.judge.iter().flat_map(|judge| &judge.flags)).args(arguments).arg("-O");
        rustc::run(&mut command)?.failure.map_or(Ok(()), |errors| {
            Err(Error::compile(format!("the bundle does not build\n{}", errors.trim_end())))
        })
    }
}

impl Builder<'_> {
    /// Builds an executable with `rustc -O`, the judge's flags and crates, and extra `arguments`.
    pub fn build(&self, bundle: &Bundle, arguments: &[String], executable: &Path) -> Result<()> {
        let mut arguments = arguments.to_vec();
        let tools = bundle.tools.as_ref().unwrap_or(&self.tools);
        if let Some(externs) = &tools.externs {
            arguments.extend_from_slice(externs);
        } else if !self.provided.is_empty() {
            // Only the dependencies are needed. With `--print`, Cargo builds them, and rustc exits
            // without compiling the binary itself.
            let build = self.cargo.build(Profile::Release, &["--print=sysroot".into()])?;
            arguments.extend(self.provided.arguments(&build));
        }
        bundle.compile_with(tools.rustc.path(), &arguments, executable)
    }

    /// Returns the version of the compiler that this builder uses, such as "1.73.0".
    pub fn version(&self) -> Result<String> {
        Ok(self.tools.rustc.version()?.to_string())
    }

    /// Returns the target triple that this builder compiles for.
    pub fn host(&self) -> Result<&str> {
        self.tools.rustc.host()
    }
}

impl Judge {
    /// Returns the path of the judge's version of rustc, if a variable such as `BOJ_RUSTC` names it
    /// or rustup has it installed. If the judge's editions have different compilers, this looks for
    /// the compiler of the oldest edition.
    pub fn find_rustc(&self) -> Result<Option<PathBuf>> {
        let found = Compilers::new(Rustc::of_cargo(&Config::read())).find_judges_rustc(self)?;
        Ok(found.map(|rustc| rustc.path().into()))
    }
}
