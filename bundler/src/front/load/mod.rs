//! Reads each crate that some code names into one text, with its modules inlined.

mod attributes;
mod build_script;
mod files;
mod flatten;
mod folder;
mod include;
mod macros;
mod modules;

use rustc_hash::{FxHashMap, FxHashSet};

use self::files::Files;
use self::flatten::Flattener;
use self::folder::ModuleFolders;
use super::{edition, Host};
use crate::base::edition::Edition;
use crate::base::error::Result;
use crate::names::index::ROOTS;
use crate::project::crates::{Crate, CrateId, Crates, Role, SOLUTION};
use crate::syntax::cfg::Flags;
use crate::syntax::cursor::{contains, walk, Cursor};
use crate::syntax::source::Source;
use crate::syntax::tokens::TokenKind;

pub use self::build_script::apply as apply_build_script;

/// The libraries to read.
#[derive(Clone, Copy, PartialEq)]
pub enum Libraries {
    Named,
    /// Also the user's own that no code names, as an unshaken bundle has them.
    AllOwn,
}

pub struct Loader<'a> {
    /// The bundle's edition, whose syntax each library gets as it is read.
    edition: Edition,
    files: Files<'a>,
    folders: FxHashMap<CrateId, ModuleFolders>,
}

impl<'a> Loader<'a> {
    pub fn new(host: &'a dyn Host, edition: Edition) -> Self {
        Loader { edition, files: Files { host }, folders: FxHashMap::default() }
    }

    /// Loads the solution, and each crate whose name is in loaded code. Returns those that are new.
    pub fn load_named(&mut self, crates: &mut Crates) -> Result<Vec<CrateId>> {
        let mut new = Vec::new();
        // A macro can bring a name from any crate to any other, so all crates share this set.
        let mut unmentioned: FxHashSet<String> =
            crates.iter().flat_map(|it| &it.dependencies).map(|it| it.name.clone()).collect();
        let mut reached = vec![SOLUTION];
        let mut done = 0;
        while let Some(&id) = reached.get(done) {
            done += 1;
            if !crates[id].is_read && crates[id].role != Role::Provided {
                self.load(id, &mut crates[id])?;
                new.push(id);
            }
            if crates[id].is_bundled() && !unmentioned.is_empty() {
                walk(crates[id].source.tokens(), &mut |cursor| {
                    if let Some(word) = cursor.of_kind(TokenKind::Ident) {
                        unmentioned.remove(word.name());
                    }
                });
            }
            let bundled = reached.iter().map(|&id| &crates[id]).filter(|it| it.is_bundled());
            let dependencies: Vec<_> = bundled.flat_map(|it| &it.dependencies).collect();
            for dependency in dependencies {
                if !unmentioned.contains(&dependency.name) && !reached.contains(&dependency.target)
                {
                    reached.push(dependency.target);
                }
            }
        }
        Ok(new)
    }

    /// Loads the user's other libraries, and returns those that can join the bundle.
    pub fn load_unnamed(&mut self, crates: &mut Crates) -> Vec<CrateId> {
        let mut new = Vec::new();
        for id in crates.indices().rev() {
            let has_all_it_needs =
                crates[id].dependencies.iter().all(|it| crates[it.target].is_bundled());
            if crates[id].role != Role::Own || crates[id].is_read || !has_all_it_needs {
                continue;
            }
            // A library that cannot be bundled does no harm while nothing uses it. And rustc would
            // not link this one, so it has to stay out if it acts without being named.
            let mut krate = crates[id].clone();
            if self.load(id, &mut krate).is_ok() && !has_effect_when_unused(&krate) {
                crates[id] = krate;
                new.push(id);
            }
        }
        new
    }

    fn load(&mut self, id: CrateId, krate: &mut Crate) -> Result<()> {
        let host = self.files.host;
        if krate.role == Role::ProcMacro {
            // `cargo tree` does not tell a macro's features from those of the same crate elsewhere.
            let built = host.setup()?.cargo.check()?.library_for_macros(&krate.package.id);
            krate.flags =
                Flags::of_features(built.into_iter().flat_map(|artifact| &artifact.features));
        }
        if krate.has_build_script() {
            build_script::apply(krate, host.setup()?)?;
        }
        krate.source = Source::new(self.files.source(&krate.root_file)?)?;
        self.flatten(id, krate)?;
        if krate.role != Role::ProcMacro {
            krate.source = edition::respell(krate, self.edition)?;
        }
        krate.is_read = true;
        Ok(())
    }

    /// Inlines the files that the crate still refers to.
    pub fn flatten(&mut self, id: CrateId, krate: &mut Crate) -> Result<()> {
        let folders = self.folders.entry(id).or_default();
        krate.source = Flattener::new(krate, &mut self.files, folders).root()?;
        Ok(())
    }
}

fn has_effect_when_unused(krate: &Crate) -> bool {
    let is_root = |word: Cursor| ROOTS.contains(&word.text());
    contains(krate.source.tokens(), &|it| {
        it.attribute().is_some_and(|it| contains(it.meta, &is_root))
    })
}
