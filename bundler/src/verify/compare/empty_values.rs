//! Hides the values that are zero-sized in only one of two bodies, so that the bodies can match.
//!
//! In `None?;` the `None` is an `Option<!>` in edition 2024, and an `Option<()>` before.
//! `Option<!>` has only one possible value, so rustc leaves out the statement that makes it, and
//! prints a constant wherever it is used. The same goes for `Err(())?;` and for any other error
//! that holds no data.

use super::body::{Action, Body, Exit, MirStep};
use super::never::as_unit;
use super::words::Word;

/// The word that replaces a hidden value.
const HIDDEN: Word = Word::Sign('?');

/// Hides, in both bodies, each value whose type a `!` has made zero-sized in one of them. The
/// statements that compute such values are removed. Calls and branches stay.
pub fn hide(bodies: [&mut Body; 2]) {
    let [one, other] = bodies.each_ref().map(|body| empty_types(body));
    if one.len() == other.len() {
        return;
    }
    let types = [one, other].concat();
    let has_empty_result = bodies.iter().any(|body| empty_result(body).is_some());
    for body in bodies {
        let mut locals = body.locals();
        locals.retain(|(number, ty)| types.contains(&key(ty)) && (*number > 0 || has_empty_result));
        let is_hidden = |word: &Word| locals.iter().any(|it| *word == Word::Local(it.0));
        for block in &mut body.blocks {
            block.steps.retain(|it| it.action != Action::Compute || !is_hidden(&it.words[0]));
            let switch =
                if let Exit::Switch { on, .. } = &mut block.exit { Some(on) } else { None };
            for step in block.steps.iter_mut().chain(switch) {
                while let Some(constant) = empty_constant(&step.words) {
                    step.words.splice(constant.words, [HIDDEN]);
                }
                step.words.iter_mut().filter(|it| is_hidden(it)).for_each(|it| *it = HIDDEN);
            }
        }
    }
}

/// A type spelled without modules and with `()` for `!`, so that it is the same in both bodies.
type Key = String;

fn key(ty: &[Word]) -> Key {
    let spell = |word: &Word| match word {
        Word::Path(path) => format!("{} ", path[path.len() - 1]),
        other => format!("{other:?}"),
    };
    as_unit(ty).iter().map(spell).collect()
}

/// Returns the type of each value in the body that a `!` has made zero-sized.
fn empty_types(body: &Body) -> Vec<Key> {
    let constants = body.steps().filter_map(|step| empty_constant(&step.words));
    constants.map(|it| it.ty).chain(empty_result(body)).collect()
}

/// Returns the body's return type, if it contains a `!` and no step assigns the return value.
fn empty_result(body: &Body) -> Option<Key> {
    let makes_result = |step: &MirStep| step.words.first() == Some(&Word::Local(0));
    let (_, ty) = body.locals().into_iter().find(|(number, _)| *number == 0)?;
    let is_empty = ty.len() > 1 && ty.contains(&Word::Sign('!')) && !body.steps().any(makes_result);
    is_empty.then(|| key(&ty))
}

/// A zero-sized constant in a step, with the range of the words that spell it.
struct Constant {
    ty: Key,
    words: std::ops::Range<usize>,
}

/// Finds the first constant operand with a `!` in its type, such as
/// `const Result::<!, ()>::Err(())`.
fn empty_constant(words: &[Word]) -> Option<Constant> {
    (0..words.len()).find_map(|start| {
        let [Word::Path(keyword), Word::Path(_), Word::Sign('<'), ..] = &words[start..] else {
            return None;
        };
        let type_end = start + 2 + group_length(&words[start + 2..], '<', '>');
        let ty = &words[start + 1..type_end];
        if keyword[..] != ["const"] || !ty.contains(&Word::Sign('!')) {
            return None;
        }
        let end = match &words[type_end..] {
            [Word::Path(_variant), fields @ ..] => type_end + 1 + group_length(fields, '(', ')'),
            _ => return None,
        };
        Some(Constant { ty: key(ty), words: start..end })
    })
}

/// Counts the words of the bracketed group that `words` starts with, including both brackets.
/// Returns 0 if the first word is not `open`.
fn group_length(words: &[Word], open: char, close: char) -> usize {
    if words.first() != Some(&Word::Sign(open)) {
        return 0;
    }
    let mut depth = 0;
    let last = words.iter().position(|word| {
        depth += i32::from(*word == Word::Sign(open)) - i32::from(*word == Word::Sign(close));
        depth == 0
    });
    last.map_or(words.len(), |at| at + 1)
}
