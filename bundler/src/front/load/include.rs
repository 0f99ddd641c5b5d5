//! Replaces the macros that read files and variables while compiling: `include!`, `env!` and kin.

use std::path::PathBuf;

use proc_macro2::Literal;

use super::flatten::{Flattener, Position};
use crate::base::error::Result;
use crate::base::text::Text;
use crate::syntax::edits::Edits;
use crate::syntax::lexer::lex;
use crate::syntax::tokens::{cursors, list, Call, Cursor, Kind, Token};

pub const MACROS: [&str; 5] = ["env", "option_env", "include", "include_str", "include_bytes"];

impl Flattener<'_> {
    /// Returns false if the call is of another macro, or its argument is not a known string.
    pub fn include(
        &mut self,
        cursor: Cursor,
        call: &Call,
        here: &Position,
        edits: &mut Edits,
    ) -> Result<bool> {
        let is_std = cursor.text(-1) != "::" || matches!(cursor.text(-2), "std" | "core");
        if !is_std || !MACROS.contains(&call.name) {
            return Ok(false);
        }
        let first = list(&call.arguments.inner).next();
        let Some(argument) = first.and_then(|first| self.string(first, here)) else {
            return Ok(false);
        };
        let path = file_beside(call, here, &argument);
        let mut range = call.range();
        let value: Result<Text> = match call.name {
            "option_env" => match self.krate.env.get(&argument) {
                Some(value) => {
                    Ok(format!("::core::option::Option::Some({})", Literal::string(value)).into())
                }
                // It may be a variable that the judge sets.
                None => return Ok(true),
            },
            "env" => match self.variable(&argument) {
                Some(value) => Ok(Literal::string(&value).to_string().into()),
                None => Err(here
                    .text
                    .error(call.start, format!("the variable `{argument}` is not set"))),
            },
            "include" => {
                self.file(&path, &here.folder.beside(&path), here, call.start).and_then(|text| {
                    let is_statement = cursor.text(3) == ";" || call.arguments.kind == Kind::Braces;
                    let mut included = Text::default();
                    if is_statement && is_items(&text)? {
                        range.end = cursor
                            .get(3)
                            .filter(|next| next.text == ";")
                            .map_or(range.end, Token::end);
                        included = self.under_attributes(&text, cursor, here);
                        included.push_str("\n");
                    } else {
                        included.push_str("(");
                        included.push(&text);
                        included.push_str("\n)");
                    }
                    Ok(included)
                })
            }
            name => {
                let literal = match name {
                    "include_str" => self.files.string(&path).map(|text| Literal::string(&text)),
                    _ => self.files.bytes(&path).map(|bytes| Literal::byte_string(&bytes)),
                };
                literal
                    .map(|it| it.to_string().into())
                    .map_err(|cause| here.text.error(call.start, cause))
            }
        };
        match value {
            Ok(value) => edits.replace(range, value),
            Err(error) => {
                edits.replace(call.range(), here.fail(error, &format!("`{}!` failed", call.name))?)
            }
        }
        Ok(true)
    }

    /// The value of a string literal, or of macros that make one.
    fn string(&mut self, tokens: &[Token], here: &Position) -> Option<String> {
        if let [literal] = tokens {
            return literal.string();
        }
        let call = cursors(tokens).find_map(Cursor::call)?;
        let mut arguments = list(&call.arguments.inner);
        match call.name {
            "concat" => {
                arguments.map(|part| self.string(part, here).or_else(|| plain(part))).collect()
            }
            "stringify" => plain(&call.arguments.inner),
            "env" => {
                let name = self.string(arguments.next()?, here)?;
                self.variable(&name)
            }
            "include_str" => {
                let name = self.string(arguments.next()?, here)?;
                self.files.string(&file_beside(&call, here, &name)).ok()
            }
            _ => None,
        }
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.krate.env.get(name).cloned().or_else(|| std::env::var(name).ok())
    }

    /// Repeats the `cfg`s of an `include!` on each item that it brings.
    fn under_attributes(&self, items: &Text, cursor: Cursor, here: &Position) -> Text {
        let mut conditions = String::new();
        let mut first = cursor;
        while first.text(-1) == "::" || matches!(first.text(-1), "std" | "core") {
            first = first.moved(-1);
        }
        for attribute in first.conditions_before() {
            let mut settled = Edits::default();
            self.krate
                .flags
                .settle(attribute.meta.last().map_or(&[], |group| &group.inner), &mut settled);
            conditions += settled.apply_within(here.text, attribute.range.clone()).as_str();
        }
        // The attributes as written apply to this empty import.
        let mut included = Text::from(if conditions.is_empty() { "" } else { "use {};\n" });
        included.push(&crate::syntax::trees::each_under(&conditions, items));
        included
    }
}

fn file_beside(call: &Call, here: &Position, name: &str) -> PathBuf {
    let place = here.text.place(call.start);
    place.and_then(|place| Some(place.path().parent()?.join(name))).unwrap_or_else(|| name.into())
}

/// One word or number, as `concat!` and `stringify!` print it.
fn plain(tokens: &[Token]) -> Option<String> {
    let [token] = tokens else { return None };
    token.text.chars().all(|c| c.is_alphanumeric() || c == '_').then(|| token.text.to_owned())
}

/// Whether an included file holds items, where others hold one expression.
fn is_items(text: &Text) -> Result<bool> {
    let tokens = lex(text)?;
    let ends_like_item =
        tokens.last().is_none_or(|last| last.text == ";" || last.kind == Kind::Braces);
    Ok(ends_like_item && syn::parse_str::<syn::Expr>(text.as_str()).is_err())
}
