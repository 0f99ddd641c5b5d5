//! Collects the names on both sides of each `use … as …` in the original crates. In MIR, rustc may
//! print a renamed item by either name.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::aliases::Aliases;
use crate::project::crates::{CrateId, Crates, Dependency, PerCrate, SOLUTION};
use crate::syntax::cursor::walk;
use crate::syntax::source::Source;

/// The renaming imports of every crate in a program.
#[derive(Default)]
pub struct Renames {
    pub crates: PerCrate<Imports>,
    /// The renames in the judge's crates, whose sources the bundler does not load.
    pub provided: Aliases,
}

/// What the `use` declarations of one crate rename and re-export.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Imports {
    /// The names before an `as`.
    old_names: FxHashSet<String>,
    /// The names after an `as`.
    new_names: FxHashSet<String>,
    /// The dependencies that a `pub use` names.
    reexported: FxHashSet<CrateId>,
}

impl Renames {
    /// Reads the imports of every crate. The crates must not be shaken, since rustc may print a
    /// name that nothing uses.
    pub fn find(crates: &Crates) -> Renames {
        let imports = crates.iter().map(|it| Imports::read(&it.source, &it.dependencies));
        Renames { crates: imports.collect(), provided: Aliases::new(crates) }
    }

    /// Whether any crate imports something `as` this name.
    pub fn is_new_name(&self, name: &str) -> bool {
        self.crates.iter().any(|it| it.new_names.contains(name))
    }

    /// Whether an item of `library` with this name may be exported under another, by the library
    /// itself or by a crate that re-exports it.
    pub fn is_old_name(&self, library: CrateId, name: &str) -> bool {
        // Nothing can import from the solution, and no crate depends on itself.
        let mut others = self.crates.iter_enumerated().filter(|&(id, _)| id != SOLUTION);
        self.crates[library].old_names.contains(name)
            || others.any(|(id, it)| it.reexported.contains(&library) && self.is_old_name(id, name))
    }
}

impl FromIterator<Imports> for Renames {
    fn from_iter<I: IntoIterator<Item = Imports>>(crates: I) -> Renames {
        Renames { crates: crates.into_iter().collect(), provided: Aliases::default() }
    }
}

impl Imports {
    pub fn read(source: &Source, dependencies: &[Dependency]) -> Imports {
        let mut imports = Imports::default();
        walk(source.tokens(), &mut |keyword| {
            if !keyword.is("use") {
                return;
            }
            let end = keyword.find(|it| it.text == ";").map_or(keyword.at, |end| end.at);
            walk(&keyword.tokens[keyword.at..end], &mut |it| {
                let name = it.token().name();
                imports.old_names.extend(it.precedes("as").then(|| name.to_owned()));
                imports.new_names.extend(it.follows("as").then(|| name.to_owned()));
                if keyword.follows("pub") {
                    let named = dependencies.iter().filter(|it| it.name == name);
                    imports.reexported.extend(named.map(|it| it.target));
                }
            });
        });
        imports
    }
}
