//! Says in plain words what differs, and what to change.

use super::lockstep::Mismatch;
use super::types::name_of;
use super::wording::{self, Doing};
use crate::base::edition::Edition;
use crate::base::error::Error;
use crate::base::log;
use crate::base::place::Place;
use crate::syntax::functions::FunctionId;
use crate::verify::check::{words, Complaint};

/// An item that means something else in the bundle.
pub struct Difference {
    pub complaint: Complaint,
    message: String,
    advice: String,
    /// Its keyword in the user's files.
    place: Option<Place>,
}

impl Difference {
    /// `own` is the edition of the item's crate.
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
                format!("have other types{}", both(wording::signature(original), wording::signature(bundle))), rewrite.to_owned(), format!("{original} {bundle}"),
            ),
            Mismatch::Type { name, original, bundle } => (
                format!("give `{name}` another type{}", both(wording::tidy(original), wording::tidy(bundle))),
                "write the type out, as in `let n: usize = …` or `f::<usize>()`".to_owned(),
                format!("{original} {bundle}"),
            ),
            Mismatch::Fallback { step } => (
                format!("give code that never returns another type where it {}, since that type is `!` in edition 2024 or from Rust 1.100 on, and `()` before", Doing::of(step)),
                "write the type out, as in `|| -> () { … }` or `f::<()>()`".to_owned(),
                String::new(),
            ),
            Mismatch::Step { original, bundle } => {
                log::debug(format_args!("`{item}` has `{original}`, and in the bundle `{bundle}`"));
                let code = format!("{} {}", wording::value_of(original), wording::value_of(bundle));
                (change(Doing::of(original), Doing::of(bundle)), rewrite.to_owned(), code)
            }
        };
        Difference {
            complaint: Complaint {
                names: words(&code).collect(),
                function: Some(function),
                // A drop that has moved can also show as a flag that is set.
                is_of_borrow: matches!(mismatch, Mismatch::Drop { .. })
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

fn change(original: Doing, bundle: Doing) -> String {
    match (&original, &bundle) {
        (Doing::Call { function, .. }, Doing::Call { function: other, .. })
            if !wording::read_alike(function, other) =>
        {
            format!("call another function{}", both(original, bundle))
        }
        _ if original.constants() != bundle.constants()
            && !original.constants().is_empty()
            && !bundle.constants().is_empty() =>
        {
            format!("use another constant{}", both(original.constants(), bundle.constants()))
        }
        (Doing::Call { .. }, Doing::Call { .. }) => {
            format!("call another function, or pass it other values{}", both(original, bundle))
        }
        (Doing::Compute { .. }, Doing::Compute { .. }) => "compute another value".to_owned(),
        _ => format!("do something else{}", both(original, bundle)),
    }
}

fn both(original: impl ToString, bundle: impl ToString) -> String {
    let (original, bundle) = (original.to_string(), bundle.to_string());
    format!("\n  Cargo's build: {original:.200}\n  the bundle:    {bundle:.200}")
}
