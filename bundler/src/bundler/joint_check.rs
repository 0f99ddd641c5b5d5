//! Checks many binaries in one run of Cargo, which is several times quicker than a run for each.
//!
//! It only ever vouches for a binary. If it cannot, the binary gets a check of its own.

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

/// Some binaries of one workspace. Those of a judge are checked when the first of them asks.
pub struct JointCheck {
    binaries: Vec<Options>,
    /// A check that could not be made is empty.
    builds: Mutex<BTreeMap<Group, Build>>,
}

/// A judge's name, the features that are asked for, and the judge's `--cfg` arguments.
type Group = (Option<String>, Vec<String>, Vec<String>);

impl JointCheck {
    /// Only the judge, the features and the choice of a binary count in each of the options.
    pub fn of(binaries: Vec<Options>) -> JointCheck {
        JointCheck { binaries, builds: Mutex::default() }
    }

    /// Whether Cargo has compiled this binary with its own features, from the files as they are now.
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
        // Cargo joins the features of all the packages that it is given.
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
