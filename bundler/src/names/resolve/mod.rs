//! Says what a path means, and which imports it passes through.
//!
//! A name can have several meanings, since a `cfg` that is left to the judge picks among them.

mod ambient;
mod globs;
mod imports;
mod scopes;

use crate::names::index::{
    Def, Extern, ImportId, Index, LinkId, Namespace, NodeId, NodeKind, Path, ScopeId, Start,
};
use crate::syntax::macro_rules::crate_of;

pub use self::ambient::{Ambients, Effect};
pub use self::globs::GlobTables;
pub use self::imports::ImportState;

#[derive(Clone, Default, PartialEq)]
pub struct Resolution {
    pub defs: Vec<Def>,
    /// The modules, imports and types on the way.
    pub route: Vec<NodeId>,
    /// The segments that name members, which only types could resolve.
    pub members: Vec<MemberPath>,
    /// Set if the first segment is a name that every module of the crate has.
    pub prelude: Option<Prelude>,
}

#[derive(Clone, PartialEq)]
pub struct MemberPath {
    /// What the segment before means, if that is known.
    pub owner: Option<Def>,
    pub name: String,
}

#[derive(Clone, PartialEq)]
pub enum Prelude {
    Extern(Extern),
    /// A macro from a `#[macro_use] extern crate` of this crate.
    MacroUse(crate::project::crates::CrateId),
}

/// Where a path is written.
#[derive(Clone, Copy)]
struct Asker {
    scope: ScopeId,
    /// An import does not see itself.
    import: Option<ImportId>,
}

impl Index {
    pub fn resolve(&self, scope: ScopeId, path: &Path, namespace: Namespace) -> Resolution {
        self.resolve_for(Asker { scope, import: None }, path, namespace)
    }

    pub fn resolve_macro(
        &self,
        scope: ScopeId,
        path: &Path,
        textual: Option<LinkId>,
    ) -> Resolution {
        self.resolve_macro_for(Asker { scope, import: None }, path, textual)
    }

    fn resolve_macro_for(&self, asker: Asker, path: &Path, textual: Option<LinkId>) -> Resolution {
        let mut found = Resolution::default();
        if let ([name], Start::Here) = (&path.segments[..], &path.start) {
            let latest = textual.filter(|_| self.bound.contains(name));
            let links = std::iter::successors(latest, |&link| self.links[link].parent);
            for definition in
                links.filter_map(|link| self.links[link].definition).map(|id| &self.macros[id])
            {
                if self.nodes[definition.node].name == *name {
                    // Only an exported macro can be imported with `pub use`.
                    let export = definition.export.as_ref().filter(|_| asker.import.is_some());
                    found.defs.push(Def::Node(definition.node));
                    found.route.push(export.map_or(definition.textual, |export| export.facet));
                    if !definition.is_conditional {
                        return found;
                    }
                }
            }
        }
        let mut by_path = self.resolve_for(asker, path, Namespace::Macro);
        found.defs.retain(|def| !by_path.defs.contains(def));
        by_path.defs.extend(found.defs);
        by_path.route.extend(found.route);
        by_path
    }

    fn resolve_for(&self, asker: Asker, path: &Path, namespace: Namespace) -> Resolution {
        let namespace_at = |index: usize| {
            if index + 1 == path.segments.len() {
                namespace
            } else {
                Namespace::Type
            }
        };
        let mut found = Resolution::default();
        let Some(first) = path.segments.first() else { return found };
        self.first_segment(asker, &path.start, first, namespace_at(0), &mut found);
        if found.defs.is_empty()
            && (path.segments.len() > 1
                || asker.import.is_some()
                    && namespace == Namespace::Type
                    && !self.bound_elsewhere(asker, first))
        {
            found.defs.push(Def::Outside(first.clone()));
        }
        for (index, name) in path.segments.iter().enumerate().skip(1) {
            let owners = std::mem::take(&mut found.defs);
            if owners.is_empty() {
                found.members.push(MemberPath { owner: None, name: name.clone() });
            }
            for owner in owners {
                self.next_segment(asker, owner, name, namespace_at(index), &mut found);
            }
        }
        found
    }

    /// Whether `use name;` finds a macro or a value, and so is not the import of a crate.
    fn bound_elsewhere(&self, asker: Asker, name: &str) -> bool {
        let textual = asker.import.and_then(|id| self.imports[id].textual);
        let path = Path::single(name, proc_macro2::Span::call_site());
        !self.resolve_macro_for(asker, &path, textual).defs.is_empty()
            || !self.resolve_for(asker, &path, Namespace::Value).defs.is_empty()
    }

    fn first_segment(
        &self,
        asker: Asker,
        start: &Start,
        name: &str,
        namespace: Namespace,
        found: &mut Resolution,
    ) {
        let scope = &self.scopes[asker.scope];
        let names = &self.crates[scope.krate];
        let module = match (start, name) {
            (Start::Extern(target), _) => return found.defs.push(self.extern_def(target, name)),
            (_, "crate") => names.root,
            (_, "self") => Some(scope.module),
            (_, "super") => self.parent_module(asker.scope),
            _ => crate_of(name).and_then(|krate| self.crates[krate].root),
        };
        if let Some(module) = module {
            return found.defs.extend(
                (namespace == Namespace::Type).then(|| Def::Node(self.scopes[module].node)),
            );
        }
        if matches!(start, Start::Here) && self.bound.contains(name) {
            for scope in self.enclosing(asker.scope) {
                let is_certain = self.lookup(scope, name, namespace, asker, found);
                if is_certain || self.scopes[scope].module == scope {
                    break;
                }
            }
        }
        let is_found = match namespace {
            Namespace::Type => !found.defs.is_empty(),
            // `use std::vec;` may or may not bring a macro.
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
                // A later `#[macro_use]` hides an earlier one.
                let offers = names.macro_use.iter().rev().filter(|it| {
                    it.only.as_ref().is_none_or(|only| only.iter().any(|it| it == name))
                });
                for (krate, root) in
                    offers.filter_map(|it| Some((it.krate, self.crates[it.krate].root?)))
                {
                    let mut offered = Resolution::default();
                    self.lookup(root, name, namespace, asker, &mut offered);
                    if offered.defs.iter().any(|def| matches!(def, Def::Node(_))) {
                        *found = Resolution { prelude: Some(Prelude::MacroUse(krate)), ..offered };
                        return;
                    }
                }
            }
            Namespace::Value => {}
        }
    }

    fn next_segment(
        &self,
        asker: Asker,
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
                        self.lookup(scope, name, namespace, asker, found);
                        if found.defs.len() > before {
                            return;
                        }
                        // With a module named `u32` in scope, `u32::zero` still means the type.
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

    fn extern_def(&self, target: &Extern, name: &str) -> Def {
        let root = if let Extern::Crate(krate) = target { self.root_node(*krate) } else { None };
        root.map_or_else(|| Def::Outside(name.to_owned()), Def::Node)
    }
}
