//! Finds what acts on a scope's code without being named in it: traits, and unknown globs.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::scopes::{GlobWalk, View};
use crate::index::{Def, Index, Kind, Namespace, NodeId, ScopeId, Visibility};
use crate::std_names;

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

struct Offer {
    effect: Effect,
    through: Option<NodeId>,
    visibility: Visibility,
}

pub struct Ambients<'a> {
    index: &'a Index,
    offers: Vec<Vec<Offer>>,
    /// Whether a scope or one that it takes names from has an offer. Walks skip the others.
    leads_to_offer: Vec<bool>,
    known: FxHashMap<ScopeId, Rc<[Ambient]>>,
}

impl<'a> Ambients<'a> {
    pub fn new(index: &'a Index) -> Self {
        let offers: Vec<_> = (0..index.scopes.len()).map(|scope| offers(index, scope)).collect();
        let mut importers = vec![Vec::new(); offers.len()];
        for (id, scope) in index.scopes.iter().enumerate() {
            scope
                .globs
                .iter()
                .flat_map(|&glob| index.glob_sources(glob))
                .for_each(|source| importers[source].push(id));
        }
        let mut leads_to_offer = vec![false; offers.len()];
        let mut stack: Vec<_> =
            (0..offers.len()).filter(|&scope| !offers[scope].is_empty()).collect();
        while let Some(scope) = stack.pop() {
            if !std::mem::replace(&mut leads_to_offer[scope], true) {
                stack.extend(&importers[scope]);
            }
        }
        Ambients { index, offers, leads_to_offer, known: FxHashMap::default() }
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
            walk.follow(index, number, None, |scope| self.leads_to_offer[scope]);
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
                found.push(Ambient { effect: offer.effect.clone(), route });
            }
        }
        self.known.entry(scope).or_insert(found.into()).clone()
    }
}

fn offers(index: &Index, scope: ScopeId) -> Vec<Offer> {
    let scope = &index.scopes[scope];
    let mut offers = Vec::new();
    for binding in scope.bindings.values().flatten() {
        let (defs, through) = index.meaning(binding, Namespace::Type);
        let effects = defs.into_iter().filter_map(|def| match def {
            Def::Node(node) if matches!(index.nodes[node].kind, Kind::Trait) => {
                Some(Effect::Trait(node))
            }
            Def::Outside(name) if std_names::may_be_trait(&name) => {
                Some(Effect::OutsideTrait(name))
            }
            _ => None,
        });
        offers.extend(effects.map(|effect| Offer {
            effect,
            through,
            visibility: binding.visibility,
        }));
    }
    for (glob, import) in scope.globs.iter().map(|&glob| (glob, &index.imports[glob])) {
        let defs = &index.import(glob)[Namespace::Type as usize].defs;
        if index.glob_sources(glob).len() < defs.len() {
            offers.push(Offer {
                effect: Effect::UnknownNames,
                through: Some(import.node),
                visibility: import.visibility,
            });
        }
    }
    if scope.is_incomplete {
        offers.push(Offer {
            effect: Effect::UnknownNames,
            through: None,
            visibility: Visibility::Public,
        });
    }
    offers
}
