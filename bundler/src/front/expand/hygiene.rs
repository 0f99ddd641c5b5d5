//! Preserves macro hygiene when a macro's output is turned into plain text.
//!
//! rustc keeps a macro's own variables apart from its caller's, even if they have the same name.
//! Plain text cannot. So each word that the macro itself wrote arrives here with `MARK` appended,
//! and this file renames or qualifies those words and removes the marks:
//!
//! ```text
//! macro_rules! double { ($e:expr) => {{ let x = 2; x * $e }} }
//! double!(x)    =>    { let x_1_ = 2; x_1_ * x }
//! ```
//!
//! If the macro uses an item `f` and the caller has a variable `f`, the item becomes `self::f`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::variables::Variables;
use crate::base::error::Result;
use crate::names::index::Position;
use crate::syntax::cursor::{contains, cursors, walk, Cursor};
use crate::syntax::edits::Edits;
use crate::syntax::format_string::captures;
use crate::syntax::lexer::lex_str;
use crate::syntax::shapes::{function_around, Call};
use crate::syntax::source::Source;
use crate::syntax::tokens::{is_keyword, range_of, Token, TokenKind};

/// The suffix on each word of an output that came from the macro and not from its caller.
pub const MARK: &str = "__oj_mark";

/// Returns whether a word may be a variable or a label, or a format string that may capture one.
fn can_mark(word: &str) -> bool {
    let is_name = word.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && word.chars().all(|c| c.is_alphanumeric() || c == '_');
    let is_special =
        ["_", "self", "Self", "super", "crate", "async", "await", "union", "raw", "macro_rules"]
            .contains(&word);
    is_name && !is_keyword(word) && !is_special
        || word.ends_with(['"', '#']) && word.starts_with(['"', 'r']) && word.contains('{')
}

/// Renames the variables in the outputs of the macro calls of one crate.
pub struct Renamer<'a> {
    source: &'a Source,
    /// How many outputs have been renamed in this crate. It makes each new name unique.
    count: &'a mut usize,
    /// A cache of the variable names in each calling function, keyed by the function's start
    /// offset.
    caller_variables: FxHashMap<usize, FxHashSet<&'a str>>,
}

/// A marked word that is, or may be, a variable.
struct Occurrence<'a> {
    name: &'a str,
    /// The offset in the output at which the name ends.
    end: usize,
    form: Form,
}

/// The syntax in which a variable appears, which decides how it is renamed.
#[derive(PartialEq)]
enum Form {
    Variable,
    /// A variable that a format string captures, as in `"{x}"`.
    InString,
    /// A field shorthand, as in `Point { x }`, where the name is also the field's.
    Shorthand,
    /// `name: …` in a nested macro call. It may be a field, or a variable that the nested macro
    /// binds.
    Unclear,
}

impl<'a> Renamer<'a> {
    pub fn new(source: &'a Source, count: &'a mut usize) -> Self {
        Renamer { source, count, caller_variables: FxHashMap::default() }
    }

    /// Returns `output` with the macro's own variables renamed and all marks removed. `call` is the
    /// offset of the call in the crate's text.
    pub fn resolve(&mut self, output: &str, position: Position, call: usize) -> Result<String> {
        let output = &without_needless_marks(output)?;
        let tokens = match lex_str(output) {
            Ok(tokens) if output.contains(MARK) => tokens,
            _ => return Ok(output.replace(MARK, "")),
        };
        let variables = Variables::of(output, &tokens, position);
        let is_bound = |it: &Occurrence| {
            variables.bound.contains(it.name)
                && !variables.unbound.contains(&(it.end - it.name.len()))
        };
        let (mut bound, free): (Vec<_>, Vec<_>) =
            occurrences(&tokens, &variables).into_iter().partition(is_bound);
        let mut edits = Edits::default();
        let is_item = matches!(position, Position::Item | Position::Member(_));
        let mut passed = variables_in(&tokens, &variables.specifiers);
        passed.retain(|it| !is_item || variables.bound_by_caller.contains(*it));
        self.avoid_capture(&free, &passed, call, &mut edits)?;
        // Inside an item, the macro's variables can collide only with words that the caller passed
        // in, so the others keep their names.
        if is_item {
            let mut words = FxHashSet::default();
            walk(&tokens, &mut |cursor| {
                let text = cursor.text();
                words.insert(text);
                if cursor.has_kind(TokenKind::Literal) && !text.ends_with(MARK) {
                    words.extend(captures(text).into_iter().map(|range| &text[range]));
                }
            });
            bound.retain(|it| words.contains(it.name));
        }

        *self.count += 1;
        for Occurrence { name, end, form } in bound {
            match form {
                Form::Variable | Form::InString => edits.insert(end, format!("_{}_", self.count)),
                Form::Shorthand => edits.insert(end, format!(": {name}_{}_", self.count)),
                Form::Unclear => {}
            }
        }
        Ok(edits.apply_to_str(output)?.replace(MARK, ""))
    }

