//! Walks expressions, patterns and types, and records the paths and members that they use.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{Expr, QSelf, Stmt};

use super::context::NameList;
use super::{Access, Builder, Function, Namespace, Part, Path, Position, Used};
use crate::names::std_names::{Cue, Operator};
use crate::syntax::trees::name;

impl Builder<'_> {
    /// Records the uses in a path. Segments after `Self`, a type parameter or `<T as Trait>` are
    /// recorded as members, since only types could resolve them. A local variable is not a use.
    fn path(&mut self, qself: Option<&QSelf>, syntax: &syn::Path, namespace: Namespace) {
        syntax.segments.iter().for_each(|segment| self.visit_path_arguments(&segment.arguments));
        let mut path = Path::from(syntax);
        let is_relative = syntax.leading_colon.is_none();
        let (prefix, access) = match (qself, path.segments[0].as_str()) {
            (Some(qself), _) => {
                self.visit_type(&qself.ty);
                (
                    qself.position,
                    if qself.position == 0 { Access::Unknown } else { Access::OnParameter },
                )
            }
            (None, "Self") => (1, self.cx.in_impl.map_or(Access::Unknown, Access::OnSelf)),
            (None, first) if path.segments.len() == 1 && namespace == Namespace::Value => {
                if first != "self" && !self.cx.locals.contains(first) {
                    self.add_use(Used::Path(path, namespace));
                }
                return;
            }
            (None, first) if is_relative && self.cx.type_parameters.contains(first) => {
                (1, Access::OnParameter)
            }
            (None, _) => return self.add_use(Used::Path(path, namespace)),
        };
        for (step, member) in path.segments.split_off(prefix).into_iter().enumerate() {
            self.add_use(Used::Member(member, if step == 0 { access } else { Access::Unknown }));
        }
        if qself.is_some() && prefix > 0 {
            self.add_use(Used::Path(path, Namespace::Type));
        }
    }

    /// If the current node is a function, records `block` as its body, to which later uses belong.
    fn enter_body(&mut self, block: &syn::Block) {
        let site = self.index.layout.of_span(block.brace_token.span.join());
        if let Some(function) = self.index.signatures.get_mut(&self.cx.node) {
            function.body = site.filter(|_| self.cx.is_written());
            self.cx.part = Part::Body;
        }
    }

    /// Runs `walk`, then forgets the local variables that it declared.
    pub fn with_locals(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = self.cx.locals.clone();
        walk(self);
        self.cx.locals = outer;
    }
}

impl Visit<'_> for Builder<'_> {
    fn visit_item(&mut self, item: &syn::Item) {
        self.item(item);
    }

    // `attributed` reads the attributes of items and statements. Other attributes matter only
    // inside an expansion, where the `cfg` flags that they test must be recorded.
    fn visit_attribute(&mut self, attribute: &syn::Attribute) {
        if !self.cx.is_written() {
            self.nested(|this| drop(this.enter_attributes(std::slice::from_ref(attribute))));
        }
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        self.path(None, path, Namespace::Type);
    }

    fn visit_type_path(&mut self, it: &syn::TypePath) {
        self.path(it.qself.as_ref(), &it.path, Namespace::Type);
    }

    fn visit_expr_path(&mut self, it: &syn::ExprPath) {
        self.path(it.qself.as_ref(), &it.path, Namespace::Value);
    }

    fn visit_expr_struct(&mut self, it: &syn::ExprStruct) {
        self.path(it.qself.as_ref(), &it.path, Namespace::Type);
        for field in &it.fields {
            self.attributed(&field.attrs, field, |this, _| this.visit_expr(&field.expr));
        }
        it.rest.iter().for_each(|rest| self.visit_expr(rest));
    }

    fn visit_pat_struct(&mut self, it: &syn::PatStruct) {
        self.path(it.qself.as_ref(), &it.path, Namespace::Type);
        for field in &it.fields {
            self.attributed(&field.attrs, field, |this, _| this.visit_pat(&field.pat));
        }
    }

    fn visit_pat_tuple_struct(&mut self, it: &syn::PatTupleStruct) {
        self.path(it.qself.as_ref(), &it.path, Namespace::Value);
        it.elems.iter().for_each(|pattern| self.visit_pat(pattern));
    }

    fn visit_generic_argument(&mut self, argument: &syn::GenericArgument) {
        // In `Grid<N>`, `N` may be a constant.
        let mut ty = if let syn::GenericArgument::Type(ty) = argument { Some(ty) } else { None };
        while let Some(syn::Type::Group(group)) = ty {
            ty = Some(&group.elem);
        }
        if let Some(syn::Type::Path(syn::TypePath { qself: None, path, .. })) = ty {
            self.add_use(Used::Pattern(Path::from(path)));
        }
        visit::visit_generic_argument(self, argument);
    }

    fn visit_assoc_type(&mut self, binding: &syn::AssocType) {
        self.add_use(Used::Member(name(&binding.ident), Access::OnParameter));
        visit::visit_assoc_type(self, binding);
    }

