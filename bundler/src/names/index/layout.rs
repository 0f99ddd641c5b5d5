//! Maps the span of a token to a crate and a byte range in that crate's text.
//!
//! All crates are lexed as one string. So a span's offset identifies its crate, even after a macro
//! has moved the token into another crate's code.

use std::ops::Range;

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;

use crate::base::error::{Error, Result};
use crate::base::place::Place;
use crate::project::crates::{CrateId, Crates, PerCrate};
use crate::syntax::cursor::cursors;
use crate::syntax::tokens::Token;
use crate::syntax::trees;

/// The position of each crate's text in the one string that was lexed.
#[derive(Default)]
pub struct Layout {
    /// The byte offset at which each crate's text starts.
    starts: PerCrate<usize>,
}

/// A byte range in the text of one crate. That text has all the crate's modules inlined.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub struct Site {
    pub krate: CrateId,
    pub range: Range<usize>,
}

impl Site {
    /// Returns the position in the user's files at which the site starts.
    pub fn place(&self, crates: &Crates) -> Option<Place> {
        crates[self.krate].source.text().place(self.range.start)
    }

    /// Returns the text of the site. Returns `None` if the range is not valid, which can happen if
    /// a macro took its first and last tokens from different places.
    pub fn text<'a>(&self, crates: &'a Crates) -> Option<&'a str> {
        crates[self.krate].source.as_str().get(self.range.clone())
    }

    pub fn contains(&self, other: &Site) -> bool {
        self.krate == other.krate
            && self.range.start <= other.range.start
            && other.range.end <= self.range.end
    }
}

impl Layout {
    /// Lexes all the bundled crates, and returns the layout and the tokens of each crate. A crate
    /// that is not bundled gets an empty token stream.
    pub fn lex(crates: &Crates) -> Result<(Layout, PerCrate<TokenStream>)> {
        let mut layout = Layout::default();
        let mut all = String::new();
        let has_proc_macros = crates.iter().any(|krate| !krate.macros.is_empty());
        for krate in crates {
            all.push('{');
            layout.starts.push(all.len());
            if krate.is_bundled() {
                let start = all.len();
                all += krate.source.as_str();
                if has_proc_macros {
                    hide_impl_visibility(krate.source.tokens(), start, &mut all);
                }
            }
            all += "\n}";
        }
        let tokens: TokenStream = all.parse().map_err(|fault: proc_macro2::LexError| {
            let site = layout.site(fault.span().byte_range().start..all.len());
            Error::compile("this is not a valid token").at(site.and_then(|site| site.place(crates)))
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

    /// Returns the site from the start of `first` to the end of `last`.
    pub fn between(&self, first: Span, last: Span) -> Option<Site> {
        self.of_span(first.join(last)?)
    }

    fn site(&self, range: Range<usize>) -> Option<Site> {
        let krate =
            self.starts.raw.partition_point(|&start| start <= range.start).checked_sub(1)?;
        let krate = CrateId::new(krate);
        let start = self.starts[krate];
        Some(Site { krate, range: range.start - start..range.end.checked_sub(start)? })
    }
}

/// Replaces the `pub` of each `#[attribute] pub impl` in `all` by spaces. An attribute macro may
/// accept that syntax, but syn does not. The macro still sees the `pub`, since its input is taken
/// from the crate's own text. `start` is the offset of that text in `all`.
fn hide_impl_visibility(tokens: &[Token], start: usize, all: &mut String) {
    for cursor in cursors(tokens).filter(|cursor| !cursor.is_macro_group()) {
        let is_impl = cursor.is("impl") || cursor.is("unsafe") && cursor.precedes("impl");
        let head = cursor.with_visibility();
        if is_impl && !head.attributes_before().is_empty() {
            let visibility = start + head.token().start..start + cursor.token().start;
            all.replace_range(visibility.clone(), &" ".repeat(visibility.len()));
        }
        hide_impl_visibility(&cursor.token().inner, start, all);
    }
}
