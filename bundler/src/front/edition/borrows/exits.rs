//! Finds the `break`s and `continue`s that leave a piece of code.
//!
//! `branches.rs` wraps an `if` in a labelled block, and a jump out of that block must name its
//! loop. A macro can hide the jump or the loop, so macro calls are recorded too.

use proc_macro2::Span;
use syn::visit::{self, Visit};

use super::branches::chain_operators;
use crate::syntax::macro_code;

/// The ways in which the visited code may jump to an enclosing loop.
#[derive(Default)]
pub struct Exits {
    /// Whether the code has an unlabelled `break` or `continue` outside its own loops.
    pub has_jump: bool,
    /// Whether an unlabelled `break` or `continue` outside the code's own loops is in the arguments
    /// of a macro call.
    pub has_jump_in_call: bool,
    /// The `!` of each macro call outside the code's own loops.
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

/// Collects the exits of every let chain that has an `else`, and so becomes a labelled block.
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
