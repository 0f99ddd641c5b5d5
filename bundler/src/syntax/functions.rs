//! Tells one function from another, in a way that lasts through edits and through reading again.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::cursor::{walk, Cursor};
use super::shapes::function_around;
use super::source::Source;
use super::tokens::Token;

/// A function, by where its name stands in the user's files.
#[derive(Clone, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub struct FunctionId {
    name: String,
    /// The file and the byte. `None` if the bundler wrote the name, or a macro puts it together.
    place: Option<(PathBuf, usize)>,
    /// Whether it may also stand somewhere else: a macro's function moves to the call when that is
    /// written out, and one under a `cfg` may have a twin for the judge's platform.
    has_other_forms: bool,
}

impl FunctionId {
    /// The function whose name starts at this byte.
    pub fn named_at(source: &Source, byte: usize) -> Option<FunctionId> {
        let name = Cursor::at_byte(source.tokens(), byte)?.token().name().to_owned();
        let place = source.text().copied_from(byte).map(|it| (it.path().to_owned(), it.offset()));
        let has_other_forms = place.is_none() || is_under_macro_or_cfg(source.tokens(), byte);
        Some(FunctionId { name, place, has_other_forms })
    }

    /// The innermost function that this byte is in.
    pub fn around(source: &Source, byte: usize) -> Option<FunctionId> {
        FunctionId::named_at(source, function_around(source.tokens(), byte)?.get(1)?.start)
    }

    /// For a function that no text defines under this name.
    pub fn made_by_macro(name: &str) -> FunctionId {
        FunctionId { name: name.to_owned(), place: None, has_other_forms: true }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The file in which the function is written, if that is known.
    pub fn file(&self) -> Option<&Path> {
        Some(&self.place.as_ref()?.0)
    }

    /// Whether the two are one function, or may be forms of one.
    pub fn is(&self, other: &FunctionId) -> bool {
        self.name == other.name
            && (self.place == other.place || self.has_other_forms && other.has_other_forms)
    }
}

fn is_under_macro_or_cfg(tokens: &[Token], byte: usize) -> bool {
    let here = Cursor { tokens, at: tokens.partition_point(|token| token.end() <= byte) };
    let Some(token) = here.get() else { return false };
    let before = (0..here.at).rev().map(|at| Cursor { tokens, at });
    let mut attributes = before.take_while(|it| !it.ends_item()).filter_map(Cursor::attribute);
    attributes.any(|it| it.name() == "cfg")
        || token.is_group() && (here.is_macro_group() || is_under_macro_or_cfg(&token.inner, byte))
}

/// A text that was laid out, and so has lost its places, beside the text that it was made from.
pub struct LaidOut {
    printed: Source,
    plain: Source,
    /// Where each `fn` starts in the one, and where the token after it starts in the other.
    functions: Vec<(usize, usize)>,
}

impl LaidOut {
    /// Layout keeps the words, so the tenth `fn` of one text is the tenth of the other.
    pub fn new(printed: Source, plain: Source) -> LaidOut {
        let (mut keywords, mut names) = (Vec::new(), Vec::new());
        walk(printed.tokens(), &mut |it| keywords.extend(it.is("fn").then(|| it.token().start)));
        walk(plain.tokens(), &mut |it| {
            names.extend(it.is("fn").then(|| it.next().get().unwrap_or(it.token()).start))
        });
        LaidOut { printed, plain, functions: keywords.into_iter().zip(names).collect() }
    }

    /// The innermost function that this byte of the printed text is in.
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
        let laid_out = LaidOut::new(Source::new(printed.into()).unwrap(), plain.clone());
        for word in ["one", "two"] {
            let found = laid_out.function_around(printed.find(word).unwrap());
            assert_eq!(found, Some(around(&plain, word)));
        }
    }
}
