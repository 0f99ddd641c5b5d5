//! Which drops a program can observe, by the names in a value's type.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::listing::{Listing, IMPL};
use super::paths::Paths;
use crate::project::crates::Role;
use crate::syntax::cursor::{contains, walk};
use crate::syntax::source::Source;
use crate::syntax::tokens::TokenKind;

/// std's types that hold a borrow, a lock or a count.
const GUARDS: [&str; 10] = [
    "Ref",
    "RefMut",
    "MutexGuard",
    "RwLockReadGuard",
    "RwLockWriteGuard",
    "StdinLock",
    "Rc",
    "Arc",
    "Sender",
    "Receiver",
];
/// std's types that write when they are dropped.
const WRITERS: [&str; 2] = ["BufWriter", "LineWriter"];
/// The only ways in which a program that runs well can see that a guard went early.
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

#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub enum Effect {
    /// It only frees memory.
    Nothing,
    /// It releases something, which later calls may depend on.
    Releases,
    /// It runs the user's code, or writes.
    Acts,
}

pub struct Destructors<'a> {
    /// By a type's name.
    effects: FxHashMap<&'a str, Effect>,
    has_queries: bool,
    has_own_impl: bool,
}

/// The effects that count in the functions of one crate.
pub struct View<'a> {
    effects: &'a FxHashMap<&'a str, Effect>,
    least: Effect,
    /// Of a type parameter or a trait object.
    unknown: Effect,
}

impl<'a> Destructors<'a> {
    pub fn find(bundle: &Listing<'a>, source: &'a Source, paths: &Paths<'a>) -> Self {
        let mut effects = FxHashMap::default();
        effects.extend(GUARDS.map(|name| (name, Effect::Releases)));
        effects.extend(WRITERS.map(|name| (name, Effect::Acts)));
        let mut has_own_impl = false;
        for item in bundle.items.iter().filter(|item| item.path.ends_with(&[IMPL, "drop"])) {
            let Some(ty) = item.signature.strip_prefix("(_1: &mut ") else { continue };
            // Those of published crates nearly all look after a collection's memory.
            let is_own = paths.role(&item.path) != Role::ThirdParty;
            has_own_impl |= is_own;
            effects.insert(name_of(ty), if is_own { Effect::Acts } else { Effect::Releases });
        }
        spread_to_holders(source, &mut effects);
        let has_queries = contains(source.tokens(), &|it| QUERIES.contains(&it.text()));
        Destructors { effects, has_queries, has_own_impl }
    }

    /// `age` compares the crate's edition with the bundle's. A newer edition only drops earlier.
    pub fn view(&self, age: Ordering, role: Role) -> View<'_> {
        let is_own = role != Role::ThirdParty;
        let sees_release = age != Ordering::Less || self.has_queries && is_own;
        View {
            effects: &self.effects,
            least: if sees_release { Effect::Releases } else { Effect::Acts },
            unknown: if self.has_own_impl && is_own { Effect::Releases } else { Effect::Nothing },
        }
    }
}

impl View<'_> {
    pub fn effect(&self, ty: &str) -> Effect {
        let of_name = |name: &str| match self.effects.get(name) {
            Some(&effect) if effect >= self.least => effect,
            None if name == "dyn" || name.len() == 1 && name.starts_with(char::is_uppercase) => {
                self.unknown
            }
            _ => Effect::Nothing,
        };
        ty.split(|c: char| c != '_' && !c.is_alphanumeric())
            .map(of_name)
            .max()
            .unwrap_or(Effect::Nothing)
    }
}

/// `Vec` for `std::vec::Vec<u8>`.
pub fn name_of(ty: &str) -> &str {
    let path = ty.split(['<', ')', '@', ';']).next().unwrap_or(ty);
    path.rsplit("::").next().unwrap_or(path)
}

/// A type has the effects of those that its definition names.
fn spread_to_holders<'a>(source: &'a Source, effects: &mut FxHashMap<&'a str, Effect>) {
    let mut holdings = Vec::new();
    walk(source.tokens(), &mut |keyword| {
        if matches!(keyword.text(), "struct" | "enum" | "type") {
            let end = keyword.find(|it| it.text == ";" || it.kind == TokenKind::Braces);
            let definition = &keyword.tokens[keyword.at..=end.map_or(keyword.at, |end| end.at)];
            walk(definition, &mut |held| {
                if held.has_kind(TokenKind::Ident)
                    && !held.follows("&")
                    && !held.previous().has_kind(TokenKind::Lifetime)
                {
                    holdings.push((keyword.next().text(), held.text()));
                }
            });
        }
    });
    let mut is_changed = true;
    while std::mem::take(&mut is_changed) {
        for &(holder, held) in &holdings {
            if let Some(&effect) = effects.get(held).filter(|&it| effects.get(holder) < Some(it)) {
                effects.insert(holder, effect);
                is_changed = true;
            }
        }
    }
}
