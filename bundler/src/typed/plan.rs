//! Decides what goes, and which functions lose their bodies.
//!
//! The compiler objects if something is missing, but not to a stub that can run. And the judge's
//! build is not ours: its std may call other methods, and its `cfg`s may choose other code. So all
//! that such code may reach, by names, keeps its body.

use rustc_hash::FxHashSet;

use super::instances::Instances;
use super::undecided;
use super::uses::{last_name, types_in, Uses};
use crate::front::Program;
use crate::names::index::{Def, Extent, Named, NodeId, NodeKind, Part, Use, Used};
use crate::names::std_names;
use crate::shake::mark::{Cuts, Liveness};
use crate::syntax::functions::FunctionId;

pub struct CutPlan<'a> {
    pub uses: Uses<'a>,
    instantiated: FxHashSet<NodeId>,
    /// The impls and members that stay if their names are used.
    wanted: FxHashSet<NodeId>,
    /// Code that the judge's build may run, and that ours did not, or not with the same types.
    may_run: FxHashSet<NodeId>,
    /// Items with code whose needs the compiler does not tell, as under a `cfg` that is false here.
    unseen: FxHashSet<NodeId>,
    /// The functions that the judge's compiler rejects. Even the solution's may lose their bodies.
    rejected: Vec<NodeId>,
    /// What live code of that kind may handle.
    in_play: FxHashSet<NodeId>,
}

