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

/// The compilers on this machine. Each is looked for once.
pub struct Compilers {
    /// The one that Cargo uses.
    pub local: Rustc,
    /// By a judge's variables and version.
    judges: Mutex<BTreeMap<String, Search>>,
    has_clippy: OnceLock<bool>,
}

/// What came of looking for a judge's own compiler.
#[derive(Clone)]
struct Search {
    found: Option<Rustc>,
    /// Why the one that its variable names is not used.
    warning: Option<String>,
}

/// The compiler that checks a bundle.
#[derive(Clone, Debug)]
pub enum Compiler {
    Local,
    Judges(Rustc),
    /// The local compiler, with clippy's check for calls newer than this version.
    Clippy(Rustc, String),
}

impl Compilers {
    pub fn new(local: Rustc) -> Compilers {
        Compilers { local, judges: Mutex::default(), has_clippy: OnceLock::new() }
    }

    pub fn nearest(&self, judge: Option<&Judge>) -> Result<Compiler> {
        match judge.map(|judge| self.judges_own(judge)).transpose()?.flatten() {
            Some(rustc) => Ok(Compiler::Judges(rustc)),
            None => self.nearest_local(judge),
        }
    }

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

    /// The judge's own version, at a path that the user set or through rustup.
    pub fn judges_own(&self, judge: &Judge) -> Result<Option<Rustc>> {
        let mut judges = self.judges.lock().unwrap_or_else(PoisonError::into_inner);
        let search = match judges.entry(key(judge)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(self.search(judge)?),
        };
        Ok(search.found.clone())
    }

    /// Installs the judge's compiler if it is missing. `folder` is where a failure is remembered.
    pub fn install(&self, judge: &Judge, folder: &Path, progress: Progress) -> Result<()> {
        if self.judges_own(judge)?.is_some()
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

    /// A warning, if the judge's compiler was looked for and its variable named another.
    pub fn unused_variable(&self, judge: &Judge) -> Option<String> {
        let judges = self.judges.lock().unwrap_or_else(PoisonError::into_inner);
        judges.get(&key(judge))?.warning.clone()
    }

    /// The rustc that `compiler` is, or is built on.
    pub fn rustc<'a>(&'a self, compiler: &'a Compiler) -> &'a Rustc {
        match compiler {
            Compiler::Judges(rustc) => rustc,
            Compiler::Local | Compiler::Clippy(..) => &self.local,
        }
    }

    /// The judge's version, if `compiler` has another.
    pub fn missed_version(&self, compiler: &Compiler, judge: &Judge) -> Result<Option<String>> {
        let used = release(self.rustc(compiler).version()?);
        let missed = judge.rustc.as_ref().filter(|wanted| release(&wanted.version) != used);
        Ok(missed.map(|wanted| wanted.text.clone()))
    }

    /// One line that says which check this is.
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
        if self.judges_own(judge)?.is_some() {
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

    fn search(&self, judge: &Judge) -> Result<Search> {
        let mut warning = None;
        for variable in judge.rustc_variables() {
            let Some(path) = std::env::var_os(&variable).filter(|it| !it.is_empty()) else {
                continue;
            };
            let rustc = Rustc::at(path);
            let version = rustc.version().map_err(|cause| {
                Error::of_kind(ErrorKind::Io, format!("{variable} is set, but {cause}"))
            })?;
            // After the setting changes, the variable may still name the old compiler.
            if judge.rustc.as_ref().is_none_or(|it| release(&it.version) == release(version)) {
                return Ok(Search { found: Some(rustc), warning });
            }
            warning = Some(format!(
                "{variable} is rustc {version}, which is not {}'s version; it is not used",
                judge.name
            ));
        }
        let found = judge.rustc.as_ref().and_then(rustup::find);
        Ok(Search { found, warning })
    }
}

/// Packages may give one judge different versions.
fn key(judge: &Judge) -> String {
    format!("{:?} {:?}", judge.rustc_variables(), judge.rustc)
}

fn release(version: &Version) -> [u64; 2] {
    [version.major, version.minor]
}
