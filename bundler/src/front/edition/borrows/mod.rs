//! Preserves the order of drops and the length of borrows across edition 2024.
//!
//! Edition 2024 drops the temporaries of an `if let` before its `else` branch, and those of a
//! block's last expression before the block's variables. It also lets a returned `impl Trait`
//! borrow from every parameter. Code that moves across that edition may stop compiling, or may
//! silently run its destructors in another order.
//!
//! To "pin" a function is to rewrite it so that it keeps the behaviour of its own edition. `pin`
//! takes the source of a library or of the solution, and returns it with the chosen functions
//! pinned. The rewrites make code harder to read, so a checked bundle has them only where they
//! matter.
//!
//! - `branches.rs` rewrites an `if let` or a let chain of 2024 for an older edition. `exits.rs`
//!   finds the `break`s and `continue`s that this affects.
//! - `matches.rs` rewrites an older `if let` for 2024.
//! - `tails.rs` rewrites a block's last expression, in either direction.
//! - `captures.rs` rewrites a returned `impl Trait` of 2024 for an older edition.

mod branches;
mod captures;
mod exits;
mod matches;
mod tails;

use std::collections::BTreeSet;
use std::ops::Range;

use syn::visit::{self, Visit};
use syn::{BinOp, Expr, UnOp};

use super::Edition::{self, E2024};
use crate::base::error::Result;
use crate::front::Program;
use crate::names::index::{NodeId, Part};
use crate::syntax::cursor::walk;
use crate::syntax::edits::Edits;
use crate::syntax::functions::FunctionId;
use crate::syntax::macro_code::{LIST, VARIABLE};
use crate::syntax::source::Source;
use crate::syntax::trees;

pub use self::branches::nest_let_chains;
pub use self::exits::ChainExits;

/// The codes of the errors that rustc reports when a borrow lasts too long, or not long enough.
pub const BORROW_ERRORS: [&str; 8] =
    ["E0499", "E0502", "E0503", "E0505", "E0506", "E0597", "E0700", "E0716"];

/// Which code is rewritten to keep its own edition's order of drops and length of borrows.
#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize, serde::Serialize)]
pub struct Pins {
    /// The functions that get every rewrite.
    pub functions: BTreeSet<FunctionId>,
    /// Whether all other code also gets those rewrites that cannot stop it from compiling.
    pub everywhere: bool,
}

impl Pins {
    /// Returns the functions that move from 2024 to an older edition and have code under a `cfg`
    /// that only the judge can decide. The comparison with Cargo's build may never see that code,
    /// so it cannot tell whether they need pinning.
    pub fn for_undecided(program: &Program) -> BTreeSet<FunctionId> {
        let index = &program.index;
        let is_newer = |&id: &NodeId| {
            program.edition < E2024 && program.crates[index.nodes[id].krate].edition >= E2024
        };
        let undecided =
            index.uses.iter().filter(|it| it.condition.is_some() && it.part == Part::Body);
        let functions: BTreeSet<NodeId> = undecided.map(|it| it.node).filter(is_newer).collect();
        functions.into_iter().map(|it| program.function_id(it)).collect()
    }

    pub fn has(&self, function: &FunctionId) -> bool {
        self.functions.iter().any(|it| it.is(function))
    }
}

/// The byte ranges of a source text within which a rewrite applies.
struct RewriteRanges(Vec<Range<usize>>);

/// Returns `source`, which was written for the edition `from`, with the code that `pins` selects
/// rewritten for the edition `to`. `root` is the path of `source`'s root module in the bundle.
pub fn pin(source: &Source, root: &str, pins: &Pins, from: Edition, to: Edition) -> Result<Source> {
    let named = |source: &Source| RewriteRanges::of_functions(source, pins);
    let all = |source: &Source| {
        if pins.everywhere {
            RewriteRanges::whole(source)
        } else {
            named(source)
        }
    };
    if (from < E2024) == (to < E2024) || all(source).0.is_empty() {
        Ok(source.clone())
    } else if to < E2024 {
        let source = captures::name_lifetimes(source, all(source), root)?;
        let source = branches::drop_before_else(&source, all(&source))?;
        tails::drop_before_locals(&source, all(&source))
    } else {
        let source = matches::drop_after_else(source, all(source))?;
        // The rewrite of last expressions may not compile, so `everywhere` alone does not turn it
        // on. It applies to the listed functions, and to macro definitions once some function is
        // listed.
        let mut ranges = named(&source);
        if pins.everywhere && !pins.functions.is_empty() {
            walk(source.tokens(), &mut |it| ranges.0.extend(it.definition().map(|it| it.range())));
        }
        tails::drop_after_locals(&source, ranges)
    }
}

impl RewriteRanges {
    fn whole(source: &Source) -> RewriteRanges {
        RewriteRanges(Vec::from_iter(Some(0..source.text().len())))
    }

