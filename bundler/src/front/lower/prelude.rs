//! Writes the full path of each name that the target's prelude lacks.
//!
//! ```text
//! size_of::<u8>()  =>  std::mem::size_of::<u8>()
//! ```
//!
//! A name is left alone where the program defines or imports it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Feature, Target};
use crate::names::index::{Index, Namespace, Path, ScopeId, Site, Start, Use, Used};
use crate::project::crates::{Crates, PerCrate};
use crate::syntax::cursor::Cursor;
use crate::syntax::edits::Edits;

/// A group of names that joined the prelude together.
struct PreludeAddition {
    feature: Feature,
    /// The module of std that defines the names.
    module: &'static str,
    names: &'static [&'static str],
}

const ADDITIONS: [PreludeAddition; 2] = [
    PreludeAddition {
        feature: Feature::SizesInPrelude,
        module: "mem",
        names: &["size_of", "size_of_val", "align_of", "align_of_val"],
    },
    PreludeAddition {
        feature: Feature::FuturesInPrelude,
        module: "future",
        names: &["Future", "IntoFuture"],
    },
];

/// Returns, for each crate, the edits that insert the paths.
pub fn spell_out(crates: &Crates, index: &Index, target: &Target) -> PerCrate<Edits> {
    let mut edits: PerCrate<Edits> = crates.iter().map(|_| Edits::default()).collect();
    for group in ADDITIONS.iter().filter(|it| target.lacks(it.feature)) {
        for Site { krate, range } in group.sites(crates, index) {
            // A library may be `no_std`, and the solution may have an item named `std`.
            let root = match crates[krate].is_library() {
                true => " ::core",
                false if index.bound.contains("std") => " ::std",
                false => "std",
            };
            edits[krate].insert(range.start, format!("{root}::{}::", group.module));
        }
    }
    edits
}

impl PreludeAddition {
    /// Returns the places where one of the names is found through the prelude. A place in a macro's
    /// body counts only if that is so for every call of the macro.
    fn sites(&self, crates: &Crates, index: &Index) -> Vec<Site> {
        let mut means_prelude: FxHashMap<Site, bool> = FxHashMap::default();
        let mut variables = FxHashSet::default();
        for Use { node, scope, what, .. } in &index.uses {
            let (Used::Path(path, _) | Used::Pattern(path)) = what else { continue };
            let (Start::Here, Some(name)) = (&path.start, path.segments.first()) else { continue };
            if !self.names.contains(&name.as_str()) {
                continue;
            }
            let Used::Path(_, namespace) = what else {
                variables.insert((*node, name));
                continue;
            };
            let site = index.layout.of_span(path.span);
            let Some(site) = site.filter(|it| it.text(crates) == Some(name)) else { continue };
            // The index records a variable that a macro binds as if it were a path, so rule that
            // out.
            let word = Cursor::at_byte(crates[site.krate].source.tokens(), site.range.start);
            let may_be_variable =
                variables.contains(&(*node, name)) && !word.is_some_and(|it| it.precedes("::"));
            let namespace = if path.segments.len() == 1 { *namespace } else { Namespace::Type };
            let own = index.resolve(*scope, &Path::single(name, path.span), namespace);
            *means_prelude.entry(site).or_insert(true) &=
                own.defs.is_empty() && !may_be_variable && !self.has_glob(index, *scope);
        }
        means_prelude.into_iter().filter(|(_, it)| *it).map(|(site, _)| site).collect()
    }

    /// Returns whether a glob such as `use std::mem::*` brings these names into `scope`. The index
    /// does not know which names a glob from std imports.
    fn has_glob(&self, index: &Index, scope: ScopeId) -> bool {
        let module = index.scopes[scope].module;
        let around = index.enclosing(scope).map(|it| &index.scopes[it]);
        let mut globs = around.take_while(|it| it.module == module).flat_map(|it| &it.globs);
        globs.any(|&it| index.imports[it].path.segments.last().is_some_and(|it| it == self.module))
    }
}