impl<'a> CutPlan<'a> {
    pub fn new(program: &'a Program, instances: Instances, rejected: &[FunctionId]) -> Self {
        let index = &program.index;
        let uses = Uses::new(index);
        let unseen = undecided::items(&uses, &instances.flags);
        let mut wanted = unseen.clone();
        wanted.retain(|&it| index.nodes[it].condition.is_some());

        let is_kept = |&id: &NodeId| {
            index.nodes[id].is_fixed
                || index.nodes[id].is_root
                || uses.trait_of(id).is_some_and(|it| last_name(it) == "Drop")
        };
        let kept = index.nodes.indices().filter(is_kept);
        // A function with an impl inside it stays for the sake of that.
        wanted.extend(
            instances.functions.iter().copied().chain(kept).flat_map(|it| index.ancestors(it)),
        );

        let is_rejected = |&id: &NodeId| {
            rejected
                .iter()
                .any(|it| it.name() == index.nodes[id].name && it.is(&program.function_id(id)))
        };
        let rejected = index.signatures.keys().copied().filter(is_rejected).collect();
        let (may_run, in_play) = Default::default();
        CutPlan {
            uses,
            instantiated: instances.functions,
            wanted,
            may_run,
            unseen,
            rejected,
            in_play,
        }
    }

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
            index.nodes.indices().filter(|&it| self.is_spare_bound(it)).filter(is_unwanted),
        );
        for (&id, function) in &index.signatures {
            let Some(owner) = self.uses.owner(id) else { continue };
            let is_written = index.nodes[id].site().is_some();
            let is_override = self.uses.trait_of(owner).is_some();
            // A member of a trait's impl stays or goes with its declaration.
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
            !function.is_const && !function.is_opaque && !self.unseen.contains(id)
        };
        cuts.stubs.extend(self.rejected.iter().filter(may_be_stub));
        let holders =
            self.instantiated.iter().chain(&self.may_run).flat_map(|&it| index.ancestors(it));
        for holder in holders {
            cuts.stubs.remove(&holder);
        }
        cuts
    }

    /// Returns whether any of them was not wanted yet.
    pub fn want(&mut self, nodes: impl IntoIterator<Item = NodeId>) -> bool {
        let before = self.wanted.len();
        self.wanted.extend(nodes);
        self.wanted.len() > before
    }

    /// A bound on a bundled type is often there for a member that has gone, and would keep its impls.
    fn is_spare_bound(&self, id: NodeId) -> bool {
        let node = &self.uses.index.nodes[id];
        let (NodeKind::Bound(bound), Some(parent)) = (&node.kind, node.parent) else {
            return false;
        };
        let is_bundled = |named: &Named| !self.uses.meanings(named).is_empty();
        let is_in_doubt = node.is_fixed || node.site().is_none() || self.in_play.contains(&parent);
        !is_in_doubt && self.uses.trait_of(parent).is_some() && bound.subject.iter().any(is_bundled)
    }

    /// Whether this is a trait's member, and some impl needs its own version of that.
    fn is_overridden(&self, declaration: NodeId) -> bool {
        let nodes = &self.uses.index.nodes;
        let Some(of_trait) =
            self.uses.owner(declaration).filter(|&it| matches!(nodes[it].kind, NodeKind::Trait))
        else {
            return false;
        };
        self.uses.namesakes(declaration).iter().any(|&other| {
            let is_of_trait = |owner| self.uses.bundled_traits(owner).contains(&of_trait);
            let is_needed = self.wanted.contains(&other) || nodes[other].site().is_none();
            is_needed && self.uses.owner(other).is_some_and(is_of_trait)
        })
    }

    /// Follows the code that is live under the last cuts. Returns whether it needs more.
    pub fn follow(&mut self, liveness: &Liveness) -> bool {
        let before = self.wanted.len() + self.in_play.len();
        self.want_what_stays(liveness);
        let mut queue = self.keep_for_unseen(liveness);
        let index = self.uses.index;
        queue.extend(self.called_indirectly(liveness));

        let (mut seen, mut gains_body) = (FxHashSet::default(), false);
        while let Some(node) = queue.pop() {
            // All that a plain function calls is instantiated with it.
            let is_plain = index.signatures.get(&node).is_some_and(|it| !it.is_generic);
            let is_settled =
                is_plain && self.instantiated.contains(&node) && !self.unseen.contains(&node);
            if is_settled || !liveness.has(node) || !seen.insert(node) {
                continue;
            }
            gains_body |= self.may_run.insert(node) && liveness.cuts.stubs.contains(&node);
            queue.extend(self.uses.of[node].iter().flat_map(|it| self.uses.targets(it)));
        }
        gains_body || self.wanted.len() + self.in_play.len() > before
    }

    /// What a macro makes may share its text with live code. It then stays, and needs all that it names.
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

    /// The members that std may call, and those that may be called through `dyn`.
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
                // std never calls an operator of a type that it does not know.
                Some((named, traits)) if traits.is_empty() => {
                    std_names::sign(last_name(named)).is_none() || uses.index.has_provided_crates
                }
                Some((_, traits)) => traits.iter().any(|it| objects.contains(it)),
                None => objects.contains(&owner),
            };
        let owners = uses.members.keys().copied().filter(|&it| liveness.has(it)).filter(is_called);
        owners.flat_map(|it| uses.members_of(it)).copied().collect()
    }

    /// Leaves to the rules of names every impl that unseen code may need. Returns what may then run.
    fn keep_for_unseen(&mut self, liveness: &Liveness) -> Vec<NodeId> {
        let (index, uses) = (self.uses.index, &self.uses);
        let mut running: Vec<NodeId> =
            self.unseen.iter().copied().filter(|&it| liveness.has(it)).collect();
        running
            .retain(|it| !liveness.cuts.stubs.contains(it) || index.nodes[*it].condition.is_some());
        let mut named = Vec::new();
        for &node in &running {
            named.extend(uses.owner(node));
            // An operator needs a value of the type, which something else has to name.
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
        // A member of a type that is not in play is only a namesake.
        let own_type = |member| uses.header(uses.owner(member)?)?.self_type.first();
        named.retain(|&it| {
            own_type(it).is_none_or(|named| self.are_in_play(&[named]) != Some(false))
        });
        self.wanted.extend(named.iter().filter(|&&it| uses.owner(it).is_some()));
        uses.add_with_headers(named, &mut self.in_play);
        for id in
            index.nodes.indices().filter(|&it| self.is_in_play(it, &running)).collect::<Vec<_>>()
        {
            self.wanted.extend(uses.members_of(id).iter().chain([&id]));
            running.extend(uses.members_of(id));
        }
        running
    }

    /// Whether the bundled types among these all are. `None` if there are none.
    fn are_in_play(&self, types: &[&Named]) -> Option<bool> {
        let is_alias = |&it: &NodeId| self.uses.is_alias(it);
        let meanings = types.iter().map(|it| self.uses.meanings(it));
        let bundled = meanings.filter(|it| !it.is_empty() && !it.iter().any(is_alias));
        bundled
            .map(|it| it.iter().any(|it| self.in_play.contains(it)))
            .reduce(|all, next| all && next)
    }

    /// Whether this is an impl, and unseen code may handle all the types in its header.
    fn is_in_play(&self, node: NodeId, unseen: &[NodeId]) -> bool {
        let Some(header) = self.uses.header(node) else { return false };
        if let Some(answer) = self.are_in_play(&types_in(header)) {
            return answer;
        }
        // It is an impl for a type of std's, or for any type.
        let has = |choices: &[NodeId]| choices.iter().any(|it| self.in_play.contains(it));
        // Twin items for two platforms may give their users different types.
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
            || unseen.iter().any(chooses_it)
    }
}
