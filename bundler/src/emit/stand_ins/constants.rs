//! Rewrites the calls of stand-in methods that run at compile time.
//!
//! A trait's method cannot be called in a constant or a `const fn`. There, `n.isqrt()` becomes
//! `Const(n).isqrt()`, where `Const` is a wrapper type whose methods are `const fn`s.

use std::collections::BTreeSet;

use syn::visit::{self, Visit};
use syn::Expr;

use crate::emit::Linked;
use crate::syntax::cursor::{contains, Cursor};
use crate::syntax::edits::Edits;
use crate::syntax::source::Source;
use crate::syntax::{macro_code, trees};

/// Whether the program has a `const fn` of this name.
pub fn has_const_fn(linked: &Linked, name: &str) -> bool {
    let is_definition =
        |it: Cursor| it.is(name) && it.follows("fn") && it.previous().follows("const");
    linked.sources().any(|source| contains(source.tokens(), &is_definition))
}

/// Returns the edits that wrap each of `calls` that may run at compile time. A call is given as the
/// offset of its method's name. `module` is the name of the module that holds the stand-ins.
pub fn wrap_calls(source: &Source, calls: &BTreeSet<usize>, module: &str) -> Edits {
    let mut wrapper = Wrapper {
        calls,
        path: format!(" crate::{module}::Const"),
        time: EvaluationTime::Run,
        edits: Edits::default(),
    };
    if !calls.is_empty() {
        // A parse error is ignored here, because the check reports it later.
        trees::parse(source.text()).iter().for_each(|file| wrapper.visit_file(file));
    }
    wrapper.edits
}

/// Whether code may be evaluated at compile time, or only at run time.
#[derive(Clone, Copy, PartialEq)]
enum EvaluationTime {
    Compile,
    Run,
}

struct Wrapper<'a> {
    calls: &'a BTreeSet<usize>,
    /// The path of the type `Const` in the bundle.
    path: String,
    time: EvaluationTime,
    edits: Edits,
}

impl Wrapper<'_> {
    /// Runs `walk` with `self.time` set to `time`.
    fn at(&mut self, time: EvaluationTime, walk: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.time, time);
        walk(self);
        self.time = outer;
    }

    fn in_function(&mut self, signature: &syn::Signature, walk: impl FnOnce(&mut Self)) {
        self.at(
            if signature.constness.is_some() {
                EvaluationTime::Compile
            } else {
                EvaluationTime::Run
            },
            walk,
        );
    }

    fn wraps(&self, name: &syn::Ident) -> bool {
        self.time == EvaluationTime::Compile && self.calls.contains(&trees::range(name).start)
    }

    /// Turns `T::name(first, …)` into `Const::<T>::name(Const(first), …)`.
    fn call_by_path(&mut self, callee: &syn::ExprPath, first: &Expr) {
        let owner = match (&callee.qself, Vec::from_iter(&callee.path.segments).as_slice()) {
            (Some(qself), _) => {
                trees::range(&qself.lt_token).start..trees::range(&qself.gt_token).end
            }
            (None, [.., last, _name]) => trees::range(callee).start..trees::range(last).end,
            (None, _) => return,
        };
        let (open, close) = if callee.qself.is_some() { ("", "") } else { ("<", ">") };
        self.edits.insert(owner.start, format!("{}::{open}", self.path));
        self.edits.insert(owner.end, close);
        self.wrap(first);
    }

    fn wrap(&mut self, number: &Expr) {
        let range = trees::range(number);
        self.edits.insert(range.start, format!("{}(", self.path));
        self.edits.insert(range.end, ")");
    }
}

impl Visit<'_> for Wrapper<'_> {
    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        if self.wraps(&call.method) {
            self.wrap(&call.receiver);
        }
        visit::visit_expr_method_call(self, call);
    }

    fn visit_expr_call(&mut self, call: &syn::ExprCall) {
        if let (Expr::Path(callee), Some(first)) = (&*call.func, call.args.first()) {
            if callee.path.segments.last().is_some_and(|it| self.wraps(&it.ident)) {
                self.call_by_path(callee, first);
            }
        }
        visit::visit_expr_call(self, call);
    }

    // An expression in an item is evaluated at compile time, unless it is in a function's body. A
    // macro may be used anywhere, so its code is taken to run at run time.
    fn visit_item(&mut self, item: &syn::Item) {
        let time = if matches!(item, syn::Item::Macro(_)) {
            EvaluationTime::Run
        } else {
            EvaluationTime::Compile
        };
        self.at(time, |this| visit::visit_item(this, item));
    }

    fn visit_item_fn(&mut self, it: &syn::ItemFn) {
        self.in_function(&it.sig, |this| visit::visit_item_fn(this, it));
    }

    fn visit_impl_item_fn(&mut self, it: &syn::ImplItemFn) {
        self.in_function(&it.sig, |this| visit::visit_impl_item_fn(this, it));
    }

    fn visit_trait_item_fn(&mut self, it: &syn::TraitItemFn) {
        self.in_function(&it.sig, |this| visit::visit_trait_item_fn(this, it));
    }

    fn visit_expr_closure(&mut self, it: &syn::ExprClosure) {
        self.at(EvaluationTime::Run, |this| visit::visit_expr_closure(this, it));
    }

    fn visit_expr_repeat(&mut self, it: &syn::ExprRepeat) {
        self.visit_expr(&it.expr);
        self.at(EvaluationTime::Compile, |this| this.visit_expr(&it.len));
    }

    fn visit_type(&mut self, it: &syn::Type) {
        self.at(EvaluationTime::Compile, |this| visit::visit_type(this, it));
    }

    fn visit_generic_argument(&mut self, it: &syn::GenericArgument) {
        self.at(EvaluationTime::Compile, |this| visit::visit_generic_argument(this, it));
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        macro_code::visit(call, self);
    }
}
