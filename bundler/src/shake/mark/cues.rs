//! Adds the rules for cues: the words, operators and formats through which std calls a trait.
//!
//! Some of std's traits are only ever called through a few cues, as `BitXor` is through `^`. An
//! impl of such a trait is dead unless live code has one of them. `names/std_names.rs` lists them.

use rustc_hash::FxHashMap;

use super::graph::Fact;
use super::triggers::Trigger;
use super::Marker;
use crate::names::index::{Def, NamedType, NodeId, Path};
use crate::names::std_names::{self, Cue};

impl Marker<'_> {
    /// Returns a fact that is live if live code has any cue for the trait, whose meanings are
    /// `defs`. Returns `None` unless it is a trait of std whose cues are all known.
    pub(super) fn cue_fact_for(&mut self, of_trait: &NamedType, defs: &[Def]) -> Option<Fact> {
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
            .map(|cue| *self.cue_facts.entry(cue).or_insert_with(|| self.graph.new_fact()))
            .collect();
        Some(self.graph.any(facts))
    }

    /// Records that the code of `user` has `cue`.
    pub(super) fn add_cue(&mut self, user: NodeId, cue: Cue) {
        let cue_facts: &FxHashMap<Cue, Fact> = &self.cue_facts;
        self.add_trigger(user, Trigger::Cue(cue), cue_facts.get(&cue).copied());
    }

    /// Records each word of a path as a cue, and the original names of what the path refers to.
    pub(super) fn add_cues_of_path(
        &mut self,
        user: NodeId,
        path: &Path,
        defs: &[Def],
        route: &[NodeId],
    ) {
        // After `use std::collections::HashMap as Map`, the path `Map::new` must count as the word
        // `HashMap`. That name is found in the import on the path's route.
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
            .for_each(|word| self.add_cue(user, Cue::Word(word)));
    }
}
