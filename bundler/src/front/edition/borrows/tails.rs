//! Respells the last expression of a block, in either direction.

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

/// In any edition, an arm of a `match` drops its temporary values as it ends.
pub(super) fn drop_before_locals(source: &Source, ranges: RewriteRanges) -> Result<Source> {
    rewrite(source, ranges, Order::TemporariesFirst)
}

/// Those of the value that is matched last until the arm has dropped the block's variables.
pub(super) fn drop_after_locals(source: &Source, ranges: RewriteRanges) -> Result<Source> {
    rewrite(source, ranges, Order::LocalsFirst)
}

fn rewrite(source: &Source, ranges: RewriteRanges, order: Order) -> Result<Source> {
    let mut tails = Tails { source, ranges, order, edits: Edits::default() };
    tails.visit_file(&trees::parse(source.text())?);
    source.edited(&tails.edits)
}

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
    /// The block's last expression without its attributes, if it is to be rewritten.
    fn tail(&self, block: &Block) -> Option<Range<usize>> {
        let last = block.stmts.last()?;
        let is_wanted = match last {
            // What a reference points to may have to outlive the block.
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

    /// Statements that drop the variables which the block still owns, in the order that it would.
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

    /// With parentheses for its braces, a block of one expression has no scope of its own.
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

/// Whether this code may do more than borrow the variable.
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

    // In `Grid<{ N }>`, only a lone name may mention a parameter.
    fn visit_generic_argument(&mut self, _: &syn::GenericArgument) {}

    fn visit_macro(&mut self, call: &syn::Macro) {
        macro_code::visit(call, self);
    }
}
