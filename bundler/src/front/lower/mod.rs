//! Lowers newer syntax: rewrites it to an older form, if the judge's rustc or the bundle's edition
//! lacks it.
//!
//! The input is source text and a `Target`, and the output is that text with only the affected
//! places changed. The solution and the libraries are treated alike. Lowering happens at two times:
//!
//! - `before_shaking` runs while the program is read. It lowers let chains (see
//!   `edition/borrows/branches.rs`) and new prelude names (`prelude.rs`). The comparison with
//!   Cargo's build therefore sees the result. `macros.rs` finds the macro calls that must be
//!   written out first.
//! - `emit/older.rs` asks for the rest once the program is shaken: `ranges.rs`, and through
//!   `after_linking` also `attributes.rs`, `c_strings.rs`, `char_lists.rs`, `externs.rs` and
//!   `raw_borrows.rs`. The comparison with Cargo's build gets the bundle without these rewrites,
//!   because some of them, such as an inclusive range or the wrapper of a `safe fn`, behave the
//!   same but compile to different MIR.

mod attributes;
mod c_strings;
mod char_lists;
mod externs;
mod macros;
mod prelude;
mod ranges;
mod raw_borrows;

use cargo_metadata::semver::Version;

use super::borrows;
use crate::base::edition::Edition;
use crate::base::error::Result;
use crate::names::index::Index;
use crate::project::crates::{Crate, Crates};
use crate::syntax::cursor::{contains, cursors, Cursor};
use crate::syntax::edits::Edits;
use crate::syntax::source::Source;
use crate::syntax::token_sensitive::TokenSensitiveMacros;
use crate::syntax::tokens::Token;

pub use self::macros::calls_to_unfold;
pub use self::ranges::{complete_matches, is_range_support, make_ranges_inclusive, range_support};

/// The edition and the compiler that a bundle must suit.
#[derive(Clone)]
pub struct Target {
    pub edition: Edition,
    /// The version of the judge's rustc. If it is unknown, rustc is assumed to have every feature.
    pub rustc: Option<Version>,
}

/// A feature of Rust that some targets lack.
#[derive(Clone, Copy)]
enum Feature {
    /// A `match` in which `60..` covers the rest of `usize`.
    OpenEndedSizes,
    /// An array of `char`s as a pattern that is searched from both ends.
    TwoEndedCharLists,
    /// Literals such as `c"text"`.
    CStrings,
    /// Patterns such as `0..60`.
    ExclusiveRanges,
    /// `size_of` and its relatives without an import.
    SizesInPrelude,
    /// `#[expect]`, and the `reason` of any lint level.
    LintReasons,
    /// `&raw const` and `&raw mut`.
    RawBorrows,
    /// `unsafe extern` and `#[unsafe(…)]`.
    UnsafeMarks,
    /// `Future` and `IntoFuture` without an import.
    FuturesInPrelude,
    /// Conditions such as `if let A = a && b`.
    LetChains,
}

impl Target {
    fn lacks(&self, feature: Feature) -> bool {
        let (edition, minor) = match feature {
            Feature::OpenEndedSizes => (Edition::E2015, 75),
            Feature::TwoEndedCharLists => (Edition::E2015, 76),
            Feature::CStrings => (Edition::E2015, 77),
            Feature::ExclusiveRanges | Feature::SizesInPrelude => (Edition::E2015, 80),
            Feature::LintReasons => (Edition::E2015, 81),
            Feature::RawBorrows | Feature::UnsafeMarks => (Edition::E2015, 82),
            Feature::FuturesInPrelude => (Edition::E2024, 85),
            Feature::LetChains => (Edition::E2024, 88),
        };
        let is_older = |rustc: &Version| (rustc.major, rustc.minor) < (1, minor);
        self.edition < edition || self.rustc.as_ref().is_some_and(is_older)
    }
}

/// Lowers let chains and new prelude names in every bundled crate. `index` must be up to date with
/// `crates`.
pub fn before_shaking(crates: &mut Crates, index: &Index, target: &Target) -> Result<()> {
    let paths = prelude::spell_out(crates, index, target);
    for (id, krate) in crates.iter_mut_enumerated().filter(|(_, it)| it.is_bundled()) {
        krate.source = krate.source.edited(&paths[id])?;
        if krate.edition >= Edition::E2024
            && target.lacks(Feature::LetChains)
            && may_have_chain(&krate.source)
        {
            krate.source = borrows::nest_let_chains(&krate.source)?;
        }
    }
    Ok(())
}

/// Checks the tokens for a possible let chain. This quick test saves parsing most crates.
fn may_have_chain(source: &Source) -> bool {
    let may_be_link = |word: Cursor| match word.previous().text() {
        "&&" => true,
        "if" | "while" => {
            word.find(|it| matches!(it.text, "&&" | ";")).is_some_and(|it| it.is("&&"))
        }
        _ => false,
    };
    contains(source.tokens(), &|it| it.is("let") && may_be_link(it))
}

/// Applies the rewrites that can be decided from tokens alone. `source` is the shaken and linked
/// code of `krate`.
pub fn after_linking(
    source: &Source,
    krate: &Crate,
    target: &Target,
    sensitive_macros: &TokenSensitiveMacros,
) -> Result<Source> {
    // Only edition 2024 requires `unsafe extern` and `#[unsafe(…)]`, so a library that moves to an
    // older edition loses that `unsafe` even if rustc would accept it.
    let leaves_2024 =
        krate.is_library() && krate.edition >= Edition::E2024 && target.edition < Edition::E2024;
    let lacks_marks = target.lacks(Feature::UnsafeMarks);
    let mut edits = Edits::default();
    walk_code(source.tokens(), sensitive_macros, &mut |cursor| {
        if let Some(attribute) = cursor.attribute() {
            if lacks_marks || leaves_2024 {
                attributes::drop_unsafe(attribute.meta, &mut edits);
            }
            if target.lacks(Feature::LintReasons) {
                attributes::plain_lint_level(attribute.meta, &mut edits);
            }
        }
        if lacks_marks || leaves_2024 && !externs::has_marked_items(cursor) {
            externs::unmark(cursor, source, &mut edits);
        }
        ranges::add_kind(cursor, source, &mut edits);
        if target.lacks(Feature::TwoEndedCharLists) {
            char_lists::to_slice(cursor, &mut edits);
        }
        if target.lacks(Feature::CStrings) && krate.edition >= Edition::E2021 {
            c_strings::from_bytes(cursor, &mut edits);
        }
        if target.lacks(Feature::RawBorrows) {
            raw_borrows::to_macro(cursor, source, &mut edits);
        }
    });
    source.edited(&edits)
}

/// Visits every token like `walk`, but skips a macro's matchers, and arguments that a macro may
/// turn into a string.
fn walk_code<'t, 'a>(
    tokens: &'t [Token<'a>],
    sensitive_macros: &TokenSensitiveMacros,
    visit: &mut impl FnMut(Cursor<'t, 'a>),
) {
    for cursor in cursors(tokens) {
        visit(cursor);
        if cursor.token().is_group() && !sensitive_macros.see_spacing(cursor) {
            cursor
                .code_inside()
                .into_iter()
                .for_each(|code| walk_code(code, sensitive_macros, visit));
        }
    }
}
