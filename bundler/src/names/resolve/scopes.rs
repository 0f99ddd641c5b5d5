//! Looks up a name in one scope: first among the scope's own bindings, then through its globs.

use rustc_hash::FxHashSet;

use super::globs::{GlobWalk, View};
use super::{PathOrigin, Resolution};
use crate::names::index::{
    Binding, Def, Form, ImportId, Index, Namespace, NodeId, Referent, ScopeId, Visibility,
};

/// The result of looking for one name through the globs of a scope.
struct GlobSearch {
    walk: GlobWalk,
    /// The numbers of the views in `walk` where the name was found.
    ends: Vec<usize>,
    found: Resolution,
    /// The private items that shadow the name, and so stop a glob from passing it on.
    shadowers: Vec<NodeId>,
}

impl Index {
    /// Adds to `found` what `name` means in `scope`. Returns whether the name is certainly bound
    /// there, so that the enclosing scopes need not be searched.
    pub(super) fn lookup(
        &self,
        scope: ScopeId,
        name: &str,
        namespace: Namespace,
        origin: PathOrigin,
        found: &mut Resolution,
    ) -> bool {
        let start = View { scope, from: Some(origin.scope) };
        let is_certain = self.own_bindings(start, name, namespace, origin, found);
        if is_certain || self.scopes[scope].globs.is_empty() || !self.bound.contains(name) {
            return is_certain;
        }
        let GlobSearch { walk, ends, found: through_globs, shadowers } =
            self.search(start, name, namespace, origin);
        found.route.extend(shadowers);
        if !ends.is_empty() {
            through_globs.defs.iter().for_each(|def| add(&mut found.defs, def));
            found.route.extend(through_globs.route);
            found.route.extend(walk.route(self, ends));
            self.add_shadowers_behind(walk.views, name, namespace, origin, &mut found.route);
        }
        // In Rust, a glob in a block does shadow outer names. That is rare, and it is safe to keep
        // the outer meanings too.
        false
    }

    /// Looks for `name` in every scope that the globs of `start` lead to.
    fn search(
        &self,
        start: View,
        name: &str,
        namespace: Namespace,
        origin: PathOrigin,
    ) -> GlobSearch {
        let steps = |scope| {
            self.steps_to(scope, name).into_iter().filter(|step| Some(step.glob) != origin.import)
        };
        let mut walk = GlobWalk::new(start);
        walk.follow(self, 0, steps(start.scope));
        let (mut ends, mut found, mut shadowers) = (Vec::new(), Resolution::default(), Vec::new());
        let mut number = 1;
        while let Some(&view) = walk.views.get(number) {
            let mut here = Resolution::default();
            if !self.own_bindings(view, name, namespace, origin, &mut here) {
                walk.follow(self, number, steps(view.scope));
            }
            if here.defs.is_empty() {
                shadowers.extend(here.route);
            } else {
                ends.push(number);
                found.route.extend(here.route);
                here.defs.iter().for_each(|def| add(&mut found.defs, def));
            }
            number += 1;
        }
        GlobSearch { walk, ends, found, shadowers }
    }

    /// Adds to `shadowers` the items that shadow `name` behind globs which the path's origin cannot
    /// see. Such a glob can still make the name ambiguous, so those items must be kept.
    fn add_shadowers_behind(
        &self,
        mut views: Vec<View>,
        name: &str,
        namespace: Namespace,
        origin: PathOrigin,
        shadowers: &mut Vec<NodeId>,
    ) {
        let mut seen = FxHashSet::default();
        while let Some(View { scope, from }) = views.pop() {
            let is_unseen = |&glob: &ImportId| !self.can_see(from, self.imports[glob].visibility);
            if self.scopes[scope].globs.iter().any(is_unseen) && seen.insert(scope) {
                let inside =
                    self.search(View { scope, from: Some(scope) }, name, namespace, origin);
                shadowers.extend(inside.shadowers);
                views.extend(inside.walk.views);
            }
        }
    }

    /// Returns whether a `pub use …::*` in `scope` would bring in a bundled item called `name`, if
    /// the scope did not bind that name itself.
    pub fn re_exports_by_glob(&self, scope: ScopeId, name: &str, namespace: Namespace) -> bool {
        let mut found = Resolution::default();
        for step in self.steps_to(scope, name) {
            if matches!(self.imports[step.glob].visibility, Visibility::Public) {
                self.lookup(
                    step.source,
                    name,
                    namespace,
                    PathOrigin { scope, import: None },
                    &mut found,
                );
            }
        }
        found.defs.iter().any(|def| !matches!(def, Def::Outside(_)))
    }

    /// Adds to `found` the visible meanings of `name` among the scope's own bindings. Returns
    /// whether a binding certainly exists, visible or not, and so shadows the scope's globs.
    fn own_bindings(
        &self,
        view: View,
        name: &str,
        namespace: Namespace,
        origin: PathOrigin,
        found: &mut Resolution,
    ) -> bool {
        let scope = &self.scopes[view.scope];
        let mut is_certain = false;
        for binding in scope.bindings.get(name).into_iter().flatten() {
            if matches!(binding.target, Referent::Import(id) if Some(id) == origin.import) {
                continue;
            }
            let (defs, through) = self.meaning(binding, namespace);
            let is_known = defs.iter().any(|def| !matches!(def, Def::Outside(_)));
            is_certain |= is_known && !binding.is_conditional;
            if self.can_see(view.from, binding.visibility) {
                defs.iter().for_each(|def| add(&mut found.defs, def));
                found.route.extend(through.filter(|_| !defs.is_empty()));
            } else if !defs.is_empty()
                && scope
                    .globs
                    .iter()
                    .any(|&glob| self.can_see(view.from, self.imports[glob].visibility))
            {
                // The binding is private, but must be kept: without it, a glob could pass on
                // another item of this name.
                found.route.extend(through.or(if let [Def::Node(node)] = defs[..] {
                    Some(node)
                } else {
                    None
                }));
            }
        }
        is_certain
    }

    /// Returns the definitions that a binding has in `namespace`. If the binding is an import or an
    /// exported macro, also returns the facet through which they are reached.
    pub fn meaning(&self, binding: &Binding, namespace: Namespace) -> (Vec<Def>, Option<NodeId>) {
        match &binding.target {
            Referent::Def(its, def) if *its == namespace => (vec![def.clone()], None),
            Referent::Export(id) if namespace == Namespace::Macro => {
                let definition = &self.macros[*id];
                (
                    vec![Def::Node(definition.node)],
                    definition.export.as_ref().map(|export| export.facet),
                )
            }
            Referent::Import(id) => {
                let Form::Named { facets, .. } = &self.imports[*id].form else {
                    return (Vec::new(), None);
                };
                let facet =
                    facets.iter().find(|(its, _)| *its == namespace).map(|(_, facet)| *facet);
                (self.import(*id)[namespace as usize].defs.clone(), facet)
            }
            _ => (Vec::new(), None),
        }
    }

    /// Returns whether code in the scope `from` may use an item with this visibility. `None` stands
    /// for code in another crate.
    pub fn can_see(&self, from: Option<ScopeId>, visibility: Visibility) -> bool {
        match visibility {
            Visibility::Public => true,
            Visibility::Within(module) => {
                from.is_some_and(|from| self.enclosing(from).any(|it| it == module))
            }
        }
    }
}

fn add(defs: &mut Vec<Def>, def: &Def) {
    if !defs.contains(def) {
        defs.push(def.clone());
    }
}
