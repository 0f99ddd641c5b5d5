//! A finished bundle, and the places that it can go.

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

/// One standalone source file.
#[derive(Debug)]
pub struct Bundle {
    pub(crate) source: String,
    pub(crate) check: Check,
    pub(crate) edition: Edition,
    pub(crate) judge: Option<Judge>,
    /// Set if the bundler has changed its edition, so that a `Builder` may have the wrong compiler.
    pub(crate) tools: Option<BuildTools>,
    pub(crate) sources: Sources,
    /// What was read for each edition.
    pub(crate) seen: Vec<Inputs>,
}

/// Builds a binary's bundles as its judge would, as nearly as this machine can.
pub struct Builder<'a> {
    pub(crate) tools: BuildTools,
    pub(crate) provided: Provided,
    pub(crate) cargo: &'a Cargo,
}

/// What builds the bundles of one edition.
#[derive(Debug)]
pub(crate) struct BuildTools {
    pub rustc: Rustc,
    /// The arguments that give rustc the judge's crates. `None` if the project's own build will do.
    pub externs: Option<Vec<String>>,
}

/// The files that a bundle must not replace.
#[derive(Debug)]
pub(crate) struct Sources {
    pub read: Vec<PathBuf>,
    /// Manifests and the roots of other targets.
    pub others: Vec<PathBuf>,
}

impl Sources {
    fn contains(&self, path: &Path) -> bool {
        let is_it = |source: &PathBuf| same_file::is_same_file(source, path).unwrap_or(false);
        path.is_file() && self.read.iter().chain(&self.others).any(is_it)
    }
}

impl Bundle {
    /// The text to submit.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The edition that it must be compiled in, such as 2021.
    pub fn edition(&self) -> u16 {
        self.edition as u16
    }

    /// The language to choose when submitting it, such as "Rust 2024". `None` unless its judge
    /// offers several editions.
    pub fn language(&self) -> Option<String> {
        let has_choice = self.judge.as_ref().is_some_and(Judge::has_several_editions);
        has_choice.then(|| format!("Rust {}", self.edition))
    }

    /// How far it was checked.
    pub fn check(&self) -> &Check {
        &self.check
    }

    /// The source files and manifests that it was made from.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        let manifests = self.sources.others.iter().filter(|path| path.ends_with("Cargo.toml"));
        self.sources.read.iter().chain(manifests).map(PathBuf::as_path)
    }

    /// Whether no source that it was made from has been saved since it was read.
    pub fn is_current(&self) -> bool {
        self.seen.iter().all(|inputs| inputs.changed().is_empty())
    }

    /// Writes the file whole or not at all, and creates its folder.
    /// Refuses to replace a file that the bundle was made from.
    pub fn save(&self, path: &Path) -> Result<()> {
        // Until its folders exist, `new/../src/main.rs` would not be seen for what it is.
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

    /// Puts the text on the clipboard, or says why there is none.
    pub fn copy(&self) -> Result<()> {
        clipboard::copy(&self.source)
    }

    /// Builds an executable with `rustc -O`, using the judge's flags and, if it is here, its compiler.
    pub fn compile(&self, executable: &Path) -> Result<()> {
        let compilers = Compilers::new(Rustc::of_cargo(&Config::read()));
        let compiler = compilers.nearest(self.judge.as_ref())?;
        self.compile_with(compilers.rustc(&compiler).path(), &[], executable)
    }

    /// As [`compile`](Self::compile), with a given compiler and more arguments for it.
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
    /// Builds an executable with `rustc -O`, the judge's flags and crates, and more `arguments`.
    pub fn build(&self, bundle: &Bundle, arguments: &[String], executable: &Path) -> Result<()> {
        let mut arguments = arguments.to_vec();
        let tools = bundle.tools.as_ref().unwrap_or(&self.tools);
        if let Some(externs) = &tools.externs {
            arguments.extend_from_slice(externs);
        } else if !self.provided.is_empty() {
            // Asked only to print, rustc skips the binary itself, and its dependencies are left built.
            let build = self.cargo.build(Profile::Release, &["--print=sysroot".into()])?;
            arguments.extend(self.provided.arguments(&build));
        }
        bundle.compile_with(tools.rustc.path(), &arguments, executable)
    }

    /// Its compiler's version, such as "1.73.0".
    pub fn version(&self) -> Result<String> {
        Ok(self.tools.rustc.version()?.to_string())
    }

    /// The target triple that it builds for.
    pub fn host(&self) -> Result<&str> {
        self.tools.rustc.host()
    }
}

impl Judge {
    /// Its version of rustc, if a variable such as `BOJ_RUSTC` names that or rustup has it. Where
    /// its editions have different compilers, this is the oldest edition's.
    pub fn find_rustc(&self) -> Result<Option<PathBuf>> {
        let found = Compilers::new(Rustc::of_cargo(&Config::read())).judges_own(self)?;
        Ok(found.map(|rustc| rustc.path().into()))
    }
}
