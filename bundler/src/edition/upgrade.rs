//! Respells older code for a newer edition.

use super::panics::{self, Evaluation};
use super::Change;
use super::Edition::{E2018, E2021, E2024};
use crate::edits::Edits;
use crate::error::Result;
use crate::lexer::lex;
use crate::text::Text;
use crate::tokens::{angle_change, cursors, list, range_of, walk, Call, Cursor, Kind, Token};

pub fn apply(text: &Text, change: Change) -> Result<Text> {
    let mut upgrade =
        Upgrade { change, edits: Edits::default(), evaluation: Evaluation::AtRunTime };
    upgrade.tokens(&lex(text)?);
    Ok(upgrade.edits.apply(text))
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
        let is_block = |offset| cursor.of_kind(offset, Kind::Braces).is_some();
        match cursor.text(0) {
            "gen" | "'gen" => self.reserved(cursor),
            "extern"
                if cursor.text(-1) != "unsafe"
                    && (is_block(1) || cursor.text(1).starts_with('"') && is_block(2)) =>
            {
                self.edits.insert(cursor.token().start, "unsafe ");
            }
            _ => {}
        }
        if let Some(attribute) = cursor.attribute() {
            self.unsafe_attribute(attribute.meta);
        }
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
        if cursor.text(0) != "fn" || cursor.of_kind(1, Kind::Ident).is_none() {
            return;
        }
        let mut angles = 0;
        let parameters = cursor.tokens[cursor.at..].iter().find(|token| {
            angles += angle_change(token);
            angles == 0 && token.kind == Kind::Parens
        });
        let Some(parameters) = parameters else { return };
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
        for matcher in cursor.definition().iter().flat_map(Call::matchers) {
            walk(&matcher.inner, &mut |cursor| {
                if cursor.text(0) == old && cursor.text(-1) == ":" && cursor.text(-3) == "$" {
                    self.edits.replace(cursor.token().range(), new);
                }
            });
        }
    }

    fn unsafe_attribute(&mut self, meta: &[Token]) {
        match meta {
            [name, ..] if matches!(name.text, "no_mangle" | "export_name" | "link_section") => {
                self.edits.insert(name.start, "unsafe(");
                self.edits.insert(range_of(meta).end, ")");
            }
            [name, group] if name.text == "cfg_attr" => {
                list(&group.inner).skip(1).for_each(|part| self.unsafe_attribute(part))
            }
            _ => {}
        }
    }
}
