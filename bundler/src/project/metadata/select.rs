//! Picks the binary or example that `cargo run` would run with the same options.

use cargo_metadata::{CrateType, Metadata, Package, Target, TargetKind};

use crate::base::error::{Error, Result};
use crate::base::options::Project;

/// A binary or example target, and the package that it is in.
pub struct Binary<'a> {
    pub package: &'a Package,
    pub target: &'a Target,
}

/// Returns the one target that `project` selects. Fails if there is none, or more than one.
pub fn binary<'a>(metadata: &'a Metadata, project: &Project) -> Result<Binary<'a>> {
    let packages = packages(metadata, project)?;
    let default = if let [only] = packages[..] { only.default_run.as_ref() } else { None };
    let (kind, noun, wanted) = match &project.example {
        Some(name) => (TargetKind::Example, "example", Some(name)),
        None => (TargetKind::Bin, "binary", project.bin.as_ref().or(default)),
    };
    let mut binaries = Vec::new();
    for package in &packages {
        let targets = package.targets.iter().filter(|target| {
            target.kind.contains(&kind) && target.crate_types.contains(&CrateType::Bin)
        });
        binaries.extend(targets.map(|target| Binary { package, target }));
    }
    let known = names(binaries.iter().map(|binary| binary.target.name.as_str()));
    if binaries.is_empty() {
        let packages = names(packages.iter().map(|package| package.name.as_str()));
        return Err(Error::new(format!("there is no {noun} to bundle in {packages}"))
            .help("run this in the solution's package, or name that with `-p`"));
    }
    binaries.retain(|binary| wanted.is_none_or(|name| binary.target.name == *name));
    match (binaries.len(), wanted) {
        (1, _) => Ok(binaries.remove(0)),
        (0, Some(name)) => {
            Err(Error::new(format!("no {noun} is named `{name}`; there are {known}")))
        }
        (_, Some(name)) => Err(Error::new(format!("several packages have the {noun} `{name}`"))
            .help("choose the package with `-p`")),
        (_, None) => Err(Error::new(format!("there are several binaries: {known}"))
            .help("choose one with `--bin`")),
    }
}

/// Returns the package that `--package` names, or else the workspace's default members.
fn packages<'a>(metadata: &'a Metadata, project: &Project) -> Result<Vec<&'a Package>> {
    let members = metadata.workspace_packages();
    let Some(spec) = &project.package else {
        return Ok(match metadata.workspace_default_members.is_available() {
            true => metadata.workspace_default_packages(),
            false => metadata.root_package().map_or(members, |root| vec![root]),
        });
    };
    let name = spec.split('@').next().unwrap_or(spec);
    match members.iter().find(|package| package.name.as_str() == name) {
        Some(package) => Ok(vec![package]),
        None => {
            let known = names(members.iter().map(|package| package.name.as_str()));
            Err(Error::new(format!("the workspace has no package `{spec}`; it has {known}")))
        }
    }
}

/// Formats names for a message, in backticks and separated by commas.
fn names<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}
