//! Helpers for syn's syntax trees: parsing, byte ranges and errors.

use std::ops::Range;

use proc_macro2::Ident;
use quote::ToTokens;

use crate::base::error::{Error, Result};
use crate::base::text::Text;
use crate::syntax::edits::Edits;

/// Returns the byte range of a node, with its attributes, in the string that it was parsed from.
pub fn range(node: &impl ToTokens) -> Range<usize> {
    let mut tokens = node.to_token_stream().into_iter();
    let Some(first) = tokens.next().map(|token| token.span().byte_range()) else { return 0..0 };
    first.start..tokens.last().map_or(first.end, |last| last.span().byte_range().end)
}

pub fn parse(text: &Text) -> Result<syn::File> {
    syn::parse_str(text.as_str()).map_err(|fault| error(text, 0, &fault))
}

/// Converts a syn error to an error at the user's line. `base` is the offset at which `text` starts
/// in the string that was parsed.
pub fn error(text: &Text, base: usize, fault: &syn::Error) -> Error {
    let range = fault.span().byte_range();
    // syn gives no position for an unexpected end of input, so that is reported at the end.
    let at = if range.end <= base { text.len() } else { range.start.saturating_sub(base) };
    text.compile_error(at, fault)
}

/// Returns an identifier without its `r#` prefix.
pub fn name(ident: &Ident) -> String {
    let name = ident.to_string();
    match name.strip_prefix("r#") {
        Some(bare) => bare.to_owned(),
        None => name,
    }
}

/// Inserts the attributes `conditions` before each item in `items`. If the items do not parse, the
/// attributes are inserted once, at the start.
pub fn each_under(conditions: &str, items: &Text) -> Result<Text> {
    if conditions.is_empty() {
        return Ok(items.clone());
    }
    let mut edits = Edits::default();
    match syn::parse_str::<syn::File>(items.as_str()) {
        Ok(file) => file.items.iter().for_each(|item| edits.insert(range(item).start, conditions)),
        Err(_) => edits.insert(0, conditions),
    }
    edits.apply(items)
}
