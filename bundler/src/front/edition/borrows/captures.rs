//! Rewrites a returned `impl Trait` of edition 2024 for an older edition.
//!
//! In 2024 the returned value may borrow from every parameter. Before, its type must mention each
//! lifetime that it uses. A bound on an empty trait mentions a lifetime without promising anything
//! else, and works with any compiler:
//!
//! ```text
//! before:  fn f(v: &[u8]) -> impl Iterator
//! after:   fn f<'__0>(v: &'__0 [u8]) -> impl crate::__Captures<'__0> + Iterator
//! ```

use rustc_hash::FxHashMap;
use syn::visit::{self, Visit};

use super::RewriteRanges;
use crate::base::error::Result;
use crate::syntax::cursor::walk;
use crate::syntax::edits::Edits;
use crate::syntax::source::Source;
use crate::syntax::tokens::TokenKind;
use crate::syntax::{macro_code, trees};

/// The name of the empty trait.
const NAME: &str = "__Captures";

/// Rewrites the functions within `ranges`, and appends the trait's definition if it is needed.
/// `root` is the path of `source`'s root module in the bundle.
pub(super) fn name_lifetimes(source: &Source, ranges: RewriteRanges, root: &str) -> Result<Source> {
    let lifetime_counts = &lifetimes_of_types(source);
    let mut captures = Captures {
        source,
        lifetime_counts,
        ranges,
        root,
        of_impl: Vec::new(),
        edits: Edits::default(),
    };
    captures.visit_file(&trees::parse(source.text())?);
    let mut edits = captures.edits;
    if !edits.is_empty() && !source.as_str().contains(&format!("trait {NAME}")) {
        let definition =
            format!("\npub trait {NAME}<'a> {{}}\nimpl<T: ?Sized> {NAME}<'_> for T {{}}\n");
        edits.insert(source.text().len(), definition);
    }
    source.edited(&edits)
}

/// Returns the number of lifetime parameters of each of this crate's types that has any. A
/// signature may write `Graph` for `Graph<'_>`, and that hidden lifetime needs a name too.
fn lifetimes_of_types(source: &Source) -> FxHashMap<&str, usize> {
    let mut counts = FxHashMap::default();
    walk(source.tokens(), &mut |name| {
        if matches!(name.previous().text(), "struct" | "enum" | "type") && name.precedes("<") {
            let mut count = 0;
            let mut at = name.next().next();
            // The lifetimes come first, and their bounds are lifetimes too.
            while at.has_kind(TokenKind::Lifetime) || matches!(at.text(), "," | ":" | "+") {
                count += usize::from(
                    at.has_kind(TokenKind::Lifetime) && (at.follows("<") || at.follows(",")),
                );
                at = at.next();
            }
            counts.extend((count > 0).then(|| (name.token().name(), count)));
        }
    });
    counts
}

struct Captures<'a> {
    source: &'a Source,
    lifetime_counts: &'a FxHashMap<&'a str, usize>,
    ranges: RewriteRanges,
    root: &'a str,
    /// The lifetime parameters of the enclosing impl.
    of_impl: Vec<String>,
    edits: Edits,
}

impl Captures<'_> {
    /// Rewrites one signature. `lifetimes` holds those of the enclosing impl.
    fn function(
        &mut self,
        signature: &syn::Signature,
        body: &syn::Block,
        mut lifetimes: Vec<String>,
    ) {
        let mut returned = OpaqueTypes(Vec::new());
        returned.visit_return_type(&signature.output);
        let is_done = self.source.as_str()[trees::range(&signature.output)].contains(NAME);
        if returned.0.is_empty() || is_done || !self.ranges.has(body.brace_token.span.open()) {
            return;
        }
        let mut namer = LifetimeNamer {
            lifetime_counts: self.lifetime_counts,
            prefix: "'__",
            names: Vec::new(),
            edits: &mut self.edits,
        };
        signature.inputs.iter().for_each(|input| namer.visit_fn_arg(input));
        lifetimes.extend(namer.declare(&signature.generics, trees::range(&signature.ident).end));
        let bounds: String =
            lifetimes.iter().map(|it| format!("{}::{NAME}<{it}> + ", self.root)).collect();
        for at in returned.0.into_iter().filter(|_| !bounds.is_empty()) {
            self.edits.insert(at, format!(" {bounds}"));
        }
    }
}

impl Visit<'_> for Captures<'_> {
    fn visit_item_fn(&mut self, item: &syn::ItemFn) {
        self.function(&item.sig, &item.block, Vec::new());
        visit::visit_item_fn(self, item);
    }

