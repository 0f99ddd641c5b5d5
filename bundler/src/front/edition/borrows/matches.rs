//! Respells an older `if let` for edition 2024, as the `match` that it meant.

use syn::visit::{self, Visit};
use syn::Expr;

use super::branches::braces;
use super::{is_place, Reach};
use crate::base::error::Result;
use crate::syntax::edits::Edits;
use crate::syntax::source::Source;
use crate::syntax::{macro_code, trees};

pub(super) fn drop_after_else(source: &Source, reach: Reach) -> Result<Source> {
    let mut matches = Matches { text: source.as_str(), reach, edits: Edits::default() };
    matches.visit_file(&trees::parse(source.text())?);
    source.edited(&matches.edits)
}

struct Matches<'a> {
    text: &'a str,
    reach: Reach,
    edits: Edits,
}

impl Matches<'_> {
    fn condition<'n>(&self, node: &'n syn::ExprIf) -> Option<&'n syn::ExprLet> {
        let is_wanted = node.else_branch.is_some() && self.reach.has(node.if_token.span);
        match &*node.cond {
            Expr::Let(it) if is_wanted && !is_place(&it.expr) => Some(it),
            _ => None,
        }
    }
}

impl Visit<'_> for Matches<'_> {
    fn visit_expr_if(&mut self, node: &syn::ExprIf) {
        let Some((word_else, otherwise)) = &node.else_branch else {
            return visit::visit_expr_if(self, node);
        };
        let (open, close) = if let Some(condition) = self.condition(node) {
            let head = node.if_token.span.byte_range().start..trees::range(&condition.eq_token).end;
            self.edits.replace(head, "match ");
            self.visit_expr(&condition.expr);
            let pattern = &self.text[trees::range(&condition.pat)];
            self.edits.insert(braces(&node.then_branch).start, format!("{{ {pattern} => "));
            self.edits.replace(word_else.span.byte_range(), ", _ =>");
            ("", " }")
        } else {
            self.visit_expr(&node.cond);
            // A `match` cannot follow `else`.
            match &**otherwise {
                Expr::If(next) if self.condition(next).is_some() => ("{ ", " }"),
                _ => ("", ""),
            }
        };
        self.visit_block(&node.then_branch);
        let range = trees::range(otherwise);
        self.edits.insert(range.start, open);
        self.visit_expr(otherwise);
        self.edits.insert(range.end, close);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        macro_code::visit(call, self);
    }
}
