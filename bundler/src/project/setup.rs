//! All that is known of one binary's build before its code is read.

use std::borrow::Cow;

use cargo_metadata::{Metadata, NodeDep, PackageId};

use super::compilers::Compiler;
use super::crates::Crates;
use super::inputs::Inputs;
use super::judge::Judge;
use super::metadata::{graph, profile, select};
use super::provided::Provided;
use super::workspace::Workspace;
use crate::base::error::Result;
use crate::base::notes::{Note, Progress};
use crate::base::options::Options;
use crate::tools::cache::Cache;
use crate::tools::cargo::Cargo;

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
        Ok(Setup { workspace, cargo, cache, judge, progress, inputs, crates, metadata })
    }

    /// The compiler that checks and builds a bundle that uses these crates.
    pub fn compiler(&self, provided: &Provided) -> Result<Compiler> {
        let (compilers, judge) = (&self.workspace.compilers, self.judge.as_ref());
        if provided.is_empty() {
            compilers.nearest(judge)
        } else {
            // Only the compiler that built those crates can read them.
            compilers.nearest_local(judge)
        }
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
