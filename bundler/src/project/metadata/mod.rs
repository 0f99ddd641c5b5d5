//! Asks Cargo which crates a build of one binary has.

mod env;
mod features;
mod graph;
mod platform;
mod profile;
mod select;

use std::path::{Path, PathBuf};

use cargo_metadata::{Metadata, NodeDep, PackageId};

use crate::base::error::{Error, Result};
use crate::base::options::{Options, Project};
use crate::base::process;
use crate::base::report::Report;
use crate::project::crates::Crates;
use crate::project::judge::Judge;
use crate::tools::cache::Cache;
use crate::tools::cargo::{self, Cargo};

/// What every later stage may need to run a tool.
pub struct Workspace {
    pub cargo: Cargo,
    pub cache: Cache,
    pub judge: Option<Judge>,
    pub report: Report,
    metadata: Metadata,
}

impl Workspace {
    pub fn root(&self) -> &Path {
        self.metadata.workspace_root.as_std_path()
    }

    pub fn dependencies_of(&self, package: &PackageId) -> &[NodeDep] {
        self.metadata.resolve.as_ref().map_or(&[], |resolve| &resolve[package].deps)
    }

    /// The files that Cargo read, which a bundle must not replace either.
    pub fn manifests(&self) -> Vec<PathBuf> {
        let root = ["Cargo.toml", "Cargo.lock"].map(|name| self.metadata.workspace_root.join(name));
        let packages = self.metadata.packages.iter().filter(|package| package.source.is_none());
        let files = packages.flat_map(|it| {
            it.targets.iter().map(|target| &target.src_path).chain([&it.manifest_path])
        });
        files.chain(&root).map(PathBuf::from).collect()
    }
}

pub fn read(options: &Options, report: Report) -> Result<(Workspace, Crates)> {
    let metadata = fetch(&options.project, report)?;
    let binary = select::binary(&metadata, &options.project)?;
    let settings = [&metadata.workspace_metadata, &binary.package.metadata];
    let judge = Judge::choose(options.judge.as_deref(), settings)?;
    let conditions = judge.as_ref().map(Judge::conditions).unwrap_or_default();
    let root = metadata.workspace_root.as_std_path();
    let cargo = Cargo::new(&options.project, report, root, binary.target, conditions);
    profile::warn_of_lost_settings(root);
    let crates = graph::crates(&metadata, &binary, &cargo, judge.as_ref())?;
    let cache = Cache::new(metadata.target_directory.as_std_path());
    Ok((Workspace { cargo, cache, judge, report, metadata }, crates))
}

fn fetch(project: &Project, report: Report) -> Result<Metadata> {
    let attempt = |more: &[&str]| {
        let mut command = cargo::command("metadata", project);
        command.arg("--format-version=1").args(more);
        // This only has to find every package that may be needed: `features` has the last word.
        let wants_more = project.all_features || !project.features.is_empty();
        command.args(wants_more.then_some("--all-features"));
        report.if_slow("Resolving", "dependencies", || process::run(&mut command))
    };
    let mut output = attempt(&[])?;
    if !output.status.success() && process::complaint(&output).contains("download") {
        // `cargo build` fetches only this platform's packages, so the others may be out of reach.
        output = attempt(&["--filter-platform", &crate::tools::rustc::Rustc::local().host()?])?;
    }
    if !output.status.success() {
        return Err(Error::new(process::complaint(&output)));
    }
    serde_json::from_slice(&output.stdout)
        .map_err(|cause| Error::new(format!("cannot read what `cargo metadata` printed: {cause}")))
}
