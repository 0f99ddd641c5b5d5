//! Handles the *never type fallback*, which differs between editions and between compilers.
//!
//! Code that never returns, such as `panic!()`, may have any type. Where nothing says which,
//! edition 2024 infers `!` and the older editions infer `()`. From Rust 1.100 on, every edition
//! infers `!`.
//!
//! No value of that type is ever made, so the choice can be observed only where the type itself
//! selects the code: through a trait that has an impl for each, or through a function that
//! describes a type, such as `type_name`. Everywhere else the comparison treats the two as equal.

use cargo_metadata::semver::Version;
use rustc_hash::FxHashSet;

use super::body::{Action, Arm, Body, Exit, MirStep};
use super::listing::Listing;
use super::names::Names;
use super::words::{self, Word};
use crate::base::edition::Edition;
use crate::syntax::cursor::{contains, Cursor};
use crate::syntax::source::Source;

/// The items of std whose result depends on a type alone.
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

/// Which fallback the judge's compiler uses, compared with the rustc that printed the MIR.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum JudgesChoice {
    /// The judge is taken to infer the same type as the local rustc.
    #[default]
    AsPrinted,
    /// The judge infers `()` where both listings have `!`.
    Unit,
}

impl JudgesChoice {
    /// Works out the choice from the two compilers' versions, for a bundle in `edition`.
    pub fn of(judge: Option<&Version>, local: &Version, edition: Edition) -> Self {
        let takes_never = |rustc: &Version| edition >= Edition::E2024 || rustc.minor >= 100;
        match judge {
            Some(judge) if takes_never(local) && !takes_never(judge) => JudgesChoice::Unit,
            _ => JudgesChoice::AsPrinted,
        }
    }
}

/// Tells which steps of a bundle could observe whether the fallback is `!` or `()`.
pub struct NeverFallback<'a> {
    names: &'a Names<'a>,
    /// `DESCRIBERS`, and the bundle's functions that pass a type parameter on to one of them.
    describers: FxHashSet<&'a str>,
    /// Whether the program may implement a trait for `!`.
    may_have_impl: bool,
}

impl<'a> NeverFallback<'a> {
    pub fn new(bundle: &Listing<'a>, names: &'a Names<'a>, may_have_impl: bool) -> Self {
        let mut fallback =
            NeverFallback { names, describers: DESCRIBERS.into_iter().collect(), may_have_impl };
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
        // A closure counts as the program's code, since it carries its return type wherever it
        // goes.
        let is_programs = |word: &Word| match word {
            Word::Path(path) => self.names.is_defined(path[0]),
            other => *other == Word::Closure,
        };
        self.describes(step) || self.may_have_impl && step.iter().any(is_programs)
    }

    /// Finds a call that has a `!` among its types, and may behave differently with `()`.
    pub fn sensitive_call<'b>(&self, body: &'b Body<'a>) -> Option<&'b MirStep<'a>> {
        // The `Infallible` in the expansion of every `?` is printed as `!` too, and is no fallback.
        let is_written = |step: &MirStep| !step.line.contains(">::from_residual(");
        let mut calls = body.steps().filter(|it| it.action == Action::Call && is_written(it));
        calls.find(|call| call.words.contains(&Word::Sign('!')) && self.shows_in(&call.words))
    }

    /// Whether the step names one of `describers`.
    fn describes(&self, step: &[Word]) -> bool {
        let is_describer = |name: &&str| self.describers.contains(name);
        step.iter().any(|word| matches!(word, Word::Path(path) if path.iter().any(is_describer)))
    }
}

/// Removes the branch that continues after each `None?` or `Err(e)?`, which is never taken. rustc
/// removes it only where the type is `!`, and then also leaves out the values that only the code
/// after it would read.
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

/// Whether the source may implement a trait for `!`. Stable Rust can do that only by way of a type
/// such as `fn() -> !`, so this looks for such a type.
pub fn may_have_impl(source: &Source) -> bool {
    contains(source.tokens(), &|it: Cursor| {
        let arrow = it.next().next();
        let is_type = it.is("fn") && it.next().text().starts_with('(');
        is_type && arrow.is("->") && arrow.next().text().starts_with('!') && !it.follows(":")
    })
}

/// Returns the words with each `!` replaced by `()`. Where rustc may omit a `()`, as a return type
/// or as the last generic argument, it is removed.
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
