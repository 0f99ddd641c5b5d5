//! Replaces calls of `include!`, `include_str!`, `include_bytes!`, `env!` and `option_env!` by
//! their values, since the judge has neither the files nor the variables.

use std::path::{Path, PathBuf};

use proc_macro2::Literal;

use super::flatten::{Context, Flattener, Region};
use crate::base::error::{Error, Result};
use crate::base::text::Text;
use crate::syntax::conditions::Meta;
use crate::syntax::cursor::{cursors, Cursor};
use crate::syntax::edits::Edits;
use crate::syntax::lexer::lex;
use crate::syntax::shapes::Call;
use crate::syntax::tokens::{list, Token, TokenKind};
use crate::syntax::trees::each_under;

/// A macro of std that reads a file or an environment variable at compile time.
#[derive(Clone, Copy)]
pub enum BuiltinMacro {
    Env,
    OptionEnv,
    Include,
    IncludeStr,
    IncludeBytes,
}

impl BuiltinMacro {
    pub fn named(name: &str) -> Option<BuiltinMacro> {
        match name {
            "env" => Some(BuiltinMacro::Env),
            "option_env" => Some(BuiltinMacro::OptionEnv),
            "include" => Some(BuiltinMacro::Include),
            "include_str" => Some(BuiltinMacro::IncludeStr),
            "include_bytes" => Some(BuiltinMacro::IncludeBytes),
            _ => None,
        }
    }
}

impl Flattener<'_, '_> {
    /// Replaces a call of a `BuiltinMacro` by its value. Returns false, and changes nothing, if the
    /// call is of another macro or if its argument cannot be evaluated to a string.
    pub fn replace_builtin(
        &mut self,
        name: Cursor,
        call: &Call,
        here: Context,
        edits: &mut Edits,
    ) -> Result<bool> {
        let module = name.previous().previous();
        let is_std = !name.follows("::") || module.is("std") || module.is("core");
        let (Some(builtin), true) = (BuiltinMacro::named(call.name), is_std) else {
            return Ok(false);
        };
        let first = list(&call.arguments.inner).next();
        let Some(argument) = first.and_then(|first| self.evaluate_string(first, here)) else {
            return Ok(false);
        };
        let path = file_beside(call, here, &argument);
        let locate = |cause: Error| cause.at(here.text.place(call.start));
        // An enclosing macro may have one rule for literals and another for expressions. The call
        // was not a literal, so wrap its value to keep it from matching as one.
        let wrapper = match (here.region, builtin) {
            (Region::OtherArguments, BuiltinMacro::Env | BuiltinMacro::IncludeStr) => {
                Some("concat!")
            }
            (Region::OtherArguments, BuiltinMacro::IncludeBytes) => Some(""),
            _ => None,
        };
        let mut put = |value: String| match wrapper {
            Some(name) => edits.replace(call.range(), format!("{name}({value})")),
            None => edits.replace(call.range(), value),
        };
        let outcome = match builtin {
            BuiltinMacro::OptionEnv => {
                // Only variables that Cargo sets are replaced. The judge may set any other.
                if let Some(value) = self.krate.env.get(&argument) {
                    put(format!("::core::option::Option::Some({})", Literal::string(value)));
                }
                Ok(())
            }
            BuiltinMacro::Env => match self.variable(&argument) {
                Some(value) => {
                    put(Literal::string(&value).to_string());
                    Ok(())
                }
                None => Err(here
                    .text
                    .compile_error(call.start, format!("the variable `{argument}` is not set"))),
            },
            BuiltinMacro::IncludeStr => self
                .files
                .string(&path)
                .map(|it| put(Literal::string(&it).to_string()))
                .map_err(locate),
            BuiltinMacro::IncludeBytes => self
                .files
                .bytes(&path)
                .map(|it| put(Literal::byte_string(&it).to_string()))
                .map_err(locate),
            BuiltinMacro::Include => self.include_code(name, call, &path, here, edits),
        };
        if let Err(error) = outcome {
            edits.replace(
                call.range(),
                here.fail_or_defer(error, &format!("`{}!` failed", call.name))?,
            );
        }
        Ok(true)
    }

