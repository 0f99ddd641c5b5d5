//! Respells older code for a newer edition.

use super::panics::{self, Evaluation};
use super::Change;
use super::Edition::{self, E2018, E2021, E2024};
use crate::base::error::Result;
use crate::base::text::Text;
use crate::syntax::edits::Edits;
use crate::syntax::lexer::{lex, lex_str};
use crate::syntax::tokens::{angle_change, cursors, list, range_of, walk, Cursor, Kind, Token};

pub fn apply(text: &Text, change: Change) -> Result<Text> {
    let mut upgrade =
        Upgrade { change, edits: Edits::default(), evaluation: Evaluation::AtRunTime };
    upgrade.tokens(&lex(text)?);
    Ok(upgrade.edits.apply(text))
}

/// A procedural macro's output mixes its edition with its caller's, so it gets only what suits both.
pub fn macro_output(output: String, bundle: Edition) -> String {
    let mut edits = Edits::default();
    if bundle >= E2024 {
        walk(&lex_str(&output).unwrap_or_default(), &mut |cursor| mark_unsafe(cursor, &mut edits));
    }
    edits.apply(&output.as_str().into()).as_str().to_owned()
}

struct Upgrade {
    change: Change,
    edits: Edits,
    evaluation: Evaluation,
}

impl Upgrade {
    fn tokens(&mut self, tokens: &[Token]) {
        let outer = self.evaluation;
        for cursor in cursors(tokens) {
            if cursor.text(-2) == "stringify" && cursor.text(-1) == "!" {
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
            if matches!(cursor.text(0), "const" | "static")
                && !matches!(cursor.text(-1), "*" | "<" | ",")
            {
                self.evaluation = Evaluation::Constant;
            }
            self.tokens(&cursor.token().inner);
            if cursor.text(0) == ";" || cursor.token().kind == Kind::Braces {
                self.evaluation = outer;
            }
        }
        self.evaluation = outer;
    }

    fn enter_2018(&mut self, cursor: Cursor) {
        let starts_type = cursor.get(1).is_some_and(|next| {
            matches!(next.kind, Kind::Ident | Kind::Lifetime) && !matches!(next.text, "as" | "in")
                || matches!(next.text, "$" | "::")
        });
        match cursor.text(0) {
            "async" | "await" | "try" | "'async" | "'await" | "'try" | "'dyn" => {
                self.reserved(cursor)
            }
            "dyn" if !starts_type => self.reserved(cursor),
            "Fn" | "FnMut" | "FnOnce" if cursor.of_kind(1, Kind::Parens).is_some() => {
                self.bare_closure_type(cursor)
            }
            "trait" => {
                let body = cursor
                    .find(|token| token.kind == Kind::Braces)
                    .map(|at| &cursor.tokens[at].inner[..]);
                cursors(body.unwrap_or_default())
                    .for_each(|cursor| self.anonymous_parameters(cursor));
            }
            _ => {}
        }
    }

    fn enter_2021(&mut self, cursor: Cursor) {
        let is_bound = |offset| {
            cursor.get(offset).is_some_and(|it| {
                matches!(it.kind, Kind::Literal | Kind::Ident) || matches!(it.text, "-" | "$")
            })
        };
        match cursor.text(0) {
            "..." if is_bound(-1) && is_bound(1) => {
                self.edits.replace(cursor.token().range(), "..=")
            }
            "Fn" | "FnMut" | "FnOnce"
                if !self.change.enters(E2018) && cursor.of_kind(1, Kind::Parens).is_some() =>
            {
                self.bare_closure_type(cursor);
            }
            // rustc's lint does not see this in a macro that only other crates call.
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
        if matches!(cursor.text(0), "gen" | "'gen") {
            self.reserved(cursor);
        }
        mark_unsafe(cursor, &mut self.edits);
        self.fragments(cursor, "expr", "expr_2021");
    }

    fn reserved(&mut self, cursor: Cursor) {
        let token = cursor.token();
        match token.kind {
            Kind::Lifetime => self.edits.replace(token.range(), format!("{}_", token.text)),
            _ => self.edits.replace(token.range(), format!("r#{}", token.text)),
        }
    }

    /// syn cannot parse `Box<Fn()>`, so this one bare trait object cannot wait for the lints.
    fn bare_closure_type(&mut self, mut cursor: Cursor) {
        while cursor.text(-1) == "::" {
            cursor = cursor.moved(if cursor.moved(-1).follows_path() { -2 } else { -1 });
        }
        let after_reference =
            cursor.text(-2) == "&" && cursor.of_kind(-1, Kind::Lifetime).is_some();
        if after_reference
            || matches!(cursor.text(-1), "<" | "&" | "mut" | "const" | "=" | "for" | "")
        {
            self.edits.insert(cursor.token().start, "dyn ");
        }
    }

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

    fn fragments(&mut self, cursor: Cursor, old: &str, new: &str) {
        let specifiers = cursor.definition().into_iter().flat_map(|it| it.specifiers());
        specifiers.filter(|it| it.text == old).for_each(|it| self.edits.replace(it.range(), new));
    }
}

/// Adds the `unsafe` that 2024 asks of `extern` blocks and of some attributes.
fn mark_unsafe(cursor: Cursor, edits: &mut Edits) {
    let is_block = |offset| cursor.of_kind(offset, Kind::Braces).is_some();
    if cursor.text(0) == "extern"
        && cursor.text(-1) != "unsafe"
        && (is_block(1) || cursor.text(1).starts_with('"') && is_block(2))
    {
        edits.insert(cursor.token().start, "unsafe ");
    }
    if let Some(attribute) = cursor.attribute() {
        unsafe_attribute(attribute.meta, edits);
    }
}

fn unsafe_attribute(meta: &[Token], edits: &mut Edits) {
    match meta {
        [name, ..] if matches!(name.text, "no_mangle" | "export_name" | "link_section") => {
            edits.insert(name.start, "unsafe(");
            edits.insert(range_of(meta).end, ")");
        }
        [name, group] if name.text == "cfg_attr" => {
            list(&group.inner).skip(1).for_each(|part| unsafe_attribute(part, edits))
        }
        _ => {}
    }
}
