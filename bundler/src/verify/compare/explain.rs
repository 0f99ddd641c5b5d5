//! Turns a mismatch in MIR into a message that tells the user what differs and what to change.

use super::describe::{self, StepSummary};
use super::lockstep::Mismatch;
use super::types::name_of;
use crate::base::edition::Edition;
use crate::base::error::Error;
use crate::base::log;
use crate::base::place::Place;
use crate::syntax::functions::FunctionId;
use crate::verify::check::{words, Complaint};

/// An item that behaves differently in the bundle than in Cargo's build.
pub struct Difference {
    /// What the search needs to choose a remedy.
    pub complaint: Complaint,
    message: String,
    advice: String,
    /// The place of the item's keyword in the user's files.
    place: Option<Place>,
}

impl Difference {
    /// Describes a mismatch in `function`. `own` is the edition of its crate, and `bundle` is the
    /// bundle's edition.
    pub fn new(
        function: FunctionId,
        place: Option<Place>,
        mismatch: &Mismatch,
        own: Edition,
        bundle: Edition,
    ) -> Self {
        let item = function.name().to_owned();
        let rewrite = "if a macro or a `cfg` makes this code, write it out; if it calls a method, name the trait or the type";
        let (what, advice, code) = match mismatch {
            Mismatch::Drop { ty } if own != bundle => (
                format!("drop a `{}` at another time, since the bundle is in edition {bundle} and its crate in {own}", name_of(ty)),
                format!("give each such value a `let` of its own, or set `edition = \"{bundle}\"` in that crate's Cargo.toml"),
                String::new(),
            ),
            Mismatch::Drop { ty } => (format!("drop a `{}` at another time", name_of(ty)), "give each such value a `let` of its own".to_owned(), ty.clone()),
            Mismatch::Signature { original: None, .. } => ("be compiled, though Cargo's build does not have it".to_owned(), rewrite.to_owned(), String::new()),
            Mismatch::Signature { original: Some(original), bundle } => (
                format!("have other types{}", both(describe::signature(original), describe::signature(bundle))), rewrite.to_owned(), format!("{original} {bundle}"),
            ),
            Mismatch::Type { name, original, bundle } => (
                format!("give `{name}` another type{}", both(describe::tidy(original), describe::tidy(bundle))),
                "write the type out, as in `let n: usize = …` or `f::<usize>()`".to_owned(),
                format!("{original} {bundle}"),
            ),
            Mismatch::NeverFallback { step } => (
                format!("give code that never returns another type where it {}, since that type is `!` in edition 2024 or from Rust 1.100 on, and `()` before", StepSummary::of(step)),
                "write the type out, as in `|| -> () { … }` or `f::<()>()`".to_owned(),
                String::new(),
            ),
            Mismatch::Step { original, bundle } => {
                log::debug(format_args!("`{item}` has `{original}`, and in the bundle `{bundle}`"));
                let code = format!("{} {}", describe::value_of(original), describe::value_of(bundle));
                (change(StepSummary::of(original), StepSummary::of(bundle)), rewrite.to_owned(), code)
            }
        };
        Difference {
            complaint: Complaint {
                names: words(&code).collect(),
                function: Some(function),
                // A moved drop may also show up as a step that sets a drop flag. So any mismatch
                // counts in code that goes from edition 2024 to an older one.
                is_about_lifetime: matches!(mismatch, Mismatch::Drop { .. })
                    || own >= Edition::E2024 && bundle < own,
            },
            message: format!("in the bundle, `{item}` would {what}"),
            advice,
            place,
        }
    }

    pub fn to_error(&self) -> Error {
        Error::new(&self.message).at(self.place.clone()).help(&self.advice)
    }
}

/// Says how two steps differ, in words that follow "in the bundle, `f` would".
fn change(original: StepSummary, bundle: StepSummary) -> String {
    match (&original, &bundle) {
        (StepSummary::Call { function, .. }, StepSummary::Call { function: other, .. })
            if !describe::read_alike(function, other) =>
        {
            format!("call another function{}", both(original, bundle))
        }
        _ if original.constants() != bundle.constants()
            && !original.constants().is_empty()
            && !bundle.constants().is_empty() =>
        {
            format!("use another constant{}", both(original.constants(), bundle.constants()))
        }
        (StepSummary::Call { .. }, StepSummary::Call { .. }) => {
            format!("call another function, or pass it other values{}", both(original, bundle))
        }
        (StepSummary::Compute { .. }, StepSummary::Compute { .. }) => {
            "compute another value".to_owned()
        }
        _ => format!("do something else{}", both(original, bundle)),
    }
}

/// Formats the two versions on a line each, cut to 200 characters.
fn both(original: impl ToString, bundle: impl ToString) -> String {
    let (original, bundle) = (original.to_string(), bundle.to_string());
    format!("\n  Cargo's build: {original:.200}\n  the bundle:    {bundle:.200}")
}
