//! Keeps a macro's own variables apart from its caller's, once its output is plain text.
//!
//! Words that have the macro's hygiene arrive with `MARK` after them. A variable that the macro
//! binds gets a new name. One that it only uses is refused if the caller has a variable so named.

use std::ops::Range;

use rustc_hash::FxHashSet;
use syn::parse::Parser;
use syn::visit::{self, Visit};

use super::splice::function_around;
use crate::base::error::Result;
use crate::base::text::Text;
use crate::names::index::Position;
use crate::syntax::edits::Edits;
use crate::syntax::format_string::captures;
use crate::syntax::lexer::{lex, lex_str};
use crate::syntax::tokens::{contains, cursors, is_keyword, walk, Cursor, Kind, Token};

pub const MARK: &str = "__oj_mark";

/// Whether a word may be a variable or a label, or is a string that may name one.
fn can_mark(word: &str) -> bool {
    let is_name = word.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && word.chars().all(|c| c.is_alphanumeric() || c == '_');
    let is_special =
        ["_", "self", "Self", "super", "crate", "async", "await", "union", "raw", "macro_rules"]
            .contains(&word);
    is_name && !is_keyword(word) && !is_special
        || word.ends_with(['"', '#']) && word.starts_with(['"', 'r']) && word.contains('{')
}

#[derive(Default)]
pub struct Renamer {
    expansions: usize,
}

impl Renamer {
    /// The output of the call at `call` in `text`, without marks.
    pub fn resolve(
        &mut self,
        output: &str,
        position: Position,
        text: &Text,
        call: &Range<usize>,
    ) -> Result<String> {
        let output = &without_needless_marks(output);
        let tokens = match lex_str(output) {
            Ok(tokens) if output.contains(MARK) => tokens,
            _ => return Ok(output.replace(MARK, "")),
        };
        let variables = Variables::of(output, &tokens, position);
        self.expansions += 1;
        let new_name = |name: &str| format!("{name}_{}_", self.expansions);
        let callers = lex(text)?;
        let function = function_around(&callers, call.start).unwrap_or_default();
        let is_callers = |name: &str| {
            let is_variable = |it: Cursor| {
                it.text(0) == name && may_be_variable(it) && it.of_kind(1, Kind::Parens).is_none()
            };
            let is_passed =
                |it: Cursor| is_variable(it) && !variables.specifiers.contains(&it.token().start);
            contains(function, &is_variable) || contains(&tokens, &is_passed)
        };
        let mut edits = Edits::default();
        let mut clash = None;
        walk(&tokens, &mut |cursor| {
            let token = cursor.token();
            let Some(name) = token.text.strip_suffix(MARK).filter(|_| !token.is_group()) else {
                return;
            };
            let is_in_macro = variables.in_macros.iter().any(|range| range.contains(&token.start))
                && !variables.specifiers.contains(&token.start);
            let is_variable =
                variables.places.contains(&token.start) || is_in_macro && may_be_variable(cursor);
            let mut renamed = |name: &str| {
                let is_bound = variables.bound.contains(name);
                if !is_bound
                    && !name.starts_with(char::is_uppercase)
                    && clash.is_none()
                    && is_callers(name)
                {
                    clash = Some(name.to_owned());
                }
                is_bound.then(|| new_name(name))
            };
            let mut new = Edits::default();
            if token.kind == Kind::Literal && is_in_macro {
                captures(name).into_iter().for_each(|at| {
                    renamed(&name[at.clone()])
                        .into_iter()
                        .for_each(|it| new.replace(at.clone(), it))
                });
            } else if let Some(fresh) = is_variable.then(|| renamed(name)).flatten() {
                let field = if variables.shorthands.contains(&token.start) {
                    format!("{name}: ")
                } else {
                    String::new()
                };
                new.replace(0..name.len(), field + &fresh);
            } else if is_in_macro && cursor.text(1) == ":" && !variables.bound.contains(name) {
                // It may be a field, or a variable that the inner macro binds.
                renamed(name);
            }
            edits.replace(token.range(), new.apply(&name.into()));
        });
        match clash {
            Some(name) => Err(text
                .error(call.start, format!("once this macro is written out, its `{name}` would mean your variable `{name}`"))
                .help("rename your variable")),
            None => Ok(edits.apply(&output.into()).as_str().to_owned()),
        }
    }
}

/// Keywords have to lose theirs before the output can be parsed.
fn without_needless_marks(output: &str) -> String {
    let mut edits = Edits::default();
    walk(&lex_str(output).unwrap_or_default(), &mut |cursor| {
        let token = cursor.token();
        let word = token.text.strip_suffix(MARK).filter(|_| !token.is_group());
        if word.is_some_and(|word| !can_mark(word.trim_start_matches('\'')) || word == "'_") {
            edits.delete(token.end() - MARK.len()..token.end());
        }
    });
    edits.apply(&output.into()).as_str().to_owned()
}

