//! Keeps the names of dependencies working once they are modules.
//!
//! A path such as `kit::hello` used to find `kit` in the extern prelude. Usually this file adds
//! `use crate::libs::kit;` to the module, which leaves the code as typed and keeps the rules of
//! shadowing. Where an import cannot help, as in `::kit::hello`, it rewrites the path.

use super::{Input, Linker};
use crate::names::index::{
    Extern, ExternCrate, Form, NodeId, NodeKind, Path, ScopeId, Start, Used, Visibility,
};
use crate::names::resolve::{Prelude, Resolution};
use crate::project::crates::{Role, SOLUTION};
use crate::syntax::tokens::identifier;

impl Linker<'_> {
    /// Fixes every live path, import and `extern crate` that refers to another crate.
    pub(super) fn externs(&mut self) {
        let Input { index, liveness, .. } = self.input;
        for it in index.uses.iter().filter(|it| liveness.has_use(it)) {
            match &it.what {
                Used::Path(path, namespace) if path.segments.len() > 1 => {
                    self.path(it.scope, path, &index.resolve(it.scope, path, *namespace));
                }
                Used::Macro(path, textual) => {
                    self.path(it.scope, path, &index.resolve_macro(it.scope, path, *textual))
                }
                _ => {}
            }
        }
        for (id, import) in index.imports.iter_enumerated().filter(|(_, it)| liveness.has(it.node))
        {
            if let NodeKind::ExternCrate(item) = &index.nodes[import.node].kind {
                self.extern_crate(import.node, item);
                continue;
            }
            let resolutions = index.import(id);
            let Some(resolution) = resolutions.iter().find(|it| it.prelude.is_some()) else {
                continue;
            };
            let first = &import.path.segments[0];
            // In `use rand;`, an added import of `rand` would clash.
            let would_clash = index.scopes[import.scope].bindings.contains_key(first);
            // In `pub use rand as random;`, an added private import could not be re-exported.
            let is_reexport = import.is_of_one_name()
                && import.visibility != Visibility::Within(index.scopes[import.scope].module);
            let rename = match import.form {
                Form::Named { is_renamed: false, .. } => format!(" as {}", identifier(first)),
                _ => String::new(),
            };
            match (self.target(import.scope, first, resolution), &import.path.start) {
                (Some(target), Start::Here) if would_clash || is_reexport => {
                    self.replace(index.layout.of_span(import.path.span), target + &rename)
                }
                (Some(target), Start::Global(_)) if !rename.is_empty() => {
                    self.global(import.scope, &import.path, target + &rename, resolution)
                }
                _ => self.path(import.scope, &import.path, resolution),
            }
        }
    }

    /// Fixes one path, if its first segment would no longer resolve.
    fn path(&mut self, scope: ScopeId, path: &Path, resolution: &Resolution) {
        let Some(target) = self.target(scope, &path.segments[0], resolution) else { return };
        match path.start {
            Start::Global(_) => self.global(scope, path, target, resolution),
            _ => self.import(scope, &path.segments[0], &target, resolution),
        }
    }

    /// Replaces the `::name` at the start of a path by `target`.
    fn global(&mut self, scope: ScopeId, path: &Path, target: String, resolution: &Resolution) {
        let Input { crates, index, .. } = self.input;
        let Start::Global(colon) = path.start else { return };
        let both = index.layout.between(colon, path.span).filter(|site| {
            let text = site.text(crates);
            text.and_then(|text| text.strip_prefix("::"))
                .is_some_and(|name| name.trim().trim_start_matches("r#") == path.segments[0])
        });
        if both.is_some() {
            return self.replace(both, format!(" {target}"));
        }
        // The `::` and the name are not next to each other in the text, as in a macro's `::$name`.
        // So only the `::` can be replaced.
        let colons = index.layout.of_span(colon).map(|mut site| {
            site.range.end += 1;
            site
        });
        let bare = target.split(" as ").next().unwrap_or_default();
        match bare.strip_suffix(&path.segments[0]).filter(|parent| parent.ends_with("::")) {
            Some(parent) => self.replace(colons, format!(" {parent}")),
            None => {
                self.replace(colons, " ".into());
                self.import(scope, &path.segments[0], bare, resolution);
            }
        }
    }

    /// Adds `use target as name;` to the module that contains `scope`.
    fn import(&mut self, scope: ScopeId, name: &str, target: &str, resolution: &Resolution) {
        let guard = match &resolution.prelude {
            Some(Prelude::Extern(Extern::Crate(krate)) | Prelude::MacroUse(krate)) => {
                self.crate_paths.cfg_attribute(*krate)
            }
            _ => String::new(),
        };
        let name = identifier(name);
        let rename = if target.ends_with(&format!("::{name}")) {
            String::new()
        } else {
            format!(" as {name}")
        };
        self.add_item(scope, format!("{guard}use {target}{rename};"));
    }

    /// Returns the bundle's path for `name`, the first segment of a path, or `None` if the name
    /// needs no fix. Also records in `self.sysroot` a sysroot crate that must be declared.
    fn target(&mut self, scope: ScopeId, name: &str, resolution: &Resolution) -> Option<String> {
        let Input { crates, index, .. } = self.input;
        let is_in_solution = index.scopes[scope].krate == SOLUTION;
        match resolution.prelude.as_ref()? {
            Prelude::MacroUse(krate) => {
                Some(match resolution.defs.iter().find_map(|def| index.macro_of(def)) {
                    Some(id) => format!("crate::{}", self.export_name(id)),
                    None => format!("{}::{}", self.crate_paths.path(*krate), identifier(name)),
                })
            }
            Prelude::Extern(Extern::Sysroot(_))
                if is_in_solution || matches!(name, "std" | "core") =>
            {
                None
            }
            Prelude::Extern(Extern::Sysroot(real)) if matches!(real.as_str(), "std" | "core") => {
                Some(format!("::{real}"))
            }
            Prelude::Extern(Extern::Sysroot(real)) => {
                self.sysroot.insert(real.clone());
                Some(format!("crate::{}::{real}", self.crate_paths.module))
            }
            Prelude::Extern(Extern::Crate(krate)) => match crates[*krate].role {
                Role::Provided => {
                    (crates[*krate].name != name).then(|| format!("::{}", crates[*krate].name))
                }
                Role::ProcMacro | Role::Unnamed => None,
                _ => Some(self.crate_paths.path(*krate)),
            },
        }
    }

    /// Turns an `extern crate` of a bundled library into a `use`, and removes a `#[macro_use]` that
    /// is no longer allowed there.
    fn extern_crate(&mut self, node: NodeId, item: &ExternCrate) {
        let Input { crates, index, .. } = self.input;
        let node = &index.nodes[node];
        let rename =
            if item.is_renamed { String::new() } else { format!(" as {}", identifier(&node.name)) };
        let words = match item.target {
            Extern::Crate(krate) if crates[krate].role == Role::Provided => {
                format!("extern crate {}{rename}", crates[krate].name)
            }
            Extern::Crate(SOLUTION) => return,
            Extern::Crate(krate) => format!("use {}{rename}", self.crate_paths.path(krate)),
            Extern::Sysroot(_) => String::new(),
        };
        let is_import = words.starts_with("use");
        if !words.is_empty() {
            self.replace(item.words.clone(), words);
        }
        if node.krate != SOLUTION || is_import {
            self.replace(item.macro_use.clone(), "#[allow(unused_imports)]".into());
        }
    }

    /// Returns a `#[macro_use] extern crate` item for each crate that the judge provides and whose
    /// macros a library imports in that way. Rust allows such an item only at the crate's root.
    pub(super) fn provided_macros(&self) -> String {
        let Input { crates, index, liveness, .. } = self.input;
        let users = crates
            .indices()
            .skip(1)
            .filter(|&id| index.root_node(id).is_some_and(|root| liveness.has(root)));
        let sources = users.flat_map(|id| &index.crates[id].macro_use).map(|it| &crates[it.krate]);
        let provided = sources.filter(|krate| krate.role == Role::Provided);
        provided.map(|krate| format!("#[macro_use]\nextern crate {} as _;\n", krate.name)).collect()
    }
}
