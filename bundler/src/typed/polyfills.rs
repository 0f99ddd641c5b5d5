//! Finds the methods that bundled traits give to std's types, where our std has one of the same
//! name, such as `isqrt`. An older std may lack that one, and then the trait's is called.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::instances::{Instances, StdOwner};
use super::uses::{last_name, Uses};
use crate::names::index::{Access, Impl, NodeId, NodeKind, Shape, Used};

pub struct Polyfill {
    pub method: NodeId,
    /// The impl that gives it to one of std's types. A default method is not in that.
    pub its_impl: NodeId,
}

pub fn find(uses: &Uses, instances: &Instances) -> Vec<Polyfill> {
    let calls = uses.index.uses.iter().filter(|it| instances.functions.contains(&it.node));
    let calls =
        calls.filter(|it| !matches!(it.what, Used::Member(_, Access::OnParameter) | Used::Cue(_)));
    let called: BTreeSet<NodeId> = calls.flat_map(|it| uses.targets(it)).collect();

    let mut impls_of: FxHashMap<NodeId, Vec<NodeId>> = FxHashMap::default();
    for id in uses.index.nodes.indices() {
        uses.bundled_traits(id).into_iter().for_each(|it| impls_of.entry(it).or_default().push(id));
    }

    let mut found = Vec::new();
    for id in called {
        let node = &uses.index.nodes[id];
        let NodeKind::Member(member) = &node.kind else { continue };
        let in_std: Vec<StdOwner> = instances.owners_in_std(&node.name).collect();
        if in_std.is_empty() {
            continue;
        }
        // A trait's default method is given by each of its impls.
        let own_impl = (!uses.bundled_traits(member.of).is_empty()).then_some(&member.of);
        for &its_impl in impls_of.get(&member.of).into_iter().flatten().chain(own_impl) {
            let Some(header) = uses.header(its_impl) else { continue };
            if in_std.iter().any(|&owner| may_hide(owner, member.shape, header, uses)) {
                found.push(Polyfill { method: id, its_impl });
            }
        }
    }
    found
}

/// Whether std's function may be called in place of a member of this impl.
fn may_hide(owner: StdOwner, shape: Shape, header: &Impl, uses: &Uses) -> bool {
    let self_type = match &header.self_type[..] {
        [named] => match &uses.meanings(named)[..] {
            [] => Some(last_name(named)),
            bundled if bundled.iter().any(|&it| uses.is_alias(it)) => None,
            _ => return false,
        },
        _ => None,
    };
    match owner {
        StdOwner::Primitive(name) => self_type.is_none_or(|it| it == name || !is_number(it)),
        // Between two traits, `Type::name` would be ambiguous.
        StdOwner::TraitImpl => shape != Shape::Static,
        StdOwner::Other => true,
    }
}

/// Any other name from outside may be an alias, as `c_int` is.
fn is_number(name: &str) -> bool {
    let width = name.strip_prefix(['i', 'u', 'f']);
    width.is_some_and(|it| matches!(it, "8" | "16" | "32" | "64" | "128" | "size"))
}
