//! Settles `cfg` predicates as far as Cargo decides them, and leaves the rest to the judge.

use std::collections::BTreeSet;

use crate::edits::Edits;
use crate::tokens::{list, range_of, Kind, Token};

/// What Cargo tells rustc about one crate.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    /// The flags that are on.
    pub on: BTreeSet<Flag>,
    /// Names that a build script decides, so that they are off unless they are on.
    pub decided: BTreeSet<String>,
}

#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct Flag {
    pub name: String,
    pub value: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Truth {
    Yes,
    No,
    /// Only the judge's compiler knows.
    Open,
}

/// Never set in a release build, unless Cargo sets them.
const OFF: [&str; 8] = ["feature", "test", "doc", "doctest", "docsrs", "miri", "clippy", "rustfmt"];

impl Flags {
    pub fn of_features<'a>(names: impl IntoIterator<Item = &'a String>) -> Flags {
        let flag = |name: &String| Flag { name: "feature".into(), value: Some(name.clone()) };
        Flags { on: names.into_iter().map(flag).collect(), ..Flags::default() }
    }

    pub fn evaluate(&self, predicate: &[Token]) -> Truth {
        self.settle(predicate, &mut Edits::default())
    }

    /// Rewrites each part of `predicate` that is known to `all()` or `any()`.
    pub fn settle(&self, predicate: &[Token], edits: &mut Edits) -> Truth {
        let truth = match predicate {
            [operator, group] if group.kind == Kind::Parens && operator.kind == Kind::Ident => {
                let parts: Vec<Truth> = list(&group.inner).map(|p| self.settle(p, edits)).collect();
                match (operator.text, &parts[..]) {
                    ("all", _) => parts.into_iter().fold(Truth::Yes, Truth::and),
                    ("any", _) => {
                        parts.into_iter().map(Truth::not).fold(Truth::Yes, Truth::and).not()
                    }
                    ("not", [only]) => only.not(),
                    _ => Truth::Open,
                }
            }
            [word] if word.text == "true" => Truth::Yes,
            [word] if word.text == "false" => Truth::No,
            _ => match Flag::parse(predicate) {
                Some(flag) if self.on.contains(&flag) => Truth::Yes,
                Some(Flag { name, .. })
                    if OFF.contains(&&*name) || self.decided.contains(&name) =>
                {
                    Truth::No
                }
                _ => Truth::Open,
            },
        };
        match truth {
            Truth::Yes => edits.replace(range_of(predicate), "all()"),
            Truth::No => edits.replace(range_of(predicate), "any()"),
            Truth::Open => {}
        }
        truth
    }
}

impl Flag {
    /// `name` or `name = "value"`.
    pub fn parse(tokens: &[Token]) -> Option<Flag> {
        let (name, value) = match tokens {
            [name] => (name, None),
            [name, equals, value] if equals.text == "=" => (name, Some(value.string()?)),
            _ => return None,
        };
        (name.kind == Kind::Ident).then(|| Flag { name: name.name().to_owned(), value })
    }
}

impl Truth {
    pub fn and(self, other: Truth) -> Truth {
        match (self, other) {
            (Truth::No, _) | (_, Truth::No) => Truth::No,
            (Truth::Yes, Truth::Yes) => Truth::Yes,
            _ => Truth::Open,
        }
    }

    fn not(self) -> Truth {
        match self {
            Truth::Yes => Truth::No,
            Truth::No => Truth::Yes,
            Truth::Open => Truth::Open,
        }
    }
}
