//! Rewrites the `if let`s and let chains of edition 2024 for an older edition.
//!
//! ```text
//! before:  if let A = a && b {X} else {Y}
//! after:   'l: { if let A = a { if b { break 'l {X} } }; break 'l {Y}; }
//! ```
//!
//! As in 2024, the condition's temporaries and variables are dropped before `Y` runs. A chain with
//! no `else` simply becomes nested `if`s.

use proc_macro2::Span;
use syn::visit::Visit;
use syn::{BinOp, Expr};

use super::exits::Exits;
use super::{is_place, IfRewriter, RewriteRanges};
use crate::base::error::Result;
use crate::syntax::edits::Edits;
use crate::syntax::source::Source;
use crate::syntax::{macro_code, trees};

/// Rewrites only the let chains, which an older edition or compiler does not accept.
pub fn nest_let_chains(source: &Source) -> Result<Source> {
    drop_before_else(source, RewriteRanges(Vec::new()))
}

/// Rewrites all let chains, and each `if let … else` within `ranges` whose condition may have a
/// temporary.
pub(super) fn drop_before_else(source: &Source, ranges: RewriteRanges) -> Result<Source> {
    let mut branches = Branches {
        text: source.as_str(),
        ranges,
        edits: Edits::default(),
        loops: Vec::new(),
        is_loop_known: false,
    };
    branches.visit_file(&trees::parse(source.text())?);
    source.edited(&branches.edits)
}

struct Branches<'a> {
    text: &'a str,
    ranges: RewriteRanges,
    edits: Edits,
    /// The enclosing loops, innermost last.
    loops: Vec<Loop>,
    /// Whether the last of `loops` is certainly the innermost loop. It is false inside a macro
    /// call, since the macro may wrap its arguments in a loop of its own.
    is_loop_known: bool,
}

struct Loop {
    /// The offset of the loop's keyword.
    start: usize,
    label: Option<String>,
    /// The number of added labelled blocks that are open inside this loop. Rust requires a label on
    /// a `break` or `continue` that leaves such a block.
    blocks: usize,
}

impl Branches<'_> {
    /// Turns each `&&` of a let chain into a nested `if`. Returns the number of braces that this
    /// opens, which the caller must close.
    fn nest_condition(&mut self, condition: &Expr) -> usize {
        self.visit_expr(condition);
        let chain_operators = chain_operators(condition);
        let space = |is_there: bool| if is_there { "" } else { " " };
        for operator in chain_operators.iter().map(trees::range) {
            let before = space(self.text[..operator.start].ends_with(char::is_whitespace));
            let after = space(self.text[operator.end..].starts_with(char::is_whitespace));
            self.edits.replace(operator, format!("{before}{{ if{after}"));
        }
        chain_operators.len()
    }

    /// Rewrites an `if` that has an `else`, as shown at the top of this file.
    fn labelled_block(&mut self, node: &syn::ExprIf, word_else: Span, otherwise: &Expr) {
        let (start, then) = (node.if_token.span.byte_range().start, braces(&node.then_branch));
        let label = format!("'if{start}");
        self.loops.last_mut().into_iter().for_each(|it| it.blocks += 1);
        self.edits.insert(start, format!("{label}: {{ "));
        let opened = self.nest_condition(&node.cond);
        self.edits.insert(then.start, format!("{{ break {label} "));
        self.visit_block(&node.then_branch);
        self.edits.insert(then.end, " }".repeat(opened + 1));
        self.edits.replace(word_else.byte_range(), format!("; break {label}"));
        self.else_branch(otherwise);
        self.edits.insert(trees::range(otherwise).end, "; }");
        self.loops.last_mut().into_iter().for_each(|it| it.blocks -= 1);
    }

    fn in_loop(&mut self, keyword: Span, label: &Option<syn::Label>, walk: impl FnOnce(&mut Self)) {
        let label = label.as_ref().map(|it| it.name.to_string());
        self.loops.push(Loop { start: keyword.byte_range().start, label, blocks: 0 });
        let was_known = std::mem::replace(&mut self.is_loop_known, true);
        walk(self);
        self.is_loop_known = was_known;
        self.loops.pop();
    }

    /// Returns whether the expression will start with a labelled block once it is rewritten.
    fn starts_with_label(&self, expression: &Expr) -> bool {
        match expression {
            Expr::If(it) => self.rewrites(it),
            Expr::Binary(it) => self.starts_with_label(&it.left),
            Expr::Cast(it) => self.starts_with_label(&it.expr),
            Expr::MethodCall(it) => self.starts_with_label(&it.receiver),
            _ => false,
        }
    }

    /// Adds the loop's label to the unlabelled `break` or `continue` at `keyword`, if it leaves an
    /// added block. Labels the loop too if necessary.
    fn name_loop(&mut self, keyword: Span) {
        let Some(around) = self.loops.last_mut().filter(|it| it.blocks > 0) else { return };
        let label = around.label.get_or_insert_with(|| {
            let label = format!("'loop{}", around.start);
            self.edits.insert(around.start, format!("{label}: "));
            label
        });
        self.edits.insert(keyword.byte_range().end, format!(" {label} "));
    }
}

