//! Finds which function of the user's an item of the bundle's MIR is.

use rustc_hash::FxHashMap;

use super::listing::{Item, IMPL};
use crate::base::place::Place;
use crate::syntax::cursor::{cursors, Cursor};
use crate::syntax::functions::FunctionId;
use crate::syntax::source::Source;
use crate::syntax::tokens::{Token, TokenKind};

/// The functions, constants and statics of a bundle, by name.
pub struct Definitions(FxHashMap<String, Vec<Definition>>);

#[derive(Clone, Default)]
pub struct Definition {
    /// As MIR spells it.
    path: Vec<String>,
    /// The keyword of the innermost impl around it.
    impl_at: Option<Place>,
    /// Then only the macro knows the start of its path.
    is_in_macro: bool,
    /// Those that it is in, outermost first, and then itself if it is one.
    pub functions: Vec<FunctionId>,
}

impl Definitions {
    /// `plain` is the bundle before it was laid out.
    pub fn find(plain: &Source) -> Definitions {
        let mut definitions = Definitions(FxHashMap::default());
        definitions.add(plain, plain.tokens(), &Definition::default());
        definitions
    }

    /// Those that the item may be, or be a closure of. `impl_at` is the place of its impl.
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

    fn add(&mut self, source: &Source, tokens: &[Token], around: &Definition) {
        // The item that has started among these tokens, and has not yet ended.
        let mut open: Option<Definition> = None;
        let mut is_value = false;
        for cursor in cursors(tokens) {
            if let Some(name) = name_after(cursor).filter(|_| open.is_none()) {
                let item = around.with(source, cursor, name);
                is_value = matches!(cursor.text(), "const" | "static");
                if is_value || cursor.is("fn") {
                    self.0.entry(name.to_owned()).or_default().push(item.clone());
                }
                open = Some(item);
            } else if cursor.token().is_group() {
                let (inner, owner) = (&cursor.token().inner, open.as_ref().unwrap_or(around));
                if cursor.is_macro_group() && !owner.is_in_macro {
                    self.add(source, inner, &Definition { is_in_macro: true, ..owner.clone() });
                } else {
                    self.add(source, inner, owner);
                }
            }
            // A value may have several blocks, and so may the generic arguments in a header.
            let is_argument = matches!(cursor.previous().text(), "<" | ",")
                && cursor.next().text().starts_with(['>', ',']);
            if cursor.is(";") || cursor.has_kind(TokenKind::Braces) && !is_value && !is_argument {
                open = None;
            }
        }
    }
}

impl Definition {
    /// The item inside this one that starts at `keyword`.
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

/// What the item whose keyword is here adds to a path.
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
