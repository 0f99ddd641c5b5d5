//! Which drops a program can observe, by the names in a value's type.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::listing::{Listing, IMPL};
use super::paths::Paths;
use super::Probe;
use crate::project::crates::Role;
use crate::syntax::cursor::{contains, walk, Cursor};
use crate::syntax::source::Source;
use crate::syntax::tokens::{angle_change, TokenKind};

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
/// A program that has none of these has no guard hidden in a closure.
const SHARED: [&str; 7] = ["RefCell", "Mutex", "RwLock", "lock", "Rc", "Arc", "mpsc"];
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

/// More of them, whose names are common among other types' methods.
const COUNT_QUERIES: [&str; 3] = ["into_inner", "get_mut", "weak_count"];

#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub enum Effect {
    /// It only frees memory.
    Nothing,
    /// The type does not show what it holds: a parameter, a closure or a trait object.
    Unknown,
    /// It releases something, which later calls may depend on.
    Releases,
    /// It runs the user's code, or writes.
    Acts,
}

/// Whether the drop of a value that may hold anything counts.
#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    Counts,
    Passes,
}

pub struct Destructors<'a> {
    /// By a type's name.
    effects: FxHashMap<&'a str, Effect>,
    has_queries: bool,
    /// The most that any value in this program can do.
    greatest: Effect,
}

/// The effects that count in the functions of one crate.
pub struct View<'a> {
    effects: &'a FxHashMap<&'a str, Effect>,
    least: Effect,
    /// Of a type parameter or a trait object.
    unknown: Effect,
}

impl<'a> Destructors<'a> {
    pub fn find(bundle: &Listing<'a>, probe: &'a Probe, paths: &Paths<'a>) -> Self {
        let mut effects = FxHashMap::default();
        effects.extend(GUARDS.map(|name| (name, Effect::Releases)));
        effects.extend(WRITERS.map(|name| (name, Effect::Acts)));
        effects
            .extend(["dyn", "impl", "closure", "async", "as"].map(|word| (word, Effect::Unknown)));
        let has_any = |words: &[&str]| words.iter().any(|it| probe.names.contains(*it));
        let kinds = [(Effect::Acts, &WRITERS[..]), (Effect::Releases, &SHARED)];
        let mut greatest = kinds.iter().find(|it| has_any(it.1)).map_or(Effect::Nothing, |it| it.0);
        for item in bundle.items.iter().filter(|item| item.path.ends_with(&[IMPL, "drop"])) {
            let Some(ty) = item.signature.strip_prefix("(_1: &mut ") else { continue };
            // Those of published crates nearly all look after a collection's memory.
            let is_own = paths.role(&item.path) != Role::ThirdParty;
            greatest = greatest.max(if is_own { Effect::Acts } else { Effect::Nothing });
            effects.insert(name_of(ty), if is_own { Effect::Acts } else { Effect::Releases });
        }
        spread_to_holders(&probe.source, &mut effects);
        for name in type_parameters(&probe.source) {
            effects.entry(name).or_insert(Effect::Unknown);
        }
        let asks_count = |it: Cursor| {
            matches!(it.text(), "Rc" | "Arc") && COUNT_QUERIES.contains(&it.next().next().text())
        };
        let has_queries = has_any(&QUERIES) || contains(probe.source.tokens(), &asks_count);
        Destructors { effects, has_queries, greatest }
    }

    /// `age` compares the crate's edition with the bundle's. A newer edition only drops earlier.
    pub fn view(&self, age: Ordering, role: Role, doubt: Doubt) -> View<'_> {
        let is_own = role != Role::ThirdParty;
        let sees_release = age != Ordering::Less || self.has_queries && is_own;
        View {
            effects: &self.effects,
            least: if sees_release { Effect::Releases } else { Effect::Acts },
            unknown: if doubt == Doubt::Counts { self.greatest } else { Effect::Nothing },
        }
    }
}

impl View<'_> {
    pub fn effect(&self, ty: &str) -> Effect {
        let of_name = |name: &str| match self.effects.get(name) {
            Some(Effect::Unknown) => self.unknown,
            Some(&effect) if effect >= self.least => effect,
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
    let path = ty.trim_start_matches(['{', '[']).split(['<', ')', '@', ';']).next().unwrap_or(ty);
    path.rsplit("::").next().unwrap_or(path)
}

/// A type has the effects of those that its definition names.
fn spread_to_holders<'a>(source: &'a Source, effects: &mut FxHashMap<&'a str, Effect>) {
    let mut holdings = Vec::new();
    walk(source.tokens(), &mut |keyword| {
        if matches!(keyword.text(), "struct" | "enum" | "type") {
            let end = keyword.item_end();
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

fn type_parameters(source: &Source) -> Vec<&str> {
    let mut names = Vec::new();
    walk(source.tokens(), &mut |open| {
        if open.is("<")
            && (open.follows("impl") || matches!(open.previous().previous().text(), "fn" | "trait"))
        {
            let (mut cursor, mut depth) = (open.next(), 1);
            while let Some(token) = cursor.get().filter(|_| depth > 0) {
                if depth == 1 && matches!(cursor.previous().text(), "<" | ",") {
                    names.push(token.text);
                }
                depth += angle_change(token);
                cursor = cursor.next();
            }
        }
    });
    names
}
