//! Finds the variables and labels in a macro's output, so that `hygiene.rs` can rename them.

use std::ops::Range;

use rustc_hash::FxHashSet;
use syn::parse::Parser;
use syn::visit::{self, Visit};

use super::hygiene::MARK;
use crate::names::index::Position;
use crate::syntax::cursor::{cursors, walk, Cursor};
use crate::syntax::tokens::Token;
use crate::syntax::trees;

/// The variables and labels of one output. Every `usize` is the offset at which a word starts.
#[derive(Default)]
pub struct Variables {
    /// The names that a pattern or a label binds and that the macro itself wrote, without `MARK`.
    pub bound: FxHashSet<String>,
    /// The names that a pattern or a label binds and that the caller passed in.
    pub bound_by_caller: FxHashSet<String>,
    /// Every place where a variable or a label may be bound or used.
    pub offsets: FxHashSet<usize>,
    /// The uses at which no binding from this output is in scope.
    pub unbound: FxHashSet<usize>,
    /// The field shorthands, as in `Point { x }`, where the name is also the field's.
    pub shorthands: FxHashSet<usize>,
    /// The ranges that could not be parsed: the arguments of macro calls, or else the whole output.
    pub in_macros: Vec<Range<usize>>,
    /// The fragment specifiers, such as the `tt` of `$x:tt`, which only look like variables.
    pub specifiers: FxHashSet<usize>,
    /// The names that are in scope at the current point of the walk.
    scope: Vec<String>,
    /// Whether the walk is in the pattern of a `let` that has no `else`.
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

    /// Records fragment specifiers and function parameters. They can be found without parsing, and
    /// so inside macro calls too.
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

    /// Runs `walk`, then takes the names that it bound out of scope.
    fn scoped(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = self.scope.len();
        walk(self);
        self.scope.truncate(outer);
    }
}

impl Visit<'_> for Variables {
    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        // A capitalised name is taken for a constant or a variant, except in an irrefutable
        // pattern.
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
        // A macro in statement position may declare a variable with any name in its arguments.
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
