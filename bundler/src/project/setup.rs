//! Gathers everything that is known about one binary's build, in one edition, before its code is
//! read.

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

/// The context of bundling one binary in one edition. Later stages use it to run a tool or to read
/// a file.
pub struct Setup<'a> {
    pub workspace: &'a Workspace,
    pub cargo: Cargo,
    pub cache: Cache,
    /// The cache of processed library code. Its entries are large, so it has a size limit.
    pub library_cache: Cache,
    /// The edition of the bundle, which may differ from the solution's.
    pub edition: Edition,
    /// The judge, with its version of rustc chosen for `edition`.
    pub judge: Option<Judge>,
    pub progress: Progress,
    /// The record of the files that have been read.
    pub inputs: Inputs,
    /// The variables that `env!` has taken from this process.
    pub environment: Environment,
    /// The crates as Cargo describes them, with no source read yet.
    pub crates: Crates,
    metadata: Rc<Cow<'a, Metadata>>,
    /// Whether the judge's compiler may be installed if it is missing.
    may_install: bool,
    toolchain: OnceCell<Toolchain>,
}

/// The compiler and crates that stand in for the judge's on this machine.
pub struct Toolchain {
    pub compiler: Compiler,
    /// A separate build of the judge's crates, or `None` if the project's own build can be used.
    pub replica: Option<Replica>,
}

impl<'a> Setup<'a> {
    /// Returns a `Setup` for each edition that the bundle may be in, in the order in which to try
    /// them.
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

    /// Arranges for build scripts to see the judge's compiler, and installs that first if it is
    /// missing and installs are allowed. This must be called before `Cargo::check`.
    pub fn prepare_build_scripts(&self) -> Result<()> {
        let has_script = self.crates.iter().any(Crate::has_build_script);
        let Some(judge) = self.judge.as_ref().filter(|_| has_script) else { return Ok(()) };
        let compilers = &self.workspace.compilers;
        if self.may_install {
            compilers.install(judge, &self.folder(), self.progress)?;
        }
        // An error is ignored here. The check of the bundle reports a broken compiler, and
        // `--no-check` does not need it.
        let rustc = compilers.find_judges_rustc(judge).ok().flatten();
        rustc.map_or(Ok(()), |rustc| self.cargo.show_to_scripts(rustc))
    }

    /// Returns the toolchain that checks and builds the bundle. The first call chooses it, which
    /// may install a compiler and build the judge's crates. `provided` must be the same in every
    /// call.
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
        // rustc can link only crates that the same version built. So another version needs its own
        // build of the judge's crates, and if that fails, the local rustc is used.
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

    /// Builds the judge's crates with `rustc` and the judge's features.
    pub fn replica(&self, provided: &Provided, rustc: &Rustc) -> Result<Replica> {
        Replica::build(provided, rustc, &self.cargo, &self.folder().join("crates"))
    }

    fn folder(&self) -> PathBuf {
        self.metadata.target_directory.join("oj-bundle").into()
    }

    pub fn dependencies_of(&self, package: &PackageId) -> &[NodeDep] {
        self.metadata.resolve.as_ref().map_or(&[], |resolve| &resolve[package].deps)
    }

    /// Returns warnings about settings that look as if they affect the bundle, but do not.
    pub fn warnings(&self) -> Vec<Note> {
        let Workspace { config, compilers, .. } = self.workspace;
        let lost = profile::lost_settings(self.workspace.root(), config);
        let unused = self.judge.as_ref().and_then(|judge| compilers.unused_variable(judge));
        lost.into_iter().chain(unused).map(Note::Warning).collect()
    }
}
