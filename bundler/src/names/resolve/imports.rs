//! Resolves imports to a fixed point.
//!
//! An import is resolved when it is first needed in a round. One that is needed while it is being
//! resolved gives its result from the round before, and rounds repeat until nothing changes.

use std::rc::Rc;

use super::{Asker, Resolution};
use crate::names::index::{Def, Form, ImportId, Index, Namespace, NodeKind, ScopeId};

/// Real crates need three or four.
const ROUND_LIMIT: usize = 64;

#[derive(Default)]
pub struct ImportState {
    round: Option<usize>,
    /// One for each namespace.
    resolutions: Rc<[Resolution; 3]>,
}

impl Index {
    pub fn settle_imports(&self) {
        for _ in 0..ROUND_LIMIT {
            if !self.is_changed.replace(false) {
                return;
            }
            self.round.set(self.round.get() + 1);
            self.imports.indices().for_each(|id| drop(self.import(id)));
        }
    }

    /// What the import's path means, indexed by namespace.
    pub fn import(&self, id: ImportId) -> Rc<[Resolution; 3]> {
        let (state, round) = (&self.imports[id].state, Some(self.round.get()));
        if std::mem::replace(&mut state.borrow_mut().round, round) != round {
            let resolutions = self.resolve_import(id);
            if resolutions != *state.borrow().resolutions {
                state.borrow_mut().resolutions = Rc::new(resolutions);
                self.is_changed.set(true);
            }
        }
        state.borrow().resolutions.clone()
    }

    fn resolve_import(&self, id: ImportId) -> [Resolution; 3] {
        let import = &self.imports[id];
        let asker = Asker { scope: import.scope, import: Some(id) };
        let applies = |namespace| match &import.form {
            Form::Glob => namespace == Namespace::Type,
            Form::Named { facets, .. } => facets.iter().any(|(it, _)| *it == namespace),
        };
        let mut resolutions = Namespace::ALL.map(|namespace| match namespace {
            _ if !applies(namespace) => Resolution::default(),
            Namespace::Macro => self.resolve_macro_for(asker, &import.path, import.textual),
            _ => self.resolve_for(asker, &import.path, namespace),
        });
        // It names something that the index cannot see, such as what an outside glob brings.
        if resolutions.iter().all(|resolution| resolution.defs.is_empty()) {
            let name = import.path.segments.last().cloned().unwrap_or_default();
            for namespace in Namespace::ALL.into_iter().filter(|&it| applies(it)) {
                resolutions[namespace as usize].defs.push(Def::Outside(name.clone()));
            }
        }
        resolutions
    }

    /// The modules and enums that a glob takes names from.
    pub fn glob_sources(&self, glob: ImportId) -> Vec<ScopeId> {
        let source = |def: &Def| match def {
            Def::Node(node) => match self.nodes[*node].kind {
                NodeKind::Module(scope) | NodeKind::Enum(scope) => Some(scope),
                _ => None,
            },
            _ => None,
        };
        self.import(glob)[Namespace::Type as usize].defs.iter().filter_map(source).collect()
    }
}
