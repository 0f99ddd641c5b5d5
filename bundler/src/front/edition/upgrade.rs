//! The token-level rewrites that move code to a newer edition.
//!
//! For example, a variable named `gen` becomes `r#gen` for 2024, and the pattern `0...9` becomes
//! `0..=9` for 2021.

use super::panics::{self, Evaluation};
use super::Edition::{self, E2018, E2021, E2024};
use super::EditionChange;
use crate::base::error::Result;
use crate::syntax::conditions::Meta;
use crate::syntax::cursor::{cursors, walk, Cursor};
use crate::syntax::edits::Edits;
use crate::syntax::lexer::lex_str;
use crate::syntax::source::Source;
use crate::syntax::tokens::{angle_change, range_of, Token, TokenKind};

pub fn apply(source: &Source, change: EditionChange) -> Result<Source> {
    let mut upgrade =
        Upgrade { change, edits: Edits::default(), evaluation: Evaluation::AtRunTime };
    upgrade.tokens(source.tokens());
    source.edited(&upgrade.edits)
}

/// Adapts a procedural macro's output to `bundle`, which is the bundle's edition. The output mixes
/// tokens of the macro's edition and of its caller's, so the only change is one that is right for
/// both: adding the `unsafe` that 2024 requires.
pub fn macro_output(output: &str, bundle: Edition) -> Result<String> {
    let mut edits = Edits::default();
    if bundle >= E2024 {
        walk(&lex_str(output).unwrap_or_default(), &mut |cursor| mark_unsafe(cursor, &mut edits));
    }
    edits.apply_to_str(output)
}

struct Upgrade {
    change: EditionChange,
    edits: Edits,
    /// Whether the current token may be in a constant, a static or a `const fn`.
    evaluation: Evaluation,
}

impl Upgrade {
    fn tokens(&mut self, tokens: &[Token]) {
        let outer = self.evaluation;
        for cursor in cursors(tokens) {
            if cursor.is_stringified() {
                continue;
            }
            if self.change.enters(E2018) {
                self.enter_2018(cursor);
            }
            if self.change.enters(E2021) {
                self.enter_2021(cursor);
            }
            if self.change.enters(E2024) {
                self.enter_2024(cursor);
            }
            if matches!(cursor.text(), "const" | "static")
                && !matches!(cursor.previous().text(), "*" | "<" | ",")
            {
                self.evaluation = Evaluation::Constant;
            }
            self.tokens(&cursor.token().inner);
            if cursor.is(";") || cursor.token().kind == TokenKind::Braces {
                self.evaluation = outer;
            }
        }
        self.evaluation = outer;
    }

    fn enter_2018(&mut self, cursor: Cursor) {
        let starts_type = cursor.next().get().is_some_and(|next| {
            matches!(next.kind, TokenKind::Ident | TokenKind::Lifetime)
                && !matches!(next.text, "as" | "in")
                || matches!(next.text, "$" | "::")
        });
        match cursor.text() {
            "async" | "await" | "try" | "'async" | "'await" | "'try" | "'dyn" => {
                self.escape_keyword(cursor)
            }
            "dyn" if !starts_type => self.escape_keyword(cursor),
            "Fn" | "FnMut" | "FnOnce" if cursor.next().of_kind(TokenKind::Parens).is_some() => {
                self.bare_closure_type(cursor)
            }
            "trait" => {
                let body = cursor
                    .find(|token| token.kind == TokenKind::Braces)
                    .map(|body| &body.token().inner[..]);
                cursors(body.unwrap_or_default())
                    .for_each(|cursor| self.anonymous_parameters(cursor));
            }
            _ => {}
        }
    }

