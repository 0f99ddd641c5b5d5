//! Compares the types of two versions of a function, where their statements cannot be compared.
//!
//! A rewrite may add, remove and reorder variables. So a type counts as changed only if each version
//! has a variable of some name that the other version has no match for.

use super::body::{Action, Body};
use super::lockstep::Mismatch;
use super::simplify::{before_arguments, callee};
use super::types::SCALARS;
use super::wording::{function_of, value_of};
use super::words::Word;

/// A variable with its type, or a call with the types that it gives to the function.
pub struct Typed<'a> {
    name: &'a str,
    /// As rustc wrote it.
    text: &'a str,
    words: Vec<Word<'a>>,
}

/// The parameters and the variables that have a name in the source.
pub fn variables<'a>(body: &Body<'a>) -> Vec<Typed<'a>> {
    let variable = |line: &'a str| {
        let (name, value) = line.trim().strip_prefix("debug ")?.split_once(" => ")?;
        let value = value.trim_end_matches(';');
        let ty = match value.strip_prefix("const ") {
            // rustc replaces a variable that is used once by its value, such as `5_usize`.
            Some(constant) => number_type(constant)?,
            None if value.starts_with('_') => body.type_of(value),
            // A closure's capture is compared in the function that declares it.
            None => return None,
        };
        Some(Typed { name, text: ty, words: body.words_of(ty) })
    };
    body.text.lines().filter_map(variable).collect()
}

pub fn calls<'a>(body: &Body<'a>) -> Vec<Typed<'a>> {
    let calls = body.steps().filter(|step| step.action == Action::Call);
    calls
        .filter_map(|step| {
            let words = before_arguments(&step.without_result().words).to_vec();
            Some(Typed { name: callee(step)?, text: function_of(value_of(step.line))?, words })
        })
        .collect()
}

/// Takes out of both lists each pair that has one name, and types that are the `same`.
pub fn remove_matches<'a>(
    original: &mut Vec<Typed<'a>>,
    bundle: &mut Vec<Typed<'a>>,
    same: impl Fn(&[Word<'a>], &[Word<'a>]) -> bool,
) {
    original.retain(|one| {
        let found = bundle.iter().position(|it| it.name == one.name && same(&one.words, &it.words));
        found.map(|at| bundle.remove(at)).is_none()
    });
}

/// The first name that is left in both lists, after their matches were removed.
pub fn changed_type(original: &[Typed], bundle: &[Typed]) -> Option<Mismatch> {
    original.iter().find_map(|one| {
        let other = bundle.iter().find(|it| it.name == one.name)?;
        let (name, original, bundle) = (one.name.into(), one.text.into(), other.text.into());
        Some(Mismatch::Type { name, original, bundle })
    })
}

/// `u8` for `5_u8` and for `u8::MAX`, and `f64` for `0.5f64`.
fn number_type(constant: &str) -> Option<&'static str> {
    let is_number = constant.starts_with(|c: char| c == '-' || c.is_ascii_digit());
    let owner = constant.split("::").next();
    SCALARS.into_iter().find(|&ty| is_number && constant.ends_with(ty) || owner == Some(ty))
}
