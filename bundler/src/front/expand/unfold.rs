//! Replaces a `macro_rules` call by one step of its expansion.

use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};

use super::hygiene::{Renamer, MARK};
use super::splice;
use crate::base::error::Result;
use crate::names::index::{Index, Layout, Site};
use crate::project::crates::Crate;
use crate::syntax::edits::Edits;
use crate::syntax::macro_rules::{crate_of, fragment_kind, Fragment};

/// Unfolds the calls at the `wanted` sites of one crate.
pub fn unfold(
    index: &Index,
    wanted: &[&Site],
    krate: &Crate,
    renamer: &mut Renamer,
) -> Result<Edits> {
    let mut edits = Edits::default();
    for &site in wanted {
        let Some(call) = index.to_unfold.iter().find(|call| call.site == *site) else { continue };
        let Some(text) = &krate.text else { continue };
        let outputs = call.outputs.borrow();
        let [output] = &outputs[..] else {
            let message = "this macro has to be written out for the bundle, but it has a definition for each platform";
            return Err(text.error(site.range.start, message).help("write out what it expands to"));
        };
        let mut writer = Writer {
            layout: &index.layout,
            call: site,
            out: String::new(),
            last_end: None,
            definitions: 0,
        };
        writer.stream(output.tokens(), Within::Code);
        let output = renamer.resolve(&writer.out, call.position, text, &site.range)?;
        splice::replace_call(text, &site.range, call.position, &output, &mut edits)?;
    }
    Ok(edits)
}

#[derive(Clone, Copy, PartialEq)]
enum Within {
    Code,
    /// A macro's arguments, where a fragment has to stay one token tree.
    Arguments,
    /// An attribute, `cfg!` or `stringify!`, where brackets would show.
    Verbatim,
}

struct Writer<'a> {
    layout: &'a Layout,
    call: &'a Site,
    out: String,
    /// Where the last token ended in the source, or `None` if the next must touch it.
    last_end: Option<usize>,
    /// How many `macro_rules` bodies are open.
    definitions: usize,
}

impl Writer<'_> {
    fn stream(&mut self, tokens: TokenStream, within: Within) {
        let trees: Vec<TokenTree> = tokens.into_iter().collect();
        let text = |at: Option<usize>| match at.and_then(|at| trees.get(at)) {
            Some(TokenTree::Group(_)) => "group".to_owned(),
            other => other.map(ToString::to_string).unwrap_or_default(),
        };
        for (at, tree) in trees.iter().enumerate() {
            let (before, after) = (text(at.checked_sub(1)), text(Some(at + 1)));
            match tree {
                TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                    self.fragment(group, [&before, &after], within)
                }
                TokenTree::Group(group) => {
                    let inner = match (before.as_str(), text(at.checked_sub(2)).as_str()) {
                        ("#", _) | ("!", "#" | "stringify" | "cfg") => Within::Verbatim,
                        ("!", _) if within == Within::Code => Within::Arguments,
                        _ => within,
                    };
                    let brackets = Group::new(group.delimiter(), TokenStream::new())
                        .to_string()
                        .replace(' ', "");
                    self.token(&brackets[..1], group.span_open());
                    let is_definition = text(at.checked_sub(3)) == "macro_rules";
                    self.definitions += usize::from(is_definition);
                    self.stream(group.stream(), inner);
                    self.definitions -= usize::from(is_definition);
                    self.token(&brackets[1..], group.span_close());
                }
                TokenTree::Punct(sign) => {
                    self.token(&sign.to_string(), sign.span());
                    self.last_end = self.last_end.filter(|_| sign.spacing() == Spacing::Alone);
                }
                TokenTree::Ident(_) | TokenTree::Literal(_) => self.word(tree, within),
            }
        }
    }

    fn word(&mut self, tree: &TokenTree, within: Within) {
        let word = tree.to_string();
        let is_from_macro =
            !self.layout.of_span(tree.span()).is_some_and(|site| self.call.contains(&site));
        match crate_of(&word) {
            Some(krate) if krate == self.call.krate => {
                self.token(if self.definitions > 0 { "$crate" } else { "crate" }, tree.span());
            }
            // The space after it lets `load_and_expand` find it.
            Some(_) => self.token(&format!("{word} "), tree.span()),
            None if is_from_macro && within != Within::Verbatim => {
                self.token(&(word + MARK), tree.span())
            }
            None => self.token(&word, tree.span()),
        }
    }

    /// Brackets stand in for the invisible ones that keep a fragment whole.
    fn fragment(&mut self, group: &Group, [before, after]: [&str; 2], within: Within) {
        let trees: Vec<TokenTree> = group.stream().into_iter().collect();
        let is_call = matches!(&trees[..], [_, TokenTree::Punct(bang), TokenTree::Group(_)] if bang.as_char() == '!');
        let is_atom = is_call
            || matches!(&trees[..], [TokenTree::Literal(_)])
            || trees.len() == 1 && within == Within::Code;
        let stands_alone = within == Within::Code
            && matches!(before, "" | "," | ";" | "=")
            && matches!(after, "" | "," | ";");
        let [open, close] = match fragment_kind(group) {
            _ if within == Within::Verbatim => ["", ""],
            Some(Fragment::Expr | Fragment::Expr2021 | Fragment::Literal)
                if !is_atom && !stands_alone =>
            {
                ["(", ")"]
            }
            Some(Fragment::Ty) if after == ":" && trees.len() > 1 && before != "where" => {
                ["<", ">"]
            }
            Some(Fragment::Stmt) if after != ";" && within == Within::Code => ["", ";"],
            _ => ["", ""],
        };
        self.out += if open.is_empty() { "" } else { " " };
        self.out += open;
        self.stream(group.stream(), within);
        self.out += close;
    }

    /// Tokens touch where they did in the source, which `stringify!` can see.
    fn token(&mut self, text: &str, span: proc_macro2::Span) {
        let range = span.byte_range();
        if self.last_end.is_some_and(|end| end != range.start || range.is_empty()) {
            self.out.push(' ');
        }
        self.out += text;
        self.last_end = Some(range.end);
    }
}
