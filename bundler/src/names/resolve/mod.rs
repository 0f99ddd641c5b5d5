//! Resolves paths: says what a path means, and which imports and modules it passes through.
//!
//! The input is a path and the scope in which it is written, and the output is a [`Resolution`].
//! Unlike in rustc, a path can have several meanings, because a `cfg` that only the judge's
//! compiler can decide may choose among them. There are no types here, so in `Grid::new` only
//! `Grid` is resolved, and `new` is reported as the name of a member.
//!
//! - This file follows a path segment by segment.
//! - `scopes.rs` looks up one name in one scope, and `globs.rs` follows glob imports for it.
//! - `imports.rs` resolves the imports themselves, which may depend on each other in cycles.
//! - `traits_in_scope.rs` finds the traits whose methods a scope can call.

mod globs;
mod imports;
mod scopes;
mod traits_in_scope;

use crate::names::index::{
    Def, Extern, ImportId, Index, MacroScopeId, Namespace, NodeId, NodeKind, Path, ScopeId, Start,
};
use crate::syntax::macro_rules::crate_of;

pub use self::globs::GlobTables;
pub use self::imports::ImportState;
pub use self::traits_in_scope::{CandidateKind, TraitsInScope};

/// What a path means.
#[derive(Clone, Default, PartialEq)]
pub struct Resolution {
    /// Every definition that the path may refer to.
    pub defs: Vec<Def>,
    /// The path's *route*: the modules, imports and types that it passes through, and the items
    /// whose shadowing it relies on. They must all be kept for the path to keep its meaning.
    pub route: Vec<NodeId>,
    /// The segments that may name associated items, which cannot be resolved without types.
    pub members: Vec<MemberPath>,
    /// Where the first segment was found, if it is a name that the whole crate has in scope.
    pub prelude: Option<Prelude>,
}

/// A segment that names an associated item, such as `new` in `Grid::new`.
#[derive(Clone, PartialEq)]
pub struct MemberPath {
    /// What the previous segment means, if that is known.
    pub owner: Option<Def>,
    pub name: String,
}

/// A source of names that every module of a crate can use without an import.
#[derive(Clone, PartialEq)]
pub enum Prelude {
    /// The name is that of a dependency, or comes from an `extern crate` in the root module.
    Extern(Extern),
    /// The name is a macro that `#[macro_use] extern crate` brought in from the given crate.
    MacroUse(crate::project::crates::CrateId),
}

/// Where a path is written.
#[derive(Clone, Copy)]
struct PathOrigin {
    scope: ScopeId,
    /// The import whose own path is being resolved. Lookups skip it, so it cannot resolve to
    /// itself.
    import: Option<ImportId>,
}

impl Index {
    /// Resolves a path that is written in `scope`. `namespace` is that of its last segment.
    pub fn resolve(&self, scope: ScopeId, path: &Path, namespace: Namespace) -> Resolution {
        self.resolve_for(PathOrigin { scope, import: None }, path, namespace)
    }

    /// Resolves the path of a macro call. A single name is looked up first among the `macro_rules`
    /// macros in textual scope, starting at `textual`, and then like any other path.
    pub fn resolve_macro(
        &self,
        scope: ScopeId,
        path: &Path,
        textual: Option<MacroScopeId>,
    ) -> Resolution {
        self.resolve_macro_for(PathOrigin { scope, import: None }, path, textual)
    }

    fn resolve_macro_for(
        &self,
        origin: PathOrigin,
        path: &Path,
        textual: Option<MacroScopeId>,
    ) -> Resolution {
        let mut found = Resolution::default();
        if let ([name], Start::Here) = (&path.segments[..], &path.start) {
            let latest = textual.filter(|_| self.bound.contains(name));
            let chain = std::iter::successors(latest, |&entry| self.macro_scopes[entry].parent);
            for definition in chain
                .filter_map(|entry| self.macro_scopes[entry].definition)
                .map(|id| &self.macros[id])
            {
                if self.nodes[definition.node].name == *name {
                    // An import goes through the export if there is one, since `pub use` needs it.
                    let export = definition.export.as_ref().filter(|_| origin.import.is_some());
                    found.defs.push(Def::Node(definition.node));
                    found.route.push(export.map_or(definition.textual, |export| export.facet));
                    if !definition.is_conditional {
                        return found;
                    }
                }
            }
        }
        let mut by_path = self.resolve_for(origin, path, Namespace::Macro);
        found.defs.retain(|def| !by_path.defs.contains(def));
        by_path.defs.extend(found.defs);
        by_path.route.extend(found.route);
        by_path
    }

    fn resolve_for(&self, origin: PathOrigin, path: &Path, namespace: Namespace) -> Resolution {
        let namespace_at = |index: usize| {
            if index + 1 == path.segments.len() {
                namespace
            } else {
                Namespace::Type
            }
        };
        let mut found = Resolution::default();
        let Some(first) = path.segments.first() else { return found };
        self.first_segment(origin, &path.start, first, namespace_at(0), &mut found);
        if found.defs.is_empty()
            && (path.segments.len() > 1
                || origin.import.is_some()
                    && namespace == Namespace::Type
                    && !self.bound_elsewhere(origin, first))
        {
            found.defs.push(Def::Outside(first.clone()));
        }
        for (index, name) in path.segments.iter().enumerate().skip(1) {
            let owners = std::mem::take(&mut found.defs);
            if owners.is_empty() {
                found.members.push(MemberPath { owner: None, name: name.clone() });
            }
            for owner in owners {
                self.next_segment(origin, owner, name, namespace_at(index), &mut found);
            }
        }
        found
    }

