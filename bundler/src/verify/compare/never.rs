//! Code that never returns may have any type. Where nothing says which, edition 2024 takes `!` and
//! the older ones take `()`. From Rust 1.100 on, every edition takes `!`.
//!
//! No value of that type is ever made, so the choice shows only where the type itself picks the
//! code: through a trait that has an impl for each, or through a function that describes a type.

use cargo_metadata::semver::Version;
use rustc_hash::FxHashSet;

use super::body::{Action, Arm, Body, Exit, MirStep};
use super::listing::Listing;
use super::names::Names;
use super::words::{self, Word};
use crate::base::edition::Edition;
use crate::syntax::cursor::{contains, Cursor};
use crate::syntax::source::Source;

/// std's functions whose result depends on a type alone.
const DESCRIBERS: [&str; 8] = [
    "type_name",
    "type_name_of_val",
    "type_id",
    "TypeId",
    "size_of",
    "size_of_val",
    "downcast_ref",
    "Layout",
];

/// How the judge's compiler chooses the type, against the one that printed the bundle's MIR.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum JudgesChoice {
    #[default]
    AsPrinted,
    /// It takes `()` where both listings have `!`.
    Unit,
}

impl JudgesChoice {
    /// For a bundle in `edition`.
    pub fn of(judge: Option<&Version>, local: &Version, edition: Edition) -> Self {
        let takes_never = |rustc: &Version| edition >= Edition::E2024 || rustc.minor >= 100;
        match judge {
            Some(judge) if takes_never(local) && !takes_never(judge) => JudgesChoice::Unit,
            _ => JudgesChoice::AsPrinted,
        }
    }
}

pub struct Fallback<'a> {
    names: &'a Names<'a>,
    /// `DESCRIBERS`, and the functions that pass a type parameter on to one.
    describers: FxHashSet<&'a str>,
    may_have_impl: bool,
}

impl<'a> Fallback<'a> {
    pub fn new(bundle: &Listing<'a>, names: &'a Names<'a>, may_have_impl: bool) -> Self {
        let mut fallback =
            Fallback { names, describers: DESCRIBERS.into_iter().collect(), may_have_impl };
        if !DESCRIBERS.iter().any(|it| names.is_written(it)) {
            return fallback;
        }
        let mut generic_calls = Vec::new();
        for item in &bundle.items {
            let calls = item.text.lines().skip(1).filter(|line| line.contains(") -> "));
            let calls = calls.map(|line| words::split(line, item));
            let generic = calls.filter(|call| call.iter().any(|it| names.is_generic(it)));
            generic_calls.extend(generic.map(|call| (item.name(), call)));
        }
        while let Some((caller, _)) = generic_calls.iter().find(|(caller, call)| {
            !fallback.describers.contains(caller) && fallback.describes(call)
        }) {
            fallback.describers.insert(caller);
        }
        fallback
    }

    /// Whether this step of the bundle may do one thing for `!` and another for `()`.
    pub fn shows_in(&self, step: &[Word]) -> bool {
        // A closure takes its result type along to wherever it goes.
        let is_programs = |word: &Word| match word {
            Word::Path(path) => self.names.is_defined(path[0]),
            other => *other == Word::Closure,
        };
        self.describes(step) || self.may_have_impl && step.iter().any(is_programs)
    }

    /// A call that has a `!`, and may do something else if that is a `()`.
    pub fn telling_call<'b>(&self, body: &'b Body<'a>) -> Option<&'b MirStep<'a>> {
        // The `Infallible` of every `?` is printed as `!` too.
        let is_written = |step: &MirStep| !step.line.contains(">::from_residual(");
        let mut calls = body.steps().filter(|it| it.action == Action::Call && is_written(it));
        calls.find(|call| call.words.contains(&Word::Sign('!')) && self.shows_in(&call.words))
    }

    fn describes(&self, step: &[Word]) -> bool {
        let is_describer = |name: &&str| self.describers.contains(name);
        step.iter().any(|word| matches!(word, Word::Path(path) if path.iter().any(is_describer)))
    }
}

/// Cuts off the way on from each `None?` or `Err(e)?`. rustc does so itself where the type is `!`,
/// and then leaves out the values that only the code after it would read.
pub fn end_at_early_exits(body: &mut Body) {
    for number in 0..body.blocks.len() {
        let block = &body.blocks[number];
        let ([.., made, call], &Exit::Goto(next)) = (&block.steps[..], &block.exit) else {
            continue;
        };
        let is_failure = |name: &&str| matches!(*name, "None" | "Err" | "Break");
        let is_early_exit = match &words::without_arguments(&made.words)[..] {
            [value, Word::Sign('='), Word::Path(_), Word::Path(variant), ..] => {
                variant.iter().all(is_failure)
                    && call.line.contains("Try>::branch(")
                    && call.words.contains(value)
            }
            _ => false,
        };
        if let (true, Exit::Switch { arms, .. }) = (is_early_exit, &mut body.blocks[next].exit) {
            // The arms are for `Continue`, for `Break`, and for values that cannot exist.
            if matches!(arms[..], [Arm { value: "0", .. }, Arm { value: "1", .. }, _]) {
                arms.remove(0);
            }
        }
    }
}

/// Stable Rust can implement a trait for `!` only by way of a type such as `fn() -> !`.
pub fn may_have_impl(source: &Source) -> bool {
    contains(source.tokens(), &|it: Cursor| {
        let arrow = it.next().next();
        let is_type = it.is("fn") && it.next().text().starts_with('(');
        is_type && arrow.is("->") && arrow.next().text().starts_with('!') && !it.follows(":")
    })
}

/// The words with `()` for each `!`, and without either where rustc leaves out a `()`.
pub fn as_unit<'a>(words: &[Word<'a>]) -> Vec<Word<'a>> {
    use Word::Sign;
    let mut kept = Vec::new();
    for word in words {
        match word {
            Sign('!') => kept.extend([Sign('('), Sign(')')]),
            Sign('>') if kept.ends_with(&[Sign(','), Sign('('), Sign(')')]) => {
                kept.truncate(kept.len() - 3);
                kept.push(Sign('>'));
            }
            _ => kept.push(word.clone()),
        }
        if kept.ends_with(&[Sign('-'), Sign('>'), Sign('('), Sign(')')]) {
            kept.truncate(kept.len() - 4);
        }
    }
    kept
}