    fn enter_2021(&mut self, cursor: Cursor) {
        let is_bound = |neighbour: Cursor| {
            neighbour.get().is_some_and(|it| {
                matches!(it.kind, TokenKind::Literal | TokenKind::Ident)
                    || matches!(it.text, "-" | "$")
            })
        };
        match cursor.text() {
            "..." if is_bound(cursor.previous()) && is_bound(cursor.next()) => {
                self.edits.replace(cursor.token().range(), "..=")
            }
            "Fn" | "FnMut" | "FnOnce"
                if !self.change.enters(E2018)
                    && cursor.next().of_kind(TokenKind::Parens).is_some() =>
            {
                self.bare_closure_type(cursor);
            }
            // Before 2021, `[…].into_iter()` meant `.iter()`. rustc's lint would miss it in a macro
            // that only other crates call.
            "into_iter" if cursor.follows_array_literal() => {
                self.edits.replace(cursor.token().range(), "iter")
            }
            _ => {}
        }
        self.fragments(cursor, "pat", "pat_param");
        if let Some(call) = cursor.call() {
            panics::to_2021(&call, self.evaluation, &mut self.edits);
        }
    }

    fn enter_2024(&mut self, cursor: Cursor) {
        if matches!(cursor.text(), "gen" | "'gen") {
            self.escape_keyword(cursor);
        }
        mark_unsafe(cursor, &mut self.edits);
        self.fragments(cursor, "expr", "expr_2021");
    }

    /// Escapes a name that is a keyword in the new edition: `gen` becomes `r#gen`, and `'gen`
    /// becomes `'gen_`.
    fn escape_keyword(&mut self, cursor: Cursor) {
        let token = cursor.token();
        match token.kind {
            TokenKind::Lifetime => self.edits.replace(token.range(), format!("{}_", token.text)),
            _ => self.edits.replace(token.range(), format!("r#{}", token.text)),
        }
    }

    /// Turns `Box<Fn()>` into `Box<dyn Fn()>`. `migrate.rs` later adds `dyn` to other trait objects
    /// from rustc's edition lints, but syn cannot parse this form without it.
    fn bare_closure_type(&mut self, name: Cursor) {
        let cursor = name.path_start();
        let before = cursor.previous();
        let after_reference = before.has_kind(TokenKind::Lifetime) && before.follows("&");
        if after_reference
            || matches!(cursor.previous().text(), "<" | "&" | "mut" | "const" | "=" | "for" | "")
        {
            self.edits.insert(cursor.token().start, "dyn ");
        }
    }

    /// Names the unnamed parameters that 2015 allows in traits: `fn f(u8)` becomes `fn f(_: u8)`.
    fn anonymous_parameters(&mut self, cursor: Cursor) {
        let Some(parameters) = cursor.parameters() else { return };
        let mut angles = 0;
        let parts = parameters.inner.split(|token| {
            angles += angle_change(token);
            angles == 0 && token.text == ","
        });
        for part in parts.filter(|part| !part.is_empty()) {
            if !part.iter().any(|token| matches!(token.text, ":" | "self" | "$")) {
                self.edits.insert(part[0].start, "_: ");
            }
        }
    }

    /// Replaces the fragment specifier `old` by `new` in the `macro_rules` definition at the
    /// cursor.
    fn fragments(&mut self, cursor: Cursor, old: &str, new: &str) {
        let specifiers = cursor.definition().into_iter().flat_map(|it| it.specifiers());
        specifiers.filter(|it| it.text == old).for_each(|it| self.edits.replace(it.range(), new));
    }
}

/// Adds the `unsafe` that 2024 asks of `extern` blocks and of some attributes.
fn mark_unsafe(cursor: Cursor, edits: &mut Edits) {
    if cursor.extern_block().is_some() && !cursor.follows("unsafe") {
        edits.insert(cursor.token().start, "unsafe ");
    }
    if let Some(attribute) = cursor.attribute() {
        unsafe_attribute(attribute.meta.iter().collect(), edits);
    }
}

fn unsafe_attribute(meta: Vec<&Token>, edits: &mut Edits) {
    let Some(name) = meta.first() else { return };
    if matches!(name.text, "no_mangle" | "export_name" | "link_section") {
        edits.insert(name.start, "unsafe(");
        edits.insert(range_of(&meta).end, ")");
    } else if let Meta::CfgAttr { attributes, .. } = Meta::read(meta) {
        attributes.into_iter().for_each(|inner| unsafe_attribute(inner, edits));
    }
}
