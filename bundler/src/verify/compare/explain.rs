//! Says in plain words what differs, and what to change.

use super::drops::name_of;
use super::lockstep::Mismatch;
use crate::base::edition::Edition;
use crate::base::error::Error;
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
                format!("have other types{}", both(original, bundle)), rewrite.to_owned(), format!("{original} {bundle}"),
            ),
            Mismatch::Step { original, bundle } => {
                let (original, bundle) = (value_of(original), value_of(bundle));
                (format!("{}{}", change(original, bundle), both(original, bundle)), rewrite.to_owned(), format!("{original} {bundle}"))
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

/// A step without the local that it assigns to.
fn value_of(step: &str) -> &str {
    match step.split_once(" = ") {
        Some((local, value)) if local.starts_with('_') => value,
        _ => step,
    }
}

fn change(original: &str, bundle: &str) -> &'static str {
    let [constants, others] =
        [original, bundle].map(|step| step.split_once("const ").map(|it| it.1));
    let [callee, other_callee] =
        [original, bundle].map(|step| step.split_once('(').map(|it| it.0.contains("::")));
    if constants.is_some() && others.is_some() && constants != others {
        "use another constant"
    } else if callee == Some(true) && other_callee == Some(true) {
        "call another function, or pass it other values"
    } else {
        "do something else"
    }
}

fn both(original: &str, bundle: &str) -> String {
    format!("\n  Cargo's build has: {original:.200}\n  the bundle has:    {bundle:.200}")
}
