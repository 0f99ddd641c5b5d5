//! Evaluates `cfg` predicates as far as Cargo decides them, and leaves the rest to the judge's
//! rustc.
//!
//! To "settle" a predicate is to replace its known parts with `all()`, which is true, or `any()`,
//! which is false. With the feature `fast` on, `all(feature = "fast", unix)` settles to `unix`.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::syntax::edits::Edits;
use crate::syntax::lexer::lex_str;
use crate::syntax::platforms::{Platform, Platforms};
use crate::syntax::source::Source;
use crate::syntax::tokens::{list, range_of, Token, TokenKind};

/// What is known about the `cfg` flags of one crate.
#[derive(Clone, Debug, Default, Deserialize, Hash, Serialize)]
pub struct Flags {
    /// The flags that are on.
    pub on: BTreeSet<Flag>,
    /// The names of flags that are known to be off unless they are in `on`, such as the flags that
    /// a build script decides.
    pub decided: BTreeSet<String>,
    /// The platforms that the crate's code is kept for.
    pub platforms: Platforms,
}

/// One `cfg` flag: `name`, or `name = "value"`.
#[derive(Clone, Debug, Deserialize, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
pub struct Flag {
    pub name: String,
    pub value: Option<String>,
}

/// The value of a `cfg` predicate, in three-valued logic.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Truth {
    Yes,
    No,
    /// The value is unknown until the judge compiles the bundle.
    Open,
}

/// The flags that are off in a release build, unless they are in `Flags::on`.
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

    /// Returns `predicate` with its known parts removed, or `None` if it is always true.
    pub fn simplify(&self, predicate: &str) -> Result<Option<String>> {
        let (source, mut edits) = (Source::new(predicate.into())?, Edits::default());
        match self.settle(source.tokens(), &mut edits) {
            Truth::Yes => Ok(None),
            _ => edits.apply_to_str(predicate).map(Some),
        }
    }

    /// Evaluates `predicate`, and adds the edits that simplify it. A predicate whose value is known
    /// becomes `all()` or `any()`.
    pub fn settle<'t, 'a: 't>(
        &self,
        predicate: impl IntoIterator<Item = &'t Token<'a>>,
        edits: &mut Edits,
    ) -> Truth {
        let predicate: Vec<&Token> = predicate.into_iter().collect();
        // A predicate such as `any(unix, windows)` may have the same value on every listed platform
        // although none of its flags does, so first evaluate it as a whole.
        let whole = match &self.platforms {
            Platforms::Listed(all) => self.on_each(all, &predicate),
            _ => Truth::Open,
        };
        let mut inner = Edits::default();
        let truth = match predicate[..] {
            _ if whole != Truth::Open => whole,
            [operator, group] if group.kind == TokenKind::Parens => {
                self.settle_list(operator, group, &mut inner)
            }
            _ => self.on(None, &predicate),
        };
        match truth {
            Truth::Yes => edits.replace(range_of(&predicate), "all()"),
            Truth::No => edits.replace(range_of(&predicate), "any()"),
            Truth::Open => edits.append(inner),
        }
        truth
    }

    /// Settles a predicate of the form `all(…)`, `any(…)` or `not(…)`.
    fn settle_list(&self, operator: &Token, group: &Token, edits: &mut Edits) -> Truth {
        let neutral = if operator.text == "all" { Truth::Yes } else { Truth::No };
        let ends = list(&group.inner).skip(1).map(|next| next[0].start).chain([group.end() - 1]);
        let (mut truths, mut left) = (Vec::new(), Vec::new());
        for (part, end) in list(&group.inner).zip(ends) {
            let truth = self.settle(part, edits);
            truths.push(truth);
            // An operand that cannot change the result is deleted, with the comma after it.
            match truth == neutral {
                true => edits.delete(part[0].start..end),
                false => left.push(part),
            }
        }
        // `all(x)` and `any(x)` become `x`, unless there is a `$`: in a macro's body, one operand
        // may expand to several.
        if let ([only], "all" | "any", false) = (&left[..], operator.text, group.text.contains('$'))
        {
            edits.delete(operator.start..range_of(only).start);
            edits.delete(range_of(only).end..group.end());
        }
        Truth::of_list(operator.text, &truths)
    }

    /// Returns these flags without the listed platforms on which `predicate` is false.
    pub fn assuming(&self, predicate: &str) -> Flags {
        let mut flags = self.clone();
        if let (Platforms::Listed(all), Ok(tokens)) = (&mut flags.platforms, lex_str(predicate)) {
            all.retain(|it| self.on(Some(it), &Vec::from_iter(&tokens)) != Truth::No);
        }
        flags
    }

    /// Returns the predicate's value if that is the same on all of `platforms`, and otherwise
    /// `Open`.
    fn on_each(&self, platforms: &[&Platform], predicate: &[&Token]) -> Truth {
        let truths = platforms.iter().map(|it| self.on(Some(it), predicate));
        truths
            .reduce(|one, other| if one == other { one } else { Truth::Open })
            .unwrap_or(Truth::No)
    }

    /// Evaluates `predicate` on one platform, or with `None`, without knowing the platform.
    fn on(&self, platform: Option<&Platform>, predicate: &[&Token]) -> Truth {
        match predicate {
            [operator, group] if group.kind == TokenKind::Parens => {
                let truths =
                    list(&group.inner).map(|part| self.on(platform, &Vec::from_iter(part)));
                Truth::of_list(operator.text, &Vec::from_iter(truths))
            }
            [word] if word.text == "true" => Truth::Yes,
            [word] if word.text == "false" => Truth::No,
            _ => Flag::parse(predicate.iter().copied())
                .map_or(Truth::Open, |it| self.truth_of(&it, platform)),
        }
    }

    fn truth_of(&self, flag: &Flag, platform: Option<&Platform>) -> Truth {
        let (name, value) = (flag.name.as_str(), flag.value.as_deref());
        let is_decided = OFF.contains(&name)
            || self.decided.contains(name)
            || self.platforms == Platforms::Known;
        let is_rare = self.platforms == Platforms::Common
            && value.is_some_and(|it| Platforms::is_rare(name, it));
        match platform.and_then(|it| it.has(name, value)) {
            _ if self.on.contains(flag) => Truth::Yes,
            Some(true) => Truth::Yes,
            Some(false) => Truth::No,
            None if is_decided || is_rare => Truth::No,
            None => Truth::Open,
        }
    }
}

impl Flag {
    /// Parses `name` or `name = "value"`.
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
    fn of_list(operator: &str, parts: &[Truth]) -> Truth {
        match (operator, parts) {
            ("all", _) => parts.iter().copied().fold(Truth::Yes, Truth::and),
            ("any", _) => parts.iter().map(|it| it.not()).fold(Truth::Yes, Truth::and).not(),
            ("not", [only]) => only.not(),
            _ => Truth::Open,
        }
    }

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
