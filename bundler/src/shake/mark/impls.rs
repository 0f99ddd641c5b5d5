//! Adds the rules for impls. No code names an impl, so its liveness follows from its header: a
//! trait impl is live if its trait and all the types in its header are. For some traits of std,
//! live code must also have a way to call the trait; see `cues.rs`.

use super::graph::Fact;
use super::members::Mention;
use super::{Marker, Shaking};
use crate::names::index::{Def, Impl, NamedType, Namespace, NodeId, NodeKind, Shape};

/// The longest chain of type aliases that is followed. A longer chain is taken to be a cycle.
const ALIAS_LIMIT: usize = 32;

impl Marker<'_> {
    /// Adds the rules for the impl `id` and its members. An inherent impl stays only for its live
    /// members. A live impl of a bundled trait keeps the members whose declarations are live, and a
    /// live impl of an outside trait keeps all its members.
    pub(super) fn impl_rules(&mut self, id: NodeId, header: &Impl, members: &[(NodeId, Shape)]) {
        let Some(of_trait) = &header.of_trait else {
            // The type's arguments need not be live: `Grid::new()` can infer them from the impl.
            let owners = self.owners(header.self_type.first()).filter(|owners| !owners.is_empty());
            let paths = owners.as_ref().map_or(vec![Mention::Path], |it| {
                it.iter().copied().map(Mention::PathOn).collect()
            });
            let owner = Vec::from_iter(owners.map(|owners| self.graph.any(owners)));
            return members.iter().for_each(|&(member, shape)| {
                self.keep_if_mentioned(member, shape, &owner, &paths)
            });
        };

        let is_put_back = |named: &NamedType| {
            named.path.segments.last().is_some_and(|it| self.put_back.contains(it))
        };
        let is_doubted = is_put_back(of_trait) && header.self_type.first().is_none_or(is_put_back);
        let shaking = if is_doubted { Shaking::Cautious } else { self.shaking };
        let defs = self.defs(of_trait);
        // An impl in a crate that rustc would not link has no effect.
        let mut conditions = vec![self.linked[self.index.nodes[id].krate]];
        for named in &header.self_type {
            self.conditions(named, shaking, 0, &mut conditions);
        }
        let of_arguments = if self.is_only_choice(header) { Shaking::Cautious } else { shaking };
        self.conditions(of_trait, of_arguments, 0, &mut conditions);
        if shaking == Shaking::Tight {
            conditions.extend(self.cue_fact_for(of_trait, &defs));
        }
        self.graph.rule(&conditions, id);

        let traits: Vec<NodeId> = defs.iter().filter_map(Def::node).collect();
        let is_local = !defs.is_empty() && traits.len() == defs.len();
        for &(member, _) in members {
            let by_trait = self.trait_members.get(self.index.nodes[member].name.as_str());
            let declarations: Vec<NodeId> =
                traits.iter().filter_map(|it| by_trait?.get(it)).flatten().copied().collect();
            if !is_local || declarations.is_empty() {
                self.graph.edge(id, member);
            }
            for declaration in declarations {
                self.graph.rule(&[id.into(), declaration.into()], member);
                self.graph.edge(member, declaration);
            }
        }
    }

    /// Returns whether this is the only impl of a generic bundled trait for its type. rustc then
    /// infers the trait's arguments from the impl, so no code needs to name them.
    fn is_only_choice(&self, header: &Impl) -> bool {
        let Some(of_trait) = &header.of_trait else { return false };
        let is_bundled = self.defs(of_trait).iter().any(|def| def.node().is_some());
        is_bundled && !of_trait.arguments.is_empty() && self.impl_counts[&names_in(header)] == 1
    }

    /// Adds to `found` the facts that must be live for code to use the type or trait `named`.
    /// `depth` is the number of aliases that have been followed.
    fn conditions(
        &mut self,
        named: &NamedType,
        shaking: Shaking,
        depth: usize,
        found: &mut Vec<Fact>,
    ) {
        let defs = self.defs(named);
        let index = self.index;
        let alias = |def: &Def| match def {
            Def::Node(node) => {
                if let NodeKind::Alias(target) = &index.nodes[*node].kind {
                    Some(target)
                } else {
                    None
                }
            }
            _ => None,
        };
        let mut choices = Vec::new();
        for def in defs.iter().filter(|_| depth < ALIAS_LIMIT) {
            let mut needs = Vec::new();
            match (def, alias(def)) {
                (_, Some(target)) => target
                    .iter()
                    .for_each(|named| self.conditions(named, shaking, depth + 1, &mut needs)),
                (Def::Node(node), _) => needs.push(Fact::from(*node)),
                _ => {}
            }
            let choice = self.graph.new_fact();
            self.graph.rule(&needs, choice);
            choices.push(choice);
        }
        if !choices.is_empty() {
            found.push(self.graph.any(choices));
        }
        // The arguments of an alias need not be live, since the alias may not contain them, as with
        // `type Item<I> = <I as Iterator>::Item`.
        if shaking == Shaking::Tight && defs.iter().all(|def| alias(def).is_none()) {
            named
                .arguments
                .iter()
                .for_each(|argument| self.conditions(argument, shaking, depth, found));
        }
    }

    /// Returns the bundled types that `named` may mean, following aliases. The list is empty for an
    /// outside type. Returns `None` if it could be any type.
    pub(super) fn owners(&self, named: Option<&NamedType>) -> Option<Vec<NodeId>> {
        self.owners_at(named?, 0)
    }

    fn owners_at(&self, named: &NamedType, depth: usize) -> Option<Vec<NodeId>> {
        let defs = self.defs(named);
        let owners: Option<Vec<_>> = defs.iter().map(|def| self.owners_of(def, depth)).collect();
        Some(owners?.concat())
    }

    /// Does the same as `owners`, for a definition that has already been resolved.
    pub(super) fn owners_of(&self, def: &Def, depth: usize) -> Option<Vec<NodeId>> {
        let Def::Node(node) = def else { return Some(Vec::new()) };
        match &self.index.nodes[*node].kind {
            NodeKind::Alias(target) => match &target[..] {
                [only] if depth < ALIAS_LIMIT => self.owners_at(only, depth + 1),
                _ => None,
            },
            _ => Some(vec![*node]),
        }
    }

    fn defs(&self, named: &NamedType) -> Vec<Def> {
        self.index.resolve(named.scope, &named.path, Namespace::Type).defs
    }
}

/// Returns the last path segments of an impl's trait and of its self type.
pub(super) fn names_in(header: &Impl) -> [Option<&String>; 2] {
    [header.of_trait.as_ref(), header.self_type.first()].map(|named| named?.path.segments.last())
}
