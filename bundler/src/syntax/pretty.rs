//! Formats a library with prettyplease. Macros keep their author's layout, because a formatter
//! cannot know how they should look, and `stringify!` can observe their spacing.

use std::ops::Range;
use std::panic::{catch_unwind, AssertUnwindSafe};

use crate::base::error::Result;
use crate::base::text::Text;
use crate::syntax::cursor::{cursors, walk};
use crate::syntax::edits::Edits;
use crate::syntax::lexer::{lex, lex_str};
use crate::syntax::same_tokens::changed_groups;
use crate::syntax::source::Source;
use crate::syntax::tokens::{Token, TokenKind};

/// The prefix of the names of the placeholder calls that replace macros during formatting.
const PLACEHOLDER: &str = "__oj";
/// A temporary suffix for a literal such as `1.`, which prettyplease would otherwise join to a
/// following `..`.
const FLOAT_END: &str = "0__oj";
const ITEM_STARTS: [&str; 11] =
    ["#", "pub", "fn", "impl", "mod", "struct", "enum", "trait", "type", "const", "static"];

/// Formats a library, or keeps its own layout if it cannot be formatted. The result is indented
/// with tabs, because judges limit bytes and spaces would be a fifth of the bundle.
pub fn file(library: &Source) -> Result<String> {
    let formatted: Text = match with_same_tokens(library) {
        Some(formatted) => formatted.into(),
        None => format!("{}\n", as_written(library.tokens(), library.as_str(), 0)).into(),
    };
    let source = formatted.as_str();
    let mut edits = Edits::default();
    for start in pieces(&lex(&formatted)?).into_iter().map(|piece| piece.start) {
        let line = source[..start].trim_end_matches(' ');
        if line.ends_with('\n') {
            let levels = (start - line.len()) / 4;
            edits.replace(line.len()..line.len() + 4 * levels, "\t".repeat(levels));
        }
    }
    edits.apply_to_str(source)
}

/// Formats the output of a procedural macro, which arrives as one line.
pub fn format_items(items: &str) -> String {
    let formatted = Source::new(items.into()).ok().and_then(|it| with_same_tokens(&it));
    formatted.as_deref().unwrap_or(items).trim_end().to_owned()
}

/// Formats `original` without changing its tokens. prettyplease adds and removes semicolons and
/// braces, which can change when a value is dropped. So each group whose tokens it changed is put
/// back as it was written.
fn with_same_tokens(original: &Source) -> Option<String> {
    let formatted = Source::new(with_macros(original)?.into()).ok()?;
    let mut edits = Edits::default();
    for [before, after] in changed_groups(original.tokens(), formatted.tokens())? {
        let indent = indent_at(formatted.as_str(), after.start);
        edits.replace(
            after.range(),
            as_written(std::slice::from_ref(before), original.as_str(), indent),
        );
    }
    edits.apply_to_str(formatted.as_str()).ok()
}

/// Formats `text` with placeholders for its macros, and then puts the macros back as written.
fn with_macros(text: &Source) -> Option<String> {
    let mut placeholders = Placeholders { macros: Vec::new(), edits: Edits::default() };
    placeholders.cut(text.tokens());
    let formatted = format(&placeholders.edits.apply_to_str(text.as_str()).ok()?)?;
    let inside = formatted.as_str();
    let mut edits = Edits::default();
    walk(&lex_str(inside).ok()?, &mut |cursor| {
        let token = cursor.token();
        let number = token
            .text
            .strip_prefix(PLACEHOLDER)
            .and_then(|rest| rest.trim_end_matches('_').parse::<usize>().ok());
        if let (Some(original), Some(group)) = (
            number.and_then(|it| placeholders.macros.get(it)),
            cursor.call().map(|call| call.arguments),
        ) {
            edits.replace(
                token.start..group.end(),
                as_written(original, text.as_str(), indent_at(inside, token.start)),
            );
        }
        if let Some(float) =
            token.text.strip_suffix(FLOAT_END).filter(|_| token.kind == TokenKind::Literal)
        {
            let gap = if inside[token.end()..].starts_with('.') { " " } else { "" };
            edits.replace(token.range(), format!("{float}{gap}"));
        }
        // prettyplease puts no blank line between items, so add one.
        let starts_item = token.kind == TokenKind::Doc || ITEM_STARTS.contains(&token.text);
        let ends_imports = || {
            let is_use = |tokens: &[Token]| {
                tokens
                    .iter()
                    .take_while(|it| it.text != ";" && it.kind != TokenKind::Braces)
                    .any(|it| it.text == "use")
            };
            let start = cursor.tokens[..cursor.at - 1]
                .iter()
                .rposition(|it| it.text == ";")
                .map_or(0, |at| at + 1);
            token.kind == TokenKind::Doc
                || is_use(&cursor.tokens[start..]) && !is_use(&cursor.tokens[cursor.at..])
        };
        let before = cursor.previous().get().filter(|it| {
            starts_item && (it.kind == TokenKind::Braces || it.text == ";" && ends_imports())
        });
        if let Some(before) = before.filter(|it| inside[it.end()..].starts_with('\n')) {
            edits.insert(before.end(), "\n");
        }
    });
    edits.apply_to_str(inside).ok()
}

