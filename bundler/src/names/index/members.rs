//! Walks traits and impls. Each member gets its own node, so that it can be deleted separately.

use proc_macro2::Ident;
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{Attribute, FnArg, ImplItem, TraitItem, TypeParamBound, WherePredicate};

use super::{Bound, Builder, Impl, Member, Namespace, NodeId, NodeKind, Position, Shape};
use crate::syntax::trees::name;

impl Builder<'_> {
    pub fn trait_item(&mut self, item: &syn::ItemTrait) {
        let node = self.define(&item.ident, &item.vis, NodeKind::Trait, &[Namespace::Type], item);
        self.visit_generics(&item.generics);
        self.cx.is_generic = true;
        item.supertraits.iter().for_each(|bound| self.visit_type_param_bound(bound));
        item.items.iter().for_each(|member| self.trait_member(member, node));
    }

    /// Indexes an impl. Its node is named `Type` or `<Type as Trait>`, for messages.
    pub fn impl_item(&mut self, item: &syn::ItemImpl) {
        // The kind is a placeholder until the header has been walked.
        let node =
            self.add_node(String::new(), item.impl_token.span, NodeKind::Type, self.extent(item));
        self.cx.node = node;
        self.visit_generics(&syn::Generics { where_clause: None, ..item.generics.clone() });
        item.generics
            .where_clause
            .iter()
            .flat_map(|it| &it.predicates)
            .for_each(|it| self.bound(it));
        self.visit_type(&item.self_ty);
        let trait_path = item.trait_.as_ref().map(|(path, _)| path);
        trait_path.inspect(|path| self.visit_path(path));
        let header = Impl {
            of_trait: trait_path.map(|path| self.named(path)),
            self_type: self.named_in(&item.self_ty),
        };
        let last =
            |named: &super::NamedType| named.path.segments.last().cloned().unwrap_or_default();
        let owner = header.self_type.first().map_or("_".into(), last);
        self.index.nodes[node].name = header
            .of_trait
            .as_ref()
            .map_or(owner.clone(), |it| format!("<{owner} as {}>", last(it)));
        self.index.nodes[node].kind = NodeKind::Impl(header);
        self.cx.in_impl = Some(node);
        item.items.iter().for_each(|member| self.impl_member(member, node));
    }

    /// Adds a node for one predicate of an impl's `where` clause, which shaking by types may
    /// remove.
    fn bound(&mut self, predicate: &WherePredicate) {
        let WherePredicate::Type(it) = predicate else { return };
        let traits = it.bounds.iter().filter_map(|bound| match bound {
            TypeParamBound::Trait(it) => Some(self.named(&it.path)),
            _ => None,
        });
        let bound = Bound { subject: self.named_in(&it.bounded_ty), traits: traits.collect() };
        self.nested(|this| {
            this.cx.node = this.add_node(
                "where".into(),
                it.colon_token.span,
                NodeKind::Bound(bound),
                this.written(predicate),
            );
            this.visit_where_predicate(predicate);
        });
    }

    pub fn trait_member(&mut self, item: &TraitItem, of: NodeId) {
        let (attributes, ident, shape) = match item {
            TraitItem::Const(it) => (&it.attrs, &it.ident, Shape::Static),
            TraitItem::Fn(it) => (&it.attrs, &it.sig.ident, shape(&it.sig)),
            TraitItem::Type(it) => (&it.attrs, &it.ident, Shape::Type),
            TraitItem::Macro(it) => return self.member_call(&it.attrs, &it.mac, item, of),
            other => return self.opaque(other.to_token_stream()),
        };
        self.member(attributes, ident, Member { of, shape }, item, |this| {
            visit::visit_trait_item(this, item)
        });
    }

    pub fn impl_member(&mut self, item: &ImplItem, of: NodeId) {
        let (attributes, ident, shape) = match item {
            ImplItem::Const(it) => (&it.attrs, &it.ident, Shape::Static),
            ImplItem::Fn(it) => (&it.attrs, &it.sig.ident, shape(&it.sig)),
            ImplItem::Type(it) => (&it.attrs, &it.ident, Shape::Type),
            ImplItem::Macro(it) => return self.member_call(&it.attrs, &it.mac, item, of),
            other => return self.opaque(other.to_token_stream()),
        };
        self.member(attributes, ident, Member { of, shape }, item, |this| {
            visit::visit_impl_item(this, item)
        });
    }

    /// Adds a node for a member, and runs `walk` inside it, unless a `cfg` switches the member off.
    fn member(
        &mut self,
        attributes: &[Attribute],
        ident: &Ident,
        member: Member,
        whole: &impl ToTokens,
        walk: impl FnOnce(&mut Self),
    ) {
        self.attributed(attributes, whole, |this, attributes| {
            this.nested(|this| {
                this.cx.node = this.add_node(
                    name(ident),
                    ident.span(),
                    NodeKind::Member(member),
                    this.extent(whole),
                );
                this.index.nodes[this.cx.node].is_root = attributes.has_root_attribute();
                this.use_attributes(attributes, whole);
                walk(this);
            });
        });
    }

    /// Queues a macro call that stands among the members of the impl or trait `of`.
    fn member_call(
        &mut self,
        attributes: &[Attribute],
        call: &syn::Macro,
        whole: &impl ToTokens,
        of: NodeId,
    ) {
        self.attributed(attributes, whole, |this, attributes| {
            this.call_among_items(call, attributes, whole, Position::Member(of))
        });
    }
}

fn shape(signature: &syn::Signature) -> Shape {
    // An attribute on a parameter may be a `cfg`, and then the number of parameters is not known.
    let is_certain = signature
        .inputs
        .iter()
        .all(|input| !matches!(input, FnArg::Typed(it) if !it.attrs.is_empty()));
    match signature.receiver() {
        Some(_) => Shape::Method(is_certain.then(|| signature.inputs.len() - 1)),
        None => Shape::Static,
    }
}
