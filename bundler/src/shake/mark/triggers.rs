//! Finds which of the names and operators that a solution could use decide what is live.
//!
//! Shaking has no types, so `x.max(y)` on two integers keeps every `max` of a live library type. To
//! reuse an earlier result, the bundler has to know whether an edit that adds or removes `max`
//! matters, without reading the libraries again. This module lists beforehand the uses that do.
//!
//! It marks the program with the solution's uses held back. It then releases them one at a time,
//! and notes each use that makes something live. At the end it also notes each use that would make
//! something live if the solution had it. No other use can change the result.

use std::collections::BTreeSet;

use super::graph::{Fact, State, States};
use super::members::Mention;
use super::{Cuts, Marker, Shaking};
use crate::names::index::{Index, NodeId};
use crate::names::resolve::CandidateKind;
use crate::names::std_names::{self, Cue};
use crate::project::crates::SOLUTION;
use crate::tools::cache::hash;

/// A use that can keep library code by a name or an operator alone, without a path to that code.
#[derive(Hash)]
pub enum Trigger<'a> {
    Member(&'a str, Mention),
    Cue(Cue<'a>),
}

/// Two sets of triggers. Each trigger is stored as its hash, which is the same in any index.
pub struct Triggers {
    /// The triggers in the solution's live code.
    pub used: BTreeSet<u64>,
    /// The triggers whose presence or absence in the solution changes what is live.
    pub deciding: BTreeSet<u64>,
}

/// A trigger in the solution whose edge has not been added to the graph.
pub struct HeldBack {
    user: NodeId,
    trigger: u64,
    /// The fact that the trigger makes live, or `None` if no rule waits for this trigger.
    fact: Option<Fact>,
}

/// Finds the triggers that the solution uses and those that decide what is live. The arguments are
/// the same as for `mark`.
pub fn triggers(
    index: &Index,
    shaking: Shaking,
    put_back: &BTreeSet<String>,
    cuts: Option<&Cuts>,
) -> Triggers {
    let cuts = cuts.cloned().unwrap_or_default();
    let mut marker = Marker::new(index, shaking, put_back, &cuts);
    marker.held_back = Some(Vec::new());
    marker.add_rules();
    let held_back = marker.held_back.take().unwrap_or_default();
    let mut states = marker.graph.run();

    let mut deciding = BTreeSet::new();
    while let Some((trigger, fact)) = held_back.iter().find_map(|it| {
        let fact = it.fact.filter(|_| is_live(it.user, &states))?;
        marker.graph.would_revive_node(fact, &states).then_some((it.trigger, fact))
    }) {
        deciding.insert(trigger);
        marker.graph.spread(&[fact], &mut states);
    }

    let members =
        marker.mentions.iter().map(|((name, how), &fact)| (Trigger::Member(name, *how), fact));
    let cues = marker.cue_facts.iter().map(|(&cue, &fact)| (Trigger::Cue(cue), fact));
    let unused = members.chain(cues).filter(|(_, it)| marker.graph.would_revive_node(*it, &states));
    deciding.extend(unused.map(|(trigger, _)| hash(trigger)));
    deciding.extend(marker.members_of_dead_traits_in_scope(&states));

    let used = held_back.iter().filter(|it| is_live(it.user, &states)).map(|it| it.trigger);
    Triggers { used: used.collect(), deciding }
}

fn is_live(node: NodeId, states: &States) -> bool {
    matches!(states[Fact::from(node)], State::Root | State::Because(_))
}

impl Marker<'_> {
    /// Adds the rule that `fact` holds if `user` is live. While the solution's triggers are being
    /// held back, a trigger in the solution is added to `held_back` instead.
    pub(super) fn add_trigger(&mut self, user: NodeId, trigger: Trigger, fact: Option<Fact>) {
        // `PathOn` is never held back: it names its type by a path, and its hash would have a
        // node's number, which differs from index to index.
        let is_by_name_alone = !matches!(trigger, Trigger::Member(_, Mention::PathOn(_)));
        match &mut self.held_back {
            Some(held_back) if is_by_name_alone && self.index.nodes[user].krate == SOLUTION => {
                held_back.push(HeldBack { user, trigger: hash(trigger), fact });
            }
            _ => fact.into_iter().for_each(|fact| self.graph.edge(user, fact)),
        }
    }

    /// Returns the hashes of the triggers that would revive a dead trait or import in the
    /// solution's scopes. A method's name keeps each trait in scope that may supply it, with its
    /// imports.
    fn members_of_dead_traits_in_scope(&mut self, states: &States) -> Vec<u64> {
        let (index, mut names) = (self.index, Vec::new());
        for scope in index.scopes.indices().filter(|&it| index.scopes[it].krate == SOLUTION) {
            for candidate in self.traits_in_scope.of(scope).iter() {
                let has_dead_import = candidate.route.iter().any(|&it| !is_live(it, states));
                match &candidate.kind {
                    CandidateKind::Trait(node) if has_dead_import || !is_live(*node, states) => {
                        let members = self.trait_members.iter();
                        names.extend(members.filter(|it| it.1.contains_key(node)).map(|it| *it.0));
                    }
                    CandidateKind::OutsideTrait(name) if has_dead_import => {
                        names.extend(std_names::members(name).unwrap_or_default());
                    }
                    _ => {}
                }
            }
        }
        // Every mention of a member also counts as the cue of its name, so that trigger covers all.
        names.into_iter().map(|name| hash(Trigger::Cue(Cue::Word(name)))).collect()
    }
}