impl IfRewriter for Branches<'_> {
    fn rewrites(&self, node: &syn::ExprIf) -> bool {
        let has_temporary = matches!(&*node.cond, Expr::Let(it) if !is_place(&it.expr));
        let can_name_loops = || {
            let mut exits = Exits::default();
            exits.visit_expr_if(node);
            !exits.has_jump || self.is_loop_known && !exits.has_jump_in_call
        };
        let is_wanted = has_temporary && self.ranges.has(node.if_token.span) && can_name_loops();
        node.else_branch.is_some() && (is_wanted || !chain_operators(&node.cond).is_empty())
    }

    fn edits(&mut self) -> &mut Edits {
        &mut self.edits
    }
}

impl Visit<'_> for Branches<'_> {
    fn visit_expr_if(&mut self, node: &syn::ExprIf) {
        if let (Some((word, otherwise)), true) = (&node.else_branch, self.rewrites(node)) {
            return self.labelled_block(node, word.span, otherwise);
        }
        let opened = self.nest_condition(&node.cond);
        self.visit_block(&node.then_branch);
        self.edits.insert(braces(&node.then_branch).end, " }".repeat(opened));
        node.else_branch.iter().for_each(|(_, branch)| self.else_branch(branch));
    }

    fn visit_expr_while(&mut self, node: &syn::ExprWhile) {
        self.in_loop(node.while_token.span, &node.label, |this| {
            let opened = this.nest_condition(&node.cond);
            this.visit_block(&node.body);
            this.edits.insert(braces(&node.body).end, " else { break } }".repeat(opened));
        });
    }

    fn visit_expr_loop(&mut self, node: &syn::ExprLoop) {
        self.in_loop(node.loop_token.span, &node.label, |this| this.visit_block(&node.body));
    }

    fn visit_expr_for_loop(&mut self, node: &syn::ExprForLoop) {
        self.visit_expr(&node.expr);
        self.in_loop(node.for_token.span, &node.label, |this| this.visit_block(&node.body));
    }

    fn visit_expr_break(&mut self, node: &syn::ExprBreak) {
        if node.label.is_none() {
            self.name_loop(node.break_token.span);
        }
        let Some(value) = &node.expr else { return };
        let range = trees::range(value);
        // After `break`, a block's label would be read as the loop's.
        let (open, close) = if self.starts_with_label(value) { ("(", ")") } else { ("", "") };
        self.edits.insert(range.start, open);
        self.visit_expr(value);
        self.edits.insert(range.end, close);
    }

    fn visit_expr_continue(&mut self, node: &syn::ExprContinue) {
        if node.label.is_none() {
            self.name_loop(node.continue_token.span);
        }
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let was_known = std::mem::take(&mut self.is_loop_known);
        macro_code::visit(call, self);
        self.is_loop_known = was_known;
    }
}

/// Returns the `&&` operators of a let chain, or nothing if the condition has no `let`.
pub(super) fn chain_operators(mut condition: &Expr) -> Vec<&BinOp> {
    let (mut chain_operators, mut has_let) = (Vec::new(), false);
    while let Expr::Binary(syn::ExprBinary { left, op: op @ BinOp::And(_), right, .. }) = condition
    {
        chain_operators.push(op);
        has_let |= matches!(**left, Expr::Let(_)) || matches!(**right, Expr::Let(_));
        condition = left;
    }
    if has_let {
        chain_operators
    } else {
        Vec::new()
    }
}

pub(super) fn braces(block: &syn::Block) -> std::ops::Range<usize> {
    block.brace_token.span.join().byte_range()
}
