//! Walks glob imports, and remembers the way.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::names::index::{ImportId, Index, NodeId, ScopeId, Visibility};

/// Past this many globs in a scope, trying each for each name would be quadratic.
const FEW: usize = 16;

/// A scope, as seen from the innermost scope that holds all the importers on the way to it.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub struct View {
    pub scope: ScopeId,
    /// `None` from another crate.
    pub from: Option<ScopeId>,
}

/// A glob, and one scope that it takes names from.
#[derive(Clone, Copy)]
pub struct GlobStep {
    pub glob: ImportId,
    pub source: ScopeId,
}

/// A breadth-first walk.
pub struct GlobWalk {
    pub views: Vec<View>,
    numbers: FxHashMap<View, usize>,
    /// For each view, the view and the glob of every step into it.
    entries: Vec<Vec<(usize, ImportId)>>,
}

impl GlobWalk {
    pub fn new(start: View) -> GlobWalk {
        GlobWalk {
            views: vec![start],
            numbers: FxHashMap::from_iter([(start, 0)]),
            entries: vec![Vec::new()],
        }
    }

    /// Takes those of a view's steps that can be seen from where it is seen.
    pub fn follow(&mut self, index: &Index, number: usize, steps: impl Iterator<Item = GlobStep>) {
        let view = self.views[number];
        let holds_both = |&scope: &ScopeId| index.enclosing(view.scope).any(|it| it == scope);
        let from = view.from.and_then(|from| index.enclosing(from).find(holds_both));
        for step in
            steps.filter(|step| index.can_see(view.from, index.imports[step.glob].visibility))
        {
            let next = View { scope: step.source, from };
            let next_number = *self.numbers.entry(next).or_insert(self.views.len());
            if next_number == self.views.len() {
                self.views.push(next);
                self.entries.push(Vec::new());
            }
            self.entries[next_number].push((number, step.glob));
        }
    }

    /// Every glob on any way to these views: a `cfg` may close all ways but one.
    pub fn route(&self, index: &Index, mut ends: Vec<usize>) -> Vec<NodeId> {
        let mut seen: FxHashSet<usize> = ends.iter().copied().collect();
        let mut route = Vec::new();
        while let Some(number) = ends.pop() {
            for &(before, glob) in self.entries[number].iter().filter(|_| number != 0) {
                route.push(index.imports[glob].node);
                ends.extend(seen.insert(before).then_some(before));
            }
        }
        route
    }
}

/// The steps out of a scope with many globs, sorted by the names that they can lead to.
#[derive(Default)]
pub struct GlobTable {
    by_name: FxHashMap<String, Vec<GlobStep>>,
    /// Their sources have globs of their own, so they can lead to any name.
    onward: Vec<GlobStep>,
}

/// A table for one round of import resolution; `None` while it is being built.
pub type GlobTables = FxHashMap<(ScopeId, usize), Option<Rc<GlobTable>>>;

impl Index {
    pub fn steps(&self, scope: ScopeId) -> impl Iterator<Item = GlobStep> + '_ {
        let globs = self.scopes[scope].globs.iter();
        globs.flat_map(|&glob| {
            self.glob_sources(glob).into_iter().map(move |source| GlobStep { glob, source })
        })
    }

    /// The steps out of `scope` that may lead to `name`.
    pub fn steps_to(&self, scope: ScopeId, name: &str) -> Vec<GlobStep> {
        match self.glob_table(scope) {
            Some(table) => table
                .by_name
                .get(name)
                .into_iter()
                .flatten()
                .chain(&table.onward)
                .copied()
                .collect(),
            None => self.steps(scope).collect(),
        }
    }

    fn glob_table(&self, scope: ScopeId) -> Option<Rc<GlobTable>> {
        if self.scopes[scope].globs.len() <= FEW {
            return None;
        }
        let key = (scope, self.round.get());
        if let Some(known) = self.glob_tables.borrow().get(&key) {
            return known.clone();
        }
        self.glob_tables.borrow_mut().insert(key, None);
        let mut table = GlobTable::default();
        for step in self.steps(scope) {
            let source = &self.scopes[step.source];
            let is_seen = |visibility: Visibility| self.can_see(Some(scope), visibility);
            match source.globs.iter().any(|&glob| is_seen(self.imports[glob].visibility)) {
                true => table.onward.push(step),
                false => source
                    .bindings
                    .keys()
                    .for_each(|name| table.by_name.entry(name.clone()).or_default().push(step)),
            }
        }
        let table = Some(Rc::new(table));
        self.glob_tables.borrow_mut().insert(key, table.clone());
        table
    }
}
