//! A finished bundle, and the places that it can go.

use std::path::{Path, PathBuf};

use crate::base::clipboard;
use crate::base::edition::Edition;
use crate::base::error::{Error, Result};
use crate::base::files::write_atomically;
use crate::emit::HEADER;
use crate::project::judge::Judge;
use crate::tools::rustc::{self, Rustc, Scratch};
use crate::verify;

/// One standalone source file.
#[derive(Debug)]
pub struct Bundle {
    source: String,
    edition: Edition,
    judge: Option<Judge>,
    sources: Sources,
}

/// The files that a bundle must not replace.
#[derive(Debug)]
pub(crate) struct Sources {
    pub read: Vec<PathBuf>,
    /// Manifests and the roots of other targets. One of those may be where bundles are kept.
    pub others: Vec<PathBuf>,
}

impl Sources {
    fn contains(&self, path: &Path) -> bool {
        let is_it = |source: &PathBuf| same_file::is_same_file(source, path).unwrap_or(false);
        let is_bundle =
            || std::fs::read(path).is_ok_and(|bytes| bytes.starts_with(HEADER.as_bytes()));
        path.is_file()
            && (self.read.iter().any(is_it) || self.others.iter().any(is_it) && !is_bundle())
    }
}

impl Bundle {
    pub(crate) fn new(
        source: String,
        edition: Edition,
        judge: Option<Judge>,
        sources: Sources,
    ) -> Bundle {
        Bundle { source, edition, judge, sources }
    }

    /// The text to submit.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Replaces the text with one that the caller has kept from a checked run on the same inputs.
    #[doc(hidden)]
    pub fn with_source(self, source: String) -> Bundle {
        Bundle { source, ..self }
    }

    /// The source files and manifests that it was made from.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        let manifests = self.sources.others.iter().filter(|path| path.ends_with("Cargo.toml"));
        self.sources.read.iter().chain(manifests).map(PathBuf::as_path)
    }

    /// Writes the file whole or not at all, and creates its folder.
    /// Refuses to replace a file that the bundle was made from.
    pub fn save(&self, path: &Path) -> Result<()> {
        // Until its folders exist, `new/../src/main.rs` would not be seen for what it is.
        let folder = path.parent().unwrap_or(path);
        std::fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, cause))?;
        if self.sources.contains(path) {
            let path = path.display();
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
        let judges = self.judge.as_ref().map(Judge::find_rustc).transpose()?.flatten();
        self.compile_with(&judges.unwrap_or_else(|| path_of(&Rustc::local())), &[], executable)
    }

    /// As [`compile`](Self::compile), with a given compiler and more arguments for it.
    pub fn compile_with(
        &self,
        rustc: &Path,
        arguments: &[String],
        executable: &Path,
    ) -> Result<()> {
        let scratch = Scratch::with(&self.source)?;
        let mut command = scratch.command(&Rustc::at(rustc), self.edition);
        command
            .args(self.judge.iter().flat_map(|judge| &judge.flags))
            .args(arguments)
            .args(["-O", "-o"])
            .arg(executable);
        let outcome = rustc::run(&mut command)?;
        outcome.failure.map_or(Ok(()), |errors| {
            Err(Error::compile(format!("the bundle does not build\n{}", errors.trim_end())))
        })
    }
}

impl Judge {
    /// Its version of rustc, if a variable such as `BOJ_RUSTC` names that or rustup has it.
    pub fn find_rustc(&self) -> Result<Option<PathBuf>> {
        Ok(verify::judges_rustc(self)?.as_ref().map(path_of))
    }
}

fn path_of(rustc: &Rustc) -> PathBuf {
    rustc.command().get_program().into()
}
