//! Items written in a macro's body. One can go from the body when it is dead in every expansion.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::base::text::Text;
use crate::syntax::edits::Edits;
use crate::syntax::lexer::lex_str;
use crate::syntax::tokens::{cursors, walk, Cursor, Kind, Token};

const ITEM_STARTS: [&str; 10] =
    ["pub", "fn", "impl", "const", "unsafe", "type", "static", "struct", "enum", "trait"];

/// The items in the bodies of a crate's macros, by where they end.
pub fn find(tokens: &[Token]) -> FxHashMap<usize, Range<usize>> {
    let mut found = FxHashMap::default();
    outside_macros(tokens, &mut |cursor| {
        for body in cursor.definition().iter().flat_map(|it| it.transcribers()) {
            items(&body.inner, &mut found);
        }
    });
    found
}

fn items(tokens: &[Token], found: &mut FxHashMap<usize, Range<usize>>) {
    outside_macros(tokens, &mut |last| {
        let is_end = |token: &Token| token.text == ";" || token.kind == Kind::Braces;
        if is_end(last.token()) {
            let start = last.tokens[..last.at].iter().rposition(is_end).map_or(0, |end| end + 1);
            if starts_item(Cursor { at: start, ..last }) {
                found.insert(last.token().end(), last.tokens[start].start..last.token().end());
            }
        }
    });
}

/// Like `walk`, but not into the arguments of macros, which may need all that they are given.
fn outside_macros<'t, 'a>(tokens: &'t [Token<'a>], visit: &mut impl FnMut(Cursor<'t, 'a>)) {
    for cursor in cursors(tokens) {
        visit(cursor);
        if !cursor.is_macro_group() {
            outside_macros(&cursor.token().inner, visit);
        }
    }
}

/// Whether one item starts here. After a `$name` that is not certain: it may hold other items.
fn starts_item(mut cursor: Cursor) -> bool {
    loop {
        let repeats_attribute = cursor.text(0) == "$"
            && cursor
                .get(1)
                .is_some_and(|it| matches!(&it.inner[..], [hash, _] if hash.text == "#"));
        cursor.at += match cursor.attribute() {
            Some(attribute) if !attribute.is_inner => 2,
            _ if cursor.of_kind(0, Kind::Doc).is_some_and(|it| !it.text[2..].starts_with('!')) => 1,
            _ if repeats_attribute => 3,
            _ => return ITEM_STARTS.contains(&cursor.text(0)) || cursor.call().is_some(),
        };
    }
}

/// Takes the `dead` items out of the macro defined at `definition`.
pub fn remove(text: &Text, definition: Range<usize>, dead: &[Range<usize>], edits: &mut Edits) {
    let mut deletions = Edits::default();
    dead.iter().for_each(|range| deletions.delete(range.clone()));
    let base = definition.start;
    let tokens = lex_str(&text.as_str()[definition.clone()]).unwrap_or_default();
    // A repetition of nothing is an error, so it goes with its last item.
    let mut gone = dead.to_vec();
    empty_repetitions(&tokens, base, &mut gone);
    gone.iter().for_each(|range| deletions.delete(range.clone()));
    let left = deletions.apply_within(text, definition);
    match lex_str(left.as_str()).is_ok_and(|tokens| repetitions_are_driven(&tokens)) {
        true => edits.append(deletions),
        false => dead.iter().for_each(|range| edits.insert(range.start, "#[cfg(any())] ")),
    }
}

fn empty_repetitions(tokens: &[Token], base: usize, gone: &mut Vec<Range<usize>>) {
    for cursor in cursors(tokens) {
        let group = cursor.token();
        empty_repetitions(&group.inner, base, gone);
        let is_gone =
            |token: &Token| gone.iter().any(|range| range.contains(&(base + token.start)));
        let sign = cursor.get(1).filter(|sign| matches!(sign.text, "*" | "+" | "?"));
        if let Some(sign) =
            sign.filter(|_| is_repetition(cursor) && group.inner.iter().all(is_gone))
        {
            gone.push(base + cursor.moved(-1).token().start..base + sign.end());
        }
    }
}

/// Whether each repetition still has a variable that says how often to repeat.
fn repetitions_are_driven(definition: &[Token]) -> bool {
    fn depths<'a>(tokens: &[Token<'a>], depth: usize, found: &mut FxHashMap<&'a str, usize>) {
        for cursor in cursors(tokens) {
            found.extend((cursor.text(-1) == "$").then_some((cursor.text(0), depth)));
            depths(&cursor.token().inner, depth + usize::from(is_repetition(cursor)), found);
        }
    }
    fn is_driven(tokens: &[Token], depth: usize, depths: &FxHashMap<&str, usize>) -> bool {
        cursors(tokens).all(|cursor| {
            let (inner, depth) =
                (&cursor.token().inner, depth + usize::from(is_repetition(cursor)));
            let mut has_driver = !is_repetition(cursor);
            if !has_driver {
                walk(inner, &mut |it| {
                    has_driver |= it.text(-1) == "$"
                        && depths.get(it.text(0)).is_some_and(|&its| its >= depth);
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

fn is_repetition(group: Cursor) -> bool {
    group.text(-1) == "$" && group.token().kind == Kind::Parens
}
