//! Chooses between the two stand-ins for `iter::repeat_n`.
//!
//! A `Vec` takes its fast path only for std's own iterators, so the faster stand-in is a `map` over
//! a range. It differs from std's `RepeatN` in two ways: it clones the items that are skipped, and
//! its type cannot be named. The exact stand-in is used if the program could notice either.

use super::{StandIn, StandIns};
use crate::emit::Linked;
use crate::syntax::cursor::{contains, walk, Cursor};
use crate::syntax::source::Source;
use crate::syntax::tokens::TokenKind;

/// The methods in which std's iterator passes over items without cloning them.
const SKIPPING: [&str; 6] = ["count", "last", "nth", "nth_back", "skip", "step_by"];

/// Whether this is the stand-in that does exactly what std's `repeat_n` does.
pub fn is_exact(stand_in: &StandIn) -> bool {
    stand_in.names.contains(&"RepeatN")
}

/// Returns whether the bundle needs `repeat_n` and may use the faster stand-in. The extra clones
/// can be noticed only if the code implements `Clone` or `Drop` by hand, skips items, and repeats
/// something other than a literal.
pub fn may_be_unnamed(stand_ins: &StandIns, linked: &Linked) -> bool {
    let has =
        |accept: fn(Cursor) -> bool| linked.sources().any(|it| contains(it.tokens(), &accept));
    let sees_clones = || has(|it| matches!(it.text(), "Clone" | "Drop") && it.precedes("for"));
    let skips = || has(|it| SKIPPING.contains(&it.text()) && super::is_call(it));
    stand_ins.chosen.iter().any(|it| is_exact(it))
        && !stand_ins.needs_exact_types
        && !has(|it| it.is("RepeatN"))
        && (!sees_clones() || !skips() || linked.sources().all(repeats_only_literals))
}

/// Whether each `repeat_n` is a plain import or a call like `repeat_n(b'*', n)`.
fn repeats_only_literals(source: &Source) -> bool {
    let (mut import, mut only_literals) = (0..0, true);
    walk(source.tokens(), &mut |word| {
        let start = word.token().start;
        if word.is("use") {
            import = start..word.find(|it| it.text == ";").map_or(start, |it| it.token().start);
        } else if word.is("repeat_n") {
            let first = word.next().of_kind(TokenKind::Parens).map(|it| Cursor::first(&it.inner));
            only_literals &= match first {
                Some(first) => first.has_kind(TokenKind::Literal) && first.precedes(","),
                None => import.contains(&start) && !word.precedes("as"),
            };
        }
    });
    only_literals
}
