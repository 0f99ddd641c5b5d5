//! The published crates that a judge provides. A bundle leaves them out, so Cargo builds them.

use super::cargo::{self, Artifact, Profile};
use crate::project::cargo::{Metadata, Target};
use crate::project::{self, Solution};
use anyhow::Result;
use oj_bundler::Judge;
use std::collections::BTreeSet;
use std::env::consts::DLL_EXTENSION;

struct Library {
    package_id: String,
    /// As code spells it.
    name: String,
}

/// Those that the project depends on.
pub struct Provided(Vec<Library>);

impl Provided {
    pub fn to(solution: &Solution) -> Result<Self> {
        let judge = solution.judge.as_ref().filter(|judge| judge.has_crates());
        Ok(Self(judge.map(|judge| libraries(solution, judge)).transpose()?.unwrap_or_default()))
    }

    /// The arguments that give rustc the provided crates, if `source` may use any.
    pub fn arguments(&self, target: &project::Target, source: &str) -> Result<Vec<String>> {
        let mut words = source.split(|c: char| !c.is_alphanumeric() && c != '_');
        if !words.any(|word| self.0.iter().any(|library| library.name == word)) {
            return Ok(Vec::new());
        }
        // Asked only to print, rustc skips the target itself, and its dependencies are left built.
        let build = cargo::build(target, Profile::Release, &["--print=sysroot".into()])?;
        Ok(externs(&self.0, &build.artifacts))
    }
}

fn libraries(solution: &Solution, judge: &Judge) -> Result<Vec<Library>> {
    let mut libraries = Vec::new();
    for package in Metadata::with_dependencies(&solution.target)?.packages {
        let is_published = package.source.is_some_and(|source| !source.starts_with("git+"));
        if is_published && judge.has_crate(&package.name, &package.version) {
            libraries.extend(package.targets.iter().filter(|it| is_library(it)).map(|target| {
                Library { package_id: package.id.clone(), name: target.name.replace('-', "_") }
            }));
        }
    }
    Ok(libraries)
}

fn externs(libraries: &[Library], artifacts: &[Artifact]) -> Vec<String> {
    let artifacts: Vec<_> = artifacts.iter().filter(|it| is_library(&it.target)).collect();
    let folders = artifacts.iter().filter_map(|artifact| artifact.filenames.first()?.parent());
    let mut arguments: BTreeSet<_> =
        folders.map(|folder| format!("-Ldependency={}", folder.display())).collect();
    for Library { package_id, name } in libraries {
        // A second copy, for build scripts and macros, is not optimised.
        let copies = artifacts.iter().filter(|artifact| artifact.package_id == *package_id);
        let copy = copies.max_by_key(|artifact| artifact.profile.opt_level != "0");
        for file in copy.iter().flat_map(|artifact| &artifact.filenames) {
            let extension = file.extension().unwrap_or_default();
            // The others hold debug information, or are for a linker.
            if ["rlib", "rmeta", DLL_EXTENSION].iter().any(|wanted| extension == *wanted) {
                arguments.insert(format!("--extern={name}={}", file.display()));
            }
        }
    }
    arguments.into_iter().collect()
}

fn is_library(target: &Target) -> bool {
    target.kind.iter().any(|kind| ["lib", "rlib", "proc-macro"].contains(&kind.as_str()))
}
