//! Looks a name up in one scope: its own bindings first, then through its globs.

use rustc_hash::FxHashSet;

use super::globs::{GlobWalk, View};
use super::{Asker, Resolution};
use crate::names::index::{
    Binding, Def, Form, ImportId, Index, Namespace, NodeId, Referent, ScopeId, Visibility,
};

/// What a scope's globs have for one name.
struct Search {
    walk: GlobWalk,
    /// The numbers of the views that have the name.
    ends: Vec<usize>,
    found: Resolution,
    /// Private items that stop a glob from showing the name.
    hiders: Vec<NodeId>,
}

impl Index {
    /// Adds what `name` means in `scope`. Returns whether that hides the scopes around it.
    pub(super) fn lookup(
        &self,
        scope: ScopeId,
        name: &str,
        namespace: Namespace,
        asker: Asker,
        found: &mut Resolution,
    ) -> bool {
        let start = View { scope, from: Some(asker.scope) };
        let is_certain = self.own_bindings(start, name, namespace, asker, found);
        if is_certain || self.scopes[scope].globs.is_empty() || !self.bound.contains(name) {
            return is_certain;
        }
        let Search { walk, ends, found: through_globs, hiders } =
            self.search(start, name, namespace, asker);
        found.route.extend(hiders);
        if !ends.is_empty() {
            through_globs.defs.iter().for_each(|def| add(&mut found.defs, def));
            found.route.extend(through_globs.route);
            found.route.extend(walk.route(self, ends));
            self.hiders_behind(walk.views, name, namespace, asker, &mut found.route);
        }
        // A glob in a block does hide outer names. Keeping those too is safe, and rare.
        false
    }

    /// Walks the globs of `start`.
    fn search(&self, start: View, name: &str, namespace: Namespace, asker: Asker) -> Search {
        let steps = |scope| {
            self.steps_to(scope, name).into_iter().filter(|step| Some(step.glob) != asker.import)
        };
        let mut walk = GlobWalk::new(start);
        walk.follow(self, 0, steps(start.scope));
        let (mut ends, mut found, mut hiders) = (Vec::new(), Resolution::default(), Vec::new());
        let mut number = 1;
        while let Some(&view) = walk.views.get(number) {
            let mut here = Resolution::default();
            if !self.own_bindings(view, name, namespace, asker, &mut here) {
                walk.follow(self, number, steps(view.scope));
            }
            if here.defs.is_empty() {
                hiders.extend(here.route);
            } else {
                ends.push(number);
                found.route.extend(here.route);
                here.defs.iter().for_each(|def| add(&mut found.defs, def));
            }
            number += 1;
        }
        Search { walk, ends, found, hiders }
    }

    /// A glob that the asker cannot see can still make a name ambiguous, so what hides it there stays.
    fn hiders_behind(
        &self,
        mut views: Vec<View>,
        name: &str,
        namespace: Namespace,
        asker: Asker,
        hiders: &mut Vec<NodeId>,
    ) {
        let mut seen = FxHashSet::default();
        while let Some(View { scope, from }) = views.pop() {
            let is_unseen = |&glob: &ImportId| !self.can_see(from, self.imports[glob].visibility);
            if self.scopes[scope].globs.iter().any(is_unseen) && seen.insert(scope) {
                let inside = self.search(View { scope, from: Some(scope) }, name, namespace, asker);
                hiders.extend(inside.hiders);
                views.extend(inside.walk.views);
            }
        }
    }

    /// Whether a `pub use …::*` of the scope would bring `name`, if the scope did not bind it.
    pub fn re_exports_by_glob(&self, scope: ScopeId, name: &str, namespace: Namespace) -> bool {
        let mut found = Resolution::default();
        for step in self.steps_to(scope, name) {
            if matches!(self.imports[step.glob].visibility, Visibility::Public) {
                self.lookup(
                    step.source,
                    name,
                    namespace,
                    Asker { scope, import: None },
                    &mut found,
                );
            }
        }
        found.defs.iter().any(|def| !matches!(def, Def::Outside(_)))
    }

    /// Returns whether they hide the scope's globs.
    fn own_bindings(
        &self,
        view: View,
        name: &str,
        namespace: Namespace,
        asker: Asker,
        found: &mut Resolution,
    ) -> bool {
        let scope = &self.scopes[view.scope];
        let mut is_certain = false;
        for binding in scope.bindings.get(name).into_iter().flatten() {
            if matches!(binding.target, Referent::Import(id) if Some(id) == asker.import) {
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
                // It is private, but without it a glob would show another item of this name.
                found.route.extend(through.or(if let [Def::Node(node)] = defs[..] {
                    Some(node)
                } else {
                    None
                }));
            }
        }
        is_certain
    }

    /// What a binding means in a namespace, and the facet that it does so through.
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
