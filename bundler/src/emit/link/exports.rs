//! `#[macro_export]` lands at the bundle's root, so each such macro of a library gets a unique
//! name, and its library re-exports it under its own.

use std::collections::BTreeMap;

use super::{Input, Linker};
use crate::names::index::{Form, MacroId, Namespace, Path, ScopeId, Start, Used};
use crate::project::crates::{CrateId, SOLUTION};
use crate::syntax::tokens::identifier;

impl Linker<'_> {
    pub(super) fn exports(&mut self) {
        let Input { index, liveness, .. } = self.input;
        // A macro may be defined once for each platform.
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

    /// One that only textual scope reaches is simply not exported.
    fn is_renamed(&self, id: MacroId) -> bool {
        let Input { index, liveness, .. } = self.input;
        let definition = &index.macros[id];
        index.nodes[definition.node].krate != SOLUTION
            && definition.export.as_ref().is_some_and(|it| liveness.has(it.facet))
    }

    /// The old name is no longer in textual scope.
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

    /// The new name of each macro that `krate` exports, by its old one.
    pub(super) fn renamed_exports(&self, krate: CrateId) -> BTreeMap<String, String> {
        let index = self.input.index;
        let node = |id: MacroId| &index.nodes[index.macros[id].node];
        let renamed =
            index.macros.indices().filter(|&id| node(id).krate == krate && self.is_renamed(id));
        renamed.map(|id| (node(id).name.clone(), self.export_name(id))).collect()
    }

    fn textual_call(&mut self, scope: ScopeId, path: &Path, id: MacroId) {
        let Input { index, liveness, .. } = self.input;
        let site = index.layout.of_span(path.span);
        // The body of an exported macro also serves callers for whom the name means something else.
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
