//! Identifies a function in a way that survives edits, and reading the program again.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::cursor::{walk, Cursor};
use super::shapes::function_around;
use super::source::Source;
use super::tokens::Token;

/// Identifies a function by its name and by the position of that name in the user's files.
#[derive(Clone, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub struct FunctionId {
    name: String,
    /// The file and byte offset of the name, or `None` if the bundler or a macro generated the
    /// name.
    place: Option<(PathBuf, usize)>,
    /// Whether the same function may also appear at another position. A function in a macro moves
    /// to the call when that is expanded, and a function under a `cfg` may have an alternative
    /// definition for the judge's platform.
    has_other_forms: bool,
}

impl FunctionId {
    /// Identifies the function whose name starts at `byte`.
    pub fn named_at(source: &Source, byte: usize) -> Option<FunctionId> {
        let name = Cursor::at_byte(source.tokens(), byte)?.token().name().to_owned();
        let place = source.text().copied_from(byte).map(|it| (it.path().to_owned(), it.offset()));
        let has_other_forms = place.is_none() || is_under_macro_or_cfg(source.tokens(), byte);
        Some(FunctionId { name, place, has_other_forms })
    }

    /// Identifies the innermost function that contains `byte`.
    pub fn around(source: &Source, byte: usize) -> Option<FunctionId> {
        FunctionId::named_at(source, function_around(source.tokens(), byte)?.get(1)?.start)
    }

    /// Identifies a function whose name a macro generates, so that the name is in no source text.
    pub fn made_by_macro(name: &str) -> FunctionId {
        FunctionId { name: name.to_owned(), place: None, has_other_forms: true }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the file in which the function is written, if that is known.
    pub fn file(&self) -> Option<&Path> {
        Some(&self.place.as_ref()?.0)
    }

    /// Returns whether both ids are the same function, or may be two forms of the same function.
    pub fn is(&self, other: &FunctionId) -> bool {
        self.name == other.name
            && (self.place == other.place || self.has_other_forms && other.has_other_forms)
    }
}

/// Returns whether `byte` is inside a macro's call or definition, or an item with a `#[cfg]`.
fn is_under_macro_or_cfg(tokens: &[Token], byte: usize) -> bool {
    let here = Cursor { tokens, at: tokens.partition_point(|token| token.end() <= byte) };
    let Some(token) = here.get() else { return false };
    let before = (0..here.at).rev().map(|at| Cursor { tokens, at });
    let mut attributes = before.take_while(|it| !it.ends_item()).filter_map(Cursor::attribute);
    attributes.any(|it| it.name() == "cfg")
        || token.is_group() && (here.is_macro_group() || is_under_macro_or_cfg(&token.inner, byte))
}

/// Maps positions in formatted code back to functions. Formatting loses the source positions, so
/// the formatted text is kept together with the text that it was made from.
pub struct FormattedText {
    /// The text after formatting.
    printed: Source,
    /// The text before formatting, which still has its source positions.
    plain: Source,
    /// For each `fn` keyword, its offset in `printed` and the offset of the next token in `plain`.
    functions: Vec<(usize, usize)>,
}

impl FormattedText {
    /// Pairs up the `fn` keywords of the two texts. Formatting keeps them in the same order.
    pub fn new(printed: Source, plain: Source) -> FormattedText {
        let (mut keywords, mut names) = (Vec::new(), Vec::new());
        walk(printed.tokens(), &mut |it| keywords.extend(it.is("fn").then(|| it.token().start)));
        walk(plain.tokens(), &mut |it| {
            names.extend(it.is("fn").then(|| it.next().get().unwrap_or(it.token()).start))
        });
        FormattedText { printed, plain, functions: keywords.into_iter().zip(names).collect() }
    }

    /// Identifies the innermost function that contains this byte of the formatted text.
    pub fn function_around(&self, byte: usize) -> Option<FunctionId> {
        let keyword = function_around(self.printed.tokens(), byte)?[0].start;
        let number = self.functions.binary_search_by_key(&keyword, |it| it.0).ok()?;
        FunctionId::named_at(&self.plain, self.functions[number].1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::text::Text;
    use crate::syntax::edits::Edits;

    fn file(code: &str) -> Source {
        Source::new(Text::of_file("lib.rs".as_ref(), code.to_owned())).unwrap()
    }

    fn around(source: &Source, word: &str) -> FunctionId {
        FunctionId::around(source, source.as_str().find(word).unwrap()).unwrap()
    }

    fn replaced(source: &Source, old: &str, new: &str) -> Source {
        let (start, mut edits) = (source.as_str().find(old).unwrap(), Edits::default());
        edits.replace(start..start + old.len(), new);
        source.edited(&edits).unwrap()
    }

    #[test]
    fn namesakes_differ_and_each_outlasts_an_edit() {
        let source = file("mod a { fn f() { one } } mod b { fn f() { two } }");
        let edited = replaced(&source, "mod a { fn f() { one } }", "");
        assert!(!around(&source, "one").is(&around(&edited, "two")));
        assert!(around(&source, "two").is(&around(&edited, "two")));
    }

    #[test]
    fn the_function_of_a_macro_is_the_same_when_written_out() {
        let source =
            file("macro_rules! m { () => { fn f() { one } } } mod a { m!(); } fn f() { two }");
        let written_out = around(&replaced(&source, "m!();", "fn f() { three }"), "three");
        assert!(written_out.is(&around(&source, "one")));
        assert!(!written_out.is(&around(&source, "two")));
    }

    #[test]
    fn twins_for_two_platforms_are_one_function() {
        let source = file(
            "#[cfg(unix)] mod a { fn f() { one } } #[cfg(windows)] fn f() { two }
            mod b { fn f() { three } }",
        );
        assert!(around(&source, "one").is(&around(&source, "two")));
        assert!(!around(&source, "one").is(&around(&source, "three")));
    }

    #[test]
    fn a_function_is_found_through_the_layout() {
        let plain = file("mod a { fn f(g: fn()) { one } } mod b { fn f() { two } }");
        let printed = "mod a{fn f(g:fn()){one}}mod b{fn f(){two}}";
        let laid_out = FormattedText::new(Source::new(printed.into()).unwrap(), plain.clone());
        for word in ["one", "two"] {
            let found = laid_out.function_around(printed.find(word).unwrap());
            assert_eq!(found, Some(around(&plain, word)));
        }
    }
}
