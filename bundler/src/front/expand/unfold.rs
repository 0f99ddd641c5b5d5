//! Unfolds `macro_rules` calls: replaces each by one step of its expansion.
//!
//! The index has already expanded the call to tokens. This file prints those tokens as text that
//! means the same, and leaves any macro calls among them for a later round.

use proc_macro2::{Delimiter, Group, Spacing, Span, TokenStream, TokenTree};
use rustc_hash::FxHashMap;

use super::hygiene::{Renamer, MARK};
use super::splice::Splice;
use crate::base::error::Result;
use crate::names::index::{Index, Layout, Site};
use crate::syntax::conditions::Tree;
use crate::syntax::edits::Edits;
use crate::syntax::macro_rules::{crate_of, fragment_kind, Fragment};
use crate::syntax::source::Source;

/// Adds the edits that unfold the `macro_rules` calls at the `wanted` sites of `source`. Fails if a
/// macro has several definitions that only the judge can choose between.
pub fn unfold(
    index: &Index,
    wanted: &[&Site],
    source: &Source,
    renamer: &mut Renamer,
    edits: &mut Edits,
) -> Result<()> {
    let calls: FxHashMap<_, _> = index.to_unfold.iter().rev().map(|it| (&it.site, it)).collect();
    for call in wanted.iter().filter_map(|site| calls.get(site)) {
        let (site, outputs) = (&call.site, call.outputs.borrow());
        let [output] = &outputs[..] else {
            let message = "this macro has to be written out for the bundle, but it has a definition for each platform";
            return Err(source
                .text()
                .refusal(site.range.start, message)
                .help("write out what it expands to"));
        };
        let mut writer = TokenWriter {
            layout: &index.layout,
            call: site,
            out: String::new(),
            last_end: None,
            definitions: 0,
        };
        writer.stream(output.tokens(), Consumer::Compiler);
        let output = renamer.resolve(&writer.out, call.position, site.range.start)?;
        Splice::at(source, site.range.clone()).put(&output, call.position, edits)?;
    }
    Ok(())
}

/// What will read the printed tokens. It decides where brackets and hygiene marks may be added.
#[derive(Clone, Copy, PartialEq)]
enum Consumer {
    /// The tokens are ordinary code.
    Compiler,
    /// The tokens are the arguments of another macro, for which a fragment must stay one token
    /// tree.
    Macro,
    /// The tokens are in an attribute, `cfg!` or `stringify!`, where added brackets would be seen.
    Verbatim,
}

/// Prints the expansion of one call.
struct TokenWriter<'a> {
    layout: &'a Layout,
    call: &'a Site,
    out: String,
    /// The source offset at which the last token ended, or `None` if no space may follow that
    /// token.
    last_end: Option<usize>,
    /// The number of `macro_rules` definitions that enclose the current token.
    definitions: usize,
}

impl TokenWriter<'_> {
    fn stream(&mut self, tokens: TokenStream, consumer: Consumer) {
        let trees: Vec<TokenTree> = tokens.into_iter().collect();
        for (at, tree) in trees.iter().enumerate() {
            let before = &trees[..at];
            match tree {
                TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                    self.fragment(group, before.last(), trees.get(at + 1), consumer)
                }
                TokenTree::Group(group) => self.group(group, before, consumer),
                TokenTree::Punct(sign) => {
                    self.token(&sign.to_string(), sign.span());
                    if sign.spacing() == Spacing::Joint {
                        self.last_end = None;
                    }
                }
                TokenTree::Ident(_) | TokenTree::Literal(_) => self.word(tree, consumer),
            }
        }
    }

    /// Prints a bracketed group. `before` holds the tokens that precede it at the same level.
    fn group(&mut self, group: &Group, before: &[TokenTree], outer: Consumer) {
        let is_verbatim = |name: &TokenTree| name.is("#") || name.is("stringify") || name.is("cfg");
        let consumer = match before {
            [.., hash] if hash.is("#") => Consumer::Verbatim,
            [.., name, bang] if bang.is("!") && is_verbatim(name) => Consumer::Verbatim,
            [.., bang] if bang.is("!") && outer == Consumer::Compiler => Consumer::Macro,
            _ => outer,
        };
        let (open, close) = match group.delimiter() {
            Delimiter::Parenthesis => ("(", ")"),
            Delimiter::Bracket => ("[", "]"),
            _ => ("{", "}"),
        };
        let outer_definitions = self.definitions;
        if matches!(before, [.., word, _bang, _name] if word.is("macro_rules")) {
            self.definitions += 1;
        }
        self.token(open, group.span_open());
        self.stream(group.stream(), consumer);
        self.token(close, group.span_close());
        self.definitions = outer_definitions;
    }

    /// Prints an identifier or a literal, with `MARK` appended if the macro itself wrote it. A
    /// `$crate` placeholder stays only if it refers to another crate than the caller.
    fn word(&mut self, tree: &TokenTree, consumer: Consumer) {
        let word = tree.to_string();
        let is_argument =
            self.layout.of_span(tree.span()).is_some_and(|it| self.call.contains(&it));
        let written = match crate_of(&word) {
            Some(krate) if krate != self.call.krate => word,
            Some(_) if self.definitions > 0 => "$crate".to_owned(),
            Some(_) => "crate".to_owned(),
            None if is_argument || consumer == Consumer::Verbatim => word,
            None => word + MARK,
        };
        self.token(&written, tree.span());
    }

    /// Prints a substituted fragment such as `$e`. rustc keeps a fragment whole with invisible
    /// delimiters, so this adds real brackets where the text would otherwise parse differently.
    fn fragment(
        &mut self,
        group: &Group,
        before: Option<&TokenTree>,
        after: Option<&TokenTree>,
        consumer: Consumer,
    ) {
        let trees: Vec<TokenTree> = group.stream().into_iter().collect();
        let is_atom = match &trees[..] {
            [_, bang, TokenTree::Group(_)] => bang.is("!"),
            [TokenTree::Literal(_)] => true,
            [_] => consumer == Consumer::Compiler,
            _ => false,
        };
        let is_separator = |tree: &TokenTree| tree.is(",") || tree.is(";");
        let stands_alone = consumer == Consumer::Compiler
            && before.is_none_or(|it| is_separator(it) || it.is("="))
            && after.is_none_or(is_separator);
        let follows = |word| before.is_some_and(|it| it.is(word));
        let precedes = |word| after.is_some_and(|it| it.is(word));
        let starts_path = matches!(after, Some(TokenTree::Punct(it)) if it.as_char() == ':' && it.spacing() == Spacing::Joint);
        let (open, close) = match fragment_kind(group) {
            _ if consumer == Consumer::Verbatim => ("", ""),
            Some(Fragment::Expr | Fragment::Expr2021 | Fragment::Literal)
                if !is_atom && !stands_alone =>
            {
                (" (", ")")
            }
            Some(Fragment::Ty) if starts_path && trees.len() > 1 => (" <", ">"),
            Some(Fragment::Ty) if follows("as") && precedes("<") => (" (", ")"),
            Some(Fragment::Stmt) if !precedes(";") && consumer == Consumer::Compiler => ("", ";"),
            _ => ("", ""),
        };
        self.out += open;
        self.stream(group.stream(), consumer);
        self.out += close;
    }

    /// Prints one token, with a space before it unless it touched the last token in the source.
    /// Spacing matters because `stringify!` can see it.
    fn token(&mut self, text: &str, span: Span) {
        let range = span.byte_range();
        if self.last_end.is_some_and(|end| end != range.start || range.is_empty()) {
            self.out.push(' ');
        }
        self.out += text;
        self.last_end = Some(range.end);
    }
}
