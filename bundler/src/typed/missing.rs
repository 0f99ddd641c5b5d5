//! Chooses what to put back after a draft has failed, from the names that the compiler's errors
//! quote. An error rarely identifies the missing impl exactly, so this tries ever wider guesses.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::plan::CutPlan;
use super::uses::{last_name, types_in, Uses};
use crate::names::index::{NamedType, NodeId, NodeKind};
use crate::shake::mark::Liveness;
use crate::syntax::functions::FunctionId;
use crate::verify::Complaint;

/// A rule for choosing which of the removed impls, members and bounds to put back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Guess {
    /// An error names the member or the impl's trait, and every type in the impl's header.
    WholeHeader,
    /// The bounds of a live operator impl require the impl's trait, and the error names every type
    /// in the impl's header.
    BoundOfOperator,
    /// An error names the member or the impl's trait, and the impl's self type.
    SelfType,
    /// The impl is a `Deref` or `DerefMut` for a type that an error names. rustc does not say that
    /// it looked for a method or a field through `Deref`.
    Deref,
    /// An error names the member or the impl's trait, whatever the types are.
    AnyType,
    /// All `where` bounds go back. Without them, an impl may overlap another or lack an operator.
    Bounds,
    /// All impls for a type that an error names go back. An impl can decide which method is called
    /// or which type is inferred, without being named in the error.
    ImplsOfType,
    /// All that was removed goes back.
    Everything,
}

/// The guesses in the order in which they are tried. One error often follows from another, so a
/// wider guess is used only if no narrower guess finds anything for any error.
const CLOSEST_FIRST: [Guess; 7] = [
    Guess::WholeHeader,
    Guess::BoundOfOperator,
    Guess::SelfType,
    Guess::Deref,
    Guess::AnyType,
    Guess::Bounds,
    Guess::ImplsOfType,
];

/// Tells `plan` to keep the nodes found by the first guess that finds any. Returns that guess, or
/// `None` if there was nothing new to put back.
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

/// Tells `plan` to keep every node that was cut, so that only stubs still save space. Returns
/// `None` if there was nothing new to put back.
pub fn put_back_everything(liveness: &Liveness, plan: &mut CutPlan) -> Option<Guess> {
    plan.want(liveness.cuts.absent.iter().copied()).then_some(Guess::Everything)
}

fn is_deref(node: NodeId, uses: &Uses) -> bool {
    uses.trait_of(node).is_some_and(|it| matches!(last_name(it), "Deref" | "DerefMut"))
}

/// The removed nodes that one error may be about.
struct Suspects {
    /// The nodes that the error names or, if it names none, that the failing function may use.
    nodes: FxHashSet<NodeId>,
    /// The impls that the bounds of a live operator impl may require.
    for_bounds: FxHashSet<NodeId>,
    /// The names of the types that the error may be about.
    types: BTreeSet<String>,
}

impl Suspects {
    fn of(complaint: &Complaint, liveness: &Liveness, uses: &Uses) -> Suspects {
        let absent = &liveness.cuts.absent;
        let mut types = complaint.names.clone();
        let mut nodes: FxHashSet<NodeId> =
            absent.iter().copied().filter(|&it| is_named(it, complaint, uses)).collect();
        // An error says `{integer}` or `{float}` for a literal, which defaults to `i32` or `f64`.
        for (unknown, usual) in [("integer", "i32"), ("float", "f64")] {
            types.extend(complaint.names.contains(unknown).then(|| usual.to_owned()));
        }
        let mut for_bounds = FxHashSet::default();
        if nodes.is_empty() {
            // rustc does not name the trait of a missing operator, so look at the function's code.
            let targets = used_by(complaint.function.as_ref(), liveness, uses);
            types.extend(targets.iter().map(|&it| uses.index.nodes[it].name.clone()));
            let owners = targets.iter().filter_map(|&it| uses.owner(it));
            nodes.extend(
                targets.iter().copied().chain(owners.clone()).filter(|it| absent.contains(it)),
            );

            // rustc also does not say when the operator's impl exists and one of its bounds fails.
            let mut bounds = FxHashSet::default();
            uses.add_with_headers(owners.filter(|&it| liveness.has(it)).collect(), &mut bounds);
            let is_asked_for =
                |&id: &NodeId| uses.bundled_traits(id).iter().any(|it| bounds.contains(it));
            for_bounds.extend(absent.iter().copied().filter(is_asked_for));
        }
        Suspects { nodes, for_bounds, types }
    }

