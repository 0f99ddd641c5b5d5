//! Rewrites an `if let` of an older edition for edition 2024.
//!
//! ```text
//! before:  if let A = f() {X} else {Y}
//! after:   match f() { A => {X}, _ => {Y} }
//! ```
//!
//! A `match` keeps the temporaries of `f()` alive while `Y` runs, as the older `if let` did.

use syn::visit::Visit;
use syn::Expr;

use super::branches::braces;
use super::{is_place, IfRewriter, RewriteRanges};
use crate::base::error::Result;
use crate::syntax::edits::Edits;
use crate::syntax::source::Source;
use crate::syntax::{macro_code, trees};

/// Rewrites each `if let` within `ranges` whose condition may have a temporary.
pub(super) fn drop_after_else(source: &Source, ranges: RewriteRanges) -> Result<Source> {
    let mut matches = Matches { text: source.as_str(), ranges, edits: Edits::default() };
    matches.visit_file(&trees::parse(source.text())?);
    source.edited(&matches.edits)
}

struct Matches<'a> {
    text: &'a str,
    ranges: RewriteRanges,
    edits: Edits,
}

impl Matches<'_> {
    /// Returns the `let` condition of an `if` that is to be rewritten, and `None` for any other
    /// `if`.
    fn condition<'n>(&self, node: &'n syn::ExprIf) -> Option<&'n syn::ExprLet> {
        let is_wanted = self.ranges.has(node.if_token.span);
        match &*node.cond {
            Expr::Let(it) if is_wanted && !is_place(&it.expr) => Some(it),
            _ => None,
        }
    }
}

impl IfRewriter for Matches<'_> {
    fn rewrites(&self, node: &syn::ExprIf) -> bool {
        self.condition(node).is_some()
    }

    fn edits(&mut self) -> &mut Edits {
        &mut self.edits
    }
}

impl Visit<'_> for Matches<'_> {
    fn visit_expr_if(&mut self, node: &syn::ExprIf) {
        let Some(condition) = self.condition(node) else {
            self.visit_expr(&node.cond);
            self.visit_block(&node.then_branch);
            return node.else_branch.iter().for_each(|(_, branch)| self.else_branch(branch));
        };
        let head = node.if_token.span.byte_range().start..trees::range(&condition.eq_token).end;
        self.edits.replace(head, "match ");
        self.visit_expr(&condition.expr);
        let (pattern, then) = (&self.text[trees::range(&condition.pat)], braces(&node.then_branch));
        self.edits.insert(then.start, format!("{{ {pattern} => "));
        self.visit_block(&node.then_branch);
        let Some((word, otherwise)) = &node.else_branch else {
            return self.edits.insert(then.end, ", _ => {} }");
        };
        self.edits.replace(word.span.byte_range(), ", _ =>");
        self.visit_expr(otherwise);
        self.edits.insert(trees::range(otherwise).end, " }");
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        macro_code::visit(call, self);
    }
}