    /// Puts `self::` before each name in `free` that a variable of the caller would shadow, or
    /// fails if that cannot be done safely.
    ///
    /// `free` holds the names that the macro uses and does not bind. `passed` holds the possible
    /// variables that the caller passed to the macro.
    fn avoid_capture(
        &mut self,
        free: &[Occurrence],
        passed: &FxHashSet<&str>,
        call: usize,
        edits: &mut Edits,
    ) -> Result<()> {
        let function = function_around(self.source.tokens(), call).unwrap_or_default();
        let known = self.caller_variables.entry(range_of(function).start);
        let caller_variables = known.or_insert_with(|| variables_of_function(function));
        for Occurrence { name, end, form } in free {
            if name.starts_with(char::is_uppercase)
                || !caller_variables.contains(name) && !passed.contains(name)
            {
                continue;
            }
            // A macro that is defined inside the function may really mean the function's variable,
            // and then `self::` would be wrong.
            let has_name =
                |it: Call| contains(&it.arguments.inner, &|word| word.text().contains(name));
            let may_mean_variable = contains(function, &|it| it.definition().is_some_and(has_name));
            match form {
                Form::Variable if !may_mean_variable => edits.insert(end - name.len(), "self::"),
                Form::Shorthand if !may_mean_variable => {
                    edits.insert(*end, format!(": self::{name}"))
                }
                _ => {
                    let message = format!("once this macro is written out, its `{name}` would mean your variable `{name}`");
                    return Err(self
                        .source
                        .text()
                        .refusal(call, message)
                        .help("rename your variable"));
                }
            }
        }
        Ok(())
    }
}

fn variables_of_function<'a>(function: &[Token<'a>]) -> FxHashSet<&'a str> {
    let parameters =
        Cursor::first(function).parameters().into_iter().flat_map(|it| cursors(&it.inner));
    let mut found = variables_in(function, &FxHashSet::default());
    found.extend(parameters.filter(|it| it.precedes(":")).map(Cursor::text));
    found
}

/// Returns the marked words in `tokens` that may be variables or labels.
fn occurrences<'a>(tokens: &[Token<'a>], variables: &Variables) -> Vec<Occurrence<'a>> {
    let mut found = Vec::new();
    walk(tokens, &mut |cursor| {
        let (start, Some(word)) = (cursor.token().start, cursor.text().strip_suffix(MARK)) else {
            return;
        };
        let is_in_macro = variables.in_macros.iter().any(|range| range.contains(&start))
            && !variables.specifiers.contains(&start);
        let mut add = |form| found.push(Occurrence { name: word, end: start + word.len(), form });
        if variables.shorthands.contains(&start) {
            add(Form::Shorthand);
        } else if variables.offsets.contains(&start) || is_in_macro && may_be_variable(cursor) {
            add(Form::Variable);
        } else if is_in_macro && cursor.has_kind(TokenKind::Literal) {
            for range in captures(word) {
                found.push(Occurrence {
                    end: start + range.end,
                    name: &word[range],
                    form: Form::InString,
                });
            }
        } else if is_in_macro && cursor.precedes(":") && !cursor.follows("$") {
            add(Form::Unclear);
        }
    });
    found
}

/// Returns the words that may be variables. It leaves out words that are called like a function,
/// and words whose start offset is in `skipped`.
fn variables_in<'a>(tokens: &[Token<'a>], skipped: &FxHashSet<usize>) -> FxHashSet<&'a str> {
    let mut found = FxHashSet::default();
    walk(tokens, &mut |cursor| {
        let is_called = cursor.next().has_kind(TokenKind::Parens);
        if may_be_variable(cursor) && !is_called && !skipped.contains(&cursor.token().start) {
            found.insert(cursor.text());
        }
    });
    found
}

/// Removes the mark from each word that cannot be a variable. A marked keyword would keep the
/// output from parsing.
fn without_needless_marks(output: &str) -> Result<String> {
    let mut edits = Edits::default();
    walk(&lex_str(output).unwrap_or_default(), &mut |cursor| {
        let token = cursor.token();
        let word = token.text.strip_suffix(MARK);
        if word.is_some_and(|word| !can_mark(word.trim_start_matches('\'')) || word == "'_") {
            edits.delete(token.end() - MARK.len()..token.end());
        }
    });
    edits.apply_to_str(output)
}

/// Guesses from the neighbouring tokens whether the word at the cursor is a variable or a label.
fn may_be_variable(cursor: Cursor) -> bool {
    let is_field = cursor.precedes(":")
        && matches!(cursor.previous().text(), "" | ",")
        && cursor.tokens.iter().all(|it: &Token| it.text != "|");
    matches!(cursor.token().kind, TokenKind::Ident | TokenKind::Lifetime)
        && !matches!(cursor.previous().text(), "." | "::" | "fn" | "$" | "mod")
        && !matches!(cursor.next().text(), "::" | "!")
        && !is_field
}
