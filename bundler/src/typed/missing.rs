//! Finds what has to be put back, from the names in the compiler's complaints.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::plan::Plan;
use super::uses::{last_name, types_in, Uses};
use crate::names::index::{Named, NodeId, NodeKind};
use crate::shake::mark::Liveness;
use crate::syntax::functions::FunctionId;
use crate::verify::Complaint;

/// How much of an impl's header a complaint has to name.
#[derive(Clone, Copy)]
enum Fit {
    WholeHeader,
    SelfType,
    Nothing,
}

/// Returns whether there was anything to put back.
pub fn put_back(complaints: &[Complaint], liveness: &Liveness, plan: &mut Plan) -> bool {
    let (uses, absent) = (&plan.uses, &liveness.cuts.absent);
    let suspects: Vec<Suspects> =
        complaints.iter().map(|it| Suspects::of(it, liveness, plan)).collect();
    let best = |fit| -> Vec<NodeId> {
        suspects.iter().flat_map(|it| it.that_fit(&it.nodes, fit, uses)).collect()
    };
    let all =
        |is_it: &dyn Fn(NodeId) -> bool| absent.iter().copied().filter(|&it| is_it(it)).collect();
    // One error often follows from another, so a looser guess waits until no closer one helps.
    let guesses: [&dyn Fn() -> Vec<NodeId>; 8] = [
        &|| best(Fit::WholeHeader),
        &|| {
            suspects
                .iter()
                .flat_map(|it| it.that_fit(&it.for_bounds, Fit::WholeHeader, uses))
                .collect()
        },
        &|| best(Fit::SelfType),
        // rustc does not say that it looked for a method or a field through `Deref`.
        &|| all(&|id| is_deref(id, uses) && suspects.iter().any(|it| it.names_self_type(id, uses))),
        &|| best(Fit::Nothing),
        // Without its bounds an impl may overlap another, or lack an operator.
        &|| all(&|id| matches!(uses.index.nodes[id].kind, NodeKind::Bound(_))),
        // An impl can decide which method is called, or what is inferred, and never be named.
        &|| all(&|id| suspects.iter().any(|it| it.names_self_type(id, uses))),
        &|| all(&|_| true),
    ];
    let found = guesses.iter().map(|guess| guess()).find(|it| !it.is_empty()).unwrap_or_default();
    plan.want(found)
}

fn is_deref(node: NodeId, uses: &Uses) -> bool {
    uses.trait_of(node).is_some_and(|it| matches!(last_name(it), "Deref" | "DerefMut"))
}

/// The absent impls and members that one complaint may be about.
struct Suspects {
    nodes: Vec<NodeId>,
    /// The impls that the bounds of a present operator may ask for.
    for_bounds: Vec<NodeId>,
    /// The names of the types that it may be about.
    types: BTreeSet<String>,
}

impl Suspects {
    fn of(complaint: &Complaint, liveness: &Liveness, plan: &Plan) -> Suspects {
        let (uses, absent) = (&plan.uses, &liveness.cuts.absent);
        let mut types = complaint.names.clone();
        let mut nodes: Vec<NodeId> =
            absent.iter().copied().filter(|&it| is_named(it, complaint, uses)).collect();
        // These are the types that rustc gives to `{integer}` and `{float}` in the end.
        for (unknown, usual) in [("integer", "i32"), ("float", "f64")] {
            types.extend(complaint.names.contains(unknown).then(|| usual.to_owned()));
        }
        let mut for_bounds = Vec::new();
        if nodes.is_empty() {
            // rustc does not name the trait of a missing operator, so the function's own code has to tell.
            let targets = used_by(complaint.function.as_ref(), liveness, plan);
            types.extend(targets.iter().map(|&it| uses.index.nodes[it].name.clone()));
            let owners = targets.iter().filter_map(|&it| uses.owner(it));
            nodes.extend(
                targets.iter().copied().chain(owners.clone()).filter(|it| absent.contains(it)),
            );

            // Nor does it say if the operator is there, and only one of its bounds fails.
            let mut bounds = FxHashSet::default();
            uses.add_with_headers(owners.filter(|&it| liveness.has(it)).collect(), &mut bounds);
            let is_asked_for = |&id: &NodeId| {
                let traits = uses.trait_of(id).map(|it| uses.meanings(it)).unwrap_or_default();
                traits.iter().any(|it| bounds.contains(it))
            };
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

    fn that_fit<'a>(
        &'a self,
        nodes: &'a [NodeId],
        fit: Fit,
        uses: &'a Uses,
    ) -> impl Iterator<Item = NodeId> + 'a {
        let is_meant = |named: &Named| self.names_type(named, 0, uses);
        nodes.iter().copied().filter(move |&node| {
            match (uses.header(uses.owner(node).unwrap_or(node)), fit) {
                (None, Fit::WholeHeader | Fit::SelfType) => match &uses.index.nodes[node].kind {
                    NodeKind::Bound(bound) => bound.subject.iter().all(is_meant),
                    _ => true,
                },
                (Some(header), Fit::WholeHeader) => types_in(header).into_iter().all(is_meant),
                (Some(header), Fit::SelfType) => header.self_type.first().is_none_or(is_meant),
                _ => true,
            }
        })
    }
}

/// What the live code of this function refers to.
fn used_by(function: Option<&FunctionId>, liveness: &Liveness, plan: &Plan) -> Vec<NodeId> {
    let (Some(function), uses) = (function, &plan.uses) else { return Vec::new() };
    let is_it = |&id: &NodeId| {
        uses.index.nodes[id].name == function.name() && plan.program.function_id(id).is(function)
    };
    let functions = uses.index.signatures.keys().copied().filter(is_it);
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