/// Runs prettyplease. Returns `None` for syntax that syn or prettyplease does not know, on which
/// prettyplease would panic.
fn format(source: &str) -> Option<String> {
    let file = syn::parse_str::<syn::File>(source).ok().filter(|file| !has_unknown_syntax(file))?;
    catch_unwind(AssertUnwindSafe(|| prettyplease::unparse(&file))).ok()
}

fn has_unknown_syntax(file: &syn::File) -> bool {
    use syn::visit::{self, Visit};
    struct Finder(bool);
    macro_rules! look_for {
        ($($visit:ident $node:ident),*) => {$(
            fn $visit(&mut self, node: &syn::$node) {
                self.0 |= matches!(node, syn::$node::Verbatim(tokens) if !tokens.is_empty());
                visit::$visit(self, node);
            }
        )*};
    }
    impl Visit<'_> for Finder {
        look_for!(visit_item Item, visit_foreign_item ForeignItem, visit_impl_item ImplItem, visit_trait_item TraitItem);
        look_for!(visit_expr Expr, visit_pat Pat, visit_type Type, visit_type_param_bound TypeParamBound);
    }
    let mut finder = Finder(false);
    finder.visit_file(file);
    finder.0
}

/// The macros of a text, and the edits that replace each with a numbered placeholder call.
struct Placeholders<'t, 'a> {
    macros: Vec<&'t [Token<'a>]>,
    edits: Edits,
}

impl<'t, 'a> Placeholders<'t, 'a> {
    /// Replaces each macro call and definition with an empty call as wide as its first line, so
    /// that the formatter breaks the lines around it in the right places.
    fn cut(&mut self, tokens: &'t [Token<'a>]) {
        let mut done = 0;
        for cursor in cursors(tokens) {
            let width = if cursor.definition().is_some() { 4 } else { 3 };
            match cursor.definition().or(cursor.call()) {
                _ if cursor.at < done => {}
                Some(call) => {
                    let (start, group) = (cursor.token().start, call.arguments);
                    let columns =
                        group.start - start + group.text.lines().next().map_or(0, str::len);
                    let name = format!("{PLACEHOLDER}{}", self.macros.len());
                    let brackets = [&group.text[..1], &group.text[group.text.len() - 1..]].concat();
                    self.edits.replace(
                        start..group.end(),
                        format!("{name:_<0$}!{brackets}", columns.clamp(3, 100) - 3),
                    );
                    done = cursor.at + width;
                    self.macros.push(&tokens[cursor.at..done]);
                }
                None if cursor.token().kind == TokenKind::Literal
                    && cursor.text().ends_with('.') =>
                {
                    self.edits.insert(cursor.token().end(), FLOAT_END)
                }
                None => self.cut(&cursor.token().inner),
            }
        }
    }
}

/// Prints `tokens` with their original line breaks and without comments, re-indented to `indent`.
fn as_written(tokens: &[Token], source: &str, indent: usize) -> String {
    let mut done = tokens.first().map_or(0, |first| first.start);
    let base = indent_at(source, done);
    let mut out = String::new();
    for range in pieces(tokens) {
        let gap = &source[done..range.start];
        if gap.contains('\n') {
            out.push('\n');
            out += &" ".repeat(indent + indent_at(source, range.start).saturating_sub(base));
        } else if !gap.is_empty() {
            out.push(' ');
        }
        done = range.end;
        out += &source[range];
    }
    out
}

/// Returns the range of each token and of each bracket, in order.
fn pieces(tokens: &[Token]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for token in tokens {
        if token.is_group() {
            found.push(token.start..token.start + 1);
            found.extend(pieces(&token.inner));
            found.push(token.end() - 1..token.end());
        } else {
            found.push(token.range());
        }
    }
    found
}

/// Returns the indentation, in columns, of the line that contains the byte `at`.
fn indent_at(text: &str, at: usize) -> usize {
    let line = &text[text[..at].rfind('\n').map_or(0, |newline| newline + 1)..];
    line.chars()
        .map_while(|c| [(' ', 1), ('\t', 4)].iter().find(|it| it.0 == c).map(|it| it.1))
        .sum()
}