fn may_be_variable(cursor: Cursor) -> bool {
    let is_field = cursor.text(1) == ":"
        && matches!(cursor.text(-1), "" | ",")
        && cursor.tokens.iter().all(|it: &Token| it.text != "|");
    matches!(cursor.token().kind, Kind::Ident | Kind::Lifetime)
        && !matches!(cursor.text(-1), "." | "::" | "fn" | "$" | "mod")
        && !matches!(cursor.text(1), "::" | "!")
        && !is_field
}

/// Where variables and labels are in some output, by their first byte.
#[derive(Default)]
struct Variables {
    /// The marked names that a pattern or a label binds.
    bound: FxHashSet<String>,
    places: FxHashSet<usize>,
    /// Those in `Point { x }`, where the name is a field's too.
    shorthands: FxHashSet<usize>,
    in_macros: Vec<Range<usize>>,
    /// The `tt` of `$x:tt`, which only looks like a variable.
    specifiers: FxHashSet<usize>,
    /// While walking the pattern of a plain `let`.
    is_irrefutable: bool,
}

impl Variables {
    fn of(output: &str, tokens: &[Token], position: Position) -> Variables {
        let mut variables = Variables::default();
        walk(tokens, &mut |cursor| variables.read_tokens(cursor));
        let parsed = match position {
            Position::Pattern => {
                syn::Pat::parse_multi.parse_str(output).map(|it| variables.visit_pat(&it))
            }
            Position::Type => syn::parse_str(output).map(|it| variables.visit_type(&it)),
            _ => syn::Block::parse_within
                .parse_str(output)
                .map(|all| all.iter().for_each(|it| variables.visit_stmt(it))),
        };
        if parsed.is_err() {
            variables.in_macros.push(0..output.len());
        }
        variables
    }

    /// What can be told without parsing, and so inside macros too.
    fn read_tokens(&mut self, cursor: Cursor) {
        let specifiers = cursor.definition().into_iter().flat_map(|it| it.specifiers());
        self.specifiers.extend(specifiers.map(|it| it.start));
        let parameters = cursor.parameters().into_iter().flat_map(|it| cursors(&it.inner));
        self.places.extend(parameters.filter(|it| it.text(1) == ":").map(|it| it.token().start));
    }

    fn bind(&mut self, name: String, at: proc_macro2::Span) {
        self.bound.extend(name.strip_suffix(MARK).map(String::from));
        self.places.insert(at.byte_range().start);
    }
}

impl Visit<'_> for Variables {
    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        // A capitalised name is a constant or a variant, unless the pattern has to match.
        if self.is_irrefutable || !pattern.ident.to_string().starts_with(char::is_uppercase) {
            self.bind(pattern.ident.to_string(), pattern.ident.span());
        }
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_local(&mut self, local: &syn::Local) {
        self.is_irrefutable = local.init.as_ref().is_none_or(|init| init.diverge.is_none());
        self.visit_pat(&local.pat);
        self.is_irrefutable = false;
        local.init.iter().for_each(|init| self.visit_local_init(init));
    }

    fn visit_label(&mut self, label: &syn::Label) {
        self.bind(label.name.to_string(), label.name.apostrophe);
    }

    fn visit_expr(&mut self, expression: &syn::Expr) {
        let place = match expression {
            syn::Expr::Path(it) => it.path.get_ident().map(|name| name.span()),
            syn::Expr::Break(syn::ExprBreak { label, .. })
            | syn::Expr::Continue(syn::ExprContinue { label, .. }) => {
                label.as_ref().map(|label| label.apostrophe)
            }
            _ => None,
        };
        self.places.extend(place.map(|span| span.byte_range().start));
        visit::visit_expr(self, expression);
    }

    fn visit_field_value(&mut self, field: &syn::FieldValue) {
        self.shorthands.extend(
            field.colon_token.is_none().then(|| crate::syntax::trees::range(&field.member).start),
        );
        self.visit_expr(&field.expr);
    }

    fn visit_field_pat(&mut self, field: &syn::FieldPat) {
        self.shorthands.extend(
            field.colon_token.is_none().then(|| crate::syntax::trees::range(&field.member).start),
        );
        self.visit_pat(&field.pat);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let is_verbatim = call
            .path
            .segments
            .last()
            .is_some_and(|last| last.ident.to_string().starts_with("stringify"));
        self.in_macros.extend((!is_verbatim).then(|| call.delimiter.span().join().byte_range()));
    }
}
