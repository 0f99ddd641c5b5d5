//! A `break` or `continue` that passes through a labelled block needs its loop's label. A macro may
//! hide either of them, so this finds where that can happen.

use proc_macro2::Span;
use syn::visit::{self, Visit};

use super::branches::chain_operators;
use crate::syntax::macro_code;

/// The ways from the visited code to a loop around it.
#[derive(Default)]
pub struct Exits {
    /// Whether it has a `break` or `continue` with no label, outside its own loops.
    pub has_jump: bool,
    /// Whether one of those is in a macro's arguments.
    pub has_jump_in_call: bool,
    /// The `!` of each macro call outside its own loops.
    pub calls: Vec<Span>,
}

impl Visit<'_> for Exits {
    fn visit_expr_break(&mut self, node: &syn::ExprBreak) {
        self.has_jump |= node.label.is_none();
        visit::visit_expr_break(self, node);
    }

    fn visit_expr_continue(&mut self, node: &syn::ExprContinue) {
        self.has_jump |= node.label.is_none();
    }

    fn visit_expr_for_loop(&mut self, node: &syn::ExprForLoop) {
        self.visit_expr(&node.expr);
    }

    fn visit_expr_loop(&mut self, _: &syn::ExprLoop) {}

    fn visit_expr_while(&mut self, _: &syn::ExprWhile) {}

    fn visit_macro(&mut self, call: &syn::Macro) {
        let mut inner = Exits::default();
        macro_code::visit(call, &mut inner);
        self.has_jump |= inner.has_jump;
        self.has_jump_in_call |= inner.has_jump;
        self.calls.push(call.bang_token.span);
        self.calls.extend(inner.calls);
    }
}

/// The exits of all the let chains that become labelled blocks.
#[derive(Default)]
pub struct ChainExits(pub Exits);

impl Visit<'_> for ChainExits {
    fn visit_expr_if(&mut self, node: &syn::ExprIf) {
        if node.else_branch.is_some() && !chain_operators(&node.cond).is_empty() {
            self.0.visit_expr_if(node);
        }
        visit::visit_expr_if(self, node);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        macro_code::visit(call, self);
    }
}
