//! The published crates that a judge provides. A bundle leaves them out, so Cargo builds them.

use cargo_metadata::PackageId;

use super::crates::{Crate, Crates, Role};
use crate::syntax::cursor::{contains, Cursor};
use crate::tools::build::Build;

/// Those that a bundle may use.
#[derive(Clone, Default)]
pub struct Provided(Vec<Library>);

#[derive(Clone)]
struct Library {
    /// As the judge's code spells it.
    name: String,
    package: PackageId,
}

impl Provided {
    /// None, unless the code names one. If it does, that one's macros may name any other.
    pub fn in_use(crates: &Crates) -> Provided {
        let bundled = || crates.iter().filter(|it| it.is_bundled());
        let dependencies = bundled().flat_map(|it| &it.dependencies);
        let provided: Vec<_> =
            dependencies.filter(|it| crates[it.target].role == Role::Provided).collect();
        let is_name = |word: Cursor| provided.iter().any(|it| word.is(&it.name));
        if provided.is_empty() || !bundled().any(|it| contains(it.source.tokens(), &is_name)) {
            return Provided::default();
        }
        let libraries = provided.iter().map(|it| &crates[it.target]);
        let library =
            |it: &Crate| Library { name: it.name.clone(), package: it.package.id.clone() };
        Provided(libraries.map(library).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The arguments that give rustc the copies in this build.
    pub fn arguments(&self, build: &Build) -> Vec<String> {
        build.extern_arguments(self.0.iter().map(|it| (it.name.as_str(), &it.package)))
    }
}