    /// Returns the bodies of the functions that `pins` lists.
    fn of_functions(source: &Source, pins: &Pins) -> RewriteRanges {
        let names: BTreeSet<&str> = pins.functions.iter().map(FunctionId::name).collect();
        let mut bodies = Vec::new();
        walk(source.tokens(), &mut |cursor| {
            if cursor.follows("fn")
                && names.contains(cursor.token().name())
                && FunctionId::named_at(source, cursor.token().start)
                    .is_some_and(|it| pins.has(&it))
            {
                bodies.extend(cursor.item_end().map(|it| it.token().range()));
            }
        });
        RewriteRanges(bodies)
    }

    fn has(&self, span: proc_macro2::Span) -> bool {
        self.0.iter().any(|range| range.contains(&span.byte_range().start))
    }
}

/// A visitor that turns some `if`s into a labelled block or a `match`.
trait IfRewriter: for<'a> Visit<'a> {
    /// Returns whether this `if` is one that the visitor replaces.
    fn rewrites(&self, node: &syn::ExprIf) -> bool;

    fn edits(&mut self) -> &mut Edits;

    /// Visits an `else` branch. A rewritten `else if` gets braces, because neither a labelled block
    /// nor a `match` can follow `else` directly.
    fn else_branch(&mut self, branch: &Expr) {
        match branch {
            Expr::If(next) if self.rewrites(next) => {
                let range = trees::range(branch);
                self.edits().insert(range.start, "{ ");
                self.visit_expr_if(next);
                self.edits().insert(range.end, " }");
            }
            _ => self.visit_expr(branch),
        }
    }
}

/// Returns whether the expression is a literal or refers to existing memory, and so creates no
/// temporary.
fn is_place(expression: &Expr) -> bool {
    match expression {
        Expr::Lit(_) => true,
        Expr::Path(it) => it
            .path
            .get_ident()
            .is_some_and(|name| !name.to_string().starts_with(char::is_uppercase)),
        Expr::Field(it) => is_place(&it.base),
        Expr::Index(it) => is_place(&it.expr) && !has_temporary(&it.index),
        Expr::Paren(it) => is_place(&it.expr),
        Expr::Reference(it) => is_place(&it.expr),
        Expr::Unary(it) => matches!(it.op, UnOp::Deref(_)) && is_place(&it.expr),
        _ => false,
    }
}

/// Returns whether the expression may create a temporary that lives until its statement ends.
fn has_temporary(expression: &Expr) -> bool {
    let mut finder = TemporaryFinder { is_found: false };
    finder.visit_expr(expression);
    finder.is_found
}

struct TemporaryFinder {
    is_found: bool,
}

impl Visit<'_> for TemporaryFinder {
    fn visit_expr(&mut self, expression: &Expr) {
        let is_comparison = |op| {
            matches!(
                op,
                BinOp::Eq(_)
                    | BinOp::Ne(_)
                    | BinOp::Lt(_)
                    | BinOp::Le(_)
                    | BinOp::Gt(_)
                    | BinOp::Ge(_)
            )
        };
        self.is_found |= match expression {
            // These expressions drop their own temporaries, or have blocks that are rewritten
            // separately.
            Expr::Closure(_) | Expr::ForLoop(_) | Expr::Loop(_) | Expr::While(_) => return,
            Expr::Block(_) | Expr::Unsafe(_) | Expr::Async(_) | Expr::Const(_) => return,
            Expr::If(it) if !matches!(*it.cond, Expr::Let(_)) => return,
            Expr::If(it) => return self.visit_expr(&it.cond),
            Expr::Match(it) => return self.is_found |= !is_place(&it.expr),
            Expr::Let(it) => !is_place(&it.expr),
            Expr::Call(it) => !matches!(*it.func, Expr::Path(_)) && !is_place(&it.func),
            Expr::MethodCall(it) => !is_place(&it.receiver),
            Expr::Field(_) | Expr::Index(_) | Expr::Reference(_) => !is_place(expression),
            Expr::Unary(it) => matches!(it.op, UnOp::Deref(_)) && !is_place(&it.expr),
            Expr::Binary(it) => {
                is_comparison(it.op) && !(is_place(&it.left) && is_place(&it.right))
            }
            Expr::Path(it) => it.path.is_ident(VARIABLE),
            Expr::Macro(it) => may_leave_temporary(&it.mac),
            _ => false,
        };
        visit::visit_expr(self, expression);
    }
}

/// Returns whether a macro call may create a temporary that outlives it. Only a few of std's
/// macros, and the parser's placeholder `LIST`, are known not to.
fn may_leave_temporary(call: &syn::Macro) -> bool {
    let tidy = ["print", "println", "eprint", "eprintln", "panic", "unreachable", "todo", "assert"];
    !call.path.is_ident(LIST) && !tidy.iter().any(|name| call.path.is_ident(name))
}