    fn visit_constraint(&mut self, bound: &syn::Constraint) {
        self.add_use(Used::Member(name(&bound.ident), Access::OnParameter));
        visit::visit_constraint(self, bound);
    }

    fn visit_generics(&mut self, generics: &syn::Generics) {
        generics
            .type_params()
            .for_each(|parameter| self.cx.type_parameters.push(name(&parameter.ident)));
        self.cx.is_generic |= generics.params.len() > generics.lifetimes().count();
        visit::visit_generics(self, generics);
    }

    fn visit_type_impl_trait(&mut self, ty: &syn::TypeImplTrait) {
        self.cx.is_generic = true;
        visit::visit_type_impl_trait(self, ty);
    }

    fn visit_type_trait_object(&mut self, ty: &syn::TypeTraitObject) {
        let traits = self.named_in(&syn::Type::TraitObject(ty.clone()));
        self.index.objects.extend(traits.into_iter().map(|it| (self.cx.node, it)));
        visit::visit_type_trait_object(self, ty);
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        let is_certain = call.args.iter().all(|argument| attributes_of(argument).is_empty());
        let access = if is_certain { Access::Method(call.args.len()) } else { Access::Unknown };
        self.add_use(Used::Member(name(&call.method), access));
        visit::visit_expr_method_call(self, call);
    }

    fn visit_bin_op(&mut self, operator: &syn::BinOp) {
        if let Some(operator) = Operator::of(operator) {
            self.add_use(Used::Cue(Cue::Operator(operator)));
        }
    }

    fn visit_un_op(&mut self, operator: &syn::UnOp) {
        match operator {
            syn::UnOp::Not(_) => self.add_use(Used::Cue(Cue::Operator(Operator::Not))),
            syn::UnOp::Neg(_) => self.add_use(Used::Cue(Cue::Operator(Operator::Neg))),
            _ => {}
        }
    }

    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        let name = name(&pattern.ident);
        self.add_use(Used::Pattern(Path::single(&name, pattern.ident.span())));
        // A variable that a macro made is hygienic, and one under a `cfg` may not exist. Neither is
        // sure to shadow an item.
        if self.cx.is_written() && !self.cx.is_conditional {
            self.cx.locals.push(name);
        }
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_pat_type(&mut self, it: &syn::PatType) {
        self.attributed(&it.attrs, it, |this, _| visit::visit_pat_type(this, it));
    }

    fn visit_signature(&mut self, signature: &syn::Signature) {
        self.cx.is_conditional = false;
        visit::visit_signature(self, signature);
        let is_opaque =
            has_word(signature.output.to_token_stream(), &|word| word == "impl" || word == "!");
        let function = Function {
            body: None,
            is_generic: self.cx.is_generic,
            is_const: signature.constness.is_some(),
            is_opaque: is_opaque || signature.asyncness.is_some(),
        };
        self.index.signatures.insert(self.cx.node, function);
    }

    fn visit_field(&mut self, field: &syn::Field) {
        self.attributed(&field.attrs, field, |this, _| this.visit_type(&field.ty));
    }

