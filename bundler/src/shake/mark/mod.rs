//! Decides which nodes of the index are live, that is, must stay in the bundle.
//!
//! The input is the index, and the output is a [`Liveness`]. The index is translated into rules of
//! the form "if all of these are live, this is live", which are then run from the solution's code.
//! Plain reachability would not do, since some nodes need several things at once:
//!
//! ```text
//! `main` is live                                 ⇒  `Grid`, which it names, is live
//! `main` is live                                 ⇒  live code calls `.rows()`
//! `Grid` is live, and live code calls `.rows()`  ⇒  `Grid::rows` is live
//! `Grid` is live, and the trait `Draw` is live   ⇒  `impl Draw for Grid` is live
//! ```
//!
//! There are no types here, so whatever is not known to be unused is kept.
//!
//! - `graph.rs` stores and runs the rules. This file adds the rules for nesting and for imports.
//! - `uses.rs`, `members.rs` and `impls.rs` add the rules for paths, members and impls.
//! - `cues.rs` adds the rules for impls of std's traits, which std calls on the code's behalf.
//! - `triggers.rs` tells `reuse/` which names matter, and `why.rs` answers `--why`.

mod cues;
mod graph;
mod impls;
mod members;
mod triggers;
mod uses;
mod why;

use std::collections::BTreeSet;
use std::rc::Rc;

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use self::graph::{Fact, Graph, State};
use self::members::Mention;
use self::triggers::HeldBack;
use crate::names::index::{Def, Extent, Form, Index, NodeId, NodeKind, Part, Site, Use};
use crate::names::resolve::TraitsInScope;
use crate::names::std_names::Cue;
use crate::project::crates::{CrateId, PerCrate, SOLUTION};

pub use self::triggers::{triggers, Triggers};
pub use self::why::why;

/// How much tree shaking removes. The search moves down this list if a bundle fails its check.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
pub enum Shaking {
    /// Removes all that the rules find unused.
    Tight,
    /// Also keeps what type inference could pick without any code naming it, such as an impl whose
    /// type arguments are dead. Members are matched by name alone.
    Cautious,
    /// Keeps unused code too.
    Off,
}

/// What shaking by types (`typed/`) has decided to remove, beyond what names can show to be unused.
#[derive(Clone, Default)]
pub struct Cuts {
    /// The nodes that are removed even if live code seems to name them.
    pub absent: FxHashSet<NodeId>,
    /// The functions whose bodies are replaced by a panic, because they never run.
    pub stubs: FxHashSet<NodeId>,
}

impl Cuts {
    /// Returns whether the use is in the body of a stub, and so disappears with that body.
    fn removes(&self, it: &Use) -> bool {
        it.part != Part::Header && self.stubs.contains(&it.node)
    }
}

/// The result of marking: which nodes are live, and why.
#[derive(Clone)]
pub struct Liveness {
    /// The cuts that were applied while marking.
    pub cuts: Cuts,
    states: IndexVec<Fact, State>,
    /// The items in macro bodies that are dead in every expansion, and so can be deleted there.
    pub dead_templates: Vec<Site>,
}

impl Liveness {
    /// Makes `node` live, without making live anything that it needs.
    pub fn add(&mut self, node: NodeId) {
        self.states[Fact::from(node)] = State::Root;
    }

    /// Returns whether the code that contains this use stays in the bundle.
    pub fn has_use(&self, it: &Use) -> bool {
        self.has(it.node) && !self.cuts.removes(it)
    }

    /// Returns the live functions whose bodies are replaced by a panic.
    pub fn stubs(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.cuts.stubs.iter().copied().filter(|&node| self.has(node))
    }

    /// Returns whether `node` is live.
    pub fn has(&self, node: NodeId) -> bool {
        matches!(self.states[Fact::from(node)], State::Root | State::Because(_))
    }
}

