//! Finds the variables and labels in a macro's output.

use std::ops::Range;

use rustc_hash::FxHashSet;
use syn::parse::Parser;
use syn::visit::{self, Visit};

use super::hygiene::MARK;
use crate::names::index::Position;
use crate::syntax::cursor::{cursors, walk, Cursor};
use crate::syntax::tokens::Token;
use crate::syntax::trees;

/// Where variables and labels are in some output, by their first byte.
#[derive(Default)]
pub struct Variables {
    /// The marked names that a pattern or a label binds.
    pub bound: FxHashSet<String>,
    /// The others that are bound, which came from the caller.
    pub bound_by_caller: FxHashSet<String>,
    pub offsets: FxHashSet<usize>,
    /// The places where no such binding is in scope.
    pub unbound: FxHashSet<usize>,
    /// Those in `Point { x }`, where the name is a field's too.
    pub shorthands: FxHashSet<usize>,
    pub in_macros: Vec<Range<usize>>,
    /// The `tt` of `$x:tt`, which only looks like a variable.
    pub specifiers: FxHashSet<usize>,
    /// While walking, the names that are bound here.
    scope: Vec<String>,
    /// While walking the pattern of a plain `let`.
    is_irrefutable: bool,
}

impl Variables {
    pub fn of(output: &str, tokens: &[Token], position: Position) -> Variables {
        let mut variables = Variables::default();
        walk(tokens, &mut |cursor| variables.read_tokens(cursor));
        let parsed = match position {
            Position::Pattern => {
                syn::Pat::parse_multi.parse_str(output).map(|it| variables.visit_pat(&it))
            }
            Position::Type => syn::parse_str(output).map(|it| variables.visit_type(&it)),
            _ => syn::Block::parse_within
                .parse_str(output)
                .map(|all| all.iter().for_each(|it| variables.visit_stmt(it))),
        };
        if parsed.is_err() {
            variables.in_macros.push(0..output.len());
        }
        variables
    }

    /// What can be told without parsing, and so inside macros too.
    fn read_tokens(&mut self, cursor: Cursor) {
        let specifiers = cursor.definition().into_iter().flat_map(|it| it.specifiers());
        self.specifiers.extend(specifiers.map(|it| it.start));
        let parameters = cursor.parameters().into_iter().flat_map(|it| cursors(&it.inner));
        self.offsets.extend(parameters.filter(|it| it.precedes(":")).map(|it| it.token().start));
    }

    fn bind(&mut self, name: String, at: proc_macro2::Span) {
        match name.strip_suffix(MARK) {
            Some(own) => self.bound.insert(own.to_owned()),
            None => self.bound_by_caller.insert(name.clone()),
        };
        self.offsets.insert(at.byte_range().start);
        self.scope.push(name);
    }

    /// What `walk` binds ends with it.
    fn scoped(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = self.scope.len();
        walk(self);
        self.scope.truncate(outer);
    }
}

impl Visit<'_> for Variables {
    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        // A capitalised name is a constant or a variant, unless the pattern has to match.
        if self.is_irrefutable || !pattern.ident.to_string().starts_with(char::is_uppercase) {
            self.bind(pattern.ident.to_string(), pattern.ident.span());
        }
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_local(&mut self, local: &syn::Local) {
        local.init.iter().for_each(|init| self.visit_local_init(init));
        self.is_irrefutable = local.init.as_ref().is_none_or(|init| init.diverge.is_none());
        self.visit_pat(&local.pat);
        self.is_irrefutable = false;
    }

    fn visit_expr_let(&mut self, it: &syn::ExprLet) {
        self.visit_expr(&it.expr);
        self.visit_pat(&it.pat);
    }

    fn visit_expr_for_loop(&mut self, it: &syn::ExprForLoop) {
        self.visit_expr(&it.expr);
        it.label.iter().for_each(|label| self.visit_label(label));
        self.visit_pat(&it.pat);
        self.visit_block(&it.body);
    }

    fn visit_expr_if(&mut self, it: &syn::ExprIf) {
        self.scoped(|this| {
            this.visit_expr(&it.cond);
            this.visit_block(&it.then_branch);
        });
        it.else_branch.iter().for_each(|(_, branch)| self.visit_expr(branch));
    }

    fn visit_block(&mut self, block: &syn::Block) {
        self.scoped(|this| visit::visit_block(this, block));
    }

    fn visit_arm(&mut self, arm: &syn::Arm) {
        self.scoped(|this| visit::visit_arm(this, arm));
    }

    fn visit_item(&mut self, item: &syn::Item) {
        self.scoped(|this| visit::visit_item(this, item));
    }

    fn visit_stmt_macro(&mut self, statement: &syn::StmtMacro) {
        self.visit_macro(&statement.mac);
        // It may declare a variable with any name that it is given.
        let tokens = statement.mac.tokens.to_string();
        self.scope
            .extend(tokens.split(|c: char| c != '_' && !c.is_alphanumeric()).map(String::from));
    }

    fn visit_label(&mut self, label: &syn::Label) {
        self.bind(label.name.to_string(), label.name.apostrophe);
    }

    fn visit_expr(&mut self, expression: &syn::Expr) {
        let place = match expression {
            syn::Expr::Path(it) => it.path.get_ident().map(|name| {
                if !self.scope.contains(&name.to_string()) {
                    self.unbound.insert(name.span().byte_range().start);
                }
                name.span()
            }),
            syn::Expr::Break(syn::ExprBreak { label, .. })
            | syn::Expr::Continue(syn::ExprContinue { label, .. }) => {
                label.as_ref().map(|label| label.apostrophe)
            }
            _ => None,
        };
        self.offsets.extend(place.map(|span| span.byte_range().start));
        match expression {
            syn::Expr::Closure(_) | syn::Expr::ForLoop(_) | syn::Expr::While(_) => {
                self.scoped(|this| visit::visit_expr(this, expression))
            }
            _ => visit::visit_expr(self, expression),
        }
    }

    fn visit_field_value(&mut self, field: &syn::FieldValue) {
        if field.colon_token.is_none() {
            self.shorthands.insert(trees::range(&field.member).start);
        }
        self.visit_expr(&field.expr);
    }

    fn visit_field_pat(&mut self, field: &syn::FieldPat) {
        if field.colon_token.is_none() {
            self.shorthands.insert(trees::range(&field.member).start);
        }
        self.visit_pat(&field.pat);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let is_verbatim = call
            .path
            .segments
            .last()
            .is_some_and(|last| last.ident.to_string().starts_with("stringify"));
        if !is_verbatim {
            self.in_macros.push(call.delimiter.span().join().byte_range());
        }
    }
}
