//! Finds what has to be put back, from the names in the compiler's complaints.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::plan::CutPlan;
use super::uses::{last_name, types_in, Uses};
use crate::names::index::{Named, NodeId, NodeKind};
use crate::shake::mark::Liveness;
use crate::syntax::functions::FunctionId;
use crate::verify::Complaint;

/// Which of the absent impls, members and bounds the compiler may be missing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Guess {
    /// Those that a complaint names, with every type in their header.
    WholeHeader,
    /// Those that the bounds of a present operator ask for, with every type in their header.
    BoundOfOperator,
    /// Those that a complaint names, with the type that they are for.
    SelfType,
    /// rustc does not say that it looked for a method or a field through `Deref`.
    Deref,
    /// Those that a complaint names, for any type.
    AnyType,
    /// Without its bounds an impl may overlap another, or lack an operator.
    Bounds,
    /// An impl can decide which method is called, or what is inferred, and never be named.
    ImplsOfType,
    Everything,
}

/// One error often follows from another, so a looser guess waits until no closer one finds anything.
const CLOSEST_FIRST: [Guess; 7] = [
    Guess::WholeHeader,
    Guess::BoundOfOperator,
    Guess::SelfType,
    Guess::Deref,
    Guess::AnyType,
    Guess::Bounds,
    Guess::ImplsOfType,
];

/// Returns the guess that it went by, or `None` if there was nothing to put back.
pub fn put_back(
    complaints: &[Complaint],
    liveness: &Liveness,
    plan: &mut CutPlan,
) -> Option<Guess> {
    let (uses, absent) = (&plan.uses, &liveness.cuts.absent);
    let suspects: Vec<Suspects> =
        complaints.iter().map(|it| Suspects::of(it, liveness, uses)).collect();
    for guess in CLOSEST_FIRST {
        let is_meant = |&node: &NodeId| suspects.iter().any(|it| it.include(node, guess, uses));
        let found: Vec<NodeId> = absent.iter().copied().filter(is_meant).collect();
        if !found.is_empty() {
            return plan.want(found).then_some(guess);
        }
    }
    put_back_everything(liveness, plan)
}

/// After this, only the bodies of functions are saved. `None` if there was nothing to put back.
pub fn put_back_everything(liveness: &Liveness, plan: &mut CutPlan) -> Option<Guess> {
    plan.want(liveness.cuts.absent.iter().copied()).then_some(Guess::Everything)
}

fn is_deref(node: NodeId, uses: &Uses) -> bool {
    uses.trait_of(node).is_some_and(|it| matches!(last_name(it), "Deref" | "DerefMut"))
}

/// The absent impls and members that one complaint may be about.
struct Suspects {
    nodes: FxHashSet<NodeId>,
    /// The impls that the bounds of a present operator may ask for.
    for_bounds: FxHashSet<NodeId>,
    /// The names of the types that it may be about.
    types: BTreeSet<String>,
}

impl Suspects {
    fn of(complaint: &Complaint, liveness: &Liveness, uses: &Uses) -> Suspects {
        let absent = &liveness.cuts.absent;
        let mut types = complaint.names.clone();
        let mut nodes: FxHashSet<NodeId> =
            absent.iter().copied().filter(|&it| is_named(it, complaint, uses)).collect();
        // These are the types that rustc gives to `{integer}` and `{float}` in the end.
        for (unknown, usual) in [("integer", "i32"), ("float", "f64")] {
            types.extend(complaint.names.contains(unknown).then(|| usual.to_owned()));
        }
        let mut for_bounds = FxHashSet::default();
        if nodes.is_empty() {
            // rustc does not name the trait of a missing operator, so the function's own code has to tell.
            let targets = used_by(complaint.function.as_ref(), liveness, uses);
            types.extend(targets.iter().map(|&it| uses.index.nodes[it].name.clone()));
            let owners = targets.iter().filter_map(|&it| uses.owner(it));
            nodes.extend(
                targets.iter().copied().chain(owners.clone()).filter(|it| absent.contains(it)),
            );

            // Nor does it say if the operator is there, and only one of its bounds fails.
            let mut bounds = FxHashSet::default();
            uses.add_with_headers(owners.filter(|&it| liveness.has(it)).collect(), &mut bounds);
            let is_asked_for =
                |&id: &NodeId| uses.bundled_traits(id).iter().any(|it| bounds.contains(it));
            for_bounds.extend(absent.iter().copied().filter(is_asked_for));
        }
        Suspects { nodes, for_bounds, types }
    }

