//! Walks `use` and `extern crate` items. Each imported name or glob gets its own node, so that it
//! can be deleted from a list separately.

use proc_macro2::{Ident, Span};
use quote::ToTokens;
use syn::UseTree;

use super::attributes::{split, Attributes};
use super::{
    Builder, Extern, ExternCrate, Form, Import, MacroUse, Namespace, NodeId, NodeKind, Path,
    Referent, Site, Start, Visibility,
};
use crate::syntax::trees::name;

impl From<&syn::Path> for Path {
    fn from(path: &syn::Path) -> Path {
        let mut result = Path::empty(path.leading_colon);
        path.segments.iter().for_each(|segment| result.push(&segment.ident));
        result
    }
}

impl Path {
    /// Returns a path of one segment.
    pub fn single(name: &str, span: Span) -> Path {
        Path { start: Start::Here, segments: vec![name.to_owned()], span }
    }

    /// Returns a path with no segments yet. `colons` is its leading `::`, if it has one.
    pub fn empty(colons: Option<syn::Token![::]>) -> Path {
        let start = colons.map_or(Start::Here, |colons| Start::Global(colons.spans[0]));
        Path { start, segments: Vec::new(), span: Span::call_site() }
    }

    pub fn push(&mut self, ident: &Ident) {
        if self.segments.is_empty() {
            self.span = ident.span();
        }
        self.segments.push(name(ident));
    }
}

impl Import {
    /// Returns whether this is `use name` or `use name as other`, which may import a whole crate.
    pub fn is_of_one_name(&self) -> bool {
        matches!(self.form, Form::Named { .. }) && self.path.segments.len() == 1
    }
}

impl Builder<'_> {
    pub fn use_item(&mut self, item: &syn::ItemUse) {
        self.cx.node =
            self.add_node(String::new(), item.use_token.span, NodeKind::UseTree, self.extent(item));
        self.use_tree(
            &item.tree,
            Path::empty(item.leading_colon),
            self.visibility(&item.vis),
            None,
        );
    }

    /// Adds the imports in `tree`, which follows the prefix `path`. `site` is the text to delete
    /// with them: the entry of the innermost braced list around `tree`, if there is such a list.
    fn use_tree(
        &mut self,
        tree: &UseTree,
        mut path: Path,
        visibility: Visibility,
        site: Option<Site>,
    ) {
        let (last, rename) = match tree {
            UseTree::Path(step) => {
                path.push(&step.ident);
                return self.use_tree(&step.tree, path, visibility, site);
            }
            UseTree::Group(list) => {
                return self.nested(|this| {
                    this.cx.node = this.add_node(String::new(), path.span, NodeKind::UseTree, site);
                    for entry in &list.items {
                        this.use_tree(entry, path.clone(), visibility, this.written(entry));
                    }
                });
            }
            UseTree::Glob(glob) => {
                let id = self.index.imports.next_idx();
                let node = self.add_node(
                    format!("{}::*", path.segments.join("::")),
                    glob.star_token.span,
                    NodeKind::Import(id),
                    site,
                );
                self.add_import(node, path, Form::Glob, visibility);
                self.index.is_changed.set(true);
                return self.index.scopes[self.cx.scope].globs.push(id);
            }
            UseTree::Name(it) => (&it.ident, None),
            UseTree::Rename(it) => (&it.ident, Some(name(&it.rename))),
        };
        let is_module = last == "self" && !path.segments.is_empty();
        if !is_module {
            path.push(last);
        }
        self.index.constants.extend(rename.clone());
        let is_renamed = rename.is_some() || is_module || path.segments.len() > 1;
        let bound = rename.or(path.segments.last().cloned()).unwrap_or_default();
        let node = self.add_node(
            bound,
            last.span(),
            NodeKind::Import(self.index.imports.next_idx()),
            site,
        );
        let namespaces = if is_module { &Namespace::ALL[..1] } else { &Namespace::ALL };
        let facets =
            namespaces.iter().map(|&namespace| (namespace, self.add_facet(node))).collect();
        self.add_import(node, path, Form::Named { facets, is_renamed }, visibility);
    }

    fn add_import(&mut self, node: NodeId, path: Path, form: Form, visibility: Visibility) {
        self.unfold_if_crate_is_passed(&path);
        let (scope, textual) = (self.cx.scope, self.cx.textual);
        if let Form::Named { .. } = form {
            let name = self.index.nodes[node].name.clone();
            self.bind(scope, &name, Referent::Import(self.index.imports.next_idx()), visibility);
        }
        let import =
            Import { scope, node, path, form, visibility, textual, state: Default::default() };
        self.unfold_if_crate_is_imported(&import);
        self.index.imports.push(import);
    }

    /// Indexes an `extern crate` as an import. In a crate's root module it also adds the name to
    /// the extern prelude.
    pub fn extern_crate(&mut self, item: &syn::ItemExternCrate, attributes: &Attributes) {
        let (krate, original) = (self.cx.krate, name(&item.ident));
        let target = match self.crates[krate].dependency(&original) {
            _ if original == "self" => Extern::Crate(krate),
            Some(dependency) => Extern::Crate(dependency.target),
            None => Extern::Sysroot(original.clone()),
        };
        let bound = item.rename.as_ref().map_or(original, |(_, rename)| name(rename));
        let macro_use = attributes.get("macro_use");
        let is_at_root = self.index.crates[krate].root == Some(self.cx.scope);
        let names = &mut self.index.crates[krate];
        if is_at_root {
            names.externs.insert(bound.clone(), target.clone());
        }
        if let (Some(meta), Extern::Crate(krate)) = (macro_use, &target) {
            let only = meta
                .require_list()
                .ok()
                .map(|list| split(list.tokens.clone()).iter().map(ToString::to_string).collect());
            names.macro_use.push(MacroUse { krate: *krate, only });
        }
        let layout = &self.index.layout;
        let is_macro_use = |attribute: &&syn::Attribute| {
            attribute.to_token_stream().to_string().contains("macro_use")
        };
        let details = ExternCrate {
            target: target.clone(),
            words: layout.between(item.extern_token.span, item.ident.span()),
            is_renamed: item.rename.is_some(),
            macro_use: macro_use
                .and(item.attrs.iter().rfind(is_macro_use))
                .and_then(|it| layout.of_node(it)),
        };
        let node = self.add_node(
            bound,
            item.ident.span(),
            NodeKind::ExternCrate(details),
            self.extent(item),
        );
        let form =
            Form::Named { facets: vec![(Namespace::Type, self.add_facet(node))], is_renamed: true };
        let path = Path {
            start: Start::Extern(target),
            ..Path::single(&name(&item.ident), item.ident.span())
        };
        self.add_import(node, path, form, self.visibility(&item.vis));
        self.cx.node = node;
    }
}
