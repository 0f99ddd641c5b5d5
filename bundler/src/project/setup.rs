//! All that is known of one binary's build, in one edition, before its code is read.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::path::PathBuf;
use std::rc::Rc;

use cargo_metadata::{Metadata, NodeDep, PackageId};

use super::compilers::Compiler;
use super::crates::{Crate, Crates, SOLUTION};
use super::judge::Judge;
use super::metadata::{graph, profile, select};
use super::provided::Provided;
use super::replica::Replica;
use super::workspace::Workspace;
use crate::base::edition::Edition;
use crate::base::environment::Environment;
use crate::base::error::Result;
use crate::base::inputs::Inputs;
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
    /// The cache for what is made of libraries. Its entries are large, so it has a size limit.
    pub library_cache: Cache,
    /// The bundle's.
    pub edition: Edition,
    /// With its compiler for that edition.
    pub judge: Option<Judge>,
    pub progress: Progress,
    pub inputs: Inputs,
    /// The variables that `env!` has taken from this process.
    pub environment: Environment,
    /// None of them is read yet.
    pub crates: Crates,
    metadata: Rc<Cow<'a, Metadata>>,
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
    /// One for each edition that the bundle may be in, in the order in which they are tried.
    pub fn for_each_edition(workspace: &'a Workspace, options: &Options) -> Result<Vec<Self>> {
        let metadata = Rc::new(workspace.resolved(&options.project)?);
        let binary = select::binary(&metadata, &options.project)?;
        let judge = workspace.judges(Some(binary.package))?.choose(options.judge.as_deref())?;
        let progress = if options.quiet { Progress::Hidden } else { workspace.progress };
        let cargo = || {
            let conditions = judge.as_ref().map(Judge::conditions).unwrap_or_default();
            Cargo { progress, ..workspace.cargo(&options.project, &binary, conditions) }
        };
        let crates =
            graph::crates(&metadata, &binary, &cargo(), &workspace.config, judge.as_ref())?;
        let is_offline = options.project.offline || workspace.config.is_offline();
        let own = crates[SOLUTION].edition;
        let editions = judge.as_ref().map_or(vec![own], |judge| judge.editions_for(own));
        let in_edition = |edition| Setup {
            workspace,
            cargo: cargo(),
            cache: Cache::of_bundler(metadata.target_directory.as_std_path()),
            library_cache: Cache::of_libraries(metadata.target_directory.as_std_path()),
            edition,
            judge: judge.as_ref().map(|judge| judge.in_edition(edition)),
            progress,
            inputs: Inputs::default(),
            environment: Environment::default(),
            crates: crates.clone(),
            metadata: metadata.clone(),
            may_install: !options.no_check && !is_offline,
            toolchain: OnceCell::new(),
        };
        Ok(editions.into_iter().map(in_edition).collect())
    }

    /// Lets build scripts see the judge's compiler, if it is at hand. Call it before Cargo's check.
    pub fn prepare_build_scripts(&self) -> Result<()> {
        let has_script = self.crates.iter().any(Crate::has_build_script);
        let Some(judge) = self.judge.as_ref().filter(|_| has_script) else { return Ok(()) };
        let compilers = &self.workspace.compilers;
        if self.may_install {
            compilers.install(judge, &self.folder(), self.progress)?;
        }
        // A broken compiler is for the check to report. `--no-check` can do without it.
        let rustc = compilers.judges_own(judge).ok().flatten();
        rustc.map_or(Ok(()), |rustc| self.cargo.show_to_scripts(rustc))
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
