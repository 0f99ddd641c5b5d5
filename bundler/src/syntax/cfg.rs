//! Settles `cfg` predicates as far as Cargo decides them, and leaves the rest to the judge.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::syntax::edits::Edits;
use crate::syntax::lexer::lex_str;
use crate::syntax::platforms::{Platform, Platforms};
use crate::syntax::source::Source;
use crate::syntax::tokens::{list, range_of, Token, TokenKind};

/// What Cargo tells rustc about one crate.
#[derive(Clone, Debug, Default, Deserialize, Hash, Serialize)]
pub struct Flags {
    /// The flags that are on.
    pub on: BTreeSet<Flag>,
    /// Names that are off unless they are in `on`, such as those that a build script decides.
    pub decided: BTreeSet<String>,
    pub platforms: Platforms,
}

#[derive(Clone, Debug, Deserialize, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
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
        // A predicate may have one answer on every platform, though none of its flags has.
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

    /// `all(…)`, `any(…)` or `not(…)`.
    fn settle_list(&self, operator: &Token, group: &Token, edits: &mut Edits) -> Truth {
        let neutral = if operator.text == "all" { Truth::Yes } else { Truth::No };
        let ends = list(&group.inner).skip(1).map(|next| next[0].start).chain([group.end() - 1]);
        let (mut truths, mut left) = (Vec::new(), Vec::new());
        for (part, end) in list(&group.inner).zip(ends) {
            let truth = self.settle(part, edits);
            truths.push(truth);
            // What cannot change the result goes, with the comma after it.
            match truth == neutral {
                true => edits.delete(part[0].start..end),
                false => left.push(part),
            }
        }
        // In a macro's body, one part may stand for many.
        if let ([only], "all" | "any", false) = (&left[..], operator.text, group.text.contains('$'))
        {
            edits.delete(operator.start..range_of(only).start);
            edits.delete(range_of(only).end..group.end());
        }
        Truth::of_list(operator.text, &truths)
    }

    /// The same flags, for only the platforms on which `predicate` may hold.
    pub fn assuming(&self, predicate: &str) -> Flags {
        let mut flags = self.clone();
        if let (Platforms::Listed(all), Ok(tokens)) = (&mut flags.platforms, lex_str(predicate)) {
            all.retain(|it| self.on(Some(it), &Vec::from_iter(&tokens)) != Truth::No);
        }
        flags
    }

    fn on_each(&self, platforms: &[&Platform], predicate: &[&Token]) -> Truth {
        let truths = platforms.iter().map(|it| self.on(Some(it), predicate));
        truths
            .reduce(|one, other| if one == other { one } else { Truth::Open })
            .unwrap_or(Truth::No)
    }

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
