//! Hides the values that have no size in only one of two bodies.
//!
//! In `None?;` the `None` is an `Option<!>` in edition 2024, and an `Option<()>` before. The first has
//! only one possible value, so rustc leaves out the statement that makes it, and prints a constant
//! wherever it is used. The same goes for `Err(())?;` and for any other error that holds no data.

use super::body::{Action, Body, Exit, MirStep};
use super::never::as_unit;
use super::words::Word;

/// Takes the place of a value that is hidden.
const HIDDEN: Word = Word::Sign('?');

/// Hides each value whose type has lost its size by a `!` in one of the bodies. Calls and branches
/// stay as they are.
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

/// A type without its modules and with `()` for `!`, so that it reads the same in both bodies.
type Key = String;

fn key(ty: &[Word]) -> Key {
    let spell = |word: &Word| match word {
        Word::Path(path) => format!("{} ", path[path.len() - 1]),
        other => format!("{other:?}"),
    };
    as_unit(ty).iter().map(spell).collect()
}

fn empty_types(body: &Body) -> Vec<Key> {
    let constants = body.steps().filter_map(|step| empty_constant(&step.words));
    constants.map(|it| it.ty).chain(empty_result(body)).collect()
}

/// The type of the result, if it has a `!` in it and no statement has to make it.
fn empty_result(body: &Body) -> Option<Key> {
    let makes_result = |step: &MirStep| step.words.first() == Some(&Word::Local(0));
    let (_, ty) = body.locals().into_iter().find(|(number, _)| *number == 0)?;
    let is_empty = ty.len() > 1 && ty.contains(&Word::Sign('!')) && !body.steps().any(makes_result);
    is_empty.then(|| key(&ty))
}

struct Constant {
    ty: Key,
    words: std::ops::Range<usize>,
}

/// The first operand such as `const Result::<!, ()>::Err(())`.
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

/// The number of words up to the bracket that closes the first one, or 0 if that is no `open`.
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
