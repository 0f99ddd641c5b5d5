//! Lowers range patterns.
//!
//! ```text
//! 0..60  =>  0..=59
//! 0..N   =>  0..=<() as crate::__ranges::__Below<_, { kind(N) }, { N as End }>>::LAST
//! match n { 0..=59 => a, 60.. => b }  =>  match n { 0..=59 => a, 60.. => b, _ => unreachable!() }
//! ```
//!
//! A pattern cannot contain `N - 1`, so if the end is a named constant, an associated constant does
//! the subtraction. The end may be the only thing that gives the matched value its type, so the
//! associated constant must have the same type as `N`.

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

/// The name of the module in `SUPPORT`, at the bundle's root. Being a module keeps the program's
/// own names out of it.
const MODULE: &str = "__ranges";

/// The code that is appended to a bundle in which a range ends at a named constant.
///
/// `__Below<T, KIND, END>::LAST` is the value just before `END`. Each integer type and `char` has a
/// number as its `KIND`, which lets rustc infer `T`. With the kind 0, `T` is inferred from the
/// matched value instead.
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

/// Returns the edits that turn each exclusive range pattern in live code into an inclusive one, if
/// the target requires that. It takes the patterns from the index, because tokens alone cannot tell
/// whether `0..60` in a macro's arguments is a pattern or an expression.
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

/// Adds a wildcard arm to each live `match` that relies on an open-ended range, except in
/// third-party crates.
///
/// An older rustc thinks that `60..` leaves out some values of `usize`. Types are not known here,
/// so the arm is added whatever the type.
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
        // Skip a `match` that ends in a macro's repetition, `$(…)*`, since we cannot tell whether a
        // comma is needed after it.
        if krate.role != Role::ThirdParty && !matches!(last.text, "*" | "+") {
            let comma = if last.text == "," { "" } else { "," };
            let arm = "#[allow(unreachable_patterns)] _ => ::std::unreachable!()";
            edits[site.krate].insert(last.end(), format!("{comma} {arm}"));
        }
    }
}

/// Returns the code to append to the bundle's root, if any of `sources` has a lowered range that
/// uses it.
pub fn range_support<'a>(mut sources: impl Iterator<Item = &'a Source>) -> Option<&'static str> {
    sources.any(|it| it.as_str().contains(MODULE)).then_some(SUPPORT)
}

/// Returns whether a word from a compiler's message is a name defined in `SUPPORT`.
pub fn is_range_support(word: &str) -> bool {
    [MODULE, "__Below", "__Kind"].contains(&word)
}

/// If the cursor is at the `__Below` of a lowered range, inserts its `KIND` argument. That argument
/// holds a copy of the range's end, so it is added only after linking has rewritten the end's path.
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

/// Rewrites the range whose `..` is at `dots`, and returns the offset at which the range ends.
/// Returns `None`, and changes nothing, if the end is not written after the dots because a macro
/// supplies it. Fails for a float.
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

/// Returns the literal for the value just below `literal`, or `None` if there is none, as for a
/// float.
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
