//! Walks items: adds a node for each item, and binds its name in the current scope.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Fields, ForeignItem, Item};

use super::attributes::Attributes;
use super::context::{Context, NameList};
use super::{
    Builder, Def, Extent, Namespace, NodeId, NodeKind, Part, Position, Referent, Visibility,
};
use crate::syntax::trees::name;

impl Builder<'_> {
    /// Indexes one item and everything in it, unless a `cfg` switches it off.
    pub fn item(&mut self, item: &Item) {
        self.attributed(attributes_of(item), item, |this, attributes| match item {
            Item::Mod(module) => this.module_item(module, attributes),
            Item::Macro(call) => match &call.ident {
                Some(name) => this.macro_definition(name, call, attributes),
                None => this.call_among_items(&call.mac, attributes, item, Position::Item),
            },
            _ => this.nested(|this| {
                (this.cx.type_parameters, this.cx.locals, this.cx.in_impl) =
                    (NameList::default(), NameList::default(), None);
                (this.cx.is_generic, this.cx.part) = (false, Part::Header);
                this.plain_item(item, attributes);
                this.use_attributes(attributes, item);
                this.index.nodes[this.cx.node].is_root |= attributes.has_root_attribute();
            }),
        });
    }

    /// Indexes an item that is neither a module nor a macro. The item's node is left as the current
    /// node, so the caller must restore the context.
    fn plain_item(&mut self, item: &Item, attributes: &Attributes) {
        use Namespace::{Type, Value};
        match item {
            Item::Const(it) => {
                self.define(&it.ident, &it.vis, NodeKind::Value, &[Value], item);
                visit::visit_item_const(self, it);
            }
            Item::Static(it) => {
                self.define(&it.ident, &it.vis, NodeKind::Value, &[Value], item);
                visit::visit_item_static(self, it);
            }
            Item::Fn(it) => {
                self.define(&it.sig.ident, &it.vis, NodeKind::Function, &[Value], item);
                visit::visit_item_fn(self, it);
            }
            Item::Struct(it) => {
                let namespaces = if matches!(it.fields, Fields::Named(_)) {
                    &[Type][..]
                } else {
                    &[Type, Value]
                };
                self.define(&it.ident, &it.vis, NodeKind::Type, namespaces, item);
                visit::visit_item_struct(self, it);
            }
            Item::Union(it) => {
                self.define(&it.ident, &it.vis, NodeKind::Type, &[Type], item);
                visit::visit_item_union(self, it);
            }
            Item::Enum(it) => self.enum_item(it),
            Item::Type(it) => {
                let node = self.define(&it.ident, &it.vis, NodeKind::Type, &[Type], item);
                visit::visit_item_type(self, it);
                self.index.nodes[node].kind = NodeKind::Alias(self.named_in(&it.ty));
            }
            Item::Trait(it) => self.trait_item(it),
            Item::Impl(it) => self.impl_item(it),
            Item::Use(it) => self.use_item(it),
            Item::ExternCrate(it) => self.extern_crate(it, attributes),
            Item::ForeignMod(it) => {
                let kind = NodeKind::Foreign(
                    linked_library(attributes).filter(|_| self.cx.condition.is_none()),
                );
                self.cx.node = self.add_node(
                    "extern".into(),
                    it.abi.extern_token.span,
                    kind,
                    self.extent(item),
                );
                it.items.iter().for_each(|item| self.foreign_item(item));
            }
            other => self.unknown_item(other),
        }
    }

    /// Adds a node for the item `whole`, binds its name, and makes it the current node.
    pub fn define(
        &mut self,
        ident: &Ident,
        visibility: &syn::Visibility,
        kind: NodeKind,
        namespaces: &[Namespace],
        whole: &impl ToTokens,
    ) -> NodeId {
        self.define_at(ident, visibility, kind, namespaces, self.extent(whole))
    }

    /// Does the same as `define`, for an item whose extent is already known.
    fn define_at(
        &mut self,
        ident: &Ident,
        visibility: &syn::Visibility,
        kind: NodeKind,
        namespaces: &[Namespace],
        extent: Extent,
    ) -> NodeId {
        let name = name(ident);
        if matches!(kind, NodeKind::Function) {
            *self.index.functions.entry(name.clone()).or_default() += 1;
        } else if namespaces.contains(&Namespace::Value) {
            self.index.constants.insert(name.clone());
        }
        let node = self.add_node(name.clone(), ident.span(), kind, extent);
        let visibility = self.visibility(visibility);
        for &namespace in namespaces {
            self.bind(self.cx.scope, &name, Referent::Def(namespace, Def::Node(node)), visibility);
        }
        self.cx.node = node;
        node
    }

    /// Indexes a module and its items. A `mod name;` with no body is left only where a macro kept
    /// loading from inlining the file, so the enclosing call is unfolded instead.
    fn module_item(&mut self, module: &syn::ItemMod, attributes: &Attributes) {
        let Some((braces, items)) = &module.content else {
            return self.index.to_unfold.extend(self.cx.outer_call.clone());
        };
        let outer = self.cx.clone();
        let layout = &self.index.layout;
        // Take the range from the first and last tokens, to avoid printing the whole module.
        let visibility = Some(&module.vis).filter(|it| !matches!(it, syn::Visibility::Inherited));
        let first = module
            .attrs
            .first()
            .filter(|it| matches!(it.style, syn::AttrStyle::Outer))
            .map(|it| it.pound_token.span);
        let first = first.or(visibility.map(Spanned::span)).unwrap_or(module.mod_token.span);
        let site = layout.between(first, braces.span.close()).filter(|_| outer.is_written());
        // If the braces are in the call's arguments, the macro passed the body on unchanged, and
        // the body counts as written code.
        let body = layout.of_span(braces.span.join());
        let is_untouched = |it: &super::context::Expansion| {
            body.as_ref().is_some_and(|body| it.call.site.contains(body))
        };

        let end = layout.of_span(braces.span.close()).and_then(|it| it.place(self.crates));
        let is_in_root_file = end.is_none_or(|it| it.path() == self.crates[outer.krate].root_file);

        let scope = self.index.scopes.next_idx();
        let node = self.define_at(
            &module.ident,
            &module.vis,
            NodeKind::Module(scope),
            &[Namespace::Type],
            site.into(),
        );
        self.use_attributes(attributes, module);
        self.add_scope(node, None);
        self.index.scopes[scope].end = Some(braces.span.close());
        self.cx = Context {
            textual: outer.textual,
            condition: outer.condition.clone(),
            expansion: outer.expansion.clone().filter(|it| !is_untouched(it)),
            outer_call: outer.outer_call.clone(),
            is_fixed: outer.is_fixed && (is_in_root_file || !outer.is_written()),
            ..Context::new(outer.krate, scope, node)
        };
        items.iter().for_each(|item| self.item(item));
        let textual =
            if attributes.get("macro_use").is_some() { self.cx.textual } else { outer.textual };
        self.cx = Context { textual, ..outer };
    }

    /// Indexes an enum. It gets a scope that binds its variants, since they can be imported.
    fn enum_item(&mut self, item: &syn::ItemEnum) {
        let scope = self.index.scopes.next_idx();
        let node =
            self.define(&item.ident, &item.vis, NodeKind::Enum(scope), &[Namespace::Type], item);
        self.add_scope(node, Some(self.module()));
        self.visit_generics(&item.generics);
        let visibility = self.visibility(&item.vis);
        for variant in &item.variants {
            self.attributed(&variant.attrs, variant, |this, _| {
                let name = name(&variant.ident);
                let has_value = !matches!(variant.fields, Fields::Named(_));
                for namespace in
                    [Namespace::Type].into_iter().chain(has_value.then_some(Namespace::Value))
                {
                    this.bind(
                        scope,
                        &name,
                        Referent::Def(namespace, Def::Variant(node)),
                        visibility,
                    );
                }
                this.index.constants.insert(name);
                this.visit_variant(variant);
            });
        }
    }

    /// Indexes an item of an `extern` block.
    pub fn foreign_item(&mut self, item: &ForeignItem) {
        let (attributes, ident, visibility) = match item {
            ForeignItem::Fn(it) => (&it.attrs, &it.sig.ident, &it.vis),
            ForeignItem::Static(it) => (&it.attrs, &it.ident, &it.vis),
            ForeignItem::Macro(it) => {
                return self.attributed(&it.attrs, item, |this, attributes| {
                    this.call_among_items(&it.mac, attributes, item, Position::ForeignItem)
                });
            }
            other => return self.nested(|this| this.unknown_item(other)),
        };
        self.attributed(attributes, item, |this, attributes| {
            this.nested(|this| {
                this.define(ident, visibility, NodeKind::Function, &[Namespace::Value], item);
                this.use_attributes(attributes, item);
                visit::visit_foreign_item(this, item);
            });
        });
    }

    /// Indexes an item that syn could not parse and kept as tokens. The item is always kept, and so
    /// is everything that its tokens may name.
    pub fn unknown_item(&mut self, item: &impl ToTokens) {
        self.cx.node =
            self.add_node("an unknown item".into(), item.span(), NodeKind::Call, self.extent(item));
        self.keep_unknown(Position::Item);
        self.opaque(item.to_token_stream());
        // Record its attributes too, since an attribute macro may be what makes the item valid.
        let leading = |input: ParseStream| {
            Ok((input.call(syn::Attribute::parse_outer)?, input.parse::<TokenStream>()?).0)
        };
        let attributes = leading.parse2(item.to_token_stream()).unwrap_or_default();
        self.attributed(&attributes, item, |this, attributes| {
            this.use_attributes(attributes, item)
        });
    }

    /// Converts a visibility that is written in the current module.
    pub fn visibility(&self, visibility: &syn::Visibility) -> Visibility {
        let index = &self.index;
        let mut module = self.module();
        match visibility {
            syn::Visibility::Public(_) => return Visibility::Public,
            syn::Visibility::Inherited => {}
            // The path must name this module or an ancestor, so it is enough to count levels.
            syn::Visibility::Restricted(restricted) => {
                let around: Vec<_> =
                    std::iter::successors(Some(module), |&it| index.parent_module(it)).collect();
                let mut height = 0;
                for segment in &restricted.path.segments {
                    height = match name(&segment.ident).as_str() {
                        "self" => height,
                        "super" => height + 1,
                        word if word == "crate"
                            || crate::syntax::macro_rules::crate_of(word).is_some() =>
                        {
                            around.len() - 1
                        }
                        _ => height.saturating_sub(1),
                    };
                }
                module = around[height.min(around.len() - 1)];
            }
        }
        Visibility::Within(module)
    }
}

