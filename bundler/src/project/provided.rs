//! Tracks the published crates that a judge provides, such as `proconio` on AtCoder. A bundle
//! leaves their code out, so they have to be built separately and linked when it is compiled here.

use std::collections::{BTreeMap, BTreeSet};

use cargo_metadata::semver::Version;
use cargo_metadata::PackageId;

use super::crates::{Crate, CrateId, Crates, Role};
use super::judge::Judge;
use crate::syntax::cursor::walk;
use crate::tools::build::Build;

/// The judge's crates that a bundle may use, by package.
#[derive(Clone, Default)]
pub struct Provided(BTreeMap<PackageId, Library>);

/// A crate that the judge provides, in the version that the project has.
#[derive(Clone)]
pub struct Library {
    /// The name by which code refers to the crate on the judge.
    name: String,
    pub package_name: String,
    pub version: Version,
    /// The features that are on in the project's build and that the judge asks for too.
    pub shared_features: BTreeSet<String>,
    /// The features that are on in the project's build and that the judge does not ask for. The
    /// judge has such a feature only if another of its crates turns it on.
    other_features: BTreeSet<String>,
    /// Whether the bundled code names this crate and the judge has an older version of it.
    is_newer: bool,
}

impl Provided {
    /// Returns the provided crates that the bundled crates depend on, or an empty set if their code
    /// names none of them. Once one is named all are included, since its macros may use the others.
    pub fn in_use(crates: &Crates, judge: Option<&Judge>) -> Provided {
        let Some(judge) = judge else { return Provided::default() };
        let bundled = || crates.iter().filter(|it| it.is_bundled());
        let dependencies = bundled().flat_map(|it| &it.dependencies);
        let provided: Vec<_> =
            dependencies.filter(|it| crates[it.target].role == Role::Provided).collect();
        let mut named = BTreeSet::new();
        for krate in bundled().filter(|_| !provided.is_empty()) {
            walk(krate.source.tokens(), &mut |word| {
                named.extend(provided.iter().filter(|it| word.is(&it.name)).map(|it| it.target));
            });
        }
        if named.is_empty() {
            return Provided::default();
        }
        let library = |id: CrateId| {
            let is_newer = named.contains(&id) && judge.has_older(&crates[id].package);
            (
                crates[id].package.id.clone(),
                Library { is_newer, ..Library::new(&crates[id], judge) },
            )
        };
        Provided(provided.iter().map(|it| library(it.target)).collect())
    }

    /// Returns the crates that the code uses in a newer version than the judge's, as
    /// `name version`.
    pub fn newer(&self) -> Vec<String> {
        let newer = self.libraries().filter(|it| it.is_newer);
        newer.map(|it| format!("{} {}", it.package_name, it.version)).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn libraries(&self) -> impl Iterator<Item = &Library> {
        self.0.values()
    }

    /// Returns whether the project turns on a feature that the judge does not ask for.
    pub fn has_other_features(&self) -> bool {
        self.libraries().any(|it| !it.other_features.is_empty())
    }

    /// Returns the features that the project turns on and `build` lacks, as `crate/feature`.
    pub fn lacking_in(&self, build: &Build) -> Vec<String> {
        let mut lacking = Vec::new();
        for (id, library) in &self.0 {
            let built = build.library(id).map_or(&[][..], |it| &it.features);
            let absent = library.other_features.iter().filter(|it| !built.contains(it));
            lacking.extend(absent.map(|feature| format!("{}/{feature}", library.package_name)));
        }
        lacking
    }

    /// Returns the rustc arguments that link these crates from the files that `build` made.
    pub fn arguments(&self, build: &Build) -> Vec<String> {
        build.extern_arguments(self.0.iter().map(|(id, it)| (it.name.as_str(), id)))
    }
}

impl Library {
    fn new(krate: &Crate, judge: &Judge) -> Library {
        let judges = judge.features_of(&krate.package);
        let features = krate.flags.on.iter().filter(|flag| flag.name == "feature");
        let (shared_features, other_features) =
            features.filter_map(|flag| flag.value.clone()).partition(|it| judges.contains(it));
        Library {
            name: krate.name.clone(),
            package_name: krate.package.name.to_string(),
            version: krate.package.version.clone(),
            shared_features,
            other_features,
            is_newer: false,
        }
    }
}
