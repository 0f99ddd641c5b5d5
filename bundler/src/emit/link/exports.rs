//! Renames the libraries' `#[macro_export]` macros.
//!
//! An exported macro lives at the root of its crate, which is now the root of the whole bundle,
//! where two libraries' macros could clash. So each gets a unique name, and its library re-exports
//! it under the original name:
//!
//! ```text
//! before:  #[macro_export] macro_rules! input { … }
//! after:   #[macro_export] macro_rules! _0_input { … }  pub use crate::_0_input as input;
//! ```

use std::collections::BTreeMap;

use super::{Input, Linker};
use crate::names::index::{Form, MacroId, Namespace, Path, ScopeId, Start, Used};
use crate::project::crates::{CrateId, SOLUTION};
use crate::syntax::tokens::identifier;

impl Linker<'_> {
    /// Renames and re-exports each live exported macro, and updates the code that uses it.
    pub(super) fn exports(&mut self) {
        let Input { index, liveness, .. } = self.input;
        // A macro may be defined once for each platform, so collect the `cfg`s of all its
        // definitions.
        let mut conditions: BTreeMap<_, Vec<&str>> = BTreeMap::new();
        for (id, definition) in index.macros.iter_enumerated() {
            let node = &index.nodes[definition.node];
            let Some(export) = definition
                .export
                .as_ref()
                .filter(|_| node.krate != SOLUTION && liveness.has(definition.node))
            else {
                continue;
            };
            if !self.is_renamed(id) {
                self.replace(export.attribute.clone(), "allow(unused_macros)".into());
                continue;
            }
            self.replace(index.layout.of_span(node.span), self.export_name(id));
            conditions
                .entry((node.krate, &node.name))
                .or_default()
                .push(export.condition.as_deref().unwrap_or("all()"));
        }
        for ((krate, name), conditions) in conditions {
            let guard = if conditions.contains(&"all()") {
                String::new()
            } else {
                format!("#[cfg(any({}))] ", conditions.join(", "))
            };
            let item = format!(
                "{guard}pub use crate::{} as {};",
                self.crate_paths.export(krate, name),
                identifier(name)
            );
            index.crates[krate].root.into_iter().for_each(|root| self.add_item(root, item.clone()));
        }
        self.textual_uses();
    }

    pub(super) fn export_name(&self, id: MacroId) -> String {
        let node = &self.input.index.nodes[self.input.index.macros[id].node];
        self.crate_paths.export(node.krate, &node.name)
    }

    /// Returns whether the macro is a library's export that live code reaches by path. A macro that
    /// is reached only through textual scope keeps its name, and loses its `#[macro_export]`.
    fn is_renamed(&self, id: MacroId) -> bool {
        let Input { index, liveness, .. } = self.input;
        let definition = &index.macros[id];
        index.nodes[definition.node].krate != SOLUTION
            && definition.export.as_ref().is_some_and(|it| liveness.has(it.facet))
    }

    /// Updates the calls and imports that found a renamed macro through textual scope, where its
    /// old name no longer exists.
    fn textual_uses(&mut self) {
        let Input { index, liveness, .. } = self.input;
        for it in index.uses.iter().filter(|it| liveness.has_use(it)) {
            let Used::Macro(path, textual) = &it.what else { continue };
            let found = index.resolve_macro(it.scope, path, *textual);
            let mut macros = found.defs.iter().filter_map(|def| index.macro_of(def));
            if let Some(id) = macros
                .find(|&id| self.is_renamed(id) && found.route.contains(&index.macros[id].textual))
            {
                self.textual_call(it.scope, path, id);
            }
        }
        for (id, import) in index.imports.iter_enumerated().filter(|(_, it)| liveness.has(it.node))
        {
            let (Form::Named { is_renamed, .. }, Start::Here, [name]) =
                (&import.form, &import.path.start, &import.path.segments[..])
            else {
                continue;
            };
            let found = &index.import(id)[Namespace::Macro as usize];
            if let Some(id) = found
                .defs
                .iter()
                .filter_map(|def| index.macro_of(def))
                .find(|&id| found.prelude.is_none() && self.is_renamed(id))
            {
                let rename =
                    if *is_renamed { String::new() } else { format!(" as {}", identifier(name)) };
                self.replace(
                    index.layout.of_span(import.path.span),
                    format!("crate::{}{rename}", self.export_name(id)),
                );
            }
        }
    }

    /// Returns a map from the old name to the new name of each renamed macro of `krate`.
    pub(super) fn renamed_exports(&self, krate: CrateId) -> BTreeMap<String, String> {
        let index = self.input.index;
        let node = |id: MacroId| &index.nodes[index.macros[id].node];
        let renamed =
            index.macros.indices().filter(|&id| node(id).krate == krate && self.is_renamed(id));
        renamed.map(|id| (node(id).name.clone(), self.export_name(id))).collect()
    }

    /// Makes one call by bare name reach the renamed macro `id`, by renaming the call or by
    /// importing the macro under its old name.
    fn textual_call(&mut self, scope: ScopeId, path: &Path, id: MacroId) {
        let Input { index, liveness, .. } = self.input;
        let site = index.layout.of_span(path.span);
        // A call in the body of an exported macro is not renamed, because the name may mean
        // something else to that macro's other callers.
        let exported =
            index.macros.iter().filter(|it| it.export.is_some()).map(|it| &index.nodes[it.node]);
        let mut bodies = exported.filter_map(|node| node.site());
        if !bodies.any(|body| site.as_ref().is_some_and(|site| body.contains(site))) {
            return self.replace(site, self.export_name(id));
        }
        let by_path = index.resolve(scope, path, Namespace::Macro);
        if by_path.defs.is_empty() || !by_path.route.iter().all(|&node| liveness.has(node)) {
            self.add_item(
                scope,
                format!(
                    "use crate::{} as {};",
                    self.export_name(id),
                    identifier(&path.segments[0])
                ),
            );
        }
    }
}
