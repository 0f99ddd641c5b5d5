//! Expands `macro_rules` macros, so that the index can see what a call defines and uses.
//! The bundle still gets the call as it was written.

mod fragment;
mod matcher;
mod pattern;
mod transcribe;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};

use self::pattern::Pattern;
use crate::base::edition::Edition;
use crate::base::ids::CrateId;

/// The most tokens that one written call may expand to. Past it, the call counts as unknown.
pub const BUDGET: usize = 4_000_000;
const CRATE_PREFIX: &str = "__oj_crate_";

pub struct Rules {
    rules: Vec<Rule>,
    edition: Edition,
}

struct Rule {
    matcher: Vec<Pattern>,
    transcriber: Vec<Pattern>,
}

/// One step of a call's expansion.
pub struct Transcription {
    pub tokens: TokenStream,
    /// The number of the rule that matched.
    rule: usize,
}

/// One of the things that a call lists.
pub struct Entry {
    pub span: Span,
    pub tokens: TokenStream,
}

impl Rules {
    /// Reads the body of a definition in `krate`. A rule that cannot be read ends the list.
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

    /// `None` if no rule is seen to match. Each token made costs one unit of `budget`.
    pub fn expand(&self, input: &TokenStream, budget: &mut usize) -> Option<Transcription> {
        let (rule, bindings) = matcher::first_match(self.matchers(), input.clone(), self.edition)?;
        let tokens = transcribe::transcribe(&self.rules[rule].transcriber, &bindings, budget)?;
        Some(Transcription { tokens, rule })
    }

    /// If the rule only repeats one pattern for each entry of a list, the output for each entry.
    /// Those do not depend on each other, so an entry can be taken out of the call.
    pub fn entries(&self, input: &TokenStream, step: &Transcription) -> Option<Vec<Entry>> {
        let Rule { matcher, transcriber } = &self.rules[step.rule];
        let ([Pattern::Repeat(list)], [Pattern::Repeat(output)]) = (&matcher[..], &transcriber[..])
        else {
            return None;
        };
        // With fewer entries, an earlier rule might match.
        if list.separator.is_some() || output.separator.is_some() || step.rule > 0 {
            return None;
        }
        let each = |(span, bindings)| {
            Some(Entry {
                span,
                tokens: transcribe::transcribe(&output.body, &bindings, &mut { BUDGET })?,
            })
        };
        matcher::rounds(&list.body, input.clone(), self.edition)?.into_iter().map(each).collect()
    }

    /// Whether `step` would take another rule before 2024, when `$e:expr` took neither `const {}` nor `_`.
    pub fn needs_2024(&self, input: &TokenStream, step: &Transcription) -> bool {
        let older = || matcher::first_match(self.matchers(), input.clone(), Edition::E2021);
        self.edition >= Edition::E2024 && older().is_none_or(|(rule, _)| rule != step.rule)
    }

    fn matchers(&self) -> impl Iterator<Item = &[Pattern]> + Clone {
        self.rules.iter().map(|rule| &rule.matcher[..])
    }
}

/// What `$crate` expands to.
fn crate_ident(krate: CrateId, span: Span) -> Ident {
    Ident::new(&crate_name(krate), span)
}

pub fn crate_name(krate: CrateId) -> String {
    format!("{CRATE_PREFIX}{}", krate.index())
}

/// The crate that an expanded `$crate` stands for.
pub fn crate_of(name: &str) -> Option<CrateId> {
    name.strip_prefix(CRATE_PREFIX)?.parse::<u32>().ok().map(CrateId::from_raw)
}

pub use self::fragment::kind_of as fragment_kind;
pub use self::fragment::Fragment;
