//! Decides what is live. What is not known to be unused is kept.

mod demands;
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
use crate::names::resolve::Ambients;
use crate::names::std_names::Cue;
use crate::project::crates::{CrateId, PerCrate, SOLUTION};

pub use self::triggers::{triggers, Triggers};
pub use self::why::why;

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
pub enum Shaking {
    Tight,
    /// Also keeps the impls that type inference could pick with no code naming their arguments.
    Cautious,
    Off,
}

/// What is known from types, which names cannot show.
#[derive(Clone, Default)]
pub struct Cuts {
    /// These go, whatever names them.
    pub absent: FxHashSet<NodeId>,
    /// These functions lose their bodies.
    pub stubs: FxHashSet<NodeId>,
}

impl Cuts {
    fn removes(&self, it: &Use) -> bool {
        it.part != Part::Header && self.stubs.contains(&it.node)
    }
}

#[derive(Clone)]
pub struct Liveness {
    pub cuts: Cuts,
    states: IndexVec<Fact, State>,
    /// Items in macro bodies that are dead in every expansion.
    pub dead_templates: Vec<Site>,
}

impl Liveness {
    /// Makes one node live, and nothing that it needs.
    pub fn add(&mut self, node: NodeId) {
        self.states[Fact::from(node)] = State::Root;
    }

    pub fn has_use(&self, it: &Use) -> bool {
        self.has(it.node) && !self.cuts.removes(it)
    }

    /// The functions that stay with no body of their own.
    pub fn stubs(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.cuts.stubs.iter().copied().filter(|&node| self.has(node))
    }

    pub fn has(&self, node: NodeId) -> bool {
        matches!(self.states[Fact::from(node)], State::Root | State::Because(_))
    }
}

/// What has a name in `put_back` is shaken with more caution.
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

struct Marker<'a> {
    index: &'a Index,
    shaking: Shaking,
    put_back: &'a BTreeSet<String>,
    cuts: &'a Cuts,
    graph: Graph,
    /// For each crate: rustc would link it, since code in a linked crate names it, even dead code.
    linked: PerCrate<Fact>,
    ambients: Ambients<'a>,
    mentions: FxHashMap<(String, Mention), Fact>,
    /// Live tokens that may form any path have this word.
    words: FxHashMap<&'a str, Fact>,
    /// How many impls there are for each pair of a trait and a type, by their names.
    impl_counts: FxHashMap<[Option<&'a String>; 2], usize>,
    /// The declarations of each member name, with their traits.
    trait_members: Rc<FxHashMap<&'a str, FxHashMap<NodeId, Vec<NodeId>>>>,
    /// Live code has this word or sign, through which std may call a trait.
    demands: FxHashMap<Cue<'static>, Fact>,
    /// Each item in a macro's body, and the fact that it stays there.
    templates: Vec<(Site, Fact)>,
    /// The solution's uses by name, while `triggers.rs` keeps them out of the graph.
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
        let linked = index.crates.iter().map(|_| graph.fresh()).collect();
        Marker {
            index,
            shaking,
            put_back,
            cuts,
            graph,
            linked,
            ambients: Ambients::new(index),
            mentions: FxHashMap::default(),
            words: FxHashMap::default(),
            impl_counts: FxHashMap::default(),
            trait_members: Rc::default(),
            demands: FxHashMap::default(),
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

    /// The rules that follow from how the text nests, and the roots.
    fn structure(&mut self) {
        let index = self.index;
        self.graph.rule(&[], self.linked[SOLUTION]);
        let (mut texts, mut templates) = (FxHashMap::default(), FxHashMap::default());
        for (id, node) in index.nodes.iter_enumerated() {
            if is_for_proc_macros(index, id) || self.cuts.absent.contains(&id) {
                self.graph.forbid(id);
            }
            // An empty `use` tree goes even from the solution: its imports were of procedural macros.
            let is_content = !matches!(node.kind, NodeKind::Facet | NodeKind::UseTree);
            // A call stays there for what it makes, and one that made only tests has made nothing.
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
                // A macro can use the same text twice.
                Extent::Written(_) => {
                    let twin = *texts.entry(node.site()).or_insert(id);
                    self.graph.edge(twin, id);
                    self.graph.edge(id, twin);
                }
                Extent::Template(site) => {
                    let text = *templates.entry(site).or_insert_with(|| self.graph.fresh());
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

    fn imports(&mut self) {
        let index = self.index;
        for (id, import) in index.imports.iter_enumerated() {
            let resolutions = index.import(id);
            let Form::Named { facets, .. } = &import.form else {
                self.keep(import.node, &resolutions[0]);
                continue;
            };
            // Where nothing says which namespace an import is for, it has to work in all.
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

/// Whether the node is, or only imports, something that is gone once procedural macros are expanded.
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
