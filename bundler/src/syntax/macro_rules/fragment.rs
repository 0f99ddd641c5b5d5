//! Parses the piece of syntax, or "fragment", that a capture such as `$name:expr` matches.

use proc_macro2::{Delimiter, Group, Span, TokenTree};
use syn::parse::ParseStream;
use syn::{Expr, Pat, Token};

use super::pattern;
use crate::base::edition::Edition;

/// A fragment specifier: the `expr` in `$name:expr`.
#[derive(Clone, Copy, PartialEq)]
pub enum Fragment {
    Block,
    Expr,
    Expr2021,
    Ident,
    Item,
    Lifetime,
    Literal,
    Meta,
    Pat,
    PatParam,
    Path,
    Stmt,
    Tt,
    Ty,
    Vis,
}

impl Fragment {
    pub fn parse(specifier: &str) -> Option<Fragment> {
        Some(match specifier {
            "block" => Fragment::Block,
            "expr" => Fragment::Expr,
            "expr_2021" => Fragment::Expr2021,
            "ident" => Fragment::Ident,
            "item" => Fragment::Item,
            "lifetime" => Fragment::Lifetime,
            "literal" => Fragment::Literal,
            "meta" => Fragment::Meta,
            "pat" => Fragment::Pat,
            "pat_param" => Fragment::PatParam,
            "path" => Fragment::Path,
            "stmt" => Fragment::Stmt,
            "tt" => Fragment::Tt,
            "ty" => Fragment::Ty,
            "vis" => Fragment::Vis,
            _ => return None,
        })
    }

    /// Consumes one fragment of this kind from `input`, or returns `None` if there is none.
    ///
    /// As in rustc, every kind but `tt`, `ident` and `lifetime` is wrapped in an invisible group.
    /// The group gets the span of the specifier, so that a macro that receives it can tell its
    /// kind.
    pub fn take(
        self,
        input: ParseStream,
        specifier: Span,
        edition: Edition,
    ) -> Option<Vec<TokenTree>> {
        let begin = input.cursor();
        let first = pattern::Token::next(begin).map(|(token, _)| token.0).unwrap_or_default();
        let earlier =
            if let [TokenTree::Group(group)] = &first[..] { kind_of(group) } else { None };
        let is_taken_whole = match (self, &first[..]) {
            (Fragment::Tt, [_, ..]) => true,
            (Fragment::Ident, [TokenTree::Ident(name)]) if name != "_" => true,
            (Fragment::Lifetime, [TokenTree::Punct(_), TokenTree::Ident(_)]) => true,
            (Fragment::Tt | Fragment::Ident | Fragment::Lifetime, _) => return None,
            (Fragment::Vis, _) if earlier.is_some_and(|kind| kind != Fragment::Vis) => {
                return Some(vec![wrap(Vec::new(), specifier)])
            }
            (Fragment::Vis, []) => return None,
            (Fragment::Vis | Fragment::Item | Fragment::Meta | Fragment::Block, _)
                if earlier == Some(self) =>
            {
                true
            }
            _ if earlier.is_some_and(|kind| !self.can_start_with(kind)) => return None,
            _ => false,
        };
        if is_taken_whole {
            first.iter().try_for_each(|_| input.parse::<TokenTree>().map(drop)).ok()?;
            return Some(first);
        }
        self.skip(input, edition).ok()?;
        let mut trees = Vec::new();
        let mut cursor = begin;
        while cursor < input.cursor() {
            let (tree, rest) = cursor.token_tree()?;
            trees.push(tree);
            cursor = rest;
        }
        // The last `>` of `Vec<Vec<u8>>` may be marked as joined to the token after it. Separate
        // it, so that it does not join another token in the expansion.
        if let Some(TokenTree::Punct(last)) = trees.last_mut() {
            let span = last.span();
            *last = proc_macro2::Punct::new(last.as_char(), proc_macro2::Spacing::Alone);
            last.set_span(span);
        }
        if let (Some(_), [TokenTree::Group(again)]) = (earlier, &trees[..]) {
            trees = again.stream().into_iter().collect();
        }
        Some(vec![wrap(trees, specifier)])
    }

