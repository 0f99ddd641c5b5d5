//! Settles `cfg` predicates as far as Cargo decides them, and leaves the rest to the judge.

use std::collections::BTreeSet;

use crate::base::error::Result;
use crate::syntax::edits::Edits;
use crate::syntax::source::Source;
use crate::syntax::tokens::{list, range_of, Token, TokenKind};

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

#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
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

    pub fn evaluate<'t, 'a: 't>(
        &self,
        predicate: impl IntoIterator<Item = &'t Token<'a>>,
    ) -> Truth {
        self.settle(predicate, &mut Edits::default())
    }

    /// `predicate` in its shortest form, or `None` if it always holds.
    pub fn simplify(&self, predicate: &str) -> Result<Option<String>> {
        let (source, mut edits) = (Source::new(predicate.into())?, Edits::default());
        match self.settle(source.tokens(), &mut edits) {
            Truth::Yes => Ok(None),
            _ => edits.apply_to_str(predicate).map(Some),
        }
    }

    /// Rewrites each part of `predicate` that is known to `all()` or `any()`.
    pub fn settle<'t, 'a: 't>(
        &self,
        predicate: impl IntoIterator<Item = &'t Token<'a>>,
        edits: &mut Edits,
    ) -> Truth {
        let predicate: Vec<&Token> = predicate.into_iter().collect();
        let mut inner = Edits::default();
        let truth = match predicate[..] {
            [operator, group] if group.kind == TokenKind::Parens => {
                self.settle_list(operator.text, group, &mut inner)
            }
            [word] if word.text == "true" => Truth::Yes,
            [word] if word.text == "false" => Truth::No,
            _ => {
                Flag::parse(predicate.iter().copied()).map_or(Truth::Open, |it| self.truth_of(&it))
            }
        };
        match truth {
            Truth::Yes => edits.replace(range_of(&predicate), "all()"),
            Truth::No => edits.replace(range_of(&predicate), "any()"),
            Truth::Open => edits.append(inner),
        }
        truth
    }

    /// `all(…)`, `any(…)` or `not(…)`.
    fn settle_list(&self, operator: &str, group: &Token, edits: &mut Edits) -> Truth {
        let neutral = if operator == "all" { Truth::Yes } else { Truth::No };
        let ends = list(&group.inner).skip(1).map(|next| next[0].start).chain([group.end() - 1]);
        let mut parts = Vec::new();
        for (part, end) in list(&group.inner).zip(ends) {
            let truth = self.settle(part, edits);
            // What cannot change the result goes, with the comma after it.
            if truth == neutral {
                edits.delete(part[0].start..end);
            }
            parts.push(truth);
        }
        match (operator, &parts[..]) {
            ("all", _) => parts.into_iter().fold(Truth::Yes, Truth::and),
            ("any", _) => parts.into_iter().map(Truth::not).fold(Truth::Yes, Truth::and).not(),
            ("not", [only]) => only.not(),
            _ => Truth::Open,
        }
    }

    fn truth_of(&self, flag: &Flag) -> Truth {
        let is_decided = OFF.contains(&flag.name.as_str()) || self.decided.contains(&flag.name);
        if self.on.contains(flag) {
            Truth::Yes
        } else if is_decided || self.platforms == Platforms::Common && flag.is_rare_platform() {
            Truth::No
        } else {
            Truth::Open
        }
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
    pub fn parse<'t, 'a: 't>(tokens: impl IntoIterator<Item = &'t Token<'a>>) -> Option<Flag> {
        let (name, value) = match Vec::from_iter(tokens)[..] {
            [name] => (name, None),
            [name, equals, value] if equals.text == "=" => (name, Some(value.string()?)),
            _ => return None,
        };
        (name.kind == TokenKind::Ident).then(|| Flag { name: name.name().to_owned(), value })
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
