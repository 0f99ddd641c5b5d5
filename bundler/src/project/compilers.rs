//! Finds the compiler that is most like a judge's.

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError};

use cargo_metadata::semver::Version;

use super::judge::Judge;
use super::rustup;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::notes::Progress;
use crate::base::process;
use crate::tools::rustc::Rustc;

/// The compilers on this machine. The search for each judge's compiler is done only once.
pub struct Compilers {
    /// The compiler that Cargo uses.
    pub local: Rustc,
    /// The results of the searches so far. `key` makes the key for a judge.
    judges: Mutex<BTreeMap<String, SearchResult>>,
    has_clippy: OnceLock<bool>,
}

/// The result of looking for a judge's own version of rustc.
#[derive(Clone)]
struct SearchResult {
    found: Option<Rustc>,
    /// Says why the compiler that a variable such as `BOJ_RUSTC` names was not used.
    warning: Option<String>,
}

/// The compiler that checks a bundle.
#[derive(Clone, Debug)]
pub enum Compiler {
    /// The compiler that Cargo uses.
    Local,
    /// The same version of rustc as the judge has.
    Judges(Rustc),
    /// `clippy-driver`, which is the local compiler with a lint for uses of std that are newer than
    /// the given version.
    Clippy(Rustc, String),
}

impl Compilers {
    pub fn new(local: Rustc) -> Compilers {
        Compilers { local, judges: Mutex::default(), has_clippy: OnceLock::new() }
    }

    /// Returns the judge's version of rustc if it is installed, and otherwise `nearest_local`.
    pub fn nearest(&self, judge: Option<&Judge>) -> Result<Compiler> {
        match judge.map(|judge| self.find_judges_rustc(judge)).transpose()?.flatten() {
            Some(rustc) => Ok(Compiler::Judges(rustc)),
            None => self.nearest_local(judge),
        }
    }

    /// Returns clippy if it is installed and the local rustc is newer than the judge's, and
    /// otherwise the local rustc.
    pub fn nearest_local(&self, judge: Option<&Judge>) -> Result<Compiler> {
        let Some(wanted) = judge.and_then(|judge| judge.rustc.as_ref()) else {
            return Ok(Compiler::Local);
        };
        let clippy = Rustc::at("clippy-driver");
        let works = || process::output_of(clippy.command().arg("--version")).is_ok();
        let is_newer = release(self.local.version()?) > release(&wanted.version);
        Ok(if is_newer && *self.has_clippy.get_or_init(works) {
            Compiler::Clippy(clippy, wanted.text.clone())
        } else {
            Compiler::Local
        })
    }

    /// Returns the judge's version of rustc, if a variable names it or rustup has it installed.
    pub fn find_judges_rustc(&self, judge: &Judge) -> Result<Option<Rustc>> {
        let mut judges = self.judges.lock().unwrap_or_else(PoisonError::into_inner);
        let search = match judges.entry(key(judge)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(self.search(judge)?),
        };
        Ok(search.found.clone())
    }

    /// Installs the judge's version of rustc with rustup, unless it is already here. A failure is
    /// recorded in `folder`, so that the install is not tried again.
    pub fn install(&self, judge: &Judge, folder: &Path, progress: Progress) -> Result<()> {
        if self.find_judges_rustc(judge)?.is_some()
            || self.missed_version(&Compiler::Local, judge)?.is_none()
        {
            return Ok(());
        }
        let mut judges = self.judges.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(search) = judges.get_mut(&key(judge)).filter(|it| it.found.is_none()) {
            search.found = rustup::install(judge, folder, progress);
        }
        Ok(())
    }

    /// Returns a warning if the search for the judge's compiler found that a variable such as
    /// `BOJ_RUSTC` names the wrong version.
    pub fn unused_variable(&self, judge: &Judge) -> Option<String> {
        let judges = self.judges.lock().unwrap_or_else(PoisonError::into_inner);
        judges.get(&key(judge))?.warning.clone()
    }

    /// Returns the rustc behind `compiler`. For clippy that is the local rustc.
    pub fn rustc<'a>(&'a self, compiler: &'a Compiler) -> &'a Rustc {
        match compiler {
            Compiler::Judges(rustc) => rustc,
            Compiler::Local | Compiler::Clippy(..) => &self.local,
        }
    }

    /// Returns the judge's version of rustc if `compiler` is a different release, and else `None`.
    pub fn missed_version(&self, compiler: &Compiler, judge: &Judge) -> Result<Option<String>> {
        let used = release(self.rustc(compiler).version()?);
        let missed = judge.rustc.as_ref().filter(|wanted| release(&wanted.version) != used);
        Ok(missed.map(|wanted| wanted.text.clone()))
    }

    /// Returns the part of a status line that says which compiler checked the bundle, and how to
    /// get the judge's own compiler if that was not used.
    pub fn describe(&self, compiler: &Compiler, judge: &Judge) -> Result<String> {
        let (name, version) = (&judge.name, self.rustc(compiler).version()?);
        let Some(wanted) = self.missed_version(compiler, judge)? else {
            let which = if matches!(compiler, Compiler::Judges(_)) { "" } else { "the local " };
            return Ok(format!("for {name} with {which}rustc {version}"));
        };
        let more = match compiler {
            Compiler::Clippy(..) => format!("and clippy's check for calls newer than {wanted}"),
            _ => "only".into(),
        };
        if self.find_judges_rustc(judge)?.is_some() {
            return Ok(format!(
                "for {name} with the local rustc {version} {more}, since Cargo cannot build \
                 your versions of its crates with rustc {wanted}"
            ));
        }
        Ok(format!(
            "for {name} with the local rustc {version} {more}; for its own compiler, \
             run `rustup toolchain install {wanted}` or set {}",
            judge.rustc_variables().pop().unwrap_or_default()
        ))
    }

    /// Looks for the judge's compiler in its environment variables, and then among rustup's
    /// toolchains.
    fn search(&self, judge: &Judge) -> Result<SearchResult> {
        let mut warning = None;
        for variable in judge.rustc_variables() {
            let Some(path) = std::env::var_os(&variable).filter(|it| !it.is_empty()) else {
                continue;
            };
            let rustc = Rustc::at(path);
            let version = rustc.version().map_err(|cause| {
                Error::of_kind(ErrorKind::Io, format!("{variable} is set, but {cause}"))
            })?;
            // The version is checked because the variable may be left over from before the judge's
            // `rustc` setting changed.
            if judge.rustc.as_ref().is_none_or(|it| release(&it.version) == release(version)) {
                return Ok(SearchResult { found: Some(rustc), warning });
            }
            warning = Some(format!(
                "{variable} is rustc {version}, which is not {}'s version; it is not used",
                judge.name
            ));
        }
        let found = judge.rustc.as_ref().and_then(rustup::find);
        Ok(SearchResult { found, warning })
    }
}

/// Returns the key of a judge's search. It includes the version, since two packages may give the
/// same judge different versions.
fn key(judge: &Judge) -> String {
    format!("{:?} {:?}", judge.rustc_variables(), judge.rustc)
}

/// Returns the major and minor numbers. Patch releases count as the same compiler.
fn release(version: &Version) -> [u64; 2] {
    [version.major, version.minor]
}
