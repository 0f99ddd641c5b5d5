//! Which drops may move. Each one counts, unless its type is known to be harmless.

use std::cmp::Ordering;

use super::harmless::Effect;
use super::holdings::Holdings;
use super::Probe;
use crate::project::crates::Role;
use crate::syntax::cursor::{contains, Cursor};

/// The only ways in which a program that runs well can see that something was released early.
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

/// More of them, whose names are common among other types' methods.
const COUNT_QUERIES: [&str; 3] = ["into_inner", "get_mut", "weak_count"];

pub struct Destructors<'a> {
    holdings: Holdings<'a>,
    has_queries: bool,
}

/// The effects that count in one function.
pub struct View<'v, 'a> {
    holdings: &'v Holdings<'a>,
    function: &'a str,
    least: Effect,
}

impl<'a> Destructors<'a> {
    pub fn new(holdings: Holdings<'a>, probe: &Probe) -> Self {
        let asks_count = |it: Cursor| {
            matches!(it.text(), "Rc" | "Arc") && COUNT_QUERIES.contains(&it.next().next().text())
        };
        let has_queries = QUERIES.iter().any(|it| probe.names.contains(*it))
            || contains(probe.source.tokens(), &asks_count);
        Destructors { holdings, has_queries }
    }

    /// `age` compares the crate's edition with the bundle's. A newer edition only drops earlier.
    pub fn view(&self, function: &'a str, age: Ordering, role: Role) -> View<'_, 'a> {
        let sees_release = age != Ordering::Less || self.has_queries && role != Role::ThirdParty;
        let least = if sees_release { Effect::Releases } else { Effect::Acts };
        View { holdings: &self.holdings, function, least }
    }
}

impl<'a> View<'_, 'a> {
    pub fn effect(&self, ty: &'a str) -> Effect {
        Some(self.holdings.effect(ty, self.function))
            .filter(|&it| it >= self.least)
            .unwrap_or_default()
    }
}
