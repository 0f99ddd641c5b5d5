//! Tells from a bundle's source what a name in its MIR may be: an item, a generic parameter or
//! neither. It reads tokens only, and ignores scopes.

use rustc_hash::FxHashSet;

use super::words::Word;
use super::Probe;
use crate::syntax::cursor::{walk, Cursor};
use crate::syntax::tokens::{angle_change, TokenKind};

/// In a list of generic parameters, this represents a parameter that a macro's caller names.
pub const FROM_MACRO: &str = "$";

/// The names that a bundle defines, and the names of its generic parameters.
pub struct Names<'a> {
    probe: &'a Probe,
    defined: FxHashSet<&'a str>,
    parameters: FxHashSet<&'a str>,
}

impl<'a> Names<'a> {
    pub fn find(probe: &'a Probe) -> Self {
        let (mut defined, mut parameters) = <(FxHashSet<_>, FxHashSet<_>)>::default();
        walk(probe.source.tokens(), &mut |it| {
            let is_item =
                |it: Cursor| matches!(it.text(), "fn" | "struct" | "enum" | "trait" | "mod");
            if is_item(it.previous()) {
                defined.insert(it.token().name());
            }
            if it.is("<") && (it.follows("impl") || is_item(it.previous().previous())) {
                parameters.extend(parameters_after(it));
            }
        });
        Names { probe, defined, parameters }
    }

    /// Whether the name appears anywhere in the bundle's source.
    pub fn is_written(&self, name: &str) -> bool {
        self.probe.names.contains(name)
    }

    /// Whether a function, type, trait or module of the bundle has this name.
    pub fn is_defined(&self, name: &str) -> bool {
        self.defined.contains(name)
    }

    /// Whether some item has a generic parameter of this name.
    pub fn is_parameter(&self, name: &str) -> bool {
        self.parameters.contains(name) || name == "Self"
    }

    /// Returns the parameters of the impl at `keyword` whose actual types MIR may not show, such as
    /// the `G` of `F: Fn() -> G`. MIR does show a parameter that the impl's header passes to a type
    /// or trait of the bundle, unless that is behind a pointer.
    pub fn hidden_parameters(&self, keyword: Cursor<'_, 'a>) -> Vec<&'a str> {
        if !keyword.is("impl") || !keyword.precedes("<") {
            return Vec::new();
        }
        let mut hidden = parameters_after(keyword.next());
        hidden.retain(|name| !name.starts_with('\''));
        let mut depth = 0;
        let after_list = keyword.tokens[keyword.at + 1..].iter().skip_while(|token| {
            depth += angle_change(token);
            depth > 0
        });
        let header = after_list.take_while(|it| it.text != "where" && it.kind != TokenKind::Braces);
        let mut is_shown = false;
        for token in header {
            walk(std::slice::from_ref(token), &mut |it| match it.text() {
                "for" | "&" | "&&" | "*" | "fn" | "dyn" => is_shown = false,
                word if self.is_defined(word) && it.precedes("<") => is_shown = true,
                word if is_shown && word != FROM_MACRO => hidden.retain(|&name| name != word),
                _ => {}
            });
        }
        hidden
    }

    /// Whether the word may stand for a type that a caller chooses.
    pub fn is_generic(&self, word: &Word) -> bool {
        match word {
            Word::Path(path) => path.len() == 1 && self.is_parameter(path[0]),
            other => *other == Word::Opaque,
        }
    }
}

/// Returns the names that a list such as `<T: Ord, const N: usize>` declares.
fn parameters_after<'a>(open: Cursor<'_, 'a>) -> Vec<&'a str> {
    let mut names = Vec::new();
    let (mut cursor, mut depth) = (open.next(), 1);
    while let Some(token) = cursor.get().filter(|_| depth > 0) {
        if depth == 1
            && matches!(cursor.previous().text(), "<" | "," | "const")
            && !cursor.is("const")
        {
            names.push(token.name());
        }
        depth += angle_change(token);
        cursor = cursor.next();
    }
    names
}
