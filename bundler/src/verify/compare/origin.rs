//! Finds the place in the user's files that an item of the bundle's MIR came from.

use std::cell::OnceCell;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::definitions::{Definition, Definitions};
use super::listing::{Item, IMPL};
use crate::base::place::Place;
use crate::syntax::cursor::{cursors, walk, Cursor};
use crate::syntax::functions::FunctionId;
use crate::syntax::source::Source;
use crate::syntax::tokens::{Token, TokenKind};
use crate::tools::rustc::STDIN;

/// Maps the items in the probe's MIR back to the user's files.
pub struct Origins<'a> {
    probe: &'a Source,
    /// The bundle before formatting, in which each byte still knows its file.
    plain: &'a Source,
    /// The definitions are collected on first use, since most comparisons never need them.
    definitions: OnceCell<Definitions>,
    /// The byte offset of each line of the probe.
    line_starts: Vec<usize>,
    /// The user's place for each item keyword and capitalised name, by its byte offset in the
    /// probe.
    places: FxHashMap<usize, Place>,
}

impl<'a> Origins<'a> {
    /// Pairs the words of the probe with the words of `plain`. Formatting keeps the words and their
    /// order, so the tenth `impl` of one text is the tenth `impl` of the other.
    pub fn new(probe: &'a Source, plain: &'a Source) -> Self {
        let is_anchor = |it: Cursor| {
            let is_keyword = matches!(
                it.text(),
                "fn" | "impl" | "const" | "static" | "mod" | "enum" | "struct" | "trait"
            );
            is_keyword || it.has_kind(TokenKind::Ident) && it.text().starts_with(char::is_uppercase)
        };
        let mut in_plain: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        walk(plain.tokens(), &mut |it| {
            if is_anchor(it) {
                in_plain.entry(it.text()).or_default().push(it.token().start);
            }
        });
        in_plain.values_mut().for_each(|starts| starts.reverse());
        let mut places = FxHashMap::default();
        walk(probe.tokens(), &mut |it| {
            let start = in_plain.get_mut(it.text()).and_then(Vec::pop);
            places.extend(
                start.and_then(|at| plain.text().place(at)).map(|place| (it.token().start, place)),
            );
        });
        let breaks = probe.as_str().match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = [0].into_iter().chain(breaks).collect();
        Origins { probe, plain, definitions: OnceCell::new(), line_starts, places }
    }

    /// Returns the source function that the item is, or that contains it if it is a closure.
    pub fn function_of(&self, item: &Item) -> FunctionId {
        let mut own = self.definitions_of(item).into_iter().filter_map(|it| it.functions.last());
        let found = own.find(|it| it.name() == item.name());
        found.cloned().unwrap_or_else(|| FunctionId::made_by_macro(item.name()))
    }

    fn definitions_of(&self, item: &Item) -> Vec<&Definition> {
        let definitions = self.definitions.get_or_init(|| Definitions::find(self.plain));
        definitions.of(item, self.place_of_impl(item))
    }

    fn place_of_impl(&self, item: &Item) -> Option<&Place> {
        self.places.get(&self.impl_of(item)?.token().start)
    }

    /// Keeps the originals in `namesakes` that are in the impl that `item` came from, since members
    /// of different impls share a path. If the impl cannot be identified, all of them are kept.
    pub fn narrow<'i, 'm>(
        &self,
        item: &Item,
        mut namesakes: Vec<&'i Item<'m>>,
    ) -> Vec<&'i Item<'m>> {
        if namesakes.len() < 2 {
            return namesakes;
        }
        let Some(place) = self.place_of_impl(item) else { return namesakes };
        let (line, column) = place.line_and_column();
        let is_there = |it: &&Item| {
            it.impl_at.is_some_and(|at| {
                (at.line, at.column) == (line, column)
                    && Path::new(at.file).file_name() == place.path().file_name()
            })
        };
        if namesakes.iter().any(is_there) {
            namesakes.retain(is_there);
        }
        namesakes
    }

    /// Returns the place of the item's keyword. If the source does not spell the item out, returns
    /// the place of the nearest enclosing item that it does.
    pub fn place_of(&self, item: &Item) -> Option<Place> {
        let mut found = self.impl_of(item);
        let inside_impl =
            item.path.iter().rposition(|&name| name == IMPL).filter(|_| found.is_some());
        let mut tokens = found.map_or(self.probe.tokens(), body_after);
        for name in &item.path[inside_impl.map_or(0, |at| at + 1)..] {
            let Some(keyword) = definition_of(name, tokens) else { break };
            (found, tokens) = (Some(keyword), body_after(keyword));
        }
        let anywhere = || definition_of(item.path.last()?, self.probe.tokens());
        self.places.get(&found.or_else(anywhere)?.token().start).cloned()
    }

    /// Finds, in the probe, the keyword of the innermost impl that contains the item.
    pub fn impl_of(&self, item: &Item) -> Option<Cursor<'a, 'a>> {
        let at = item.impl_at.filter(|at| at.file == STDIN)?;
        let start = *self.line_starts.get(at.line - 1)?;
        let line = &self.probe.as_str()[start..];
        // Columns count characters. A minified line is long and nearly always ASCII, so try bytes
        // first.
        let offset = match line.get(..at.column - 1) {
            Some(before) if before.is_ascii() => before.len(),
            _ => line.char_indices().nth(at.column - 1)?.0,
        };
        let first = Cursor::at_byte(self.probe.tokens(), start + offset)?;
        Some(if first.is("unsafe") { first.next() } else { first })
    }
}

/// Finds the keyword that defines `name`, first among these tokens and then inside their groups.
fn definition_of<'t, 'a>(name: &str, tokens: &'t [Token<'a>]) -> Option<Cursor<'t, 'a>> {
    let defines = |it: &Cursor| {
        let defined = if it.precedes("mut") { it.next().next() } else { it.next() };
        matches!(it.text(), "mod" | "fn" | "const" | "static" | "struct" | "enum" | "trait")
            && defined.get().is_some_and(|it| it.name() == name)
    };
    cursors(tokens)
        .find(defines)
        .or_else(|| tokens.iter().find_map(|it| definition_of(name, &it.inner)))
}

/// Returns the tokens in the body of the item that starts at `keyword`.
fn body_after<'t, 'a>(keyword: Cursor<'t, 'a>) -> &'t [Token<'a>] {
    keyword.item_end().map_or(&[], |end| &end.token().inner)
}