    fn visit_item_impl(&mut self, item: &syn::ItemImpl) {
        // In an impl of a trait, a returned `impl Trait` captures all lifetimes in every edition.
        if item.trait_.is_some() {
            return;
        }
        let mut header = Edits::default();
        let mut namer = LifetimeNamer {
            lifetime_counts: self.lifetime_counts,
            prefix: "'__impl",
            names: Vec::new(),
            edits: &mut header,
        };
        namer.visit_type(&item.self_ty);
        let lifetimes = namer.declare(&item.generics, item.impl_token.span.byte_range().end);
        let outer =
            (std::mem::replace(&mut self.of_impl, lifetimes), std::mem::take(&mut self.edits));
        visit::visit_item_impl(self, item);
        if !self.edits.is_empty() {
            self.edits.append(header);
        }
        self.of_impl = outer.0;
        self.edits.append(outer.1);
    }

    fn visit_impl_item_fn(&mut self, item: &syn::ImplItemFn) {
        self.function(&item.sig, &item.block, self.of_impl.clone());
        visit::visit_impl_item_fn(self, item);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        macro_code::visit(call, self);
    }
}

/// Collects the offset after the `impl` keyword of each `impl Trait` that has no `use<…>` bound.
struct OpaqueTypes(Vec<usize>);

impl Visit<'_> for OpaqueTypes {
    fn visit_type_impl_trait(&mut self, ty: &syn::TypeImplTrait) {
        if !ty.bounds.iter().any(|it| matches!(it, syn::TypeParamBound::PreciseCapture(_))) {
            self.0.push(ty.impl_token.span.byte_range().end);
        }
        visit::visit_type_impl_trait(self, ty);
    }
}

/// Gives a name to each elided lifetime that it visits.
struct LifetimeNamer<'a> {
    lifetime_counts: &'a FxHashMap<&'a str, usize>,
    prefix: &'a str,
    names: Vec<String>,
    edits: &'a mut Edits,
}

impl LifetimeNamer<'_> {
    fn fresh(&mut self) -> String {
        self.names.push(format!("{}{}", self.prefix, self.names.len()));
        self.names[self.names.len() - 1].clone()
    }

    fn name_reference(&mut self, sign: &syn::Token![&], lifetime: &Option<syn::Lifetime>) {
        if lifetime.is_none() {
            let name = self.fresh();
            self.edits.insert(trees::range(sign).end, name + " ");
        }
    }

    /// Declares the new names in `generics`, or in a new `<…>` at the offset `at` if there is none.
    /// Returns all the lifetime parameters, new and old.
    fn declare(mut self, generics: &syn::Generics, at: usize) -> Vec<String> {
        let list: String = self.names.iter().map(|name| format!("{name}, ")).collect();
        match &generics.lt_token {
            _ if list.is_empty() => {}
            Some(open) => self.edits.insert(trees::range(open).end, list),
            None => self.edits.insert(at, format!("<{list}>")),
        }
        self.names.extend(generics.lifetimes().map(|it| it.lifetime.to_string()));
        self.names
    }
}

impl Visit<'_> for LifetimeNamer<'_> {
    fn visit_receiver(&mut self, receiver: &syn::Receiver) {
        if let syn::ReceiverKind::Reference(sign, lifetime, _) = &receiver.kind {
            self.name_reference(sign, lifetime);
        }
        visit::visit_receiver(self, receiver);
    }

    fn visit_type_reference(&mut self, ty: &syn::TypeReference) {
        self.name_reference(&ty.and_token, &ty.lifetime);
        visit::visit_type_reference(self, ty);
    }

    fn visit_path_segment(&mut self, segment: &syn::PathSegment) {
        let count =
            self.lifetime_counts.get(trees::name(&segment.ident).as_str()).copied().unwrap_or(0);
        let is_lifetime =
            |it: &syn::GenericArgument| matches!(it, syn::GenericArgument::Lifetime(_));
        let mut names = || (0..count).map(|_| self.fresh() + ", ").collect::<String>();
        match &segment.arguments {
            syn::PathArguments::None if count > 0 => {
                let list = format!("<{}>", names().trim_end_matches(", "));
                self.edits.insert(trees::range(segment).end, list);
            }
            syn::PathArguments::AngleBracketed(given)
                if count > 0 && !given.args.iter().any(is_lifetime) =>
            {
                let list = names();
                self.edits.insert(trees::range(&given.lt_token).end, list);
            }
            _ => {}
        }
        visit::visit_path_segment(self, segment);
    }

    fn visit_lifetime(&mut self, lifetime: &syn::Lifetime) {
        if lifetime.ident == "_" {
            let name = self.fresh();
            self.edits.replace(trees::range(lifetime), name);
        }
    }

    // An elided lifetime in `Fn(&T)` or `fn(&T)` belongs to that type, so it is left alone.
    fn visit_parenthesized_generic_arguments(&mut self, _: &syn::ParenthesizedGenericArguments) {}
    fn visit_type_fn_ptr(&mut self, _: &syn::TypeFnPtr) {}
}