/// Finds the live nodes. `put_back` has the names that the compiler missed in an earlier draft. An
/// item with such a name is kept whenever its parent is, and an impl whose trait and type have such
/// names is shaken as with [`Shaking::Cautious`].
pub fn mark(
    index: &Index,
    shaking: Shaking,
    put_back: &BTreeSet<String>,
    cuts: Option<&Cuts>,
) -> Liveness {
    let cuts = cuts.cloned().unwrap_or_default();
    let mut marker = Marker::new(index, shaking, put_back, &cuts);
    marker.add_rules();
    let states = marker.graph.run();
    let dead = marker.templates.into_iter().filter(|(_, text)| states[*text] == State::Dead);
    Liveness { dead_templates: dead.map(|(site, _)| site).collect(), states, cuts }
}

/// Translates the index into the rules of a [`Graph`].
struct Marker<'a> {
    index: &'a Index,
    shaking: Shaking,
    put_back: &'a BTreeSet<String>,
    cuts: &'a Cuts,
    graph: Graph,
    /// For each crate, the fact that rustc would link it. That holds if any code in a linked crate
    /// names it, even dead code.
    linked: PerCrate<Fact>,
    traits_in_scope: TraitsInScope<'a>,
    /// For each member name and way of mentioning it, the fact that live code does so.
    mentions: FxHashMap<(String, Mention), Fact>,
    /// For each word in unparsed tokens that may form any path, the fact that live code has it.
    words: FxHashMap<&'a str, Fact>,
    /// The number of impls for each pair of a trait's name and a type's name.
    impl_counts: FxHashMap<[Option<&'a String>; 2], usize>,
    /// For each member name, the traits that declare it, each with its declarations of that name.
    trait_members: Rc<FxHashMap<&'a str, FxHashMap<NodeId, Vec<NodeId>>>>,
    /// For each cue through which std may call an implemented trait, the fact that live code has
    /// it.
    cue_facts: FxHashMap<Cue<'static>, Fact>,
    /// Each item in a macro's body, and the fact that its text must stay there.
    templates: Vec<(Site, Fact)>,
    /// The solution's triggers, if `triggers.rs` is collecting them instead of adding their rules.
    held_back: Option<Vec<HeldBack>>,
}

impl<'a> Marker<'a> {
    fn new(
        index: &'a Index,
        shaking: Shaking,
        put_back: &'a BTreeSet<String>,
        cuts: &'a Cuts,
    ) -> Self {
        let mut graph = Graph::new(index.nodes.len());
        let linked = index.crates.iter().map(|_| graph.new_fact()).collect();
        Marker {
            index,
            shaking,
            put_back,
            cuts,
            graph,
            linked,
            traits_in_scope: TraitsInScope::new(index),
            mentions: FxHashMap::default(),
            words: FxHashMap::default(),
            impl_counts: FxHashMap::default(),
            trait_members: Rc::default(),
            cue_facts: FxHashMap::default(),
            templates: Vec::new(),
            held_back: None,
        }
    }

    fn add_rules(&mut self) {
        self.structure();
        self.members();
        self.imports();
        self.uses();
    }

