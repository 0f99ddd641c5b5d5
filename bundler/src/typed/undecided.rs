//! Finds the *undecided* items: those that the judge's compiler may compile differently than ours,
//! because of a `cfg` that Cargo does not decide. Our build cannot tell what they need there.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::uses::Uses;
use crate::names::index::{NodeId, NodeKind};
use crate::syntax::cfg::{Flags, Truth};
use crate::syntax::lexer::lex_str;

/// Returns the undecided items. They are the items that our build, with these `flags`, left out,
/// those with conditional code inside, and those that use something which may differ at the judge.
pub fn items(uses: &Uses, flags: &Flags) -> FxHashSet<NodeId> {
    let index = uses.index;
    let mut known: FxHashMap<Rc<str>, bool> = FxHashMap::default();
    let evaluate =
        |text: &Rc<str>| lex_str(text).map_or(true, |it| flags.evaluate(&it) != Truth::Yes);
    let mut found: FxHashSet<NodeId> = index.undecided.iter().copied().collect();
    for (id, node) in index.nodes.iter_enumerated() {
        let Some(condition) = &node.condition else { continue };
        let is_off = *known.entry(condition.clone()).or_insert_with_key(evaluate);
        // Code can depend on whether an impl or a member exists without naming it, so one with its
        // own `cfg` is undecided even if it is on here.
        let has_own_condition =
            node.parent.is_some_and(|it| index.nodes[it].condition != node.condition);
        if is_off
            || has_own_condition && matches!(node.kind, NodeKind::Impl(_) | NodeKind::Member(_))
        {
            found.insert(id);
        }
    }

    let mut users: FxHashMap<NodeId, Vec<NodeId>> = FxHashMap::default();
    for it in &index.uses {
        let own = &index.nodes[it.node].condition;
        // If the user can exist without the item, the name may mean something else at the judge.
        let may_be_missing = |&node: &NodeId| {
            let Some(its) = &index.nodes[node].condition else { return false };
            !own.as_ref().is_some_and(|own| own.contains(&**its)) && !goes_with_its_type(node, uses)
        };
        let targets = uses.targets(it);
        // If every target is conditional, they are versions of one item for different platforms.
        // The version that is off here is undecided itself, and keeps all that it involves.
        let are_twins = targets.len() > 1 && targets.iter().all(may_be_missing);
        let may_differ = !are_twins && targets.iter().chain(&uses.route(it)).any(may_be_missing);
        if it.condition != *own || may_differ {
            found.insert(it.node);
        }
        targets.into_iter().for_each(|target| users.entry(target).or_default().push(it.node));
    }

    // If a constant or an alias may differ at the judge, so may everything that uses it.
    let is_constant = |id: &NodeId| match index.signatures.get(id) {
        Some(function) => function.is_const,
        None => matches!(
            index.nodes[*id].kind,
            NodeKind::Value | NodeKind::Alias(_) | NodeKind::Member(_)
        ),
    };
    let mut queue: Vec<NodeId> = found.iter().copied().filter(is_constant).collect();
    while let Some(constant) = queue.pop() {
        let new = users
            .remove(&constant)
            .unwrap_or_default()
            .into_iter()
            .filter(|&user| found.insert(user));
        queue.extend(new.filter(is_constant));
    }
    found
}

/// Returns whether `member` has the same `cfg` condition as its type. Code reaches the member only
/// through the type, so it cannot find the member missing.
fn goes_with_its_type(member: NodeId, uses: &Uses) -> bool {
    let condition = |id: NodeId| &uses.index.nodes[id].condition;
    let types = uses.owner(member).and_then(|it| uses.own_type(it));
    matches!(types, Some(&[only]) if condition(only) == condition(member))
}
