//! Loads a Cargo workspace, with its compilers and judges. `cargo oj-bundle` and `cargo oj-judge`
//! both load it here, once for each run.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use cargo_metadata::{Metadata, Package};
use serde_json::Value;

use super::compilers::Compilers;
use super::judge::{Judge, Judges};
use super::metadata::select::{self, Binary};
use crate::base::error::{Error, Result};
use crate::base::inputs::Inputs;
use crate::base::notes::Progress;
use crate::base::options::Project;
use crate::base::process;
use crate::tools::build::Build;
use crate::tools::cache::Cache;
use crate::tools::cargo::{self, Cargo, Profile};
use crate::tools::config::Config;
use crate::tools::rustc::Rustc;

/// A loaded Cargo workspace. Any number of its binaries can be bundled from it.
pub struct Workspace {
    metadata: Metadata,
    /// Whether `metadata` was fetched with `--all-features`, and so has the optional dependencies.
    has_all_features: bool,
    /// The time just before Cargo read the manifests.
    loaded: SystemTime,
    pub(crate) config: Config,
    pub(crate) compilers: Compilers,
    pub(crate) progress: Progress,
}

/// How much of a workspace to load at once. The rest is loaded when a binary is opened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Depth {
    /// Only the workspace's own packages. This needs no network.
    Members,
    /// The workspace's packages and everything that they depend on.
    Dependencies,
}

impl Workspace {
    /// Loads the workspace of `project`'s manifest, or else of the current folder.
    pub fn load(project: &Project, depth: Depth, progress: Progress) -> Result<Workspace> {
        let (config, loaded) = (Config::read(), SystemTime::now());
        let compilers = Compilers::new(Rustc::of_cargo(&config));
        let metadata = fetch(project, depth, &compilers.local, progress)?;
        let has_all_features = adds_features(project);
        Ok(Workspace { metadata, has_all_features, loaded, config, compilers, progress })
    }

    /// Returns the parsed output of `cargo metadata`.
    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    /// Returns the folder of the workspace's root manifest.
    pub fn root(&self) -> &Path {
        self.metadata.workspace_root.as_std_path()
    }

    /// Returns the built-in judges, with the workspace's settings and then `package`'s applied.
    pub fn judges(&self, package: Option<&Package>) -> Result<Judges> {
        let own = package.map_or(&Value::Null, |package| &package.metadata);
        Judges::read([&self.metadata.workspace_metadata, own])
    }

    /// Adds to `inputs` the user's files that tell Cargo how to build a package: its manifest and
    /// those of its dependencies, Cargo's configuration, and the choice of a toolchain.
    #[doc(hidden)]
    pub fn note_inputs(&self, package: &Package, inputs: &Inputs) {
        inputs.extend(&self.config.inputs);
        let in_root = ["Cargo.toml", "rust-toolchain", "rust-toolchain.toml"];
        let mut files = BTreeSet::from(in_root.map(|name| self.metadata.workspace_root.join(name)));
        let (mut queue, mut seen) = (vec![package], BTreeSet::new());
        while let Some(package) = queue.pop() {
            if !seen.insert(&package.id) {
                continue;
            }
            if package.source.is_none() {
                files.insert(package.manifest_path.clone());
                // The resolved graph omits an optional dependency whose feature is off, so the
                // manifests of path dependencies are added from the declarations.
                let folders = package.dependencies.iter().filter_map(|it| it.path.as_ref());
                files.extend(folders.map(|folder| folder.join("Cargo.toml")));
            }
            let node = self.metadata.resolve.as_ref().map(|resolve| &resolve[&package.id]);
            queue.extend(node.iter().flat_map(|it| &it.dependencies).map(|id| &self.metadata[id]));
        }
        files.iter().for_each(|file| inputs.note_since(file.as_std_path(), self.loaded));
    }

    /// Returns the target triple of the compiler that Cargo uses.
    pub fn host(&self) -> Result<&str> {
        self.compilers.local.host()
    }

    /// Builds a binary with Cargo, using the judge's `--cfg` flags. `arguments` are passed to rustc
    /// for that binary only, not for its libraries.
    pub fn build(
        &self,
        project: &Project,
        judge: Option<&Judge>,
        profile: Profile,
        arguments: &[String],
    ) -> Result<Build> {
        let binary = select::binary(&self.metadata, project)?;
        let conditions = judge.map(Judge::conditions).unwrap_or_default();
        self.cargo(project, &binary, conditions).build(profile, arguments)
    }

    /// Returns a runner of Cargo commands for `binary`. `conditions` are the judge's `--cfg` flags.
    pub(crate) fn cargo(
        &self,
        project: &Project,
        binary: &Binary,
        conditions: Vec<String>,
    ) -> Cargo {
        Cargo {
            project: project.clone(),
            progress: self.progress,
            root: self.root().into(),
            target: binary.target.clone(),
            conditions,
            rustc: self.compilers.local.clone(),
            cache: Cache::of_bundler(self.metadata.target_directory.as_std_path()),
            checked: Default::default(),
        }
    }

    /// Returns metadata that has every package that `project` may need. Runs `cargo metadata` again
    /// if the loaded metadata lacks dependencies or features.
    pub(crate) fn resolved(&self, project: &Project) -> Result<Cow<'_, Metadata>> {
        let lacks_features = adds_features(project) && !self.has_all_features;
        if self.metadata.resolve.is_some() && !lacks_features {
            return Ok(Cow::Borrowed(&self.metadata));
        }
        fetch(project, Depth::Dependencies, &self.compilers.local, self.progress).map(Cow::Owned)
    }

    /// Returns `Cargo.lock`, and the manifests and target root files of the user's own packages.
    pub(crate) fn own_files(&self) -> Vec<PathBuf> {
        let root = ["Cargo.toml", "Cargo.lock"].map(|name| self.metadata.workspace_root.join(name));
        let packages = self.metadata.packages.iter().filter(|package| package.source.is_none());
        let files = packages.flat_map(|it| {
            it.targets.iter().map(|target| &target.src_path).chain([&it.manifest_path])
        });
        files.chain(&root).map(PathBuf::from).collect()
    }
}

fn adds_features(project: &Project) -> bool {
    project.all_features || !project.features.is_empty()
}

/// Runs `cargo metadata` and parses its output.
fn fetch(project: &Project, depth: Depth, rustc: &Rustc, progress: Progress) -> Result<Metadata> {
    let attempt = |more: &[&str]| {
        let mut command = cargo::command("metadata", project);
        command.arg("--format-version=1").args(more);
        command.args((depth == Depth::Members).then_some("--no-deps"));
        // The result only has to include every package that may be needed. Which features are
        // really on is worked out later, in `metadata::features`.
        command.args(adds_features(project).then_some("--all-features"));
        progress.if_slow("Resolving", "dependencies", || process::run(&mut command))
    };
    let mut output = attempt(&[])?;
    if !output.status.success() && process::complaint(&output).contains("download") {
        // `cargo build` downloads only this platform's packages, so a project that builds offline
        // may lack the others. Ask again for this platform only.
        output = attempt(&["--filter-platform", rustc.host()?])?;
    }
    if !output.status.success() {
        return Err(Error::new(process::complaint(&output)));
    }
    serde_json::from_slice(&output.stdout)
        .map_err(|cause| Error::new(format!("cannot read what `cargo metadata` printed: {cause}")))
}
