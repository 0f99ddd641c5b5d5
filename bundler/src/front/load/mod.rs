//! Reads each crate from its files into one source text.
//!
//! The input is a crate's root file and its `cfg` flags. The output is a text that needs no other
//! file and no environment variable, since the judge has neither. We call this flattening:
//!
//! ```text
//! #[cfg(feature = "fast")]                      mod fast {
//! mod fast;                               =>        /* the contents of fast.rs */
//!                                               }
//! const N: &str = include_str!("n.txt");        const N: &str = "42\n";
//! ```
//!
//! A dependency is loaded only if its name appears in code that is already loaded, so an unused
//! dependency costs nothing. Flattening works on tokens, so that it also reaches into macro calls.
//!
//! - `flatten.rs` walks the tokens, and passes what it finds to the next four files.
//! - `attributes.rs` evaluates `cfg` and `cfg_attr`.
//! - `modules.rs` inlines modules, whose files `folder.rs` locates.
//! - `include.rs` replaces `include!`, `env!` and similar calls.
//! - `macros.rs` decides what may be changed inside other macros.
//! - `files.rs` reads files, and `build_script.rs` applies a build script's output.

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
use crate::names::index::ROOT_ATTRIBUTES;
use crate::project::crates::{Crate, CrateId, Crates, Role, SOLUTION};
use crate::syntax::cfg::Flags;
use crate::syntax::cursor::{contains, walk, Cursor};
use crate::syntax::source::Source;
use crate::syntax::tokens::TokenKind;

pub use self::build_script::apply as apply_build_script;

/// Which libraries to load.
#[derive(Clone, Copy, PartialEq)]
pub enum Libraries {
    /// Only the libraries whose names appear in loaded code.
    Named,
    /// Also the user's own libraries that no code mentions. An unshaken bundle includes them.
    AllOwn,
}

/// Loads crates, and remembers their modules' folders so that it can flatten them again later.
pub struct Loader<'a> {
    /// The bundle's edition. Each library is rewritten to its syntax as it is loaded.
    edition: Edition,
    files: Files<'a>,
    folders: FxHashMap<CrateId, ModuleFolders>,
}

impl<'a> Loader<'a> {
    pub fn new(host: &'a dyn Host, edition: Edition) -> Self {
        Loader { edition, files: Files { host }, folders: FxHashMap::default() }
    }

    /// Loads the solution, and every dependency whose name appears in loaded code. Returns the
    /// crates that were not loaded before.
    pub fn load_named(&mut self, crates: &mut Crates) -> Result<Vec<CrateId>> {
        let mut new = Vec::new();
        // A macro can carry a crate's name from one crate into another, so a mention in any crate
        // counts for all of them.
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

    /// Loads the user's own libraries that no code mentions, and returns those that were loaded. It
    /// skips any library that cannot safely join the bundle.
    pub fn load_unnamed(&mut self, crates: &mut Crates) -> Vec<CrateId> {
        let mut new = Vec::new();
        for id in crates.indices().rev() {
            let has_all_it_needs =
                crates[id].dependencies.iter().all(|it| crates[it.target].is_bundled());
            if crates[id].role != Role::Own || crates[id].is_read || !has_all_it_needs {
                continue;
            }
            // A failure to load is no error, since nothing uses the library. And rustc does not
            // link an unused crate, so the library must stay out if its mere presence has an
            // effect.
            let mut krate = crates[id].clone();
            if self.load(id, &mut krate).is_ok() && !has_effect_when_unused(&krate) {
                crates[id] = krate;
                new.push(id);
            }
        }
        new
    }

    /// Reads and flattens one crate, and applies the token-level rewrites for the bundle's edition.
    fn load(&mut self, id: CrateId, krate: &mut Crate) -> Result<()> {
        let host = self.files.host;
        if krate.role == Role::ProcMacro {
            // `cargo tree` does not separate a procedural macro crate's features from those of the
            // same crate used elsewhere, so take them from Cargo's build output.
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

    /// Inlines the files that the crate still refers to, and evaluates its `cfg`s. It runs again
    /// whenever macro calls have been written out.
    pub fn flatten(&mut self, id: CrateId, krate: &mut Crate) -> Result<()> {
        let folders = self.folders.entry(id).or_default();
        krate.source = Flattener::new(krate, &mut self.files, folders).root()?;
        Ok(())
    }
}

/// Returns whether the crate has an attribute such as `#[global_allocator]` or `#[no_mangle]`,
/// which takes effect even if no code refers to its item.
fn has_effect_when_unused(krate: &Crate) -> bool {
    let is_root = |word: Cursor| ROOT_ATTRIBUTES.contains(&word.text());
    contains(krate.source.tokens(), &|it| {
        it.attribute().is_some_and(|it| contains(it.meta, &is_root))
    })
}
