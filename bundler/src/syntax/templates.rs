//! Finds and removes "templates": the items that are written in the body of a `macro_rules` macro.
//!
//! All calls of the macro share a template, so it can be removed only if it is unused in every
//! expansion.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::base::error::Result;
use crate::base::text::Text;
use crate::syntax::cfg::{Flags, Truth};
use crate::syntax::conditions::Meta;
use crate::syntax::cursor::{contains, cursors, walk, Cursor};
use crate::syntax::edits::Edits;
use crate::syntax::lexer::lex_str;
use crate::syntax::shapes::Attribute;
use crate::syntax::tokens::{Token, TokenKind};

const ITEM_STARTS: [&str; 11] =
    ["pub", "mod", "fn", "impl", "const", "unsafe", "type", "static", "struct", "enum", "trait"];

/// Returns the range of each item in the bodies of a crate's macros, keyed by the item's end.
pub fn find(tokens: &[Token]) -> FxHashMap<usize, Range<usize>> {
    let mut found = FxHashMap::default();
    outside_macros(tokens, &mut |cursor| {
        for body in cursor.definition().iter().flat_map(|it| it.transcribers()) {
            items(&body.inner, &mut found);
        }
    });
    found
}

/// Returns the ranges of the items in macro bodies that are compiled only for tests.
pub fn tests(tokens: &[Token]) -> Vec<Range<usize>> {
    let is_for_tests = |attribute: &Attribute| match Meta::read(attribute.meta) {
        Meta::Test => true,
        // A `feature` in a macro's body is that of the calling crate, so its value is unknown here.
        Meta::Cfg { predicate } => {
            !contains(attribute.meta, &|it| it.is("feature"))
                && Flags::default().evaluate(predicate) == Truth::No
        }
        _ => false,
    };
    let is_test = |item: &Range<usize>| {
        Cursor::at_byte(tokens, item.start)
            .is_some_and(|it| it.attributes_from().iter().any(is_for_tests))
    };
    find(tokens).into_values().filter(is_test).collect()
}

fn items(tokens: &[Token], found: &mut FxHashMap<usize, Range<usize>>) {
    outside_macros(tokens, &mut |last| {
        let is_end = |token: &Token| token.text == ";" || token.kind == TokenKind::Braces;
        if is_end(last.token()) {
            let start = last.tokens[..last.at].iter().rposition(is_end).map_or(0, |end| end + 1);
            if starts_item(Cursor { at: start, ..last }) {
                found.insert(last.token().end(), last.tokens[start].start..last.token().end());
            }
        }
    });
}

/// Visits tokens as `walk` does, but does not enter a macro's arguments or rules, since a macro may
/// need all the tokens that it is given.
fn outside_macros<'t, 'a>(tokens: &'t [Token<'a>], visit: &mut impl FnMut(Cursor<'t, 'a>)) {
    for cursor in cursors(tokens) {
        visit(cursor);
        if !cursor.is_macro_group() {
            outside_macros(&cursor.token().inner, visit);
        }
    }
}

/// Returns whether a single item certainly starts here, after any attributes and doc comments. A
/// leading `$name` gives false, since it may expand to other items.
fn starts_item(mut cursor: Cursor) -> bool {
    loop {
        let is_outer_doc = cursor.has_kind(TokenKind::Doc) && !cursor.text()[2..].starts_with('!');
        let repeated = cursor.next();
        let repeats_attribute = repeated.is_repetition()
            && matches!(&repeated.token().inner[..], [hash, _] if hash.text == "#");
        cursor = match cursor.attribute() {
            Some(attribute) if !attribute.is_inner => cursor.skip_to(attribute.range.end),
            _ if is_outer_doc => cursor.next(),
            _ if repeats_attribute => {
                let sign = repeated.next();
                sign.next()
            }
            _ => return ITEM_STARTS.contains(&cursor.text()) || cursor.call().is_some(),
        };
    }
}

/// Adds the edits that delete the `dead` items from the macro at `definition`. If that would leave
/// a repetition with no variable to repeat over, the items get `#[cfg(any())]` instead.
pub fn remove(
    text: &Text,
    definition: Range<usize>,
    dead: &[Range<usize>],
    edits: &mut Edits,
) -> Result<()> {
    let mut deletions = Edits::default();
    dead.iter().for_each(|range| deletions.delete(range.clone()));
    let base = definition.start;
    let tokens = lex_str(&text.as_str()[definition.clone()]).unwrap_or_default();
    // An empty repetition is an error, so a repetition is deleted together with its last item.
    let mut gone = dead.to_vec();
    add_empty_repetitions(&tokens, base, &mut gone);
    gone.iter().for_each(|range| deletions.delete(range.clone()));
    let left = deletions.apply_within(text, definition)?;
    match lex_str(left.as_str()).is_ok_and(|tokens| repetitions_are_driven(&tokens)) {
        true => edits.append(deletions),
        false => dead.iter().for_each(|range| edits.insert(range.start, "#[cfg(any())] ")),
    }
    Ok(())
}

/// Adds to `gone` each `$(…)*` whose tokens are all in `gone`. `base` is the offset of the
/// definition in the crate's text.
fn add_empty_repetitions(tokens: &[Token], base: usize, gone: &mut Vec<Range<usize>>) {
    for cursor in cursors(tokens) {
        let group = cursor.token();
        add_empty_repetitions(&group.inner, base, gone);
        let is_gone =
            |token: &Token| gone.iter().any(|range| range.contains(&(base + token.start)));
        let sign = cursor.next().get().filter(|sign| matches!(sign.text, "*" | "+" | "?"));
        if let Some(sign) =
            sign.filter(|_| cursor.is_repetition() && group.inner.iter().all(is_gone))
        {
            gone.push(base + cursor.previous().token().start..base + sign.end());
        }
    }
}

/// Returns whether each repetition in the macro's bodies still has a variable that repeats at its
/// depth. rustc needs such a variable to know how many times to repeat.
fn repetitions_are_driven(definition: &[Token]) -> bool {
    fn depths<'a>(tokens: &[Token<'a>], depth: usize, found: &mut FxHashMap<&'a str, usize>) {
        for cursor in cursors(tokens) {
            found.extend((cursor.follows("$")).then_some((cursor.text(), depth)));
            depths(&cursor.token().inner, depth + usize::from(cursor.is_repetition()), found);
        }
    }
    fn is_driven(tokens: &[Token], depth: usize, depths: &FxHashMap<&str, usize>) -> bool {
        cursors(tokens).all(|cursor| {
            let (inner, depth) =
                (&cursor.token().inner, depth + usize::from(cursor.is_repetition()));
            let mut has_driver = !cursor.is_repetition();
            if !has_driver {
                walk(inner, &mut |it| {
                    has_driver |=
                        it.follows("$") && depths.get(it.text()).is_some_and(|&its| its >= depth);
                });
            }
            has_driver && is_driven(inner, depth, depths)
        })
    }
    cursors(definition).filter_map(Cursor::definition).all(|definition| {
        definition.matchers().zip(definition.transcribers()).all(|(matcher, transcriber)| {
            let mut found = FxHashMap::default();
            depths(&matcher.inner, 0, &mut found);
            is_driven(&transcriber.inner, 0, &found)
        })
    })
}
