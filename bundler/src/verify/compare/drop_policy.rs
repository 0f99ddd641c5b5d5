//! Decides which drops must happen at the same time in the bundle as in Cargo's build.
//!
//! Editions drop some temporaries at different times, so a bundle in another edition may move a
//! drop. Every drop counts, unless `drop_analysis.rs` shows that moving it cannot be observed.

use std::cmp::Ordering;

use super::drop_analysis::DropAnalysis;
use super::drop_effects::Effect;
use super::Probe;
use crate::project::crates::Role;
use crate::syntax::cursor::{contains, Cursor};

/// The methods by which a program that neither panics nor deadlocks can see that a borrow, a lock
/// or a reference count was released early.
const QUERIES: [&str; 9] = [
    "try_borrow",
    "try_borrow_mut",
    "try_lock",
    "try_read",
    "try_write",
    "strong_count",
    "try_unwrap",
    "upgrade",
    "try_recv",
];

/// More methods that, like `QUERIES`, can see an early release. Other types use these names too, so
/// they count only after `Rc::` or `Arc::`.
const COUNT_QUERIES: [&str; 3] = ["into_inner", "get_mut", "weak_count"];

/// What is known about the drops of a whole bundle.
pub struct DropPolicy<'a> {
    analysis: DropAnalysis<'a>,
    /// Whether the bundle names one of `QUERIES` or `COUNT_QUERIES`.
    has_queries: bool,
}

/// Tells which drops count in one function.
pub struct DropFilter<'v, 'a> {
    analysis: &'v DropAnalysis<'a>,
    function: &'a str,
    /// The weakest effect that counts. A weaker effect is treated as `Effect::Nothing`.
    least: Effect,
}

impl<'a> DropPolicy<'a> {
    pub fn new(analysis: DropAnalysis<'a>, probe: &Probe) -> Self {
        let asks_count = |it: Cursor| {
            matches!(it.text(), "Rc" | "Arc") && COUNT_QUERIES.contains(&it.next().next().text())
        };
        let has_queries = QUERIES.iter().any(|it| probe.names.contains(*it))
            || contains(probe.source.tokens(), &asks_count);
        DropPolicy { analysis, has_queries }
    }

    /// Returns the filter for a function. `age` compares its crate's edition with the bundle's.
    ///
    /// A newer edition only ever drops earlier. So if the crate is older than the bundle, a release
    /// is ignored, unless the crate is the user's own and the program could observe the release.
    pub fn filter_for(&self, function: &'a str, age: Ordering, role: Role) -> DropFilter<'_, 'a> {
        let sees_release = age != Ordering::Less || self.has_queries && role != Role::ThirdParty;
        let least = if sees_release { Effect::Releases } else { Effect::Acts };
        DropFilter { analysis: &self.analysis, function, least }
    }
}

impl<'a> DropFilter<'_, 'a> {
    /// Returns the effect of dropping a value of type `ty`, or `Nothing` if that does not count
    /// here.
    pub fn effect(&self, ty: &'a str) -> Effect {
        Some(self.analysis.effect(ty, self.function))
            .filter(|&it| it >= self.least)
            .unwrap_or_default()
    }
}
