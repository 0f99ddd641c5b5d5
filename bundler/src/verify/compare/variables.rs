//! Compares the types in two versions of a function whose statements cannot be compared.
//!
//! A rewrite may add, remove and reorder variables. So variables are first paired by name and type.
//! A type counts as changed only if both versions then have an unpaired variable of the same name.

use super::body::{Action, Body};
use super::describe::{function_of, value_of};
use super::lockstep::Mismatch;
use super::simplify::{before_arguments, callee};
use super::types::SCALARS;
use super::words::Word;

/// A variable with its type, or a called function with its generic arguments.
pub struct TypedName<'a> {
    name: &'a str,
    /// The type or the function as rustc printed it.
    text: &'a str,
    words: Vec<Word<'a>>,
}

/// Returns the parameters and the variables that have a name in the source.
pub fn variables<'a>(body: &Body<'a>) -> Vec<TypedName<'a>> {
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
        Some(TypedName { name, text: ty, words: body.words_of(ty) })
    };
    body.text.lines().filter_map(variable).collect()
}

/// Returns the function that each call in the body calls.
pub fn calls<'a>(body: &Body<'a>) -> Vec<TypedName<'a>> {
    let calls = body.steps().filter(|step| step.action == Action::Call);
    calls
        .filter_map(|step| {
            let words = before_arguments(&step.without_result().words).to_vec();
            Some(TypedName { name: callee(step)?, text: function_of(value_of(step.line))?, words })
        })
        .collect()
}

/// Removes from both lists each pair that has the same name, and types for which `same` is true.
pub fn remove_matches<'a>(
    original: &mut Vec<TypedName<'a>>,
    bundle: &mut Vec<TypedName<'a>>,
    same: impl Fn(&[Word<'a>], &[Word<'a>]) -> bool,
) {
    original.retain(|one| {
        let found = bundle.iter().position(|it| it.name == one.name && same(&one.words, &it.words));
        found.map(|at| bundle.remove(at)).is_none()
    });
}

/// Returns a mismatch for the first name that is in both lists. Call `remove_matches` first.
pub fn changed_type(original: &[TypedName], bundle: &[TypedName]) -> Option<Mismatch> {
    original.iter().find_map(|one| {
        let other = bundle.iter().find(|it| it.name == one.name)?;
        let (name, original, bundle) = (one.name.into(), one.text.into(), other.text.into());
        Some(Mismatch::Type { name, original, bundle })
    })
}

/// Returns the type of a numeric constant: `u8` for `5_u8` and `u8::MAX`, and `f64` for `0.5f64`.
fn number_type(constant: &str) -> Option<&'static str> {
    let is_number = constant.starts_with(|c: char| c == '-' || c.is_ascii_digit());
    let owner = constant.split("::").next();
    SCALARS.into_iter().find(|&ty| is_number && constant.ends_with(ty) || owner == Some(ty))
}
