//! The pattern `0..60` becomes `0..=59`.
//!
//! A pattern cannot compute, so where the end is a constant, a trait's constant does that for it.
//! The compiler infers the type.

use proc_macro2::Literal;
use rustc_hash::FxHashSet;
use syn::Lit;

use super::{walk_code, Feature};
use crate::base::error::Result;
use crate::front::Program;
use crate::names::index::NodeId;
use crate::project::crates::{PerCrate, Role};
use crate::syntax::cursor::Cursor;
use crate::syntax::edits::Edits;
use crate::syntax::source::Source;
use crate::syntax::tokens::TokenKind;
use crate::syntax::watchers::Watchers;

const TRAIT: &str = "__Below";

const SUPPORT: &str = "
trait __Below<const END: i128> {
    const LAST: Self;
}
macro_rules! __below {
    ($($t:ty)*) => {$(
        impl<const END: i128> __Below<END> for $t {
            const LAST: $t = END.wrapping_sub(1) as $t;
        }
    )*};
}
__below!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
impl<const END: i128> __Below<END> for char {
    const LAST: char = match char::from_u32(END as u32 - 1) {
        Some(last) => last,
        None => '\\u{d7ff}',
    };
}
";

/// The edits for the patterns in live code. Only the index can tell them from expressions, since a
/// macro's argument may be either.
pub fn close_ranges(
    program: &Program,
    is_live: impl Fn(NodeId) -> bool,
) -> Result<PerCrate<Edits>> {
    let Program { crates, index, .. } = program;
    let mut edits: PerCrate<Edits> = crates.iter().map(|_| Edits::default()).collect();
    let live = index.exclusive_ranges.iter().filter(|(node, _)| is_live(*node));
    let starts: FxHashSet<_> = live.map(|(_, dots)| (dots.krate, dots.range.start)).collect();
    if starts.is_empty() || !program.target().lacks(Feature::ExclusiveRanges) {
        return Ok(edits);
    }
    let watchers = Watchers::find(crates.iter().map(|it| &it.source));
    for (id, krate) in crates.iter_enumerated() {
        let (mut ranges, mut calls) = (Vec::new(), Vec::new());
        walk_code(krate.source.tokens(), &watchers, &mut |cursor| {
            calls.extend(cursor.call().map(|it| it.range()));
            if cursor.is("..") && starts.contains(&(id, cursor.token().start)) {
                ranges.push(cursor);
            }
        });
        for dots in ranges {
            let start = dots.token().start;
            let Some(end) = close(dots, &krate.source, &mut edits[id])? else { continue };
            // A macro's `$name:pat` cannot begin with `..=`.
            if !has_start(dots) && calls.iter().any(|it| it.contains(&start)) {
                edits[id].insert(start, "(");
                edits[id].insert(end, ")");
            }
        }
    }
    Ok(edits)
}

/// An older rustc thinks that `60..` leaves some of `usize` out, and wants an arm for that. No type is
/// known here, so every such `match` of your own gets one.
pub fn complete_matches(
    program: &Program,
    is_live: impl Fn(NodeId) -> bool,
    edits: &mut PerCrate<Edits>,
) {
    if !program.target().lacks(Feature::OpenEndedSizes) {
        return;
    }
    let live = program.index.open_ended_matches.iter().filter(|(node, _)| is_live(*node));
    for site in FxHashSet::from_iter(live.map(|(_, braces)| braces)) {
        let krate = &program.crates[site.krate];
        let braces = Cursor::at_byte(krate.source.tokens(), site.range.start);
        let Some(last) = braces.and_then(|it| it.token().inner.last()) else { continue };
        // After a macro's repetition, nothing tells whether a comma is needed.
        if krate.role != Role::ThirdParty && !matches!(last.text, "*" | "+") {
            let comma = if last.text == "," { "" } else { "," };
            let arm = "#[allow(unreachable_patterns)] _ => unreachable!()";
            edits[site.krate].insert(last.end(), format!("{comma} {arm}"));
        }
    }
}

/// What the root of a bundle needs for the ranges that were closed in its `sources`.
pub fn range_support<'a>(mut sources: impl Iterator<Item = &'a Source>) -> Option<&'static str> {
    sources.any(|it| it.as_str().contains(TRAIT)).then_some(SUPPORT)
}

fn has_start(dots: Cursor) -> bool {
    dots.previous().has_kind(TokenKind::Literal) || dots.previous().has_kind(TokenKind::Ident)
}

/// Returns the byte where the range ends, or `None` if a macro gets its end from elsewhere.
fn close(dots: Cursor, source: &Source, edits: &mut Edits) -> Result<Option<usize>> {
    let start = dots.token().start;
    let is_negative = dots.precedes("-");
    let end = if is_negative { dots.next().next() } else { dots.next() };
    if let Some(literal) = end.of_kind(TokenKind::Literal) {
        let sign = if is_negative { "-" } else { "" };
        let Some(last) = before(&format!("{sign}{}", literal.text)) else {
            let message = "the judge's rustc lacks `..` in patterns, and a float has no other form";
            return Err(source.text().refusal(start, message).help("compare with `<` in a guard"));
        };
        edits.replace(start..literal.end(), format!("..={last}"));
        Ok(Some(literal.end()))
    } else if let Some(last) = end.path_end() {
        edits.replace(dots.token().range(), format!("..=<_ as crate::{TRAIT}<{{ "));
        edits.insert(last.token().end(), " as i128 }>>::LAST");
        Ok(Some(last.token().end()))
    } else {
        Ok(None)
    }
}

/// The literal for the value just below this one.
fn before(literal: &str) -> Option<String> {
    Some(match syn::parse_str(literal).ok()? {
        Lit::Byte(byte) => Literal::byte_character(byte.value().checked_sub(1)?).to_string(),
        Lit::Char(end) => Literal::character(('\0'..end.value()).next_back()?).to_string(),
        Lit::Int(number) if !number.suffix().starts_with('f') => {
            let last = match number.base10_parse::<u128>() {
                Ok(end @ 1..) if literal.starts_with("0x") => format!("{:#x}", end - 1),
                Ok(end @ 1..) => (end - 1).to_string(),
                _ => number.base10_parse::<i128>().ok()?.checked_sub(1)?.to_string(),
            };
            last + number.suffix()
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::before;

    #[test]
    fn a_literal_steps_down_by_one() {
        let steps = [
            ("60", "59"),
            ("0", "-1"),
            ("-5i8", "-6i8"),
            ("1_000u64", "999u64"),
            ("0x80", "0x7f"),
            ("0b100", "3"),
            ("0xffff_ffff_ffff_ffff_ffff_ffff_ffff_ffff", "0xfffffffffffffffffffffffffffffffe"),
            ("'z'", "'y'"),
            ("'('", r"'\''"),
            (r"'\u{e000}'", r"'\u{d7ff}'"),
            ("b']'", r"b'\\'"),
        ];
        for (end, last) in steps {
            assert_eq!(before(end).as_deref(), Some(last));
        }
        assert_eq!([before("1.5"), before("2f64")], [None, None]);
    }
}
