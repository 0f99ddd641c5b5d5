//! Finds the compiler that is most like a judge's.

use std::process::Command;

use cargo_metadata::semver::Version;

use crate::base::error::{Error, Result};
use crate::project::judge::Judge;
use crate::tools::rustc::Rustc;

pub enum Compiler {
    Local,
    Judges(Rustc),
    /// The local compiler, with clippy's check for calls newer than this version.
    Clippy(Rustc, String),
}

impl Compiler {
    pub fn nearest(judge: Option<&Judge>) -> Result<Compiler> {
        match judge.map(judges_rustc).transpose()?.flatten() {
            Some(rustc) => Ok(Compiler::Judges(rustc)),
            None => Compiler::local(judge),
        }
    }

    pub fn local(judge: Option<&Judge>) -> Result<Compiler> {
        let Some(wanted) = judge.and_then(|judge| judge.rustc.as_ref()) else {
            return Ok(Compiler::Local);
        };
        let clippy = Rustc::at("clippy-driver");
        let has_clippy = || {
            clippy.command().arg("--version").output().is_ok_and(|output| output.status.success())
        };
        let is_newer = release(&Rustc::local().version()?) > release(&wanted.version);
        Ok(if is_newer && has_clippy() {
            Compiler::Clippy(clippy, wanted.text.clone())
        } else {
            Compiler::Local
        })
    }

    /// One line that says which check this is.
    pub fn describe(&self, judge: &Judge) -> Result<String> {
        let (name, variable) = (&judge.name, variable(judge));
        let Some(wanted) = &judge.rustc else {
            return Ok(format!("for {name} with the local rustc"));
        };
        let local = || Rustc::local().version();
        let how = format!(
            "for its own compiler, run `rustup toolchain install {}` or set {variable}",
            wanted.text
        );
        Ok(match self {
            Compiler::Judges(rustc) => format!("for {name} with rustc {}", rustc.version()?),
            Compiler::Clippy(_, version) => {
                format!("for {name} with the local rustc {} and clippy's check for calls newer than {version}; {how}", local()?)
            }
            Compiler::Local if release(&local()?) == release(&wanted.version) => {
                format!("for {name} with the local rustc {}", local()?)
            }
            Compiler::Local => format!("for {name} with the local rustc {} only; {how}", local()?),
        })
    }
}

/// The judge's own version, at a path that the user set or through rustup, which is never asked to install it.
pub fn judges_rustc(judge: &Judge) -> Result<Option<Rustc>> {
    let variable = variable(judge);
    if let Some(path) = std::env::var_os(&variable).filter(|path| !path.is_empty()) {
        let rustc = Rustc::at(path);
        let version = rustc
            .version()
            .map_err(|cause| Error::new(format!("{variable} is set, but {cause}")))?;
        // After the setting changes, the variable may still name the old compiler.
        if judge.rustc.as_ref().is_none_or(|wanted| release(&wanted.version) == release(&version)) {
            return Ok(Some(rustc));
        }
        crate::base::report::warn(format!(
            "{variable} is rustc {version}, which is not {}'s version; it is not used",
            judge.name
        ));
    }
    let Some(wanted) = &judge.rustc else { return Ok(None) };
    let rustup = |arguments: &[&str]| {
        let output = Command::new("rustup")
            .args(arguments)
            .output()
            .ok()
            .filter(|output| output.status.success())?;
        String::from_utf8(output.stdout).ok()
    };
    let prefix = format!("{}.{}", wanted.version.major, wanted.version.minor);
    let installed = rustup(&["toolchain", "list"]).unwrap_or_default();
    let is_wanted = |name: &&str| {
        name.strip_prefix(&prefix)
            .is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let path = installed
        .split_whitespace()
        .find(is_wanted)
        .and_then(|name| rustup(&["which", "--toolchain", name, "rustc"]));
    Ok(path.map(|path| Rustc::at(path.trim())))
}

fn variable(judge: &Judge) -> String {
    format!("{}_RUSTC", judge.name.to_uppercase().replace(|c: char| !c.is_alphanumeric(), "_"))
}

fn release(version: &Version) -> [u64; 2] {
    [version.major, version.minor]
}
