//! Follows chains of glob imports (`use a::*`), and records which globs lead to each scope.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::names::index::{ImportId, Index, NodeId, ScopeId, Visibility};

/// A scope with more globs than this gets a [`GlobTable`]. Trying every glob for every name would
/// take quadratic time.
const TABLE_THRESHOLD: usize = 16;

/// A scope that a walk has reached, with the viewpoint that decides which of its names are visible.
/// A name passes along a chain of globs only if every importer on the chain can see it.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub struct View {
    pub scope: ScopeId,
    /// The innermost scope that contains every importer on the chain of globs. It is `None` if they
    /// are in different crates, and then only `pub` names are visible.
    pub from: Option<ScopeId>,
}

/// A glob import, and one module or enum that it takes names from.
#[derive(Clone, Copy)]
pub struct GlobStep {
    pub glob: ImportId,
    pub source: ScopeId,
}

/// The state of a breadth-first search along glob imports.
pub struct GlobWalk {
    /// The views reached so far, with the start first. A view's *number* is its index here.
    pub views: Vec<View>,
    numbers: FxHashMap<View, usize>,
    /// For each view, every step that leads into it: the previous view's number, and the glob.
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

    /// Takes those `steps` out of view `number` whose globs are visible in that view, and appends
    /// the views that they newly reach.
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

    /// Returns the nodes of all globs on any chain from the start to the views numbered `ends`. One
    /// chain is not enough, because a `cfg` may remove it at the judge.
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

/// The steps out of a scope that has many globs, grouped by the names that they can lead to.
#[derive(Default)]
pub struct GlobTable {
    by_name: FxHashMap<String, Vec<GlobStep>>,
    /// The steps whose sources have visible globs of their own, and so can lead to any name.
    onward: Vec<GlobStep>,
}

/// The table for each scope and pass of import resolution. It is `None` while being built.
pub type GlobTables = FxHashMap<(ScopeId, usize), Option<Rc<GlobTable>>>;

impl Index {
    /// Returns a step for each glob in `scope` and each source of that glob.
    pub fn steps(&self, scope: ScopeId) -> impl Iterator<Item = GlobStep> + '_ {
        let globs = self.scopes[scope].globs.iter();
        globs.flat_map(|&glob| {
            self.glob_sources(glob).into_iter().map(move |source| GlobStep { glob, source })
        })
    }

    /// Returns the steps out of `scope` that may lead to `name`.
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

    /// Returns the scope's table for the current pass, and builds it on first use. Returns `None`
    /// if the scope has few globs, or if this call comes from building that same table.
    fn glob_table(&self, scope: ScopeId) -> Option<Rc<GlobTable>> {
        if self.scopes[scope].globs.len() <= TABLE_THRESHOLD {
            return None;
        }
        let key = (scope, self.pass.get());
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
