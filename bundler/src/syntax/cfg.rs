//! Settles `cfg` predicates as far as Cargo decides them, and leaves the rest to the judge.

use std::collections::BTreeSet;

use crate::syntax::edits::Edits;
use crate::syntax::lexer::lex_str;
use crate::syntax::tokens::{list, range_of, Kind, Token};

/// What Cargo tells rustc about one crate.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    /// The flags that are on.
    pub on: BTreeSet<Flag>,
    /// Names that a build script decides, so that they are off unless they are on.
    pub decided: BTreeSet<String>,
    pub platforms: Platforms,
}

/// The platforms whose code is kept.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Platforms {
    #[default]
    All,
    /// Those that a judge may run. Published crates have code for dozens of others.
    Common,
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

    /// `predicate` in its shortest form, or `None` if it always holds.
    pub fn simplify(&self, predicate: &str) -> Option<String> {
        let mut edits = Edits::default();
        let truth =
            lex_str(predicate).map_or(Truth::Open, |tokens| self.settle(&tokens, &mut edits));
        (truth != Truth::Yes).then(|| edits.apply(&predicate.into()).as_str().to_owned())
    }

    /// Rewrites each part of `predicate` that is known to `all()` or `any()`.
    pub fn settle(&self, predicate: &[Token], edits: &mut Edits) -> Truth {
        let truth = match predicate {
            [operator, group] if group.kind == Kind::Parens && operator.kind == Kind::Ident => {
                let neutral = if operator.text == "all" { Truth::Yes } else { Truth::No };
                let ends =
                    list(&group.inner).skip(1).map(|next| next[0].start).chain([group.end() - 1]);
                let mut parts = Vec::new();
                for (part, end) in list(&group.inner).zip(ends) {
                    let mut inner = Edits::default();
                    parts.push(self.settle(part, &mut inner));
                    // What cannot change the result goes, with the comma after it.
                    match parts.last() == Some(&neutral) {
                        true => edits.delete(part[0].start..end),
                        false => edits.append(inner),
                    }
                }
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
                Some(flag) if self.platforms == Platforms::Common && flag.is_rare_platform() => {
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
    fn is_rare_platform(&self) -> bool {
        use std::env::consts::{ARCH, OS};
        let common: &[&str] = match self.name.as_str() {
            "target_os" => &["linux", "windows", "macos", OS],
            "target_arch" => &["x86", "x86_64", "aarch64", ARCH],
            "target_family" => &["unix", "windows"],
            "target_env" => &["gnu", "musl", "msvc", ""],
            "target_vendor" => &["unknown", "pc", "apple"],
            "target_pointer_width" => &["32", "64"],
            _ => return false,
        };
        self.value.as_deref().is_some_and(|value| !common.contains(&value))
    }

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
