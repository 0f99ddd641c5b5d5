//! Lets a syn visitor see the code in a macro's arguments and in a definition's rules, which syn
//! itself keeps as unparsed tokens.

use proc_macro2::{Delimiter, Group, Ident, Punct, Spacing, Span, TokenStream, TokenTree};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::visit::Visit;
use syn::Stmt;

use super::conditions::Tree;

/// The placeholder that makes a macro's body parse as Rust. `$name` becomes this identifier, and
/// `$(…)*` becomes a call of a macro with this name.
pub const VARIABLE: &str = "MacroVariable";

/// The placeholder macro for a repetition of fields, arguments or match arms. It differs from
/// `VARIABLE` because the braces around such a repetition look like a block but are not a block.
pub const LIST: &str = "MacroList";

/// How many leading tokens of a call may be skipped in the search for where its statements start.
const HEAD_LIMIT: usize = 32;

/// Visits each part of a macro call or definition that parses as statements or expressions. The
/// visited nodes have their spans in the original text.
pub fn visit(call: &syn::Macro, visitor: &mut impl for<'a> Visit<'a>) {
    if call.path.is_ident("macro_rules") {
        let groups: Vec<TokenStream> = groups_in(call.tokens.clone()).collect();
        for [matcher, body] in groups.as_chunks().0 {
            code(masked(body.clone(), &block_variables(matcher.clone())), visitor);
        }
    } else if !call.path.is_ident("stringify") {
        code(call.tokens.clone(), visitor);
    }
}

/// Visits each part of `tokens` that parses as statements or expressions.
pub fn code(tokens: TokenStream, visitor: &mut impl for<'a> Visit<'a>) {
    let list = Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated;
    if let Ok(expressions) = list.parse2(tokens.clone()) {
        return expressions.iter().for_each(|it| visitor.visit_expr(it));
    }
    // The macro's own syntax may come before the statements, as in `repeat!(i in n => …)`.
    let trees: Vec<TokenTree> = tokens.into_iter().collect();
    let parse = |start: usize| {
        Some((
            start,
            syn::Block::parse_within.parse2(trees[start..].iter().cloned().collect()).ok()?,
        ))
    };
    let (start, statements) =
        (0..trees.len().min(HEAD_LIMIT)).find_map(parse).unwrap_or((trees.len(), Vec::new()));
    groups_in(trees[..start].iter().cloned().collect()).for_each(|inner| code(inner, visitor));
    match &statements[..] {
        // Statements followed by a final expression only make sense in a block, so they are visited
        // as a block.
        [.., Stmt::Local(_) | Stmt::Expr(..), Stmt::Expr(_, None) | Stmt::Macro(_)] => {
            visitor.visit_block(&syn::Block {
                brace_token: syn::token::Brace(trees[start].span()),
                stmts: statements,
            });
        }
        _ => statements.iter().for_each(|it| visitor.visit_stmt(it)),
    }
}

fn groups_in(tokens: TokenStream) -> impl Iterator<Item = TokenStream> {
    tokens.into_iter().filter_map(|tree| Some(tree.contents()?.into_iter().collect()))
}

/// Returns the variables that a matcher captures with `$name:block`.
fn block_variables(matcher: TokenStream) -> Vec<String> {
    let trees: Vec<TokenTree> = matcher.clone().into_iter().collect();
    let captures = trees.windows(3).filter(|it| it[1].is(":") && it[2].is("block"));
    captures
        .map(|it| it[0].to_string())
        .chain(groups_in(matcher).flat_map(block_variables))
        .collect()
}

/// Returns a rule's right-hand side with a placeholder for each variable and repetition, so that it
/// parses as Rust. The variables in `blocks` become `{}`.
fn masked(tokens: TokenStream, blocks: &[String]) -> TokenStream {
    let trees: Vec<TokenTree> = tokens.into_iter().collect();
    let is_count = |tree: &TokenTree| ["*", "+", "?"].iter().any(|sign| tree.is(sign));
    let mut out = Vec::new();
    let mut rest = &trees[..];
    while let [first, after @ ..] = rest {
        let up_to = |last: &TokenTree| first.span().join(last.span()).unwrap_or(last.span());
        rest = after;
        match (first, after) {
            (dollar, [name @ TokenTree::Ident(_), more @ ..]) if dollar.is("$") => {
                out.push(match blocks.contains(&name.to_string()) {
                    true => group(Delimiter::Brace, TokenStream::new(), up_to(name)),
                    false => Ident::new(VARIABLE, up_to(name)).into(),
                });
                rest = more;
            }
            (dollar, [TokenTree::Group(body), more @ ..]) if dollar.is("$") => {
                let Some(count) = more.iter().position(is_count) else { continue };
                let span = up_to(&more[count]);
                let name = if is_list(body, &more[..count]) { LIST } else { VARIABLE };
                out.extend([
                    Ident::new(name, span).into(),
                    TokenTree::from(Punct::new('!', Spacing::Alone)),
                ]);
                out.push(group(Delimiter::Brace, masked(body.stream(), blocks), span));
                rest = &more[count + 1..];
            }
            (TokenTree::Group(it), _) => {
                out.push(group(it.delimiter(), masked(it.stream(), blocks), it.span()))
            }
            _ => out.push(first.clone()),
        }
    }
    out.into_iter().collect()
}

/// Returns whether a repetition produces match arms or comma-separated entries.
fn is_list(body: &Group, separator: &[TokenTree]) -> bool {
    let body: Vec<TokenTree> = body.stream().into_iter().collect();
    let has_arrow = body.windows(2).any(|it| it[0].is("=") && it[1].is(">"));
    has_arrow || body.iter().chain(separator).last().is_some_and(|it| it.is(","))
}

fn group(delimiter: Delimiter, inside: TokenStream, span: Span) -> TokenTree {
    let mut group = Group::new(delimiter, inside);
    group.set_span(span);
    group.into()
}
