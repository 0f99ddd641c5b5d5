//! Finds what acts on a scope's code without being named in it: traits, and unknown globs.

use std::rc::Rc;

use index_vec::{index_vec, IndexVec};
use proc_macro2::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::globs::{GlobStep, GlobWalk, View};
use crate::names::index::{Def, Index, Namespace, NodeId, NodeKind, Path, ScopeId, Visibility};
use crate::names::std_names;

pub struct Ambient {
    pub effect: Effect,
    /// The imports that bring it into the scope.
    pub route: Vec<NodeId>,
}

#[derive(Clone)]
pub enum Effect {
    Trait(NodeId),
    /// An outside item that may be a trait, by its own name.
    OutsideTrait(String),
    /// Names that the index cannot list.
    UnknownNames,
}

struct Offer<'a> {
    /// The name that it has in its scope.
    name: Option<&'a str>,
    effect: Effect,
    through: Option<NodeId>,
    visibility: Visibility,
}

pub struct Ambients<'a> {
    index: &'a Index,
    offers: IndexVec<ScopeId, Vec<Offer<'a>>>,
    /// For each scope, the steps that can lead to an offer. Walks skip the others.
    steps: IndexVec<ScopeId, Vec<GlobStep>>,
    known: FxHashMap<ScopeId, Rc<[Ambient]>>,
}

impl<'a> Ambients<'a> {
    pub fn new(index: &'a Index) -> Self {
        let offers: IndexVec<ScopeId, _> =
            index.scopes.indices().map(|scope| offers(index, scope)).collect();
        let mut steps_into: IndexVec<ScopeId, _> = index_vec![Vec::new(); offers.len()];
        for scope in offers.indices() {
            index.steps(scope).for_each(|step| steps_into[step.source].push((scope, step)));
        }
        let mut steps = index_vec![Vec::new(); offers.len()];
        // From each offer that a glob can see, back through all who import the importer.
        let is_seen = |(importer, step): &&(ScopeId, GlobStep)| {
            offers[step.source].iter().any(|it| index.can_see(Some(*importer), it.visibility))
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
        Ambients { index, offers, steps, known: FxHashMap::default() }
    }

    /// What this one scope brings. Code also has what the blocks and the module around it bring.
    pub fn of(&mut self, scope: ScopeId) -> Rc<[Ambient]> {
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
            for offer in self.offers[view.scope]
                .iter()
                .filter(|offer| index.can_see(view.from, offer.visibility))
            {
                let mut route = walk.route(index, vec![number]);
                route.extend(offer.through);
                if let (Some(name), true) =
                    (offer.name, view.scope != scope && offer.name != Some("_"))
                {
                    // Another item of its name would keep the trait out of scope, and must go on doing so.
                    let found = index.resolve(
                        scope,
                        &Path::single(name, Span::call_site()),
                        Namespace::Type,
                    );
                    route.extend(found.defs.iter().filter_map(Def::node).chain(found.route));
                }
                found.push(Ambient { effect: offer.effect.clone(), route });
            }
        }
        self.known.entry(scope).or_insert(found.into()).clone()
    }
}

fn offers(index: &Index, scope: ScopeId) -> Vec<Offer<'_>> {
    let scope = &index.scopes[scope];
    let mut offers = Vec::new();
    let bindings =
        scope.bindings.iter().flat_map(|(name, all)| all.iter().map(move |it| (name, it)));
    for (name, binding) in bindings {
        let (defs, through) = index.meaning(binding, Namespace::Type);
        let effects = defs.into_iter().filter_map(|def| match def {
            Def::Node(node) if matches!(index.nodes[node].kind, NodeKind::Trait) => {
                Some(Effect::Trait(node))
            }
            Def::Outside(name) if std_names::may_be_trait(&name) => {
                Some(Effect::OutsideTrait(name))
            }
            _ => None,
        });
        offers.extend(effects.map(|effect| Offer {
            name: Some(name),
            effect,
            through,
            visibility: binding.visibility,
        }));
    }
    for (glob, import) in scope.globs.iter().map(|&glob| (glob, &index.imports[glob])) {
        let defs = &index.import(glob)[Namespace::Type as usize].defs;
        if index.glob_sources(glob).len() < defs.len() {
            offers.push(Offer {
                name: None,
                effect: Effect::UnknownNames,
                through: Some(import.node),
                visibility: import.visibility,
            });
        }
    }
    if scope.is_incomplete {
        offers.push(Offer {
            name: None,
            effect: Effect::UnknownNames,
            through: None,
            visibility: Visibility::Public,
        });
    }
    offers
}
