//! Finds the traits that are in scope, and the imports that bring them there.
//!
//! A method call needs its trait in scope but does not name it, so resolving paths never finds
//! these imports. Globs whose contents are unknown, such as `use std::io::*`, are listed here too,
//! since code can depend on them in the same unseen way.

use std::rc::Rc;

use index_vec::{index_vec, IndexVec};
use proc_macro2::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::globs::{GlobStep, GlobWalk, View};
use crate::names::index::{Def, Index, Namespace, NodeId, NodeKind, Path, ScopeId, Visibility};
use crate::names::std_names;

/// Something in scope that may be a trait.
pub struct TraitCandidate {
    pub kind: CandidateKind,
    /// The nodes that must be kept for the scope to stay as it is: the imports that bring the
    /// candidate in, and any item that shadows it.
    pub route: Vec<NodeId>,
}

#[derive(Clone)]
pub enum CandidateKind {
    /// A trait of a bundled crate.
    Trait(NodeId),
    /// An item that may be a trait, from a crate that is not indexed. The string is its original
    /// name.
    OutsideTrait(String),
    /// Names that the index cannot list, from a glob of an outside module or an unexpanded macro.
    UnknownNames,
}

/// A candidate that a scope has by its own items and imports, without following globs to others.
struct OwnCandidate<'a> {
    /// The name that it is bound to, or `None` for unknown names.
    name: Option<&'a str>,
    kind: CandidateKind,
    /// The import that brings it into the scope, if it is not defined there.
    through: Option<NodeId>,
    visibility: Visibility,
}

/// Lists the trait candidates of each scope on demand, and caches the lists.
pub struct TraitsInScope<'a> {
    index: &'a Index,
    own_candidates: IndexVec<ScopeId, Vec<OwnCandidate<'a>>>,
    /// For each scope, the glob steps that can lead to a candidate. Walks skip all other steps.
    steps: IndexVec<ScopeId, Vec<GlobStep>>,
    known: FxHashMap<ScopeId, Rc<[TraitCandidate]>>,
}

impl<'a> TraitsInScope<'a> {
    pub fn new(index: &'a Index) -> Self {
        let own_candidates: IndexVec<ScopeId, _> =
            index.scopes.indices().map(|scope| own_candidates(index, scope)).collect();
        let mut steps_into: IndexVec<ScopeId, _> = index_vec![Vec::new(); own_candidates.len()];
        for scope in own_candidates.indices() {
            index.steps(scope).for_each(|step| steps_into[step.source].push((scope, step)));
        }
        let mut steps = index_vec![Vec::new(); own_candidates.len()];
        // Start from each glob that can see a candidate, and work back through the globs that
        // import from its scope.
        let is_seen = |(importer, step): &&(ScopeId, GlobStep)| {
            own_candidates[step.source]
                .iter()
                .any(|it| index.can_see(Some(*importer), it.visibility))
        };
        let mut stack: Vec<(ScopeId, GlobStep)> =
            steps_into.iter().flatten().filter(is_seen).copied().collect();
        let mut taken = FxHashSet::default();
        while let Some((importer, step)) = stack.pop() {
            if taken.insert((step.glob, step.source)) {
                steps[importer].push(step);
                stack.append(&mut steps_into[importer]);
            }
        }
        TraitsInScope { index, own_candidates, steps, known: FxHashMap::default() }
    }

    /// Returns the candidates of this one scope, including those from its globs. Code in a block
    /// can also use the candidates of the enclosing blocks and module, which are not included.
    pub fn of(&mut self, scope: ScopeId) -> Rc<[TraitCandidate]> {
        if let Some(known) = self.known.get(&scope) {
            return known.clone();
        }
        let index = self.index;
        let mut walk = GlobWalk::new(View { scope, from: Some(scope) });
        let mut number = 0;
        while number < walk.views.len() {
            walk.follow(index, number, self.steps[walk.views[number].scope].iter().copied());
            number += 1;
        }
        let mut found = Vec::new();
        for (number, view) in walk.views.iter().enumerate() {
            for own in self.own_candidates[view.scope]
                .iter()
                .filter(|own| index.can_see(view.from, own.visibility))
            {
                let mut route = walk.route(index, vec![number]);
                route.extend(own.through);
                if let (Some(name), true) = (own.name, view.scope != scope && own.name != Some("_"))
                {
                    // Another item of the same name may shadow the trait and keep it out of scope.
                    // That item must be kept, so that it goes on doing so.
                    let found = index.resolve(
                        scope,
                        &Path::single(name, Span::call_site()),
                        Namespace::Type,
                    );
                    route.extend(found.defs.iter().filter_map(Def::node).chain(found.route));
                }
                found.push(TraitCandidate { kind: own.kind.clone(), route });
            }
        }
        self.known.entry(scope).or_insert(found.into()).clone()
    }
}

/// Returns the candidates that `scope` has by its own items and imports.
fn own_candidates(index: &Index, scope: ScopeId) -> Vec<OwnCandidate<'_>> {
    let scope = &index.scopes[scope];
    let mut own_candidates = Vec::new();
    let bindings =
        scope.bindings.iter().flat_map(|(name, all)| all.iter().map(move |it| (name, it)));
    for (name, binding) in bindings {
        let (defs, through) = index.meaning(binding, Namespace::Type);
        let kinds = defs.into_iter().filter_map(|def| match def {
            Def::Node(node) if matches!(index.nodes[node].kind, NodeKind::Trait) => {
                Some(CandidateKind::Trait(node))
            }
            Def::Outside(name) if std_names::may_be_trait(&name) => {
                Some(CandidateKind::OutsideTrait(name))
            }
            _ => None,
        });
        own_candidates.extend(kinds.map(|kind| OwnCandidate {
            name: Some(name),
            kind,
            through,
            visibility: binding.visibility,
        }));
    }
    for (glob, import) in scope.globs.iter().map(|&glob| (glob, &index.imports[glob])) {
        let defs = &index.import(glob)[Namespace::Type as usize].defs;
        if index.glob_sources(glob).len() < defs.len() {
            own_candidates.push(OwnCandidate {
                name: None,
                kind: CandidateKind::UnknownNames,
                through: Some(import.node),
                visibility: import.visibility,
            });
        }
    }
    if scope.is_incomplete {
        own_candidates.push(OwnCandidate {
            name: None,
            kind: CandidateKind::UnknownNames,
            through: None,
            visibility: Visibility::Public,
        });
    }
    own_candidates
}
