//! Rewrites the last expression of a block, its "tail", across edition 2024.
//!
//! Edition 2024 drops the tail's temporaries before the block's variables. Older editions drop them
//! after.
//!
//! ```text
//! before:             { let a = A; tail() }
//! after, from 2024:   { let a = A; match () { () => { tail() } } }
//! after, to 2024:     { let a = A; match (tail()) { __tail => { { a }; __tail } } }
//! ```

use std::ops::Range;

use syn::visit::{self, Visit};
use syn::{Block, Expr, Pat, Stmt};

use super::branches::braces;
use super::{has_temporary, may_leave_temporary, RewriteRanges};
use crate::base::error::Result;
use crate::syntax::cursor::{cursors, Cursor};
use crate::syntax::edits::Edits;
use crate::syntax::source::Source;
use crate::syntax::tokens::{list, Token};
use crate::syntax::{macro_code, trees};

/// Keeps the order of 2024 in an older edition. It moves the tail into a `match` arm, because an
/// arm drops its temporaries when it ends, in every edition.
pub(super) fn drop_before_locals(source: &Source, ranges: RewriteRanges) -> Result<Source> {
    rewrite(source, ranges, Order::TemporariesFirst)
}

/// Keeps the older order in 2024. It matches on the tail, whose temporaries then live until the
/// `match` ends, and drops the block's variables inside the arm.
pub(super) fn drop_after_locals(source: &Source, ranges: RewriteRanges) -> Result<Source> {
    rewrite(source, ranges, Order::LocalsFirst)
}

fn rewrite(source: &Source, ranges: RewriteRanges, order: Order) -> Result<Source> {
    let mut tails = Tails { source, ranges, order, edits: Edits::default() };
    tails.visit_file(&trees::parse(source.text())?);
    source.edited(&tails.edits)
}

/// The order of drops to preserve.
#[derive(PartialEq)]
enum Order {
    TemporariesFirst,
    LocalsFirst,
}

struct Tails<'a> {
    source: &'a Source,
    ranges: RewriteRanges,
    order: Order,
    edits: Edits,
}

impl<'a> Tails<'a> {
    /// Returns the range of the block's last expression without its attributes, if it is to be
    /// rewritten.
    fn tail(&self, block: &Block) -> Option<Range<usize>> {
        let last = block.stmts.last()?;
        let is_wanted = match last {
            // In a tail such as `&f()`, the temporary may have to outlive the block.
            Stmt::Expr(Expr::Reference(_), _) => false,
            Stmt::Expr(expression, None) => has_temporary(expression),
            Stmt::Macro(call) => call.semi_token.is_none() && may_leave_temporary(&call.mac),
            _ => false,
        };
        if !is_wanted || !self.ranges.has(block.brace_token.span.open()) {
            return None;
        }
        let range = trees::range(last);
        let attributes = self.cursor(range.start)?.attributes_from();
        Some(attributes.last().map_or(range.start, |it| it.range.end)..range.end)
    }

    /// Returns statements that drop the block's variables in reverse order of declaration. It
    /// covers only plain `let name` variables that do not seem to be moved.
    fn drops(&self, block: &Block) -> String {
        let mut drops = String::new();
        for statement in block.stmts.iter().rev() {
            let Stmt::Local(local) = statement else { continue };
            let pattern = if let Pat::Type(typed) = &local.pat { &*typed.pat } else { &local.pat };
            let (Pat::Ident(binding), Some(end)) =
                (pattern, self.cursor(trees::range(&local.semi_token).start))
            else {
                continue;
            };
            let name = binding.ident.to_string();
            if local.attrs.is_empty() && !may_move(&name, &end.tokens[end.at..]) {
                drops += &format!("{{ {name} }}; ");
            }
        }
        drops
    }

    fn cursor(&self, byte: usize) -> Option<Cursor<'a, 'a>> {
        Cursor::at_byte(self.source.tokens(), byte)
    }

    /// Turns the operand `{ tail }` into `(tail)` when moving to 2024. Parentheses are not a scope,
    /// so the temporaries live to the end of the enclosing statement, as they did before.
    fn replace_braces(&mut self, expression: &Expr) {
        let Expr::Block(syn::ExprBlock { block, label: None, .. }) = expression else { return };
        if self.order == Order::LocalsFirst && block.stmts.len() == 1 && self.tail(block).is_some()
        {
            let Range { start, end } = braces(block);
            self.edits.replace(start..start + 1, "(");
            self.edits.replace(end - 1..end, ")");
        }
    }
}

/// Guesses from tokens whether `code` may move the variable `name`, and not only borrow it.
fn may_move(name: &str, code: &[Token]) -> bool {
    const FORMATTERS: [&str; 7] =
        ["write", "writeln", "print", "println", "eprint", "eprintln", "format"];
    cursors(code).any(|it| {
        let inner = &it.token().inner;
        if it.call_of_group().is_some_and(|call| FORMATTERS.contains(&call.name)) {
            let is_alone = |argument: &[Token]| matches!(argument, [only] if only.text == name);
            return list(inner).any(|argument| !is_alone(argument) && may_move(name, argument));
        }
        let is_borrowed = matches!(it.previous().text(), "&" | "*" | "." | "mut")
            || it.next().text().starts_with(['.', '[']);
        it.is(name) && !is_borrowed || may_move(name, inner)
    })
}

impl Visit<'_> for Tails<'_> {
    fn visit_block(&mut self, block: &Block) {
        let Some(tail) = self.tail(block) else { return visit::visit_block(self, block) };
        let (open, close) = match (&self.order, self.drops(block)) {
            (Order::TemporariesFirst, _) => ("match () { () => { ", " } }".to_owned()),
            (Order::LocalsFirst, drops) if drops.is_empty() => ("", drops),
            (Order::LocalsFirst, drops) => {
                ("match (", format!(") {{ __tail => {{ {drops}__tail }} }}"))
            }
        };
        self.edits.insert(tail.start, open);
        visit::visit_block(self, block);
        self.edits.insert(tail.end, close);
    }

    fn visit_expr(&mut self, expression: &Expr) {
        match expression {
            Expr::Call(it) => it.args.iter().for_each(|it| self.replace_braces(it)),
            Expr::MethodCall(it) => {
                it.args.iter().chain([&*it.receiver]).for_each(|it| self.replace_braces(it))
            }
            Expr::Binary(it) => {
                [&it.left, &it.right].into_iter().for_each(|it| self.replace_braces(it))
            }
            Expr::Tuple(it) => it.elems.iter().for_each(|it| self.replace_braces(it)),
            _ => {}
        }
        visit::visit_expr(self, expression);
    }

    // Const arguments are skipped: in `Grid<{ N }>`, a generic parameter must stand alone.
    fn visit_generic_argument(&mut self, _: &syn::GenericArgument) {}

    fn visit_macro(&mut self, call: &syn::Macro) {
        macro_code::visit(call, self);
    }
}
