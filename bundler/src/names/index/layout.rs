//! All crates are lexed as one string, so that any span tells its crate, even after expansion.

use std::ops::Range;

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;

use crate::base::error::{Error, Result};
use crate::project::crates::{Crate, CrateId};
use crate::syntax::trees;

#[derive(Default)]
pub struct Layout {
    /// Where each crate's text starts.
    starts: Vec<usize>,
}

/// Bytes in the text of one crate.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub struct Site {
    pub krate: CrateId,
    pub range: Range<usize>,
}

impl Site {
    pub fn contains(&self, other: &Site) -> bool {
        self.krate == other.krate
            && self.range.start <= other.range.start
            && other.range.end <= self.range.end
    }
}

impl Layout {
    /// Returns the tokens of each crate too.
    pub fn lex(crates: &[Crate]) -> Result<(Layout, Vec<TokenStream>)> {
        let mut layout = Layout::default();
        let mut all = String::new();
        for krate in crates {
            all.push('{');
            layout.starts.push(all.len());
            all +=
                krate.text.as_ref().filter(|_| krate.is_bundled()).map_or("", |text| text.as_str());
            all += "\n}";
        }
        let tokens: TokenStream = all.parse().map_err(|fault: proc_macro2::LexError| {
            layout.error(
                crates,
                layout.site(fault.span().byte_range().start..all.len()),
                "this is not a valid token",
            )
        })?;
        let inside = |tree| {
            if let TokenTree::Group(group) = tree {
                group.stream()
            } else {
                TokenStream::new()
            }
        };
        Ok((layout, tokens.into_iter().map(inside).collect()))
    }

    pub fn start(&self, krate: CrateId) -> usize {
        self.starts[krate]
    }

    pub fn of_span(&self, span: Span) -> Option<Site> {
        self.site(span.byte_range())
    }

    pub fn of_node(&self, node: &impl ToTokens) -> Option<Site> {
        self.site(trees::range(node))
    }

    pub fn between(&self, first: Span, last: Span) -> Option<Site> {
        self.of_span(first.join(last)?)
    }

    fn site(&self, range: Range<usize>) -> Option<Site> {
        let krate = self.starts.partition_point(|&start| start <= range.start).checked_sub(1)?;
        let start = self.starts[krate];
        Some(Site { krate, range: range.start - start..range.end.checked_sub(start)? })
    }

    pub fn error(
        &self,
        crates: &[Crate],
        site: Option<Site>,
        message: impl std::fmt::Display,
    ) -> Error {
        Error::at(
            site.and_then(|site| crates[site.krate].text.as_ref()?.place(site.range.start)),
            message,
        )
    }
}