    /// Replaces an `include!` call by the flattened items or expression in the file at `path`.
    fn include_code(
        &mut self,
        name: Cursor,
        call: &Call,
        path: &Path,
        here: Context,
        edits: &mut Edits,
    ) -> Result<()> {
        let code = self.file(path, &here.folder.beside(path), here, call.start)?;
        let after = name.skip_to(call.arguments.end());
        let is_statement = after.is(";") || call.arguments.kind == TokenKind::Braces;
        if is_statement && holds_items(&code)? {
            let end = if after.is(";") { after.token().end() } else { call.arguments.end() };
            let mut items = self.under_conditions(&code, name.path_start(), here)?;
            items.push_str("\n");
            edits.replace(call.start..end, items);
        } else {
            let mut expression = Text::from("(");
            expression.push(&code);
            expression.push_str("\n)");
            edits.replace(call.range(), expression);
        }
        Ok(())
    }

    /// Returns `items` with the `cfg`s of the `include!` call at `head` repeated on each item.
    fn under_conditions(&self, items: &Text, head: Cursor, here: Context) -> Result<Text> {
        let mut conditions = String::new();
        for attribute in head.attributes_before() {
            if let Meta::Cfg { predicate } = Meta::read(attribute.meta) {
                let mut settled = Edits::default();
                self.krate.flags.settle(predicate, &mut settled);
                conditions += settled.apply_within(here.text, attribute.range)?.as_str();
            }
        }
        // The call's own attributes stay in the text, so give them an empty import to apply to.
        let mut included = Text::from(if conditions.is_empty() { "" } else { "use {};\n" });
        included.push(&each_under(&conditions, items)?);
        Ok(included)
    }

    /// Evaluates a string literal, or a call of `concat!`, `stringify!`, `env!` or `include_str!`.
    /// Returns `None` for anything else.
    fn evaluate_string(&mut self, tokens: &[Token], here: Context) -> Option<String> {
        if let [literal] = tokens {
            return literal.string();
        }
        let call = cursors(tokens).find_map(Cursor::call)?;
        let mut arguments = list(&call.arguments.inner);
        match call.name {
            "concat" => arguments
                .map(|part| self.evaluate_string(part, here).or_else(|| single_word(part)))
                .collect(),
            "stringify" => single_word(&call.arguments.inner),
            "env" => {
                let name = self.evaluate_string(arguments.next()?, here)?;
                self.variable(&name)
            }
            "include_str" => {
                let name = self.evaluate_string(arguments.next()?, here)?;
                self.files.string(&file_beside(&call, here, &name)).ok()
            }
            _ => None,
        }
    }

    /// Looks up a variable among those that Cargo sets for the crate, then in this process.
    fn variable(&self, name: &str) -> Option<String> {
        self.krate.env.get(name).cloned().or_else(|| self.files.host.variable(name))
    }
}

/// Resolves `name` relative to the folder of the file that contains `call`.
fn file_beside(call: &Call, here: Context, name: &str) -> PathBuf {
    let place = here.text.place(call.start);
    place.and_then(|place| Some(place.path().parent()?.join(name))).unwrap_or_else(|| name.into())
}

/// Returns the text of a single word or number, which `concat!` and `stringify!` print unchanged.
fn single_word(tokens: &[Token]) -> Option<String> {
    let [token] = tokens else { return None };
    token.text.chars().all(|c| c.is_alphanumeric() || c == '_').then(|| token.text.to_owned())
}

/// Returns whether an included file holds items rather than a single expression.
fn holds_items(text: &Text) -> Result<bool> {
    let ends_like_item = cursors(&lex(text)?).last().is_none_or(Cursor::ends_item);
    Ok(ends_like_item && syn::parse_str::<syn::Expr>(text.as_str()).is_err())
}
