//! Finds the code that the judge's compiler may read otherwise than ours did.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::uses::Uses;
use crate::names::index::{NodeId, NodeKind};
use crate::syntax::cfg::{Flags, Truth};
use crate::syntax::lexer::lex_str;

/// The items whose needs depend on a `cfg` that is left to the judge. `flags` are those of our build.
pub fn items(uses: &Uses, flags: &Flags) -> FxHashSet<NodeId> {
    let index = uses.index;
    let mut known: FxHashMap<Rc<str>, bool> = FxHashMap::default();
    let evaluate =
        |text: &Rc<str>| lex_str(text).map_or(true, |it| flags.evaluate(&it) != Truth::Yes);
    let mut found: FxHashSet<NodeId> = index.undecided.iter().copied().collect();
    for (id, node) in index.nodes.iter_enumerated() {
        let Some(condition) = &node.condition else { continue };
        let is_off = *known.entry(condition.clone()).or_insert_with_key(evaluate);
        // No code has to name an impl or its member to depend on whether it is there.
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
        // Where the user is there and the item is not, the name means something else.
        let may_be_missing = |&node: &NodeId| {
            let Some(its) = &index.nodes[node].condition else { return false };
            !own.as_ref().is_some_and(|own| own.contains(&**its)) && !goes_with_its_type(node, uses)
        };
        let targets = uses.targets(it);
        // Of twins for two platforms, the one that is off here keeps all that it brings into play.
        let are_twins = targets.len() > 1 && targets.iter().all(may_be_missing);
        let may_differ = !are_twins && targets.iter().chain(&uses.route(it)).any(may_be_missing);
        if it.condition != *own || may_differ {
            found.insert(it.node);
        }
        targets.into_iter().for_each(|target| users.entry(target).or_default().push(it.node));
    }

    // A constant or an alias that differs makes its users differ too.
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

/// Whether this is a member that is there whenever its type is. Code can only reach it through that.
fn goes_with_its_type(member: NodeId, uses: &Uses) -> bool {
    let condition = |id: NodeId| &uses.index.nodes[id].condition;
    let types = uses.owner(member).and_then(|it| uses.own_type(it));
    matches!(types, Some(&[only]) if condition(only) == condition(member))
}
