//! Adds the rules for the members of impls and traits.
//!
//! Without types we cannot tell which `len` the call `x.len()` means. So a member is live if its
//! type or trait is live, and live code mentions its name in a way that fits: for example, in a
//! method call with the right number of arguments.

use std::rc::Rc;

use super::graph::Fact;
use super::triggers::Trigger;
use super::{Marker, Shaking};
use crate::names::index::{Access, Def, NodeId, NodeKind, ScopeId, Shape};
use crate::names::resolve::CandidateKind;
use crate::names::std_names::{self, Cue};

/// A way in which live code mentions a member's name.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub enum Mention {
    /// A mention that may mean any member of that name.
    Unknown,
    /// A method call with any number of arguments.
    Method,
    /// A method call with this many arguments.
    MethodOf(usize),
    /// A path `Type::name`, for any type.
    Path,
    /// A path `Type::name`, for the given type.
    PathOn(NodeId),
}

impl Marker<'_> {
    /// Adds the rules for all trait members and all impls. This must run before `uses`, which adds
    /// edges only to the facts for mentions and cues that are created here.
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

    /// Adds the rule that `member` is live if all `conditions` hold and live code mentions it.
    /// `paths` lists the mentions by path that can mean this member.
    pub(super) fn keep_if_mentioned(
        &mut self,
        member: NodeId,
        shape: Shape,
        conditions: &[Fact],
        paths: &[Mention],
    ) {
        let name = &self.index.nodes[member].name;
        // A member with no name stands for whatever an unexpanded macro makes, so it needs no
        // mention. Nor does an associated type, unless shaking is tight.
        if shape == Shape::Type && (name.is_empty() || self.shaking != Shaking::Tight) {
            return self.graph.rule(conditions, member);
        }
        let facts: Vec<Fact> = matching_mentions(shape, paths)
            .map(|mention| self.mention_fact(name, mention))
            .collect();
        let mentioned = self.graph.any(facts);
        self.graph.rule(&[conditions, &[mentioned]].concat(), member);
    }

    /// Returns the kinds of mention that an access counts as.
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

    /// Returns the kinds of mention that the path `owner::name` counts as.
    pub(super) fn mentions_on(&self, owner: Option<&Def>) -> Vec<Mention> {
        by_path(owner.and_then(|def| self.owners_of(def, 0)))
    }

    /// Adds the rules for a mention of the member `name` in the code of `user`. The mention also
    /// keeps each trait in scope that may supply the member, with the imports that bring it in.
    pub(super) fn add_mention(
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
            self.add_trigger(user, Trigger::Member(name, mention), fact);
        }
        self.add_cue(user, Cue::Word(name));
        let trait_members = self.trait_members.clone();
        let declarations = trait_members.get(name);
        let is_mentioned = |&declaration: &NodeId| match &index.nodes[declaration].kind {
            NodeKind::Member(member) => {
                matching_mentions(member.shape, &[Mention::Path]).any(|it| mentions.contains(&it))
            }
            _ => false,
        };
        let unknown_members = trait_members.get("");
        let module = index.scopes[scope].module;
        for scope in index.enclosing(scope).take_while(|&it| index.scopes[it].module == module) {
            if index.scopes[scope].bindings.is_empty() && index.scopes[scope].globs.is_empty() {
                continue;
            }
            for candidate in self.traits_in_scope.of(scope).iter() {
                let supplier = match candidate.kind {
                    CandidateKind::Trait(node)
                        if unknown_members.is_some_and(|it| it.contains_key(&node)) =>
                    {
                        Some(node)
                    }
                    CandidateKind::Trait(node)
                        if declarations
                            .and_then(|it| it.get(&node))
                            .is_some_and(|it| it.iter().any(is_mentioned)) =>
                    {
                        Some(node)
                    }
                    CandidateKind::OutsideTrait(ref outside) => match std_names::members(outside) {
                        Some(members) if members.contains(&name) => {
                            self.add_cue(user, Cue::Word(outside));
                            None
                        }
                        Some(_) => continue,
                        None => None,
                    },
                    CandidateKind::UnknownNames if name == "fmt" => {
                        self.add_cue(user, Cue::Unknown);
                        continue;
                    }
                    _ => continue,
                };
                candidate
                    .route
                    .iter()
                    .copied()
                    .chain(supplier)
                    .for_each(|node| self.graph.edge(user, node));
            }
        }
    }

    /// Returns the fact that live code mentions `name` in this way, and creates it on first use.
    fn mention_fact(&mut self, name: &str, mention: Mention) -> Fact {
        *self.mentions.entry((name.to_owned(), mention)).or_insert_with(|| self.graph.new_fact())
    }
}

/// Returns the kinds of mention that can mean a member of this shape, including `paths`.
fn matching_mentions(shape: Shape, paths: &[Mention]) -> impl Iterator<Item = Mention> + '_ {
    let call = match shape {
        Shape::Method(count) => Some(count.map_or(Mention::Method, Mention::MethodOf)),
        Shape::Static | Shape::Type => None,
    };
    paths.iter().copied().chain(call).chain([Mention::Unknown])
}

/// Returns the kinds of mention for a path on one of `owners`, or on an unknown type if `None`.
fn by_path(owners: Option<Vec<NodeId>>) -> Vec<Mention> {
    match owners {
        Some(owners) => owners.into_iter().map(Mention::PathOn).chain([Mention::Path]).collect(),
        None => vec![Mention::Unknown],
    }
}