    /// Returns whether `named` is one of the types that the error may be about.
    fn names_type(&self, named: &NamedType, depth: usize, uses: &Uses) -> bool {
        const ALIAS_LIMIT: usize = 8;
        let is_named = |&id: &NodeId| match &uses.index.nodes[id].kind {
            // rustc prints the type that an alias stands for, and not the alias.
            NodeKind::Alias(types) => {
                depth == ALIAS_LIMIT || types.iter().all(|it| self.names_type(it, depth + 1, uses))
            }
            _ => self.types.contains(&uses.index.nodes[id].name),
        };
        self.types.contains(last_name(named)) || uses.meanings(named).iter().any(is_named)
    }

    /// Returns whether `node` is an impl for one of the types that the error may be about.
    fn names_self_type(&self, node: NodeId, uses: &Uses) -> bool {
        let own = uses.header(node).and_then(|it| it.self_type.first());
        own.is_some_and(|named| self.names_type(named, 0, uses))
    }

    /// Returns whether `guess` blames the error on the removed `node`.
    fn include(&self, node: NodeId, guess: Guess, uses: &Uses) -> bool {
        let names = |types: Vec<&NamedType>| types.iter().all(|it| self.names_type(it, 0, uses));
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

/// Returns the types that a bound constrains, or those in the header of an impl or a member's impl.
fn types_of<'a>(node: NodeId, uses: &Uses<'a>) -> Vec<&'a NamedType> {
    match &uses.index.nodes[node].kind {
        NodeKind::Bound(bound) => bound.subject.iter().collect(),
        _ => uses.header(uses.owner(node).unwrap_or(node)).map(types_in).unwrap_or_default(),
    }
}

/// Returns what the live code of `function`, and of every other function with its name, may refer
/// to. Leaving out those others would change which impls come back, and so the text of bundles.
fn used_by(function: Option<&FunctionId>, liveness: &Liveness, uses: &Uses) -> Vec<NodeId> {
    let has_name = |&id: &NodeId| function.is_some_and(|it| it.name() == uses.index.nodes[id].name);
    let functions = uses.index.signatures.keys().copied().filter(has_name);
    let code =
        functions.flat_map(|it| [it].into_iter().chain(uses.owner(it))).flat_map(|it| &uses.of[it]);
    code.filter(|it| liveness.has_use(it)).flat_map(|it| uses.targets(it)).collect()
}

/// Returns whether the error names `node`. For a trait impl or a bound, it is enough that the error
/// names the trait or one of its members.
fn is_named(node: NodeId, complaint: &Complaint, uses: &Uses) -> bool {
    let has_name = |&id: &NodeId| complaint.names.contains(&uses.index.nodes[id].name);
    let has_member = |id: NodeId| uses.members_of(id).iter().any(has_name);
    if let NodeKind::Bound(bound) = &uses.index.nodes[node].kind {
        let is_quoted = |it: &NamedType| {
            complaint.names.contains(last_name(it)) || uses.meanings(it).into_iter().any(has_member)
        };
        return bound.traits.iter().any(is_quoted);
    }
    let Some(of_trait) = uses.trait_of(node) else { return has_name(&node) };
    complaint.names.contains(last_name(of_trait))
        || has_member(node)
        || uses.meanings(of_trait).iter().any(|it| has_name(it) || has_member(*it))
}
