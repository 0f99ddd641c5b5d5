//! Lists the macros that a procedural macro crate defines.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;

use crate::base::error::{Error, Result};
use crate::front::ROUND_LIMIT;
use crate::project::crates::{Crate, ProcMacro, SOLUTION};
use crate::syntax::cfg::Truth;
use crate::syntax::cursor::{cursors, walk, Cursor};
use crate::syntax::lexer::lex_str;
use crate::syntax::macro_rules::{Rules, BUDGET};
use crate::syntax::tokens::{list, Token};

/// Returns the crate's procedural macros. Fails if it finds none and the crate's root has a macro
/// call, since a macro of another crate then probably declares them.
pub fn macros(krate: &Crate) -> Result<Vec<ProcMacro>> {
    let tokens = krate.source.tokens();
    let mut finder = Finder { krate, rules: BTreeMap::new(), budget: BUDGET, found: Vec::new() };
    walk(tokens, &mut |cursor| finder.define(cursor));
    finder.items(tokens, "", 0);
    if finder.found.is_empty() && cursors(tokens).any(|cursor| cursor.call().is_some()) {
        let name = &krate.package.name;
        return Err(Error::new(format!("`{name}` declares its procedural macros through another crate's macro, which cannot be bundled"))
            .help("write out what its macros make, or use `--judge` with a judge that provides the crate"));
    }
    Ok(finder.found)
}

/// Searches the crate's root, and the output of the crate's own `macro_rules` calls there.
struct Finder<'a> {
    krate: &'a Crate,
    /// The crate's `macro_rules` macros, by name.
    rules: BTreeMap<String, Rules>,
    /// How much more work macro expansion may do before it gives up.
    budget: usize,
    found: Vec<ProcMacro>,
}

impl Finder<'_> {
    /// Collects the procedural macros among `tokens`. `outer` is the text of the `cfg` attributes
    /// on the macro calls that produced these tokens.
    fn items(&mut self, tokens: &[Token], outer: &str, depth: usize) {
        for cursor in cursors(tokens) {
            self.define(cursor);
            if let Some(found) = self.entry_point(cursor, outer) {
                self.found.push(found);
            } else if depth < ROUND_LIMIT {
                if let Some(output) = self.expand(cursor) {
                    let tokens = lex_str(&output).unwrap_or_default();
                    self.items(&tokens, &conditions(outer, cursor), depth + 1);
                }
            }
        }
    }

    /// If a `#[proc_macro…]` attribute starts at the cursor, returns the macro that it declares.
    /// Returns `None` if the function's `cfg` is false.
    fn entry_point(&self, cursor: Cursor, outer: &str) -> Option<ProcMacro> {
        let attribute = cursor.attribute().filter(|it| {
            matches!(it.name(), "proc_macro" | "proc_macro_attribute" | "proc_macro_derive")
        })?;
        let head = cursor.find(|token| matches!(token.text, "pub" | "fn"))?;
        let function = head.find(|token| token.text == "fn")?.next().get()?;
        let mut options = attribute.meta.get(1).into_iter().flat_map(|group| list(&group.inner));
        let name = options.next().map_or(function, |first| &first[0]).name().to_owned();
        let helpers = options
            .flat_map(|option| option.last())
            .flat_map(|group| list(&group.inner))
            .map(|it| it[0].name().to_owned());
        self.is_compiled(head).then(|| ProcMacro {
            name,
            function: function.text.to_owned(),
            is_attribute: attribute.name() == "proc_macro_attribute",
            conditions: conditions(outer, head),
            helpers: helpers.collect(),
        })
    }

    /// Records the `macro_rules` definition at the cursor, if there is one and it is compiled.
    fn define(&mut self, cursor: Cursor) {
        let Some(definition) = cursor.definition() else { return };
        if !self.is_compiled(cursor) {
            return;
        }
        // `$crate` cannot be part of an entry point's name, so any crate will do.
        let rules = Rules::parse(contents(definition.arguments), SOLUTION, self.krate.edition);
        self.rules.insert(definition.name.to_owned(), rules);
    }

    /// Returns the output of the call at the cursor, if it calls one of the crate's own macros.
    fn expand(&mut self, cursor: Cursor) -> Option<String> {
        let call = cursor.call()?;
        if !self.is_compiled(cursor) {
            return None;
        }
        let output = self.rules.get(call.name)?.expand(&contents(call.arguments), &mut self.budget);
        Some(output?.tokens.to_string())
    }

    fn is_compiled(&self, head: Cursor) -> bool {
        predicates(head).all(|group| self.krate.flags.evaluate(&group.inner) != Truth::No)
    }
}

/// Returns the parenthesized predicate of each `cfg` on the item that starts at `head`.
fn predicates<'t, 'a>(head: Cursor<'t, 'a>) -> impl Iterator<Item = &'t Token<'a>> {
    head.conditions_before().filter_map(|it| it.meta.get(1))
}

/// Returns `outer` followed by the `cfg` attributes of the item that starts at `head`.
fn conditions(outer: &str, head: Cursor) -> String {
    let own: String = predicates(head).map(|it| format!("#[cfg{}] ", it.text)).collect();
    format!("{outer}{own}")
}

fn contents(group: &Token) -> TokenStream {
    group.text[1..group.text.len() - 1].parse().unwrap_or_default()
}
