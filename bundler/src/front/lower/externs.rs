//! Lowers `unsafe extern` blocks, and the `safe` and `unsafe` marks on their items.
//!
//! ```text
//! before:  unsafe extern "C" { safe fn abs(x: i32) -> i32; }
//! after:   extern "C" { #[link_name = "abs"] fn __abs(x: i32) -> i32; }
//!          extern "C" fn abs(arg0: i32) -> i32 { unsafe { __abs(arg0) } }
//! ```
//!
//! A `safe static` cannot be wrapped like this. It becomes an ordinary foreign static, so the check
//! refuses a bundle that uses it outside `unsafe`.

use crate::syntax::cursor::{contains, cursors, Cursor};
use crate::syntax::edits::Edits;
use crate::syntax::source::Source;
use crate::syntax::tokens::{angle_change, range_of, Token};

/// Returns whether the `unsafe extern` block at the cursor has items marked `safe` or `unsafe`,
/// which are allowed only in such a block.
pub fn has_marked_items(cursor: Cursor) -> bool {
    cursor.next().extern_block().is_some_and(|block| cursors(&block.inner).any(is_mark))
}

/// Lowers the `unsafe extern` block that starts at the cursor, if there is one.
pub fn unmark(cursor: Cursor, source: &Source, edits: &mut Edits) {
    let Some(block) = cursor.next().extern_block().filter(|_| cursor.is("unsafe")) else { return };
    edits.delete(cursor.token().start..cursor.next().token().start);
    unmark_items(&block.inner, edits);
    for mark in cursors(&block.inner).filter(|it| it.is("safe") && it.precedes("fn")) {
        let Some(function) = SafeFunction::at(mark) else { continue };
        function.rename(edits);
        edits.insert(block.end(), function.wrapper(cursor, block, source.as_str()));
    }
}

fn unmark_items(items: &[Token], edits: &mut Edits) {
    for cursor in cursors(items) {
        if is_mark(cursor) {
            edits.delete(cursor.token().start..cursor.next().token().start);
        } else if cursor.is_repetition() {
            unmark_items(&cursor.token().inner, edits);
        }
    }
}

/// Returns whether the cursor is at the `safe` or `unsafe` of a foreign item. The `unsafe` of a
/// function pointer type, such as `unsafe fn(u8)`, does not count.
fn is_mark(cursor: Cursor) -> bool {
    let keyword = cursor.next();
    matches!(cursor.text(), "safe" | "unsafe")
        && (keyword.is("static") || keyword.parameters().is_some())
}

/// The tokens of a `safe fn` declaration.
struct SafeFunction<'t, 'a> {
    /// The position of the word `safe`.
    mark: Cursor<'t, 'a>,
    name: &'t Token<'a>,
    parameters: &'t Token<'a>,
    semicolon: &'t Token<'a>,
}

impl<'t, 'a> SafeFunction<'t, 'a> {
    /// Reads the declaration whose `safe` is at `mark`. Returns `None` if the function cannot be
    /// wrapped, because it is variadic or a macro supplies its name or its parameter list.
    fn at(mark: Cursor<'t, 'a>) -> Option<Self> {
        let keyword = mark.next();
        let (name, parameters) = (keyword.next().get()?, keyword.parameters()?);
        let semicolon = keyword.find(|it| it.text == ";")?.token();
        let is_open = |it: Cursor| it.is("...") || it.is_repetition();
        (name.text != "$" && !contains(&parameters.inner, &is_open)).then_some(SafeFunction {
            mark,
            name,
            parameters,
            semicolon,
        })
    }

    /// Renames the declaration to `__name`, with a `#[link_name]` so that it links to the same
    /// symbol.
    fn rename(&self, edits: &mut Edits) {
        let (head, name) = (self.mark.with_visibility(), self.name.name());
        if !head.attributes_before().iter().any(|it| it.name() == "link_name") {
            edits.insert(head.token().start, format!("#[link_name = \"{name}\"] "));
        }
        edits.replace(self.name.range(), format!("__{name}"));
    }

    /// Returns a safe function with the original name that calls the renamed declaration. `opening`
    /// is at the `unsafe` that starts the block.
    fn wrapper(&self, opening: Cursor, block: &Token, text: &str) -> String {
        let head = self.mark.with_visibility();
        let conditions = opening.conditions_before().chain(head.conditions_before());
        let conditions: String = conditions.map(|it| format!("{} ", &text[it.range])).collect();
        let visibility = &text[head.token().start..self.mark.token().start];
        let abi = text[opening.next().token().start..block.start].trim_end();
        let name_and_generics = &text[self.name.start..self.parameters.start];
        let result = &text[self.parameters.end()..self.semicolon.start];
        let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
        for (number, ty) in self.parameter_types().into_iter().enumerate() {
            parameters.push(format!("arg{number}: {}", &text[range_of(ty)]));
            arguments.push(format!("arg{number}"));
        }
        format!(
            " {conditions}{visibility}{abi} fn {name_and_generics}({}){result} {{ unsafe {{ __{}({}) }} }}",
            parameters.join(", "),
            self.name.name(),
            arguments.join(", "),
        )
    }

    fn parameter_types(&self) -> Vec<&'t [Token<'a>]> {
        let mut angles = 0;
        let parameters = self.parameters.inner.split(|token| {
            angles += angle_change(token);
            angles == 0 && token.text == ","
        });
        parameters.filter_map(|it| it.splitn(2, |token| token.text == ":").nth(1)).collect()
    }
}
