//! Adds the rules by which live code keeps whatever it refers to.

use super::Marker;
use crate::names::index::{Def, Namespace, NodeId, NodeKind, Path, ScopeId, Use, Used};
use crate::names::resolve::{CandidateKind, Resolution};

impl Marker<'_> {
    /// Adds the rules for every use in the index, except for those in the bodies of stubs.
    pub(super) fn uses(&mut self) {
        let index = self.index;
        let cuts = self.cuts;
        for Use { node, scope, what, .. } in index.uses.iter().filter(|it| !cuts.removes(it)) {
            let resolution = match what {
                Used::Path(path, namespace) => index.resolve(*scope, path, *namespace),
                Used::Macro(path, textual) => index.resolve_macro(*scope, path, *textual),
                Used::Pattern(path) => match index.resolve(*scope, path, Namespace::Value) {
                    found if self.is_new_variable(path, &found) => continue,
                    found => found,
                },
                Used::Member(name, access) => {
                    let mentions = self.mentions_by(*access);
                    self.add_mention(*node, *scope, name, &mentions);
                    continue;
                }
                Used::Statement(statement) => {
                    self.graph.edge(*node, *statement);
                    continue;
                }
                Used::Cue(cue) => {
                    self.add_cue(*node, *cue);
                    continue;
                }
                Used::Word(word) => {
                    let fact = *self.words.entry(word).or_insert_with(|| self.graph.new_fact());
                    self.graph.edge(*node, fact);
                    continue;
                }
            };
            self.keep(*node, &resolution);
            if let Used::Path(path, _) = what {
                self.add_cues_of_path(*node, path, &resolution.defs, &resolution.route);
            }
            for member in &resolution.members {
                let mentions = self.mentions_on(member.owner.as_ref());
                self.add_mention(*node, *scope, &member.name, &mentions);
            }
        }
        index.scopes.indices().for_each(|scope| self.unknown_names(scope));
        if !self.words.is_empty() {
            self.paths_from_words();
        }
    }

    /// Returns whether a name in a pattern just declares a variable, and so need not keep `found`.
    ///
    /// A function of the same name is irrelevant to a pattern, unless it may shadow a constant, or
    /// two other functions. Without it, those two would make the name ambiguous even in a `let`.
    fn is_new_variable(&self, path: &Path, found: &Resolution) -> bool {
        let is_function = |def: &Def| matches!(def, Def::Node(it) if matches!(self.index.nodes[*it].kind, NodeKind::Function));
        let may_hide = |name: &String| {
            self.index.constants.contains(name) || self.index.functions.get(name) >= Some(&3)
        };
        found.defs.iter().all(is_function) && !path.segments.iter().any(may_hide)
    }

    /// Adds the rules by which `user` keeps all that a path means and passes through. A path into
    /// another crate also makes that crate linked.
    pub(super) fn keep(&mut self, user: NodeId, resolution: &Resolution) {
        let defs = resolution.defs.iter().filter_map(Def::node);
        for node in resolution.route.iter().copied().chain(defs) {
            self.graph.edge(user, node);
            let [from, to] = [user, node].map(|node| self.index.nodes[node].krate);
            if from != to {
                self.graph.edge(self.linked[from], self.linked[to]);
            }
        }
    }

    /// Makes a live scope keep its globs whose contents are unknown, such as `use std::io::*`. Any
    /// name in the scope might come from them.
    fn unknown_names(&mut self, scope: ScopeId) {
        if self.index.scopes[scope].globs.is_empty() {
            return;
        }
        for candidate in self
            .traits_in_scope
            .of(scope)
            .iter()
            .filter(|it| matches!(it.kind, CandidateKind::UnknownNames))
        {
            candidate
                .route
                .iter()
                .for_each(|&node| self.graph.edge(self.index.scopes[scope].node, node));
        }
    }

    /// Adds the rules for paths that an unexpanded macro may build from separate words. A macro
    /// cannot invent a name, so it is enough to keep the bindings whose names are live words, and
    /// the globs that import from live modules.
    fn paths_from_words(&mut self) {
        let index = self.index;
        let any_word = self.graph.any(self.words.values().copied());
        for scope in &index.scopes {
            for (name, bindings) in &scope.bindings {
                let Some(&word) = self.words.get(name.as_str()) else { continue };
                for (binding, namespace) in
                    bindings.iter().flat_map(|it| Namespace::ALL.map(|namespace| (it, namespace)))
                {
                    let (defs, through) = index.meaning(binding, namespace);
                    let own = defs.iter().filter_map(Def::node);
                    let linked = self.linked[scope.krate];
                    own.chain(through.filter(|_| !defs.is_empty()))
                        .for_each(|node| self.graph.rule(&[word, linked], node));
                }
            }
            for &glob in &scope.globs {
                for source in index.glob_sources(glob) {
                    self.graph.rule(
                        &[any_word, index.scopes[source].node.into()],
                        index.imports[glob].node,
                    );
                }
            }
        }
    }
}
