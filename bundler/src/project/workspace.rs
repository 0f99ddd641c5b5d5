//! A Cargo workspace, with its compilers and judges. Both commands load it here, once.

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

/// What Cargo says of a workspace. Any number of its binaries can be bundled from it.
pub struct Workspace {
    metadata: Metadata,
    /// Whether `metadata` has the dependencies that only a feature brings in.
    has_all_features: bool,
    /// When Cargo was started to read the manifests.
    loaded: SystemTime,
    pub(crate) config: Config,
    pub(crate) compilers: Compilers,
    pub(crate) progress: Progress,
}

/// How much of a workspace to load at once. The rest is loaded when a binary is opened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Depth {
    /// Its own packages, which needs no network.
    Members,
    /// Also all that they depend on.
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

    /// What `cargo metadata` printed.
    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    /// The folder of its root manifest.
    pub fn root(&self) -> &Path {
        self.metadata.workspace_root.as_std_path()
    }

    /// The judges that it knows, or that one of its packages does.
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
                // The graph lacks a dependency that only a feature brings in.
                let folders = package.dependencies.iter().filter_map(|it| it.path.as_ref());
                files.extend(folders.map(|folder| folder.join("Cargo.toml")));
            }
            let node = self.metadata.resolve.as_ref().map(|resolve| &resolve[&package.id]);
            queue.extend(node.iter().flat_map(|it| &it.dependencies).map(|id| &self.metadata[id]));
        }
        files.iter().for_each(|file| inputs.note_since(file.as_std_path(), self.loaded));
    }

    /// The target triple of the compiler that Cargo uses.
    pub fn host(&self) -> Result<&str> {
        self.compilers.local.host()
    }

    /// Builds a binary with Cargo, and with a judge's `--cfg` flags. `arguments` go to the compiler
    /// of that binary alone.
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

    /// Metadata that has every package that `project` may need.
    pub(crate) fn resolved(&self, project: &Project) -> Result<Cow<'_, Metadata>> {
        let lacks_features = adds_features(project) && !self.has_all_features;
        if self.metadata.resolve.is_some() && !lacks_features {
            return Ok(Cow::Borrowed(&self.metadata));
        }
        fetch(project, Depth::Dependencies, &self.compilers.local, self.progress).map(Cow::Owned)
    }

    /// The manifests, and the root file of each target.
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

fn fetch(project: &Project, depth: Depth, rustc: &Rustc, progress: Progress) -> Result<Metadata> {
    let attempt = |more: &[&str]| {
        let mut command = cargo::command("metadata", project);
        command.arg("--format-version=1").args(more);
        command.args((depth == Depth::Members).then_some("--no-deps"));
        // This only has to find every package that may be needed: `features` has the last word.
        command.args(adds_features(project).then_some("--all-features"));
        progress.if_slow("Resolving", "dependencies", || process::run(&mut command))
    };
    let mut output = attempt(&[])?;
    if !output.status.success() && process::complaint(&output).contains("download") {
        // `cargo build` fetches only this platform's packages, so the others may be out of reach.
        output = attempt(&["--filter-platform", rustc.host()?])?;
    }
    if !output.status.success() {
        return Err(Error::new(process::complaint(&output)));
    }
    serde_json::from_slice(&output.stdout)
        .map_err(|cause| Error::new(format!("cannot read what `cargo metadata` printed: {cause}")))
}
