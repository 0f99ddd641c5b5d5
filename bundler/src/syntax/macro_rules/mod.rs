//! Expands `macro_rules` macros, so that the index of names can see what a call defines and uses.
//! The bundle normally still has the call as it was written.
//!
//! A definition's body goes in and becomes `Rules`. Each call's arguments then give the tokens of
//! one step of expansion. The bundler does this itself because stable rustc cannot show an
//! expansion.
//!
//! ```text
//! rule       ($($t:ty)*) => { $(impl Zero for $t {})* }
//! call       zero!(u8 i32)
//! bindings   t = Many([One(u8), One(i32)])
//! result     impl Zero for u8 {} impl Zero for i32 {}
//! ```
//!
//! - `pattern` parses the two sides of a rule: the matcher and the transcriber.
//! - `matcher` matches a call against a matcher, which gives the bindings.
//! - `fragment` parses what one `$name:kind` captures.
//! - `transcribe` substitutes the bindings into the transcriber.

mod fragment;
mod matcher;
mod pattern;
mod transcribe;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};

use self::pattern::Pattern;
use crate::base::edition::Edition;
use crate::base::ids::CrateId;

/// The most tokens that one call in the source may expand to. The expansion of a call that needs
/// more is treated as unknown.
pub const BUDGET: usize = 4_000_000;
const CRATE_PREFIX: &str = "__oj_crate_";

/// The parsed rules of one `macro_rules` definition.
pub struct Rules {
    rules: Vec<Rule>,
    edition: Edition,
}

struct Rule {
    matcher: Vec<Pattern>,
    transcriber: Vec<Pattern>,
}

/// The result of one step of expansion. Macro calls inside it are not expanded yet.
pub struct Transcription {
    pub tokens: TokenStream,
    /// The index of the rule that matched.
    rule: usize,
}

/// One entry in a call whose arguments are a list, such as `u8` in `zero!(u8 i32)`.
pub struct Entry {
    /// The position of the entry in the call.
    pub span: Span,
    /// The tokens that the entry expands to.
    pub tokens: TokenStream,
}

impl Rules {
    /// Parses the body of a definition in `krate`. If a rule cannot be parsed, that rule and all
    /// later rules are left out.
    pub fn parse(body: TokenStream, krate: CrateId, edition: Edition) -> Rules {
        let groups: Vec<TokenStream> = body
            .into_iter()
            .filter_map(|tree| {
                if let TokenTree::Group(group) = tree {
                    Some(group.stream())
                } else {
                    None
                }
            })
            .collect();
        let rules = groups.as_chunks().0.iter().map_while(|[left, right]| {
            let matcher = pattern::parse(left.clone(), pattern::Side::Matcher, krate)?;
            let transcriber = pattern::parse(right.clone(), pattern::Side::Transcriber, krate)?;
            Some(Rule { matcher, transcriber })
        });
        Rules { rules: rules.collect(), edition }
    }

    /// Expands a call by one step. Each token produced is subtracted from `budget`. Returns `None`
    /// if no rule matches, the rule cannot be transcribed, or the budget runs out.
    pub fn expand(&self, input: &TokenStream, budget: &mut usize) -> Option<Transcription> {
        let (rule, bindings) = matcher::first_match(self.matchers(), input.clone(), self.edition)?;
        let tokens = transcribe::transcribe(&self.rules[rule].transcriber, &bindings, budget)?;
        Some(Transcription { tokens, rule })
    }

    /// If the matched rule has the form `($(…)*) => { $(…)* }`, returns the expansion of each entry
    /// of the call. These are independent of each other, so an entry can be removed from the call.
    pub fn entries(&self, input: &TokenStream, step: &Transcription) -> Option<Vec<Entry>> {
        let Rule { matcher, transcriber } = &self.rules[step.rule];
        let ([Pattern::Repeat(list)], [Pattern::Repeat(output)]) = (&matcher[..], &transcriber[..])
        else {
            return None;
        };
        // Only the first rule qualifies, since with fewer entries an earlier rule might match.
        if list.separator.is_some() || output.separator.is_some() || step.rule > 0 {
            return None;
        }
        let each = |(span, bindings)| {
            Some(Entry {
                span,
                tokens: transcribe::transcribe(&output.body, &bindings, &mut { BUDGET })?,
            })
        };
        matcher::repetitions(&list.body, input.clone(), self.edition)?
            .into_iter()
            .map(each)
            .collect()
    }

    /// Returns whether this call would not match the same rule before edition 2024, when `$e:expr`
    /// matched neither `const {}` nor `_`.
    pub fn needs_2024(&self, input: &TokenStream, step: &Transcription) -> bool {
        let older = || matcher::first_match(self.matchers(), input.clone(), Edition::E2021);
        self.edition >= Edition::E2024 && older().is_none_or(|(rule, _)| rule != step.rule)
    }

    fn matchers(&self) -> impl Iterator<Item = &[Pattern]> + Clone {
        self.rules.iter().map(|rule| &rule.matcher[..])
    }
}

/// Returns the identifier that `$crate` expands to.
fn crate_ident(krate: CrateId, span: Span) -> Ident {
    Ident::new(&crate_name(krate), span)
}

/// Returns the placeholder name that stands for `$crate` of `krate` in an expansion.
pub fn crate_name(krate: CrateId) -> String {
    format!("{CRATE_PREFIX}{}", krate.index())
}

/// Returns the crate that `name` stands for, if it is a placeholder from `crate_name`.
pub fn crate_of(name: &str) -> Option<CrateId> {
    name.strip_prefix(CRATE_PREFIX)?.parse::<u32>().ok().map(CrateId::from_raw)
}

pub use self::fragment::kind_of as fragment_kind;
pub use self::fragment::Fragment;
