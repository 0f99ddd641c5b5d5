//! Decides which impls, members and bounds are removed, and which functions become stubs: functions
//! that must exist, but whose bodies are replaced by a panic.
//!
//! If too much is removed, the check of the draft reports it. A stub is riskier: it compiles, and
//! panics if it runs. The judge's build may run functions that ours did not, since its std may call
//! other methods and its `cfg`s may choose other code. So every function that such code may reach,
//! judging by names, keeps its body.

use rustc_hash::FxHashSet;

use super::instances::Instances;
use super::undecided;
use super::uses::{last_name, types_in, Uses};
use crate::front::Program;
use crate::names::index::{Def, Extent, NamedType, NodeId, NodeKind, Part, Use, Used};
use crate::names::std_names;
use crate::shake::mark::{Cuts, Liveness};
use crate::syntax::functions::FunctionId;

/// The current knowledge of what must be kept. Its sets only grow, so each draft keeps more.
pub struct CutPlan<'a> {
    pub uses: Uses<'a>,
    /// The functions that rustc generated code for in our build.
    instantiated: FxHashSet<NodeId>,
    /// The impls, members and bounds that are not cut. Shaking by names may still remove them.
    wanted: FxHashSet<NodeId>,
    /// The code that the judge's build may run, though ours did not, or not with the same types.
    may_run: FxHashSet<NodeId>,
    /// The items whose needs our compiler cannot tell, such as those under a `cfg` that is false
    /// here and may be true at the judge. See `undecided.rs`.
    undecided: FxHashSet<NodeId>,
    /// The functions that the judge's compiler rejects. They become stubs if they never run, even
    /// if they are the solution's.
    rejected: Vec<NodeId>,
    /// The types, traits and other items that live undecided code may work with.
    handled: FxHashSet<NodeId>,
}

impl<'a> CutPlan<'a> {
    /// Makes the first plan, which keeps as little as possible.
    pub fn new(program: &'a Program, instances: Instances, rejected: &[FunctionId]) -> Self {
        let index = &program.index;
        let uses = Uses::new(index);
        let undecided = undecided::items(&uses, &instances.flags);
        let mut wanted = undecided.clone();
        wanted.retain(|&it| index.nodes[it].condition.is_some());

        let is_kept = |&id: &NodeId| {
            index.nodes[id].is_fixed
                || index.nodes[id].is_root
                || uses.trait_of(id).is_some_and(|it| last_name(it) == "Drop")
        };
        let kept = index.nodes.indices().filter(is_kept);
        // Keep their ancestors too: a function that never runs may contain an impl that is needed.
        wanted.extend(
            instances.functions.iter().copied().chain(kept).flat_map(|it| index.ancestors(it)),
        );

        let is_rejected = |&id: &NodeId| {
            rejected
                .iter()
                .any(|it| it.name() == index.nodes[id].name && it.is(&program.function_id(id)))
        };
        let rejected = index.signatures.keys().copied().filter(is_rejected).collect();
        let (may_run, handled) = Default::default();
        CutPlan {
            uses,
            instantiated: instances.functions,
            wanted,
            may_run,
            undecided,
            rejected,
            handled,
        }
    }

    /// Returns what to remove and what to turn into stubs under the current plan.
    pub fn cuts(&self) -> Cuts {
        let (index, mut cuts) = (self.uses.index, Cuts::default());
        let is_unwanted = |id: &NodeId| !self.wanted.contains(id);
        cuts.absent.extend(
            index
                .nodes
                .indices()
                .filter(|&it| self.uses.trait_of(it).is_some())
                .filter(is_unwanted),
        );
        cuts.absent.extend(
            index.nodes.indices().filter(|&it| self.is_removable_bound(it)).filter(is_unwanted),
        );
        for (&id, function) in &index.signatures {
            let Some(owner) = self.uses.owner(id) else { continue };
            let is_written = index.nodes[id].site().is_some();
            let is_override = self.uses.trait_of(owner).is_some();
            // A member of a trait impl is never cut here: it stays or goes with its declaration.
            if is_written
                && !is_override
                && !function.is_const
                && is_unwanted(&id)
                && !self.is_overridden(id)
            {
                cuts.absent.insert(id);
            }
            let runs = self.instantiated.contains(&id)
                || self.may_run.contains(&id)
                || index.nodes[id].is_fixed;
            if runs || function.is_const || function.is_opaque || function.body.is_none() {
                continue;
            }
            cuts.stubs.insert(id);
        }
        let may_be_stub = |id: &&NodeId| {
            let function = &index.signatures[id];
            !function.is_const && !function.is_opaque && !self.undecided.contains(id)
        };
        cuts.stubs.extend(self.rejected.iter().filter(may_be_stub));
        let holders =
            self.instantiated.iter().chain(&self.may_run).flat_map(|&it| index.ancestors(it));
        for holder in holders {
            cuts.stubs.remove(&holder);
        }
        cuts
    }