    /// Returns whether a fragment of this kind can begin with a fragment of the kind `earlier`,
    /// which an outer macro captured and passed on.
    fn can_start_with(self, earlier: Fragment) -> bool {
        use Fragment::*;
        match self {
            Expr | Expr2021 => matches!(earlier, Expr | Expr2021 | Literal | Path | Block),
            Literal => matches!(earlier, Literal | Expr | Expr2021),
            Ty => matches!(earlier, Ty | Path),
            Path | Meta => matches!(earlier, Path | Ty | Meta),
            Pat | PatParam => {
                matches!(earlier, Pat | PatParam | Expr | Expr2021 | Literal | Path | Ty)
            }
            Block => earlier == Block,
            Item | Stmt | Vis | Tt | Ident | Lifetime => true,
        }
    }

    /// Advances `input` past one fragment of this kind, by parsing it with syn.
    fn skip(self, input: ParseStream, edition: Edition) -> syn::Result<()> {
        let is_new_expression = input.peek(Token![_]) || input.peek(Token![const]);
        match self {
            Fragment::Expr | Fragment::Expr2021 => {
                let allows_new = self == Fragment::Expr && edition >= Edition::E2024;
                if input.peek(Token![let]) || is_new_expression && !allows_new {
                    return Err(input.error("not an expression"));
                }
                input.parse::<Expr>().map(drop)
            }
            Fragment::Pat if edition >= Edition::E2021 => {
                Pat::parse_multi_with_leading_vert(input).map(drop)
            }
            Fragment::Pat | Fragment::PatParam => Pat::parse_single(input).map(drop),
            Fragment::Block => input.parse::<syn::Block>().map(drop),
            Fragment::Item => input.parse::<syn::Item>().map(drop),
            Fragment::Literal => input.parse::<syn::Lit>().map(drop),
            Fragment::Meta => input.parse::<syn::Meta>().map(drop),
            Fragment::Path => input.parse::<syn::TraitBound>().map(drop),
            Fragment::Ty => input.parse::<syn::Type>().map(drop),
            Fragment::Vis => input.parse::<syn::Visibility>().map(drop),
            Fragment::Stmt => skip_statement(input),
            Fragment::Tt | Fragment::Ident | Fragment::Lifetime => {
                Err(input.error("not this kind of token"))
            }
        }
    }
}

/// Returns the kind of fragment in an invisible group, by reading the specifier at its span.
pub fn kind_of(group: &Group) -> Option<Fragment> {
    let specifier = (group.delimiter() == Delimiter::None).then(|| group.span().source_text());
    Fragment::parse(&specifier??)
}

fn wrap(trees: Vec<TokenTree>, specifier: Span) -> TokenTree {
    let mut group = Group::new(Delimiter::None, trees.into_iter().collect());
    group.set_span(specifier);
    group.into()
}

/// Advances `input` past a statement, but not past the semicolon of a `let` or an expression.
fn skip_statement(input: ParseStream) -> syn::Result<()> {
    if input.parse::<Option<Token![let]>>()?.is_some() {
        Pat::parse_single(input)?;
        if input.parse::<Option<Token![:]>>()?.is_some() {
            input.parse::<syn::Type>()?;
        }
        if input.parse::<Option<Token![=]>>()?.is_some() {
            input.parse::<Expr>()?;
        }
        return Ok(());
    }
    match input.fork().parse::<syn::Item>() {
        Ok(syn::Item::Macro(_)) | Err(_) => Expr::parse_with_earlier_boundary_rule(input).map(drop),
        Ok(_) => input.parse::<syn::Item>().map(drop),
    }
}
