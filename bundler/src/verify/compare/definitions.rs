//! Finds the function in the user's source that an item of the bundle's MIR was compiled from, so
//! that a remedy can be applied to that function alone.

use rustc_hash::FxHashMap;

use super::listing::{Item, IMPL};
use crate::base::place::Place;
use crate::syntax::cursor::{cursors, Cursor};
use crate::syntax::functions::FunctionId;
use crate::syntax::source::Source;
use crate::syntax::tokens::{Token, TokenKind};

/// The functions, constants and statics of a bundle, by name.
pub struct Definitions(FxHashMap<String, Vec<Definition>>);

/// An item in the bundle's source.
#[derive(Clone, Default)]
pub struct Definition {
    /// The item's path, as MIR spells it.
    path: Vec<String>,
    /// The place of the `impl` keyword of the innermost impl that contains the item.
    impl_at: Option<Place>,
    /// Whether the item is inside a macro. The start of its path then depends on the expansion.
    is_in_macro: bool,
    /// The functions that contain the item, outermost first, and then the item if it is a function.
    pub functions: Vec<FunctionId>,
}

impl Definitions {
    /// Collects the definitions in `plain`, the bundle before formatting.
    pub fn find(plain: &Source) -> Definitions {
        let mut definitions = Definitions(FxHashMap::default());
        definitions.add(plain, plain.tokens(), &Definition::default());
        definitions
    }

    /// Returns the definitions that `item` may be, or may be a closure in. `impl_at` is the place
    /// of the item's impl. If no path matches, returns the definitions of that name inside macros.
    pub fn of(&self, item: &Item, impl_at: Option<&Place>) -> Vec<&Definition> {
        let path = Vec::from_iter(item.path.iter().copied().filter(|it| !it.starts_with('{')));
        let namesakes = self.0.get(item.name()).into_iter().flatten();
        let (in_macros, written): (Vec<_>, Vec<_>) = namesakes.partition(|it| it.is_in_macro);
        let is_it = |it: &&Definition| it.path == path && it.impl_at.as_ref() == impl_at;
        let written: Vec<_> = written.into_iter().filter(is_it).collect();
        if written.is_empty() {
            in_macros
        } else {
            written
        }
    }

    /// Records the definitions in `tokens`, at any depth. `enclosing` is the item that contains
    /// them.
    fn add(&mut self, source: &Source, tokens: &[Token], enclosing: &Definition) {
        // The item that has started among these tokens, and has not yet ended.
        let mut open: Option<Definition> = None;
        let mut is_value = false;
        for cursor in cursors(tokens) {
            if let Some(name) = name_after(cursor).filter(|_| open.is_none()) {
                let item = enclosing.with(source, cursor, name);
                is_value = matches!(cursor.text(), "const" | "static");
                if is_value || cursor.is("fn") {
                    self.0.entry(name.to_owned()).or_default().push(item.clone());
                }
                open = Some(item);
            } else if cursor.token().is_group() {
                let (inner, owner) = (&cursor.token().inner, open.as_ref().unwrap_or(enclosing));
                if cursor.is_macro_group() && !owner.is_in_macro {
                    self.add(source, inner, &Definition { is_in_macro: true, ..owner.clone() });
                } else {
                    self.add(source, inner, owner);
                }
            }
            // Braces end an item, except in the value of a constant or static, and in a generic
            // argument.
            let is_argument = matches!(cursor.previous().text(), "<" | ",")
                && cursor.next().text().starts_with(['>', ',']);
            if cursor.is(";") || cursor.has_kind(TokenKind::Braces) && !is_value && !is_argument {
                open = None;
            }
        }
    }
}

impl Definition {
    /// Returns the definition of the item that starts at `keyword`, inside this item.
    fn with(&self, source: &Source, keyword: Cursor, name: &str) -> Definition {
        let mut item = self.clone();
        item.path.push(name.to_owned());
        if keyword.is("impl") {
            item.impl_at = source.text().place(keyword.token().start);
        } else if keyword.is("fn") {
            item.functions.extend(FunctionId::named_at(source, keyword.next().token().start));
        }
        item
    }
}

/// If an item starts at `keyword`, returns the segment that it adds to a MIR path.
fn name_after<'a>(keyword: Cursor<'_, 'a>) -> Option<&'a str> {
    let name = if keyword.precedes("mut") { keyword.next().next() } else { keyword.next() };
    match keyword.text() {
        "impl" => Some(IMPL),
        "mod" | "trait" | "fn" => name.of_kind(TokenKind::Ident).map(Token::name),
        "const" | "static" if name.precedes(":") && !keyword.follows("<") => {
            name.get().filter(|_| !keyword.follows(",")).map(Token::name)
        }
        _ => None,
    }
}