    /// Stops cutting `nodes`. Returns whether any of them was not wanted before.
    pub fn want(&mut self, nodes: impl IntoIterator<Item = NodeId>) -> bool {
        let before = self.wanted.len();
        self.wanted.extend(nodes);
        self.wanted.len() > before
    }

    /// Returns whether `id` is a `where` bound of a trait impl that may be cut. A bound on a
    /// bundled type is often there only for a member that was removed, and would keep that type's
    /// impls.
    fn is_removable_bound(&self, id: NodeId) -> bool {
        let node = &self.uses.index.nodes[id];
        let (NodeKind::Bound(bound), Some(parent)) = (&node.kind, node.parent) else {
            return false;
        };
        let is_bundled = |named: &NamedType| !self.uses.meanings(named).is_empty();
        let is_in_doubt = node.is_fixed || node.site().is_none() || self.handled.contains(&parent);
        !is_in_doubt && self.uses.trait_of(parent).is_some() && bound.subject.iter().any(is_bundled)
    }

    /// Returns whether `declaration` is a trait's member, and some impl's version of it must stay.
    fn is_overridden(&self, declaration: NodeId) -> bool {
        let nodes = &self.uses.index.nodes;
        let Some(of_trait) =
            self.uses.owner(declaration).filter(|&it| matches!(nodes[it].kind, NodeKind::Trait))
        else {
            return false;
        };
        self.uses.same_named(declaration).iter().any(|&other| {
            let is_of_trait = |owner| self.uses.bundled_traits(owner).contains(&of_trait);
            let is_needed = self.wanted.contains(&other) || nodes[other].site().is_none();
            is_needed && self.uses.owner(other).is_some_and(is_of_trait)
        })
    }

    /// Extends the plan with all that the judge's build may need or run, given the code that is
    /// live under the last cuts. Returns whether the plan grew, so that marking must be repeated.
    pub fn extend_for(&mut self, liveness: &Liveness) -> bool {
        let before = self.wanted.len() + self.handled.len();
        self.want_what_stays(liveness);
        let mut queue = self.keep_for_undecided(liveness);
        let index = self.uses.index;
        queue.extend(self.called_indirectly(liveness));

        let (mut seen, mut gains_body) = (FxHashSet::default(), false);
        while let Some(node) = queue.pop() {
            // If a non-generic function was instantiated, so was everything that it calls.
            let is_plain = index.signatures.get(&node).is_some_and(|it| !it.is_generic);
            let is_settled =
                is_plain && self.instantiated.contains(&node) && !self.undecided.contains(&node);
            if is_settled || !liveness.has(node) || !seen.insert(node) {
                continue;
            }
            gains_body |= self.may_run.insert(node) && liveness.cuts.stubs.contains(&node);
            queue.extend(self.uses.of[node].iter().flat_map(|it| self.uses.targets(it)));
        }
        gains_body || self.wanted.len() + self.handled.len() > before
    }

    /// Stops cutting the nodes whose text cannot be deleted, as when a macro makes both them and
    /// live code from the same text. They stay in the bundle, and need all that they name.
    fn want_what_stays(&mut self, liveness: &Liveness) {
        let dead_templates = FxHashSet::from_iter(&liveness.dead_templates);
        let stays = |&&id: &&NodeId| {
            let node = &self.uses.index.nodes[id];
            let keeps_text = match &node.extent {
                Extent::Written(_) => false,
                Extent::Template(site) => !dead_templates.contains(site),
                Extent::Tied => true,
            };
            keeps_text && node.parent.is_some_and(|it| liveness.has(it))
        };
        self.wanted.extend(liveness.cuts.absent.iter().filter(stays));
    }