    /// Returns whether `use name;` finds a macro or a value, and so does not import a crate.
    fn bound_elsewhere(&self, origin: PathOrigin, name: &str) -> bool {
        let textual = origin.import.and_then(|id| self.imports[id].textual);
        let path = Path::single(name, proc_macro2::Span::call_site());
        !self.resolve_macro_for(origin, &path, textual).defs.is_empty()
            || !self.resolve_for(origin, &path, Namespace::Value).defs.is_empty()
    }

    /// Adds to `found` what the first segment of a path means. It may be a keyword such as `crate`,
    /// a name in an enclosing block or the module, or a name in one of the crate's preludes.
    fn first_segment(
        &self,
        origin: PathOrigin,
        start: &Start,
        name: &str,
        namespace: Namespace,
        found: &mut Resolution,
    ) {
        let scope = &self.scopes[origin.scope];
        let names = &self.crates[scope.krate];
        let module = match (start, name) {
            (Start::Extern(target), _) => return found.defs.push(self.extern_def(target, name)),
            (_, "crate") => names.root,
            (_, "self") => Some(scope.module),
            (_, "super") => self.parent_module(origin.scope),
            _ => crate_of(name).and_then(|krate| self.crates[krate].root),
        };
        if let Some(module) = module {
            return found.defs.extend(
                (namespace == Namespace::Type).then(|| Def::Node(self.scopes[module].node)),
            );
        }
        if matches!(start, Start::Here) && self.bound.contains(name) {
            for scope in self.enclosing(origin.scope) {
                let is_certain = self.lookup(scope, name, namespace, origin, found);
                if is_certain || self.scopes[scope].module == scope {
                    break;
                }
            }
        }
        let is_found = match namespace {
            Namespace::Type => !found.defs.is_empty(),
            // An outside import such as `use std::vec;` may have nothing in this namespace, so the
            // search must go on.
            _ => found.defs.iter().any(|def| !matches!(def, Def::Outside(_))),
        };
        match namespace {
            _ if is_found => {}
            Namespace::Type => {
                if let Some(target) = names.externs.get(name) {
                    found.defs.push(self.extern_def(target, name));
                    found.prelude = Some(Prelude::Extern(target.clone()));
                }
            }
            Namespace::Macro => {
                // A later `#[macro_use]` shadows an earlier one.
                let macro_uses = names.macro_use.iter().rev().filter(|it| {
                    it.only.as_ref().is_none_or(|only| only.iter().any(|it| it == name))
                });
                for (krate, root) in
                    macro_uses.filter_map(|it| Some((it.krate, self.crates[it.krate].root?)))
                {
                    let mut exported = Resolution::default();
                    self.lookup(root, name, namespace, origin, &mut exported);
                    if exported.defs.iter().any(|def| matches!(def, Def::Node(_))) {
                        *found = Resolution { prelude: Some(Prelude::MacroUse(krate)), ..exported };
                        return;
                    }
                }
            }
            Namespace::Value => {}
        }
    }

    /// Adds to `found` what `name` means inside `owner`, which is a meaning of the previous
    /// segment.
    fn next_segment(
        &self,
        origin: PathOrigin,
        owner: Def,
        name: &str,
        namespace: Namespace,
        found: &mut Resolution,
    ) {
        let before = found.defs.len();
        let mut owner = owner;
        match owner {
            Def::Outside(_) => found.defs.push(Def::Outside(name.to_owned())),
            Def::Variant(node) => found.route.push(node),
            Def::Node(node) => {
                found.route.push(node);
                match self.nodes[node].kind {
                    NodeKind::Module(scope) if name == "super" => {
                        return found.defs.extend(
                            self.parent_module(scope).map(|it| Def::Node(self.scopes[it].node)),
                        );
                    }
                    NodeKind::Module(scope) | NodeKind::Enum(scope) => {
                        self.lookup(scope, name, namespace, origin, found);
                        if found.defs.len() > before {
                            return;
                        }
                        // The module lacks the name, so the path may mean a primitive type: even
                        // with a module named `u32` in scope, `u32::zero` can be the type's.
                        if self.scopes[scope].module == scope {
                            owner = Def::Outside(String::new());
                        }
                    }
                    _ => {}
                }
            }
        }
        found.members.push(MemberPath { owner: Some(owner), name: name.to_owned() });
    }

    /// Returns the root module of a crate, or an outside definition if the crate is not indexed.
    fn extern_def(&self, target: &Extern, name: &str) -> Def {
        let root = if let Extern::Crate(krate) = target { self.root_node(*krate) } else { None };
        root.map_or_else(|| Def::Outside(name.to_owned()), Def::Node)
    }
}
