//! The rules for members. With no types, a use is matched to members by name and by shape.

use std::rc::Rc;

use super::graph::Fact;
use super::triggers::Trigger;
use super::{Marker, Shaking};
use crate::names::index::{Access, Def, NodeId, NodeKind, ScopeId, Shape};
use crate::names::resolve::Effect;
use crate::names::std_names::{self, Cue};

/// A way in which live code mentions a member's name.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub enum Mention {
    Unknown,
    /// Any method call.
    Method,
    /// A method call with this many arguments.
    MethodOf(usize),
    /// Any `Type::name`.
    Path,
    /// `Type::name` for this type.
    PathOn(NodeId),
}

impl Marker<'_> {
    pub(super) fn members(&mut self) {
        let index = self.index;
        let members = index.nodes.iter_enumerated().filter_map(|(id, node)| match &node.kind {
            NodeKind::Member(member) => Some((id, node.name.as_str(), member)),
            _ => None,
        });
        for (id, name, member) in
            members.clone().filter(|(.., it)| matches!(index.nodes[it.of].kind, NodeKind::Trait))
        {
            Rc::make_mut(&mut self.trait_members)
                .entry(name)
                .or_default()
                .entry(member.of)
                .or_default()
                .push(id);
            self.keep_if_mentioned(id, member.shape, &[member.of.into()], &[Mention::Path]);
        }
        let mut by_impl = rustc_hash::FxHashMap::<NodeId, Vec<_>>::default();
        members.for_each(|(id, _, member)| {
            by_impl.entry(member.of).or_default().push((id, member.shape))
        });
        for node in &index.nodes {
            if let NodeKind::Impl(header) = &node.kind {
                *self.impl_counts.entry(super::impls::names_in(header)).or_default() += 1;
            }
        }
        for (id, node) in index.nodes.iter_enumerated() {
            if let NodeKind::Impl(header) = &node.kind {
                self.impl_rules(id, header, &by_impl.remove(&id).unwrap_or_default());
            }
        }
    }

    /// `paths` are the mentions by path that can mean this member.
    pub(super) fn keep_if_mentioned(
        &mut self,
        member: NodeId,
        shape: Shape,
        conditions: &[Fact],
        paths: &[Mention],
    ) {
        let name = &self.index.nodes[member].name;
        // One with no name stands for what an unknown macro makes.
        if shape == Shape::Type && (name.is_empty() || self.shaking != Shaking::Tight) {
            return self.graph.rule(conditions, member);
        }
        let facts: Vec<Fact> =
            heard_by(shape, paths).map(|mention| self.mention_fact(name, mention)).collect();
        let mentioned = self.graph.any(facts);
        self.graph.rule(&[conditions, &[mentioned]].concat(), member);
    }

    pub(super) fn mentions_by(&self, access: Access) -> Vec<Mention> {
        match access {
            Access::Method(count) => vec![Mention::Method, Mention::MethodOf(count)],
            Access::OnSelf(of) => match &self.index.nodes[of].kind {
                NodeKind::Impl(header) => by_path(self.owners(header.self_type.first())),
                _ => vec![Mention::Unknown],
            },
            Access::OnParameter => vec![Mention::Path],
            Access::Unknown => vec![Mention::Unknown],
        }
    }

    pub(super) fn mentions_on(&self, owner: Option<&Def>) -> Vec<Mention> {
        by_path(owner.and_then(|def| self.owners_of(def, 0)))
    }

    /// The code of `user` mentions a member, which keeps the traits in scope that may supply it.
    pub(super) fn mention(
        &mut self,
        user: NodeId,
        scope: ScopeId,
        name: &str,
        mentions: &[Mention],
    ) {
        let index = self.index;
        let mentions = if self.shaking == Shaking::Tight { mentions } else { &[Mention::Unknown] };
        for &mention in mentions {
            let fact = self.mentions.get(&(name.to_owned(), mention)).copied();
            self.trigger(user, Trigger::Member(name, mention), fact);
        }
        self.demand(user, Cue::Word(name));
        let trait_members = self.trait_members.clone();
        let declarations = trait_members.get(name);
        let is_heard = |&declaration: &NodeId| match &index.nodes[declaration].kind {
            NodeKind::Member(member) => {
                heard_by(member.shape, &[Mention::Path]).any(|it| mentions.contains(&it))
            }
            _ => false,
        };
        let unknown_members = trait_members.get("");
        let module = index.scopes[scope].module;
        for scope in index.enclosing(scope).take_while(|&it| index.scopes[it].module == module) {
            if index.scopes[scope].bindings.is_empty() && index.scopes[scope].globs.is_empty() {
                continue;
            }
            for ambient in self.ambients.of(scope).iter() {
                let supplier = match ambient.effect {
                    Effect::Trait(node)
                        if unknown_members.is_some_and(|it| it.contains_key(&node)) =>
                    {
                        Some(node)
                    }
                    Effect::Trait(node)
                        if declarations
                            .and_then(|it| it.get(&node))
                            .is_some_and(|it| it.iter().any(is_heard)) =>
                    {
                        Some(node)
                    }
                    Effect::OutsideTrait(ref outside) => match std_names::members(outside) {
                        Some(members) if members.contains(&name) => {
                            self.demand(user, Cue::Word(outside));
                            None
                        }
                        Some(_) => continue,
                        None => None,
                    },
                    Effect::UnknownNames if name == "fmt" => {
                        self.demand(user, Cue::Unknown);
                        continue;
                    }
                    _ => continue,
                };
                ambient
                    .route
                    .iter()
                    .copied()
                    .chain(supplier)
                    .for_each(|node| self.graph.edge(user, node));
            }
        }
    }

    fn mention_fact(&mut self, name: &str, mention: Mention) -> Fact {
        *self.mentions.entry((name.to_owned(), mention)).or_insert_with(|| self.graph.fresh())
    }
}

fn heard_by(shape: Shape, paths: &[Mention]) -> impl Iterator<Item = Mention> + '_ {
    let call = match shape {
        Shape::Method(count) => Some(count.map_or(Mention::Method, Mention::MethodOf)),
        Shape::Static | Shape::Type => None,
    };
    paths.iter().copied().chain(call).chain([Mention::Unknown])
}

fn by_path(owners: Option<Vec<NodeId>>) -> Vec<Mention> {
    match owners {
        Some(owners) => owners.into_iter().map(Mention::PathOn).chain([Mention::Path]).collect(),
        None => vec![Mention::Unknown],
    }
}