    /// Returns the members of live impls and traits that std may call, or that may be called
    /// through `dyn`.
    fn called_indirectly(&self, liveness: &Liveness) -> Vec<NodeId> {
        let uses = &self.uses;
        let live_objects = uses.index.objects.iter().filter(|(node, _)| liveness.has(*node));
        let mut objects = FxHashSet::default();
        uses.add_with_headers(
            live_objects.flat_map(|(_, it)| uses.meanings(it)).collect(),
            &mut objects,
        );
        let is_called =
            |&owner: &NodeId| match uses.trait_of(owner).map(|it| (it, uses.meanings(it))) {
                // std may call any outside trait but an operator: it never applies an operator to a
                // type that it does not know.
                Some((named, traits)) if traits.is_empty() => {
                    std_names::operator_of(last_name(named)).is_none()
                        || uses.index.has_provided_crates
                }
                Some((_, traits)) => traits.iter().any(|it| objects.contains(it)),
                None => objects.contains(&owner),
            };
        let owners = uses.members.keys().copied().filter(|&it| liveness.has(it)).filter(is_called);
        owners.flat_map(|it| uses.members_of(it)).copied().collect()
    }

    /// Stops cutting every impl and member that live undecided code may need, which leaves them to
    /// shaking by names. Returns that code and those impls' members, since they may all run.
    fn keep_for_undecided(&mut self, liveness: &Liveness) -> Vec<NodeId> {
        let (index, uses) = (self.uses.index, &self.uses);
        let mut running: Vec<NodeId> =
            self.undecided.iter().copied().filter(|&it| liveness.has(it)).collect();
        running
            .retain(|it| !liveness.cuts.stubs.contains(it) || index.nodes[*it].condition.is_some());
        let mut named = Vec::new();
        for &node in &running {
            named.extend(uses.owner(node));
            // Skip operators: using one needs a value of the type, which something else must name.
            let names = uses.of[node].iter().filter(|it| !matches!(it.what, Used::Cue(_)));
            named.extend(names.flat_map(|it| uses.targets(it)));
            if let NodeKind::Import(id) = index.nodes[node].kind {
                let imported: Vec<NodeId> =
                    index.import(id).iter().flat_map(|it| &it.defs).filter_map(Def::node).collect();
                named.extend(
                    index
                        .nodes
                        .indices()
                        .filter(|&it| index.ancestors(it).any(|it| imported.contains(&it))),
                );
            }
        }
        // If the code cannot be working with a member's type, the member only shares a name with
        // the one that is meant.
        let own_type = |member| uses.header(uses.owner(member)?)?.self_type.first();
        named.retain(|&it| {
            own_type(it).is_none_or(|named| self.are_handled(&[named]) != Some(false))
        });
        self.wanted.extend(named.iter().filter(|&&it| uses.owner(it).is_some()));
        uses.add_with_headers(named, &mut self.handled);
        for id in index
            .nodes
            .indices()
            .filter(|&it| self.is_impl_for_handled(it, &running))
            .collect::<Vec<_>>()
        {
            self.wanted.extend(uses.members_of(id).iter().chain([&id]));
            running.extend(uses.members_of(id));
        }
        running
    }

    /// Returns whether undecided code may work with all the bundled types among `types`, not
    /// counting aliases. Returns `None` if there are no such types.
    fn are_handled(&self, types: &[&NamedType]) -> Option<bool> {
        let is_alias = |&it: &NodeId| self.uses.is_alias(it);
        let meanings = types.iter().map(|it| self.uses.meanings(it));
        let bundled = meanings.filter(|it| !it.is_empty() && !it.iter().any(is_alias));
        bundled
            .map(|it| it.iter().any(|it| self.handled.contains(it)))
            .reduce(|all, next| all && next)
    }

    /// Returns whether `node` is an impl that the items in `undecided` may need, because they may
    /// work with all the types in its header.
    fn is_impl_for_handled(&self, node: NodeId, undecided: &[NodeId]) -> bool {
        let Some(header) = self.uses.header(node) else { return false };
        if let Some(answer) = self.are_handled(&types_in(header)) {
            return answer;
        }
        // The header names no bundled type, so the impl is for a type of std, or for any type.
        let has = |choices: &[NodeId]| choices.iter().any(|it| self.handled.contains(it));
        // Two versions of an item for different platforms may give their users different types, so
        // look for a conditional item whose signature names the impl's type.
        let own_type = header.self_type.first().map(last_name);
        let is_named = |it: &&Use| {
            it.part == Part::Header
                && matches!(&it.what, Used::Path(path, _) if path.segments.last().map(String::as_str) == own_type)
        };
        let chooses_it = |&code: &NodeId| {
            let item = &self.uses.index.nodes[code];
            let is_near = self.uses.sees(code, node) || self.uses.index.nodes[node].is_fixed;
            is_near && item.condition.is_some() && self.uses.of[code].iter().any(is_named)
        };
        has(&self.uses.bundled_traits(node))
            || has(self.uses.members_of(node))
            || undecided.iter().any(chooses_it)
    }
}
