//! Resolves imports to a fixed point, since they can depend on each other in cycles.
//!
//! An import is resolved when it is first needed in a pass. If it is needed again while it is still
//! being resolved, it gives its result from the previous pass. Passes repeat until nothing changes,
//! and the imports are then said to be *settled*.

use std::rc::Rc;

use super::{PathOrigin, Resolution};
use crate::names::index::{Def, Form, ImportId, Index, Namespace, NodeKind, ScopeId};

/// The most passes that one call of `settle_imports` makes. Real crates need three or four.
const PASS_LIMIT: usize = 64;

/// The cached resolution of one import.
#[derive(Default)]
pub struct ImportState {
    /// The last pass in which resolving this import was started.
    pass: Option<usize>,
    /// What the import means in each namespace, indexed by `Namespace as usize`.
    resolutions: Rc<[Resolution; 3]>,
}

impl Index {
    /// Resolves all imports again and again, until a pass changes nothing or the limit is reached.
    pub fn settle_imports(&self) {
        for _ in 0..PASS_LIMIT {
            if !self.is_changed.replace(false) {
                return;
            }
            self.pass.set(self.pass.get() + 1);
            self.imports.indices().for_each(|id| drop(self.import(id)));
        }
    }

    /// Returns what the import's path means in each namespace, indexed by `Namespace as usize`.
    /// Resolves the import and caches the result, unless that was already done in this pass.
    pub fn import(&self, id: ImportId) -> Rc<[Resolution; 3]> {
        let (state, pass) = (&self.imports[id].state, Some(self.pass.get()));
        if std::mem::replace(&mut state.borrow_mut().pass, pass) != pass {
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
        let origin = PathOrigin { scope: import.scope, import: Some(id) };
        let applies = |namespace| match &import.form {
            Form::Glob => namespace == Namespace::Type,
            Form::Named { facets, .. } => facets.iter().any(|(it, _)| *it == namespace),
        };
        let mut resolutions = Namespace::ALL.map(|namespace| match namespace {
            _ if !applies(namespace) => Resolution::default(),
            Namespace::Macro => self.resolve_macro_for(origin, &import.path, import.textual),
            _ => self.resolve_for(origin, &import.path, namespace),
        });
        // If nothing was found, the import names something that the index cannot see, such as an
        // item that a glob brings in from std.
        if resolutions.iter().all(|resolution| resolution.defs.is_empty()) {
            let name = import.path.segments.last().cloned().unwrap_or_default();
            for namespace in Namespace::ALL.into_iter().filter(|&it| applies(it)) {
                resolutions[namespace as usize].defs.push(Def::Outside(name.clone()));
            }
        }
        resolutions
    }

    /// Returns the scopes of the bundled modules and enums that a glob takes names from.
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
