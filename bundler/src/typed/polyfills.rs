//! Finds the methods that bundled traits give to std's types, where our std has one of the same
//! name, such as `isqrt`. An older std may lack that one, and then the trait's is called.

use super::instances::{Instances, StdOwner};
use super::uses::{last_name, Uses};
use crate::names::index::{Access, Member, NodeId, NodeKind, Shape, Used};

pub fn find(uses: &Uses, instances: &Instances) -> Vec<NodeId> {
    let calls = uses.index.uses.iter().filter(|it| instances.functions.contains(&it.node));
    let calls =
        calls.filter(|it| !matches!(it.what, Used::Member(_, Access::OnParameter) | Used::Cue(_)));
    let mut members: Vec<NodeId> = calls.flat_map(|it| uses.targets(it)).collect();
    members.sort();
    members.dedup();
    members.retain(|id| {
        let node = &uses.index.nodes[*id];
        let NodeKind::Member(member) = &node.kind else { return false };
        is_for_std(member.of, uses)
            && !instances.functions.contains(id)
            && instances.owners_in_std(&node.name).any(|owner| may_hide(owner, member, uses))
    });
    members
}

/// Whether this is a bundled trait, or an impl of one that is not for a bundled type.
fn is_for_std(owner: NodeId, uses: &Uses) -> bool {
    let is_bundled_trait = uses
        .trait_of(owner)
        .map_or(uses.header(owner).is_none(), |it| !uses.meanings(it).is_empty());
    is_bundled_trait && uses.own_type(owner).is_none_or(<[_]>::is_empty)
}

fn may_hide(owner: StdOwner, member: &Member, uses: &Uses) -> bool {
    match owner {
        StdOwner::Primitive(name) => may_be_for(name, member.of, uses),
        // Between two traits, `Type::name` would be ambiguous.
        StdOwner::TraitImpl => member.shape != Shape::Static,
        StdOwner::Other => true,
    }
}

/// Whether this impl, or some impl of this trait, may be for the primitive type.
fn may_be_for(primitive: &str, owner: NodeId, uses: &Uses) -> bool {
    let Some(header) = uses.header(owner) else {
        let is_of_trait =
            |&id: &NodeId| uses.trait_of(id).is_some_and(|it| uses.meanings(it).contains(&owner));
        let mut impls = uses.index.nodes.indices().filter(is_of_trait);
        return impls.any(|it| may_be_for(primitive, it, uses));
    };
    let is_alias = |&id: &NodeId| matches!(uses.index.nodes[id].kind, NodeKind::Alias(_));
    match &header.self_type[..] {
        [named] => match &uses.meanings(named)[..] {
            [] => last_name(named) == primitive || !is_number(last_name(named)),
            bundled => bundled.iter().any(is_alias),
        },
        _ => true,
    }
}

/// Any other name from outside may be an alias, as `c_int` is.
fn is_number(name: &str) -> bool {
    let width = name.strip_prefix(['i', 'u', 'f']);
    width.is_some_and(|it| matches!(it, "8" | "16" | "32" | "64" | "128" | "size"))
}