/// Returns the name in a `#[link(name = "…")]` attribute.
fn linked_library(attributes: &Attributes) -> Option<String> {
    let arguments =
        super::attributes::split(attributes.get("link")?.require_list().ok()?.tokens.clone());
    let pair = arguments
        .into_iter()
        .flat_map(syn::parse2::<syn::MetaNameValue>)
        .find(|it| it.path.is_ident("name"))?;
    Some(syn::parse2::<syn::LitStr>(pair.value.into_token_stream()).ok()?.value())
}

fn attributes_of(item: &Item) -> &[syn::Attribute] {
    match item {
        Item::Const(it) => &it.attrs,
        Item::Enum(it) => &it.attrs,
        Item::ExternCrate(it) => &it.attrs,
        Item::Fn(it) => &it.attrs,
        Item::ForeignMod(it) => &it.attrs,
        Item::Impl(it) => &it.attrs,
        Item::Macro(it) => &it.attrs,
        Item::Mod(it) => &it.attrs,
        Item::Static(it) => &it.attrs,
        Item::Struct(it) => &it.attrs,
        Item::Trait(it) => &it.attrs,
        Item::Type(it) => &it.attrs,
        Item::Union(it) => &it.attrs,
        Item::Use(it) => &it.attrs,
        _ => &[],
    }
}
