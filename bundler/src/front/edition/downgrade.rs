//! Respells a newer library for an older edition.

use syn::visit::{self, Visit};
use syn::{BinOp, Expr};

use super::Edition::{E2021, E2024};
use super::{panics, Change};
use crate::base::error::Result;
use crate::base::text::Text;
use crate::syntax::edits::Edits;
use crate::syntax::lexer::lex;
use crate::syntax::tokens::{contains, cursors, range_of, walk, Cursor, Kind, Token};
use crate::syntax::trees;

const ADDED_IN_2021: [&str; 6] =
    ["TryFrom", "TryInto", "FromIterator", "try_from", "try_into", "from_iter"];
const ADDED_IN_2024: [&str; 4] = ["Future", "IntoFuture", "poll", "into_future"];

pub fn apply(text: &Text, change: Change) -> Result<Text> {
    let tokens = lex(text)?;
    let mut edits = Edits::default();
    if change.leaves(E2024) {
        walk(&tokens, &mut |cursor| leave_2024(cursor, &mut edits));
        let is_new = |cursor: Cursor| ADDED_IN_2024.contains(&cursor.text(0));
        let import =
            "use self::__new::*; mod __new { pub use ::core::future::{Future, IntoFuture}; }";
        add_to_modules(&tokens, text.len(), &is_new, import, &mut edits);
    }
    if change.leaves(E2021) {
        walk(&tokens, &mut |cursor| leave_2021(cursor, &mut edits));
        let is_new = |cursor: Cursor| ADDED_IN_2021.contains(&cursor.text(0));
        let import = "use ::std::{convert::{TryFrom as _, TryInto as _}, prelude::rust_2021::*};";
        add_to_modules(&tokens, text.len(), &is_new, import, &mut edits);
    }
    let mut text = edits.apply(text);
    if change.leaves(E2024) {
        // Each round opens the outermost chains, whose `else` may hold more.
        while let Some(unchained) = unchain(&text)? {
            text = unchained;
        }
    }
    Ok(text)
}

fn leave_2024(cursor: Cursor, edits: &mut Edits) {
    if let Some([word, group]) = cursor.attribute().map(|attribute| attribute.meta) {
        if word.text == "unsafe" {
            edits.delete(word.start..group.start + 1);
            edits.delete(group.end() - 1..group.end());
        }
    }
    let block = cursor.of_kind(2, Kind::Braces).or(cursor.of_kind(3, Kind::Braces));
    if let Some(block) = block.filter(|_| cursor.text(0) == "unsafe" && cursor.text(1) == "extern")
    {
        // `safe fn` has no older spelling.
        if !block.inner.iter().any(|token| matches!(token.text, "safe" | "unsafe")) {
            edits.delete(cursor.token().range());
        }
    }
}

/// Old compilers lack `expr_2021`. It goes last, since the index reads `expr` as the crate's edition does.
pub fn plain_fragments(tokens: &[Token], edits: &mut Edits) {
    walk(tokens, &mut |cursor| {
        if cursor.text(0) == "expr_2021" && cursor.text(-1) == ":" {
            edits.replace(cursor.token().range(), "expr");
        }
    });
}

fn leave_2021(cursor: Cursor, edits: &mut Edits) {
    if cursor.text(0) == "into_iter" && cursor.follows_array_literal() {
        if let (Some(array), Some(parens)) = (cursor.get(-2), cursor.of_kind(1, Kind::Parens)) {
            edits.insert(array.start, "IntoIterator::into_iter(");
            edits.replace(array.end()..parens.end(), ")");
        }
    }
    if let Some(call) = cursor.call() {
        panics::from_2021(&call, edits);
    }
    if let Some(definition) = cursor.definition() {
        definition
            .matchers()
            .zip(definition.transcribers())
            .for_each(|(left, right)| allow_alternatives(left, right, edits));
    }
}