    /// Adds the roots, and the rules that follow from how the text nests: a live node keeps its
    /// parent, and nodes that share their text stay or go together.
    fn structure(&mut self) {
        let index = self.index;
        self.graph.rule(&[], self.linked[SOLUTION]);
        let (mut texts, mut templates) = (FxHashMap::default(), FxHashMap::default());
        for (id, node) in index.nodes.iter_enumerated() {
            if is_for_proc_macros(index, id) || self.cuts.absent.contains(&id) {
                self.graph.forbid(id);
            }
            // A `use` with no live import is deleted even from the solution. That happens when it
            // imported only procedural macros.
            let is_content = !matches!(node.kind, NodeKind::Facet | NodeKind::UseTree);
            // A macro call in the solution stays only for what it makes, so a call that made only
            // tests is deleted.
            let is_fixed = node.is_fixed && !matches!(node.kind, NodeKind::Call);
            if is_content && (is_fixed || self.shaking == Shaking::Off) {
                self.graph.rule(&[], id);
            } else if node.is_root {
                self.graph.edge(self.linked[node.krate], id);
            }
            let Some(parent) = node.parent else { continue };
            self.graph.edge(id, parent);
            if self.put_back.contains(&node.name)
                && !matches!(node.kind, NodeKind::Impl(_) | NodeKind::Module(_))
            {
                self.graph.edge(parent, id);
            }
            match &node.extent {
                _ if matches!(node.kind, NodeKind::Bound(_)) => self.graph.edge(parent, id),
                // Two nodes have the same text if a macro uses an argument twice.
                Extent::Written(_) => {
                    let twin = *texts.entry(node.site()).or_insert(id);
                    self.graph.edge(twin, id);
                    self.graph.edge(id, twin);
                }
                Extent::Template(site) => {
                    let text = *templates.entry(site).or_insert_with(|| self.graph.new_fact());
                    self.graph.edge(id, text);
                    self.graph.rule(&[text, parent.into()], id);
                }
                Extent::Tied if matches!(node.kind, NodeKind::Facet) => {}
                Extent::Tied => self.graph.edge(parent, id),
            }
        }
        for &(caller, id) in &index.unexpanded {
            let Some(body) = index.nodes[index.macros[id].node].site() else { continue };
            let inside = templates.iter().filter(|(site, _)| body.contains(site));
            inside.for_each(|(_, &text)| self.graph.edge(caller, text));
        }
        self.templates = templates.into_iter().map(|(site, text)| (site.clone(), text)).collect();
        for export in
            index.macros.iter().flat_map(|it| &it.export).filter(|_| self.shaking == Shaking::Off)
        {
            self.graph.rule(&[], export.facet);
        }
    }

    /// Adds the rules by which a live import keeps what it imports, one namespace at a time.
    fn imports(&mut self) {
        let index = self.index;
        for (id, import) in index.imports.iter_enumerated() {
            let resolutions = index.import(id);
            let Form::Named { facets, .. } = &import.form else {
                self.keep(import.node, &resolutions[0]);
                continue;
            };
            // An import that cannot be deleted separately stays even if nothing uses it. No use
            // then says which namespace it is for, so it must keep its targets in all of them.
            let owner = index
                .ancestors(import.node)
                .find(|&it| !matches!(index.nodes[it].extent, Extent::Tied));
            let is_tied = owner.is_none_or(|it| {
                !matches!(
                    index.nodes[it].kind,
                    NodeKind::Import(_) | NodeKind::UseTree | NodeKind::ExternCrate(_)
                )
            });
            let is_whole =
                is_tied || index.nodes[import.node].is_fixed || self.shaking == Shaking::Off;
            for &(namespace, facet) in facets {
                self.keep(facet, &resolutions[namespace as usize]);
                if is_whole {
                    self.graph.edge(import.node, facet);
                }
            }
        }
    }
}

/// Returns whether the node belongs to a procedural macro crate, or imports only from such crates.
/// These nodes never enter the bundle, since the macros have been expanded by then.
pub fn is_for_proc_macros(index: &Index, node: NodeId) -> bool {
    let is_gone = |krate: CrateId| index.crates[krate].is_proc_macro;
    match &index.nodes[node].kind {
        NodeKind::Import(id) => {
            let resolutions = index.import(*id);
            let mut defs = resolutions.iter().flat_map(|resolution| &resolution.defs);
            defs.all(|def| matches!(def, Def::Node(node) if is_gone(index.nodes[*node].krate)))
        }
        NodeKind::ExternCrate(it) => {
            matches!(it.target, crate::names::index::Extern::Crate(krate) if is_gone(krate))
        }
        _ => is_gone(index.nodes[node].krate),
    }
}
