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
    pub places: FxHashSet<usize>,
    /// Those in `Point { x }`, where the name is a field's too.
    pub shorthands: FxHashSet<usize>,
    pub in_macros: Vec<Range<usize>>,
    /// The `tt` of `$x:tt`, which only looks like a variable.
    pub specifiers: FxHashSet<usize>,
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
        self.places.extend(parameters.filter(|it| it.precedes(":")).map(|it| it.token().start));
    }

    fn bind(&mut self, name: String, at: proc_macro2::Span) {
        self.bound.extend(name.strip_suffix(MARK).map(String::from));
        self.places.insert(at.byte_range().start);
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
        self.is_irrefutable = local.init.as_ref().is_none_or(|init| init.diverge.is_none());
        self.visit_pat(&local.pat);
        self.is_irrefutable = false;
        local.init.iter().for_each(|init| self.visit_local_init(init));
    }

    fn visit_label(&mut self, label: &syn::Label) {
        self.bind(label.name.to_string(), label.name.apostrophe);
    }

    fn visit_expr(&mut self, expression: &syn::Expr) {
        let place = match expression {
            syn::Expr::Path(it) => it.path.get_ident().map(|name| name.span()),
            syn::Expr::Break(syn::ExprBreak { label, .. })
            | syn::Expr::Continue(syn::ExprContinue { label, .. }) => {
                label.as_ref().map(|label| label.apostrophe)
            }
            _ => None,
        };
        self.places.extend(place.map(|span| span.byte_range().start));
        visit::visit_expr(self, expression);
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