/// Before 2021, `$name:pat` stops at a `|`.
fn allow_alternatives(matcher: &Token, transcriber: &Token, edits: &mut Edits) {
    let mut names = Vec::new();
    walk(&matcher.inner, &mut |cursor| {
        if cursor.text(0) == "$" && cursor.text(2) == ":" && cursor.text(3) == "pat" {
            names.push(cursor.text(1));
            edits.replace(
                range_of(&cursor.tokens[cursor.at..][..4]),
                format!("$(${}:pat)|+", cursor.text(1)),
            );
        }
    });
    walk(&transcriber.inner, &mut |cursor| {
        if cursor.text(0) == "$" && names.contains(&cursor.text(1)) {
            let (name, is_alone) = (cursor.text(1), cursor.tokens.len() == 2);
            let all = if is_alone { format!("$(${name})|+") } else { format!("($(${name})|+)") };
            edits.replace(range_of(&cursor.tokens[cursor.at..][..2]), all);
        }
    });
}

/// Makes each `.into_iter()` take arrays and boxed slices by value in any edition, without knowing
/// types. It is clumsier than rustc's own rewrite, and is for code that the lints cannot reach.
pub fn iterate_by_value(text: &Text) -> Result<Text> {
    const TRAIT: &str = "
        mod __by_value {
            pub trait ByValue: IntoIterator + Sized {
                fn into_iter_by_value(self) -> Self::IntoIter { IntoIterator::into_iter(self) }
            }
            impl<T: IntoIterator> ByValue for T {}
        }";
    let tokens = lex(text)?;
    let is_call = |cursor: Cursor| cursor.text(0) == "into_iter" && cursor.text(-1) == ".";
    let mut edits = Edits::default();
    walk(&tokens, &mut |cursor| {
        if is_call(cursor) {
            edits.insert(cursor.token().end(), "_by_value");
        }
    });
    add_to_modules(
        &tokens,
        text.len(),
        &is_call,
        "use crate::__by_value::ByValue as _;",
        &mut edits,
    );
    edits.insert(text.len(), TRAIT);
    Ok(edits.apply(text))
}

/// Adds an import to each module in which some token `needs` it.
fn add_to_modules(
    module: &[Token],
    end: usize,
    needs: &impl Fn(Cursor) -> bool,
    import: &str,
    edits: &mut Edits,
) {
    if contains(module, needs) {
        edits.insert(end, format!("\n{import}\n"));
    }
    for cursor in cursors(module).filter(|cursor| cursor.text(-2) == "mod") {
        add_to_modules(
            &cursor.token().inner,
            range_of(&cursor.token().inner).end,
            needs,
            import,
            edits,
        );
    }
}

/// Rewrites `if let A = a && b {…} else {…}` as nested `if`s, each with a copy of the `else`.
fn unchain(text: &Text) -> Result<Option<Text>> {
    let file = syn::parse_str::<syn::File>(text.as_str())
        .map_err(|fault| trees::error(text, 0, &fault))?;
    let mut chains = Chains { text: text.as_str(), edits: Edits::default() };
    chains.visit_file(&file);
    Ok((!chains.edits.is_empty()).then(|| chains.edits.apply(text)))
}

struct Chains<'a> {
    text: &'a str,
    edits: Edits,
}

impl Chains<'_> {
    /// Returns false if `condition` is no chain.
    fn open(&mut self, condition: &Expr, body: &syn::Block, otherwise: &str) -> bool {
        let mut joints = Vec::new();
        let mut has_let = false;
        let mut rest = condition;
        while let Expr::Binary(syn::ExprBinary { left, op: op @ BinOp::And(_), right, .. }) = rest {
            joints.push(trees::range(op));
            has_let |= matches!(**left, Expr::Let(_)) || matches!(**right, Expr::Let(_));
            rest = left;
        }
        if has_let {
            let end = body.brace_token.span.close().byte_range().end;
            self.edits.insert(end, format!("{otherwise} }}").repeat(joints.len()));
            joints.into_iter().for_each(|joint| self.edits.replace(joint, "{ if"));
        }
        has_let
    }
}

impl Visit<'_> for Chains<'_> {
    fn visit_expr_if(&mut self, node: &syn::ExprIf) {
        let otherwise = node.else_branch.as_ref().filter(|_| matches!(*node.cond, Expr::Binary(_)));
        let otherwise =
            otherwise.map(|(_, branch)| format!(" else {}", &self.text[trees::range(branch)]));
        if !self.open(&node.cond, &node.then_branch, &otherwise.unwrap_or_default()) {
            visit::visit_expr_if(self, node);
        }
    }

    fn visit_expr_while(&mut self, node: &syn::ExprWhile) {
        if !self.open(&node.cond, &node.body, " else { break }") {
            visit::visit_expr_while(self, node);
        }
    }
}
