//! Some of std's traits are only ever called through a few words or signs, such as `BitXor` through
//! `^`. An impl of one is dead unless live code has one of those.

use rustc_hash::FxHashMap;

use super::graph::Fact;
use super::triggers::Trigger;
use super::Marker;
use crate::names::index::{Def, Named, NodeId, Path};
use crate::names::std_names::{self, Cue};

impl Marker<'_> {
    /// The fact that something may call this outside trait, if all that can is known.
    pub(super) fn demand_for(&mut self, of_trait: &Named, defs: &[Def]) -> Option<Fact> {
        // A crate that the judge provides may call any trait.
        if self.index.has_provided_crates {
            return None;
        }
        let name = match defs {
            [Def::Outside(name)] => name,
            [] => of_trait.path.segments.last()?,
            _ => return None,
        };
        let callers = std_names::cues(name)?.into_iter();
        let facts: Vec<Fact> = callers
            .map(|cue| *self.demands.entry(cue).or_insert_with(|| self.graph.fresh()))
            .collect();
        Some(self.graph.any(facts))
    }

    pub(super) fn demand(&mut self, user: NodeId, cue: Cue) {
        let demands: &FxHashMap<Cue, Fact> = &self.demands;
        self.trigger(user, Trigger::Cue(cue), demands.get(&cue).copied());
    }

    pub(super) fn demand_by_path(
        &mut self,
        user: NodeId,
        path: &Path,
        defs: &[Def],
        route: &[NodeId],
    ) {
        // The route has the import of `HashMap` in `Map::new`, where `Map` is another name for it.
        let index = self.index;
        let imports =
            route.iter().filter_map(|&facet| match index.nodes[index.nodes[facet].parent?].kind {
                crate::names::index::NodeKind::Import(id) => index.imports[id].path.segments.last(),
                _ => None,
            });
        let outside =
            defs.iter()
                .filter_map(|def| if let Def::Outside(name) = def { Some(name) } else { None });
        path.segments
            .iter()
            .chain(imports)
            .chain(outside)
            .for_each(|word| self.demand(user, Cue::Word(word)));
    }
}
