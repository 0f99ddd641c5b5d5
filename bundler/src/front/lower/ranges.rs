//! The pattern `0..60` becomes `0..=59`.
//!
//! A pattern cannot compute, so where the end is a constant, a trait's constant does that for it.
//! The end may be all that gives the matched value its type, so that constant has the end's type.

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
use crate::syntax::token_sensitive::TokenSensitiveMacros;
use crate::syntax::tokens::{range_of, TokenKind};

/// The module at the bundle's root that holds `SUPPORT`. The program's names do not reach into it.
const MODULE: &str = "__ranges";

/// `__Below<T, KIND, END>::LAST` is the value before `END`. Each type has a number as its `KIND`,
/// and that selects `T`. With the kind 0, the matched value selects it.
const SUPPORT: &str = "
#[allow(warnings)]
mod __ranges {
    pub type End = i128;
    pub trait __Below<T, const KIND: u8, const END: End> {
        const LAST: T;
    }
    pub trait __Kind: Copy {
        const KIND: u8;
    }
    pub const fn kind<T: __Kind>(_: T) -> u8 {
        T::KIND
    }
    // A macro's argument may be a literal with no type of its own, which is an `i32` here.
    pub const fn kind_of_argument<T: __Kind>(_: T) -> u8 {
        if T::KIND == <i32 as __Kind>::KIND { 0 } else { T::KIND }
    }
    macro_rules! __below {
        ($end:ident => $last:expr; $($kind:tt $t:ty),*) => {$(
            impl __Kind for $t {
                const KIND: u8 = $kind;
            }
            impl<const $end: End> __Below<$t, $kind, $end> for () {
                const LAST: $t = $last as $t;
            }
            impl<const $end: End> __Below<$t, 0, $end> for () {
                const LAST: $t = $last as $t;
            }
        )*};
    }
    __below!(END => END.wrapping_sub(1); 1 i8, 2 i16, 3 i32, 4 i64, 5 i128, 6 isize);
    __below!(END => END.wrapping_sub(1); 7 u8, 8 u16, 9 u32, 10 u64, 11 u128, 12 usize);
    __below!(END => match char::from_u32(END as u32 - 1) { Some(it) => it, None => '\\u{d7ff}' }; 13 char);
}
";

/// The edits for the patterns in live code. Only the index can tell them from expressions, since a
/// macro's argument may be either.
pub fn make_ranges_inclusive(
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
    let sensitive_macros = TokenSensitiveMacros::find(crates.iter().map(|it| &it.source));
    for (id, krate) in crates.iter_enumerated() {
        let (mut ranges, mut calls) = (Vec::new(), Vec::new());
        walk_code(krate.source.tokens(), &sensitive_macros, &mut |cursor| {
            calls.extend(cursor.call().map(|it| it.range()));
            if cursor.is("..") && starts.contains(&(id, cursor.token().start)) {
                ranges.push(cursor);
            }
        });
        for dots in ranges {
            let start = dots.token().start;
            let Some(end) = make_inclusive(dots, &krate.source, &mut edits[id])? else { continue };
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
            let arm = "#[allow(unreachable_patterns)] _ => ::std::unreachable!()";
            edits[site.krate].insert(last.end(), format!("{comma} {arm}"));
        }
    }
}

/// What the root of a bundle needs for the ranges that were closed in its `sources`.
pub fn range_support<'a>(mut sources: impl Iterator<Item = &'a Source>) -> Option<&'static str> {
    sources.any(|it| it.as_str().contains(MODULE)).then_some(SUPPORT)
}

/// Whether this word of a compiler's message is a name from the support code.
pub fn is_range_support(word: &str) -> bool {
    [MODULE, "__Below", "__Kind"].contains(&word)
}

/// Fills in the kind of the closed range whose `__Below` is here, if one is. The kind needs a copy
/// of the range's end, so this waits until linking has rewritten the paths in that.
pub fn add_kind(below: Cursor, source: &Source, edits: &mut Edits) {
    if !below.is("__Below") || !below.previous().follows(MODULE) {
        return;
    }
    let Some(braces) = below.find(|it| it.kind == TokenKind::Braces) else { return };
    let cast = &braces.token().inner;
    let Some(keyword) = cast.iter().rposition(|it| it.text == "as") else { return };
    let end = &source.as_str()[range_of(&cast[..keyword])];
    let kind = match &cast[..keyword] {
        [.., dollar, _] if dollar.text == "$" => format!(
            "#[allow(overflowing_literals)] let __kind = crate::{MODULE}::kind_of_argument({end}); __kind"
        ),
        _ => format!("crate::{MODULE}::kind({end})"),
    };
    edits.insert(braces.token().start, format!("{{ {kind} }}, "));
}

fn has_start(dots: Cursor) -> bool {
    dots.previous().has_kind(TokenKind::Literal) || dots.previous().has_kind(TokenKind::Ident)
}

/// Returns the byte where the range ends, or `None` if a macro gets its end from elsewhere.
fn make_inclusive(dots: Cursor, source: &Source, edits: &mut Edits) -> Result<Option<usize>> {
    let start = dots.token().start;
    let is_negative = dots.precedes("-");
    let end = if is_negative { dots.next().next() } else { dots.next() };
    if let Some(literal) = end.of_kind(TokenKind::Literal) {
        let sign = if is_negative { "-" } else { "" };
        let Some(last) = predecessor(&format!("{sign}{}", literal.text)) else {
            let message = "the judge's rustc lacks `..` in patterns, and a float has no other form";
            return Err(source.text().refusal(start, message).help("compare with `<` in a guard"));
        };
        edits.replace(start..literal.end(), format!("..={last}"));
        Ok(Some(literal.end()))
    } else if let Some(last) = end.path_end() {
        edits.replace(dots.token().range(), format!("..=<() as crate::{MODULE}::__Below<_, {{ "));
        edits.insert(last.token().end(), format!(" as crate::{MODULE}::End }}>>::LAST"));
        Ok(Some(last.token().end()))
    } else {
        Ok(None)
    }
}

/// The literal for the value just below this one.
fn predecessor(literal: &str) -> Option<String> {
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
    use super::predecessor;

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
            assert_eq!(predecessor(end).as_deref(), Some(last));
        }
        assert_eq!([predecessor("1.5"), predecessor("2f64")], [None, None]);
    }
}
