//! Replaces a macro call by its output.
//!
//! rustc treats an output as one piece of syntax, but pasted text can merge with its neighbours. So
//! this adds parentheses or semicolons where needed: `2 * sum!()` becomes `2 * (a + b)`.

use std::ops::Range;

use syn::parse::Parser;
use syn::Stmt;

use crate::base::error::Result;
use crate::names::index::Position;
use crate::syntax::cursor::Cursor;
use crate::syntax::edits::Edits;
use crate::syntax::lexer::lex_str;
use crate::syntax::source::Source;
use crate::syntax::trees::{self, each_under};

/// A call in a crate's text, and the tokens around it.
pub struct Splice<'a> {
    source: &'a Source,
    call: Range<usize>,
    first: Cursor<'a, 'a>,
    after: Cursor<'a, 'a>,
}

impl<'a> Splice<'a> {
    pub fn at(source: &'a Source, call: Range<usize>) -> Splice<'a> {
        let first = Cursor::at_byte(source.tokens(), call.start).unwrap_or(Cursor::first(&[]));
        Splice { source, first, after: first.skip_to(call.end), call }
    }

    /// Adds the edit that replaces the call by `output`. `position` is the kind of syntax that the
    /// call stands for.
    pub fn put(&self, output: &str, position: Position, edits: &mut Edits) -> Result<()> {
        let text = match position {
            Position::Item | Position::Member(_) | Position::ForeignItem => {
                return self.put_items(output, edits)
            }
            Position::Statement => self.statements(output),
            Position::Expression => self.expression(output),
            Position::Type if !output.contains('+') => output.to_owned(),
            Position::Type | Position::Pattern => in_parens(output),
        };
        edits.replace(self.call.clone(), text);
        Ok(())
    }

    /// Replaces the call, with its attributes and semicolon, by items. The call's `cfg`s are
    /// repeated on each item.
    fn put_items(&self, output: &str, edits: &mut Edits) -> Result<()> {
        let attributes = self.first.attributes_before();
        let start = attributes.last().map_or(self.call.start, |outermost| outermost.range.start);
        let end = if self.after.is(";") { self.after.token().end() } else { self.call.end };
        edits.replace(start..end, each_under(&self.conditions(), &output.into())?);
        Ok(())
    }

    /// Returns the text of the `cfg` attributes on the call.
    fn conditions(&self) -> String {
        self.first.conditions_before().map(|it| &self.source.as_str()[it.range]).collect()
    }

    fn statements(&self, output: &str) -> String {
        let parsed = syn::Block::parse_within.parse_str(output).unwrap_or_default();
        let mut statements = if !self.first.attributes_before().is_empty() {
            each_statement_under(&self.conditions(), &parsed, output)
        } else if is_expression(output) && parsed.len() != 1 {
            // Without parentheses, `{ a } - b` would parse as two statements.
            in_parens(output)
        } else {
            output.to_owned()
        };
        if self.after.get().is_some() {
            statements.truncate(statements.trim_end().trim_end_matches(';').len());
            if !self.after.is(";") {
                statements.push(';');
            }
        }
        statements
    }

    fn expression(&self, output: &str) -> String {
        let stands_alone = matches!(self.first.previous().text(), "" | "=" | ",")
            && matches!(self.after.text(), "" | ";" | ",");
        if !is_expression(output) {
            format!("({{ {output} }})")
        } else if stands_alone {
            output.to_owned()
        } else {
            in_parens(output)
        }
    }
}

/// Repeats the `cfg` attributes in `conditions` on each statement. One block around all the
/// statements would end the scope of their variables too soon.
fn each_statement_under(conditions: &str, statements: &[Stmt], output: &str) -> String {
    // The call's own attributes stay in the text, so give them an empty import to apply to.
    let mut all = String::from("#[allow(unused_imports)] use {};");
    for statement in statements {
        let text = &output[trees::range(statement)];
        all += &match statement {
            Stmt::Expr(..) => format!(" {conditions} {{ {text} }}"),
            _ => format!(" {conditions} {text}"),
        };
    }
    all
}

fn is_expression(output: &str) -> bool {
    syn::parse_str::<syn::Expr>(output).is_ok()
}

fn in_parens(output: &str) -> String {
    let is_one_token = lex_str(output).is_ok_and(|tokens| tokens.len() == 1);
    if is_one_token {
        output.to_owned()
    } else {
        format!("({output})")
    }
}
