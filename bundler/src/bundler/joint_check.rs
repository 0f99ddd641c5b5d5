//! Checks many binaries in one run of Cargo, which is several times quicker than a run for each.
//!
//! The joint check can only confirm that a binary builds. If it does not confirm that, the binary
//! gets a check of its own, which reports any error.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

use cargo_metadata::Artifact;

use crate::base::error::Result;
use crate::base::inputs::Inputs;
use crate::base::log;
use crate::base::options::{Options, Project};
use crate::project::crates::{Crate, Role, SOLUTION};
use crate::project::setup::Setup;
use crate::tools::build::Build;

/// A shared `cargo check` for some binaries of one workspace. The binaries with the same judge and
/// features are checked together, when the first of them needs the result.
pub struct JointCheck {
    binaries: Vec<Options>,
    /// The result for each group so far. If Cargo could not be run, the `Build` is empty.
    builds: Mutex<BTreeMap<Group, Build>>,
}

/// What the binaries of one run share: the judge's name, the requested features, and the judge's
/// `--cfg` arguments.
type Group = (Option<String>, Vec<String>, Vec<String>);

impl JointCheck {
    /// Takes the options of each binary. Only the judge, the features and the selection of the
    /// binary are read from them.
    pub fn of(binaries: Vec<Options>) -> JointCheck {
        JointCheck { binaries, builds: Mutex::default() }
    }

    /// Returns whether Cargo has compiled this binary with its own features, from the files as they
    /// are now. The first call for a group runs Cargo.
    pub(super) fn vouches_for(&self, setup: &Setup, options: &Options) -> bool {
        let mut builds = self.builds.lock().unwrap_or_else(PoisonError::into_inner);
        let group = (
            options.judge.clone(),
            options.project.features.clone(),
            setup.cargo.conditions.clone(),
        );
        let build = builds.entry(group).or_insert_with(|| {
            self.run(setup, options).inspect_err(|error| log::debug(error)).unwrap_or_default()
        });
        let is_it = |it: &Artifact| {
            it.target.src_path == setup.cargo.target.src_path
                && it.package_id == setup.crates[SOLUTION].package.id
        };
        // Cargo unifies the features of all the packages in a run, so a crate may have got more.
        let has_own_features = |krate: &Crate| {
            let flags = krate.flags.on.iter().filter(|flag| flag.name == "feature");
            let own = BTreeSet::from_iter(flags.filter_map(|flag| flag.value.as_ref()));
            let built = build.artifacts.iter().find(|it| it.package_id == krate.package.id);
            krate.role == Role::ProcMacro
                || built.is_none_or(|it| BTreeSet::from_iter(&it.features) == own)
        };
        let read = Inputs::default();
        build.note_inputs(&read);
        read.forget(|path, _| setup.inputs.writer_of(path).is_none());
        build.artifacts.iter().any(is_it)
            && setup.crates.iter().all(has_own_features)
            && read.changed().is_empty()
    }

    /// Checks all the binaries that have the judge and the features of `options`.
    fn run(&self, setup: &Setup, options: &Options) -> Result<Build> {
        let is_alike = |it: &&Options| {
            it.judge == options.judge && it.project.features == options.project.features
        };
        let mut selection = BTreeSet::new();
        for other in self.binaries.iter().filter(is_alike) {
            let Project { package, bin, example, .. } = &other.project;
            for (flag, name) in [("package", package), ("bin", bin), ("example", example)] {
                selection.extend(name.iter().map(|name| format!("--{flag}={name}")));
            }
        }
        Ok(setup.cargo.check_together(selection)?.unwrap_or_default())
    }
}
