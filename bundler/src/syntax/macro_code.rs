//! Lets a visitor of syn's trees see the code in a macro's arguments and in a definition's rules.

use proc_macro2::{Delimiter, Group, Ident, Punct, Spacing, Span, TokenStream, TokenTree};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::visit::Visit;
use syn::Stmt;

use super::conditions::Tree;

/// Stands for a macro's `$name`, and as a macro's name, for `$(…)*`.
pub const VARIABLE: &str = "MacroVariable";

/// The same for a repetition of fields, arguments or arms. Braces round one only look like a block.
pub const LIST: &str = "MacroList";

/// How many tokens may stand before the statements in a call.
const HEAD_LIMIT: usize = 32;

/// Visits each part that reads as statements or expressions. Its spans are those of the text.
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

/// The same for any tokens.
pub fn code(tokens: TokenStream, visitor: &mut impl for<'a> Visit<'a>) {
    let list = Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated;
    if let Ok(expressions) = list.parse2(tokens.clone()) {
        return expressions.iter().for_each(|it| visitor.visit_expr(it));
    }
    // A macro's own words may come first, as in `repeat!(i in n => …)`.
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
        // They can only be meant for a block.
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

/// The names that a matcher captures with `$name:block`.
fn block_variables(matcher: TokenStream) -> Vec<String> {
    let trees: Vec<TokenTree> = matcher.clone().into_iter().collect();
    let captures = trees.windows(3).filter(|it| it[1].is(":") && it[2].is("block"));
    captures
        .map(|it| it[0].to_string())
        .chain(groups_in(matcher).flat_map(block_variables))
        .collect()
}

/// A rule's right-hand side, with plain Rust in the place of each variable and repetition.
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