    fn names_type(&self, named: &Named, depth: usize, uses: &Uses) -> bool {
        const ALIAS_LIMIT: usize = 8;
        let is_named = |&id: &NodeId| match &uses.index.nodes[id].kind {
            // rustc prints what an alias stands for.
            NodeKind::Alias(types) => {
                depth == ALIAS_LIMIT || types.iter().all(|it| self.names_type(it, depth + 1, uses))
            }
            _ => self.types.contains(&uses.index.nodes[id].name),
        };
        self.types.contains(last_name(named)) || uses.meanings(named).iter().any(is_named)
    }

    /// Whether this is an impl for one of the types.
    fn names_self_type(&self, node: NodeId, uses: &Uses) -> bool {
        let own = uses.header(node).and_then(|it| it.self_type.first());
        own.is_some_and(|named| self.names_type(named, 0, uses))
    }

    /// Whether, by this guess, the complaint is about this absent node.
    fn include(&self, node: NodeId, guess: Guess, uses: &Uses) -> bool {
        let names = |types: Vec<&Named>| types.iter().all(|it| self.names_type(it, 0, uses));
        let is_suspect = self.nodes.contains(&node);
        match guess {
            Guess::WholeHeader => is_suspect && names(types_of(node, uses)),
            Guess::BoundOfOperator => {
                self.for_bounds.contains(&node) && names(types_of(node, uses))
            }
            Guess::SelfType => {
                let header = uses.header(uses.owner(node).unwrap_or(node));
                is_suspect && header.is_some_and(|it| names(Vec::from_iter(it.self_type.first())))
            }
            Guess::Deref => is_deref(node, uses) && self.names_self_type(node, uses),
            Guess::AnyType => is_suspect,
            Guess::Bounds => matches!(uses.index.nodes[node].kind, NodeKind::Bound(_)),
            Guess::ImplsOfType => self.names_self_type(node, uses),
            Guess::Everything => true,
        }
    }
}

/// The types that a bound is on, or those in the header of an impl or of a member's impl.
fn types_of<'a>(node: NodeId, uses: &Uses<'a>) -> Vec<&'a Named> {
    match &uses.index.nodes[node].kind {
        NodeKind::Bound(bound) => bound.subject.iter().collect(),
        _ => uses.header(uses.owner(node).unwrap_or(node)).map(types_in).unwrap_or_default(),
    }
}

/// What the live code of this function and of its namesakes refers to. Which impls come back, and
/// so a bundle's very text, depends on those too.
fn used_by(function: Option<&FunctionId>, liveness: &Liveness, uses: &Uses) -> Vec<NodeId> {
    let has_name = |&id: &NodeId| function.is_some_and(|it| it.name() == uses.index.nodes[id].name);
    let functions = uses.index.signatures.keys().copied().filter(has_name);
    let code =
        functions.flat_map(|it| [it].into_iter().chain(uses.owner(it))).flat_map(|it| &uses.of[it]);
    code.filter(|it| liveness.has_use(it)).flat_map(|it| uses.targets(it)).collect()
}

/// Whether the complaint names this member, or this impl's trait, or a member of that.
fn is_named(node: NodeId, complaint: &Complaint, uses: &Uses) -> bool {
    let has_name = |&id: &NodeId| complaint.names.contains(&uses.index.nodes[id].name);
    let has_member = |id: NodeId| uses.members_of(id).iter().any(has_name);
    if let NodeKind::Bound(bound) = &uses.index.nodes[node].kind {
        let is_quoted = |it: &Named| {
            complaint.names.contains(last_name(it)) || uses.meanings(it).into_iter().any(has_member)
        };
        return bound.traits.iter().any(is_quoted);
    }
    let Some(of_trait) = uses.trait_of(node) else { return has_name(&node) };
    complaint.names.contains(last_name(of_trait))
        || has_member(node)
        || uses.meanings(of_trait).iter().any(|it| has_name(it) || has_member(*it))
}
