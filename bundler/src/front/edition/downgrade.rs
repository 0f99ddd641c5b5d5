//! The token-level rewrites that move a library to an older edition.
//!
//! For example, `[1, 2].into_iter()` yields references before 2021, so it becomes
//! `IntoIterator::into_iter([1, 2])`. Modules also get imports for the names that the older prelude
//! lacks.

use super::Edition::{E2021, E2024};
use super::{panics, EditionChange};
use crate::base::error::Result;
use crate::syntax::cursor::{contains, cursors, walk, Cursor};
use crate::syntax::edits::Edits;
use crate::syntax::source::Source;
use crate::syntax::tokens::{range_of, Token, TokenKind};

/// The traits that joined the prelude in 2021, and their methods.
const ADDED_IN_2021: [&str; 6] =
    ["TryFrom", "TryInto", "FromIterator", "try_from", "try_into", "from_iter"];
/// The traits that joined the prelude in 2024, and their methods.
const ADDED_IN_2024: [&str; 4] = ["Future", "IntoFuture", "poll", "into_future"];

pub fn apply(source: &Source, change: EditionChange) -> Result<Source> {
    let tokens = source.tokens();
    let mut edits = Edits::default();
    if change.leaves(E2024) {
        let is_new = |cursor: Cursor| ADDED_IN_2024.contains(&cursor.text());
        let import =
            "use self::__new::*; mod __new { pub use ::core::future::{Future, IntoFuture}; }";
        add_to_modules(tokens, source.text().len(), &is_new, import, &mut edits);
    }
    if change.leaves(E2021) {
        walk(tokens, &mut |cursor| leave_2021(cursor, &mut edits));
        let is_new = |cursor: Cursor| ADDED_IN_2021.contains(&cursor.text());
        let import = "use ::std::{convert::{TryFrom as _, TryInto as _}, prelude::rust_2021::*};";
        add_to_modules(tokens, source.text().len(), &is_new, import, &mut edits);
    }
    source.edited(&edits)
}

/// Replaces the fragment specifier `expr_2021`, which old compilers lack, by `expr`.
///
/// This must wait until linking, because the index reads `expr` by the rules of the crate's own
/// edition.
pub fn plain_fragments(tokens: &[Token], edits: &mut Edits) {
    walk(tokens, &mut |cursor| {
        if cursor.is("expr_2021") && cursor.follows(":") {
            edits.replace(cursor.token().range(), "expr");
        }
    });
}

/// Rewrites the code at the cursor if it would mean something else before edition 2021.
fn leave_2021(cursor: Cursor, edits: &mut Edits) {
    if cursor.is("into_iter") && cursor.follows_array_literal() {
        if let (Some(array), Some(parens)) =
            (cursor.previous().previous().get(), cursor.next().of_kind(TokenKind::Parens))
        {
            edits.insert(array.start, "IntoIterator::into_iter(");
            edits.replace(array.end()..parens.end(), ")");
        }
    }
    if let Some(call) = cursor.call() {
        panics::from_2021(&call, edits);
    }
    if let Some(definition) = cursor.definition() {
        definition
            .matchers()
            .zip(definition.transcribers())
            .for_each(|(left, right)| allow_alternatives(left, right, edits));
    }
}

/// Replaces `$name:pat` by `$($name:pat)|+` in one macro rule, and adjusts its uses. Before 2021, a
/// `pat` fragment does not match `A | B`.
fn allow_alternatives(matcher: &Token, transcriber: &Token, edits: &mut Edits) {
    let mut names = Vec::new();
    walk(&matcher.inner, &mut |cursor| {
        if let Some(capture) = cursor.capture().filter(|it| it.specifier.text == "pat") {
            names.push(capture.name);
            edits.replace(
                capture.start..capture.specifier.end(),
                format!("$(${}:pat)|+", capture.name),
            );
        }
    });
    walk(&transcriber.inner, &mut |cursor| {
        if cursor.is("$") && names.contains(&cursor.next().text()) {
            let (name, is_alone) = (cursor.next().text(), cursor.tokens.len() == 2);
            let all = if is_alone { format!("$(${name})|+") } else { format!("($(${name})|+)") };
            edits.replace(range_of(&cursor.tokens[cursor.at..][..2]), all);
        }
    });
}

/// Makes each `.into_iter()` take arrays and boxed slices by value in any edition, by calling it
/// through a helper trait. This needs no type information. It is clumsier than rustc's own fix, so
/// it is used only for a crate on which rustc's edition lints cannot run.
pub fn iterate_by_value(source: &Source) -> Result<Source> {
    const TRAIT: &str = "
        mod __by_value {
            pub trait ByValue: IntoIterator + Sized {
                fn into_iter_by_value(self) -> Self::IntoIter { IntoIterator::into_iter(self) }
            }
            impl<T: IntoIterator> ByValue for T {}
        }";
    let tokens = source.tokens();
    let is_call = |cursor: Cursor| cursor.is("into_iter") && cursor.follows(".");
    let mut edits = Edits::default();
    walk(tokens, &mut |cursor| {
        if is_call(cursor) {
            edits.insert(cursor.token().end(), "_by_value");
        }
    });
    add_to_modules(
        tokens,
        source.text().len(),
        &is_call,
        "use crate::__by_value::ByValue as _;",
        &mut edits,
    );
    edits.insert(source.text().len(), TRAIT);
    source.edited(&edits)
}

/// Appends `import` to `module` and to each nested module, if `needs` accepts any of that module's
/// tokens. `end` is the offset at which `module` ends.
fn add_to_modules(
    module: &[Token],
    end: usize,
    needs: &impl Fn(Cursor) -> bool,
    import: &str,
    edits: &mut Edits,
) {
    if contains(module, needs) {
        edits.insert(end, format!("\n{import}\n"));
    }
    for cursor in cursors(module).filter(|cursor| cursor.is_module_body()) {
        add_to_modules(
            &cursor.token().inner,
            range_of(&cursor.token().inner).end,
            needs,
            import,
            edits,
        );
    }
}