    fn visit_block(&mut self, block: &syn::Block) {
        self.nested(|this| {
            this.cx.is_conditional = false;
            if this.cx.part == Part::Header {
                this.enter_body(block);
            }
            if block.stmts.iter().any(|it| {
                matches!(it, Stmt::Item(_) | Stmt::Macro(_) | Stmt::Expr(Expr::Macro(_), _))
            }) {
                this.cx.scope = this.add_scope(this.cx.node, Some(this.module()));
            }
            // An item in this block may shadow an outer variable, so forget the variables.
            if block.stmts.iter().any(|it| matches!(it, Stmt::Item(_))) {
                this.cx.locals = NameList::default();
            }
            block.stmts.iter().for_each(|statement| this.visit_stmt(statement));
        });
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Item(item) => self.item(item),
            Stmt::Macro(it) => self.call_among_statements(&it.attrs, &it.mac, statement),
            Stmt::Expr(Expr::Macro(it), _) => {
                self.call_among_statements(&it.attrs, &it.mac, statement)
            }
            Stmt::Expr(it, _) => {
                self.attributed(attributes_of(it), statement, |this, _| this.visit_expr(it))
            }
            Stmt::Local(it) => self.attributed(&it.attrs, it, |this, _| {
                it.init.iter().for_each(|init| this.visit_local_init(init));
                this.visit_pat(&it.pat);
            }),
        }
    }

    fn visit_expr_let(&mut self, it: &syn::ExprLet) {
        self.visit_expr(&it.expr);
        self.visit_pat(&it.pat);
    }

    fn visit_expr_if(&mut self, it: &syn::ExprIf) {
        self.with_locals(|this| {
            this.visit_expr(&it.cond);
            this.visit_block(&it.then_branch);
        });
        it.else_branch.iter().for_each(|(_, branch)| self.visit_expr(branch));
    }

    fn visit_expr_while(&mut self, it: &syn::ExprWhile) {
        self.with_locals(|this| visit::visit_expr_while(this, it));
    }

    fn visit_expr_for_loop(&mut self, it: &syn::ExprForLoop) {
        self.visit_expr(&it.expr);
        self.with_locals(|this| {
            this.visit_pat(&it.pat);
            this.visit_block(&it.body);
        });
    }

    fn visit_expr_closure(&mut self, it: &syn::ExprClosure) {
        self.with_locals(|this| visit::visit_expr_closure(this, it));
    }

    fn visit_expr_match(&mut self, it: &syn::ExprMatch) {
        let mut ranges = OpenRangeFinder { is_found: false };
        it.arms.iter().for_each(|arm| ranges.visit_pat(&arm.pat));
        let takes_anything = |arm: &syn::Arm| match &arm.pat {
            syn::Pat::Ident(it) => {
                it.subpat.is_none() && !name(&it.ident).starts_with(char::is_uppercase)
            }
            other => matches!(other, syn::Pat::Wild(_)),
        };
        if ranges.is_found && !it.arms.last().is_some_and(takes_anything) {
            let site = self.index.layout.of_span(it.brace_token.span.join());
            self.index.open_ended_matches.extend(site.map(|it| (self.cx.node, it)));
        }
        visit::visit_expr_match(self, it);
    }

    fn visit_arm(&mut self, arm: &syn::Arm) {
        self.attributed(&arm.attrs, arm, |this, _| {
            this.with_locals(|this| visit::visit_arm(this, arm))
        });
    }

    fn visit_expr(&mut self, expression: &Expr) {
        if let Expr::Macro(_) | Expr::Path(_) | Expr::Struct(_) | Expr::If(_) | Expr::ForLoop(_) =
            expression
        {
            attributes_of(expression).iter().for_each(|it| self.visit_attribute(it));
        }
        match expression {
            Expr::Macro(it) => self.call(&it.mac, Position::Expression),
            Expr::Verbatim(tokens) => self.opaque(tokens.clone()),
            _ => visit::visit_expr(self, expression),
        }
    }

    fn visit_pat(&mut self, pattern: &syn::Pat) {
        match pattern {
            syn::Pat::Macro(it) => self.call(&it.mac, Position::Pattern),
            syn::Pat::Verbatim(tokens) => self.opaque(tokens.clone()),
            syn::Pat::Range(range) => {
                if let (syn::RangeLimits::HalfOpen(dots), Some(_)) = (&range.limits, &range.end) {
                    let site = self.index.layout.of_span(dots.spans[0]);
                    self.index.exclusive_ranges.extend(site.map(|it| (self.cx.node, it)));
                }
                visit::visit_pat(self, pattern)
            }
            _ => visit::visit_pat(self, pattern),
        }
    }

    fn visit_type(&mut self, ty: &syn::Type) {
        match ty {
            syn::Type::Macro(it) => self.call(&it.mac, Position::Type),
            syn::Type::Verbatim(tokens) => self.opaque(tokens.clone()),
            _ => visit::visit_type(self, ty),
        }
    }
}

/// Looks for a range pattern with no upper end, such as `60..`.
struct OpenRangeFinder {
    is_found: bool,
}

impl Visit<'_> for OpenRangeFinder {
    fn visit_expr_range(&mut self, range: &syn::ExprRange) {
        self.is_found |= range.end.is_none();
    }

    // Skip expressions: a range in a guard is not a pattern.
    fn visit_expr(&mut self, _: &Expr) {}
}

/// Returns whether `accept` holds for the text of any token, at any depth.
fn has_word(tokens: TokenStream, accept: &impl Fn(&str) -> bool) -> bool {
    tokens.into_iter().any(|tree| match tree {
        TokenTree::Group(group) => has_word(group.stream(), accept),
        other => accept(&other.to_string()),
    })
}

/// Returns an expression's attributes, for the kinds that may have attributes in stable Rust.
fn attributes_of(expression: &Expr) -> &[syn::Attribute] {
    match expression {
        Expr::Array(it) => &it.attrs,
        Expr::Block(it) => &it.attrs,
        Expr::Break(it) => &it.attrs,
        Expr::Call(it) => &it.attrs,
        Expr::Closure(it) => &it.attrs,
        Expr::Continue(it) => &it.attrs,
        Expr::Field(it) => &it.attrs,
        Expr::ForLoop(it) => &it.attrs,
        Expr::If(it) => &it.attrs,
        Expr::Index(it) => &it.attrs,
        Expr::Lit(it) => &it.attrs,
        Expr::Loop(it) => &it.attrs,
        Expr::Macro(it) => &it.attrs,
        Expr::Match(it) => &it.attrs,
        Expr::MethodCall(it) => &it.attrs,
        Expr::Paren(it) => &it.attrs,
        Expr::Path(it) => &it.attrs,
        Expr::Reference(it) => &it.attrs,
        Expr::Return(it) => &it.attrs,
        Expr::Struct(it) => &it.attrs,
        Expr::Try(it) => &it.attrs,
        Expr::Tuple(it) => &it.attrs,
        Expr::Unary(it) => &it.attrs,
        Expr::Unsafe(it) => &it.attrs,
        Expr::While(it) => &it.attrs,
        _ => &[],
    }
}
