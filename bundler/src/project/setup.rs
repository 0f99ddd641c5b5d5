//! All that is known of one binary's build before its code is read.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::path::PathBuf;

use cargo_metadata::{Metadata, NodeDep, PackageId};

use super::compilers::Compiler;
use super::crates::Crates;
use super::inputs::Inputs;
use super::judge::Judge;
use super::metadata::{graph, profile, select};
use super::provided::Provided;
use super::replica::Replica;
use super::workspace::Workspace;
use crate::base::error::Result;
use crate::base::log;
use crate::base::notes::{Note, Progress};
use crate::base::options::Options;
use crate::tools::cache::Cache;
use crate::tools::cargo::Cargo;
use crate::tools::rustc::Rustc;

/// What every later stage may need to run a tool or to read a file.
pub struct Setup<'a> {
    pub workspace: &'a Workspace,
    pub cargo: Cargo,
    pub cache: Cache,
    pub judge: Option<Judge>,
    pub progress: Progress,
    pub inputs: Inputs,
    /// None of them is read yet.
    pub crates: Crates,
    metadata: Cow<'a, Metadata>,
    /// Whether the judge's compiler is installed if it is missing.
    may_install: bool,
    toolchain: OnceCell<Toolchain>,
}

/// What stands in for the judge.
pub struct Toolchain {
    pub compiler: Compiler,
    /// The judge's crates. `None` if the project's own build of them will do.
    pub replica: Option<Replica>,
}

impl<'a> Setup<'a> {
    pub fn new(workspace: &'a Workspace, options: &Options) -> Result<Self> {
        let metadata = workspace.resolved(&options.project)?;
        let binary = select::binary(&metadata, &options.project)?;
        let judge = workspace.judges(Some(binary.package))?.choose(options.judge.as_deref())?;
        let conditions = judge.as_ref().map(Judge::conditions).unwrap_or_default();
        let mut cargo = workspace.cargo(&options.project, &binary, conditions);
        if options.quiet {
            cargo.progress = Progress::Hidden;
        }
        let crates = graph::crates(&metadata, &binary, &cargo, &workspace.config, judge.as_ref())?;
        let cache = Cache::new(metadata.target_directory.as_std_path());
        let (progress, inputs) = (cargo.progress, Inputs::default());
        let is_offline = options.project.offline || workspace.config.is_offline();
        let (may_install, toolchain) = (!options.no_check && !is_offline, OnceCell::new());
        Ok(Setup {
            workspace,
            cargo,
            cache,
            judge,
            progress,
            inputs,
            crates,
            metadata,
            may_install,
            toolchain,
        })
    }

    /// What checks and builds the bundle. `provided` must be the same at each call.
    pub fn toolchain(&self, provided: &Provided) -> Result<&Toolchain> {
        if let Some(known) = self.toolchain.get() {
            return Ok(known);
        }
        let toolchain = self.choose_toolchain(provided)?;
        Ok(self.toolchain.get_or_init(|| toolchain))
    }

    fn choose_toolchain(&self, provided: &Provided) -> Result<Toolchain> {
        let (compilers, judge) = (&self.workspace.compilers, self.judge.as_ref());
        if let Some(judge) = judge.filter(|_| self.may_install) {
            compilers.install(judge, &self.folder(), self.progress)?;
        }
        let compiler = compilers.nearest(judge)?;
        if provided.is_empty() {
            return Ok(Toolchain { compiler, replica: None });
        }
        // Only the compiler that built those crates can read them.
        let rustc = compilers.rustc(&compiler);
        if rustc.version()? != compilers.local.version()? {
            match self.replica(provided, rustc) {
                Ok(replica) => return Ok(Toolchain { compiler, replica: Some(replica) }),
                Err(cause) => log::debug(cause),
            }
        }
        let replica =
            provided.has_other_features().then(|| self.replica(provided, &compilers.local));
        Ok(Toolchain { compiler: compilers.nearest_local(judge)?, replica: replica.transpose()? })
    }

    pub fn replica(&self, provided: &Provided, rustc: &Rustc) -> Result<Replica> {
        Replica::build(provided, rustc, &self.cargo, &self.folder().join("crates"))
    }

    fn folder(&self) -> PathBuf {
        self.metadata.target_directory.join("oj-bundle").into()
    }

    pub fn dependencies_of(&self, package: &PackageId) -> &[NodeDep] {
        self.metadata.resolve.as_ref().map_or(&[], |resolve| &resolve[package].deps)
    }

    /// Of the settings that have no effect on the bundle, though they look as if they had.
    pub fn warnings(&self) -> Vec<Note> {
        let Workspace { config, compilers, .. } = self.workspace;
        let lost = profile::lost_settings(self.workspace.root(), config);
        let unused = self.judge.as_ref().and_then(|judge| compilers.unused_variable(judge));
        lost.into_iter().chain(unused).map(Note::Warning).collect()
    }
}
