//! Indexes calls of std's macros. Their definitions are not read, but the syntax of their arguments
//! is known, so the arguments can be walked as ordinary code.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::visit::Visit;
use syn::{Expr, Token};

use super::calls::{all, PendingCall};
use super::{Access, Builder, Def, Namespace, Path, Position, Used};
use crate::names::std_names::{Cue, Operator};
use crate::syntax::cfg::Truth;
use crate::syntax::format_string::{self, Format};

const PRINTING: [&str; 8] =
    ["print", "println", "eprint", "eprintln", "format", "format_args", "write", "writeln"];
const PANICKING: [&str; 10] = [
    "panic",
    "unreachable",
    "todo",
    "unimplemented",
    "assert",
    "assert_eq",
    "assert_ne",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
];
/// The other macros whose arguments are expressions.
const PLAIN: [&str; 6] = ["vec", "dbg", "try", "concat", "addr_of", "addr_of_mut"];
/// The macros that read a file or an environment variable at compile time.
const READING: [&str; 4] = ["include", "include_str", "include_bytes", "env"];

/// Returns whether the path ends in the name of a common macro of std.
pub fn is_std(path: &Path) -> bool {
    let name = path.segments.last().map_or("", String::as_str);
    [&PRINTING[..], &PANICKING, &PLAIN, &["matches", "thread_local"]]
        .iter()
        .any(|names| names.contains(&name))
}

impl Builder<'_> {
    /// Indexes a call of a macro that no bundled crate defines. Unless it is a known macro of std,
    /// the call is kept and its arguments are treated as unparsed tokens.
    pub fn outside_call(&mut self, call: &PendingCall, defs: &[Def]) {
        let imported =
            defs.iter()
                .find_map(|def| if let Def::Outside(name) = def { Some(name) } else { None });
        let name = imported.or(call.path.segments.last()).cloned().unwrap_or_default();
        if self.std_call(&name, call).is_err() {
            self.keep_unknown(call.position);
            self.opaque(call.syntax.tokens.clone());
        }
    }

    /// Indexes a call of std's macro `name`. Fails if the name or the arguments are not recognised.
    fn std_call(&mut self, name: &str, call: &PendingCall) -> syn::Result<()> {
        let tokens = call.syntax.tokens.clone();
        match name {
            "line" | "column" | "file" | "module_path" => {}
            "compile_error" if call.position != Position::Item => {}
            "cfg" => {
                if self.predicate(&tokens) == Truth::Open {
                    self.index.undecided.push(self.cx.node);
                }
            }
            "stringify" => self.stringify(tokens),
            "cfg_select" => self.cfg_select(call)?,
            "option_env" => match syn::parse2::<syn::LitStr>(tokens.clone()) {
                Ok(name) if !self.crates[self.cx.krate].env.contains_key(&name.value()) => {
                    self.index.undecided.push(self.cx.node)
                }
                _ => self.walk_include_arguments(tokens)?,
            },
            "matches" => {
                let rewritten = |input: ParseStream| {
                    let (value, _) = (input.parse::<Expr>()?, input.parse::<Token![,]>()?);
                    let pattern = syn::Pat::parse_multi_with_leading_vert(input)?;
                    let guard = input
                        .parse::<Option<Token![if]>>()?
                        .map(|_| input.parse::<Expr>())
                        .transpose()?;
                    input.parse::<Option<Token![,]>>().map(|_| (value, pattern, guard))
                };
                let (value, pattern, guard) = rewritten.parse2(tokens)?;
                self.visit_expr(&value);
                self.visit_pat(&pattern);
                guard.iter().for_each(|guard| self.visit_expr(guard));
            }
            // Each static can be deleted separately, unless the last one has no semicolon.
            "thread_local" => match all::<syn::Item>.parse2(tokens.clone()) {
                Ok(items) => items.iter().for_each(|item| self.item(item)),
                Err(_) => {
                    let (first, item) =
                        (self.index.nodes.next_idx(), syn::parse2(quote!(#tokens;))?);
                    self.item(&item);
                    self.index
                        .nodes
                        .get_mut(first)
                        .into_iter()
                        .for_each(|node| node.extent = super::Extent::Tied);
                }
            },
            "vec" => self.visit_expr(&syn::parse2(quote!([#tokens]))?),
            _ if READING.contains(&name) => {
                self.keep_unknown(call.position);
                if self.cx.condition.is_none() && !self.cx.is_in_message {
                    self.index
                        .unread
                        .extend(self.written(&call.syntax).map(|site| (self.cx.node, site)));
                }
                self.walk_include_arguments(tokens)?;
            }
            _ if PRINTING.contains(&name) || PANICKING.contains(&name) || PLAIN.contains(&name) => {
                self.cx.is_in_message |= PANICKING.contains(&name);
                for argument in
                    Punctuated::<Expr, Token![,]>::parse_terminated.parse2(tokens.clone())?
                {
                    self.visit_expr(&argument);
                }
                self.use_format_strings(tokens);
                if name.ends_with("assert") {
                    self.add_use(Used::Cue(Cue::Operator(Operator::Not)));
                }
                if name == "dbg" || name.ends_with("_eq") || name.ends_with("_ne") {
                    self.add_use(Used::Cue(Cue::Format(Format::Debug)));
                }
                if name.starts_with("write") {
                    self.add_use(Used::Member("write_fmt".into(), Access::Method(1)));
                }
            }
            _ => return Err(syn::Error::new(Span::call_site(), "not a known macro")),
        }
        Ok(())
    }

    /// Walks the arguments of a macro such as `include!`, and requests unfolding of the macro calls
    /// around it and inside it. Loading can replace the call only once its argument is plain.
    fn walk_include_arguments(&mut self, arguments: TokenStream) -> syn::Result<()> {
        self.request_unfolding();
        self.cx.is_in_include_argument = true;
        let arguments = Punctuated::<Expr, Token![,]>::parse_terminated.parse2(arguments)?;
        arguments.iter().for_each(|argument| self.visit_expr(argument));
        Ok(())
    }

    /// Treats the string literals among `tokens` as format strings, and records the names that they
    /// capture, as in `{LIMIT}`, and the formats that they use, as in `{:x}`.
    pub fn use_format_strings(&mut self, tokens: TokenStream) {
        for tree in tokens {
            match tree {
                TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                    self.use_format_strings(group.stream())
                }
                TokenTree::Literal(literal) => {
                    let span = literal.span();
                    let syn::Lit::Str(text) = syn::Lit::new(literal) else { continue };
                    let text = text.value();
                    for format in format_string::formats(&text) {
                        self.add_use(Used::Cue(Cue::Format(format)));
                    }
                    for name in format_string::captures(&text).into_iter().map(|range| &text[range])
                    {
                        if !self.cx.locals.contains(name) {
                            self.add_use(Used::Path(Path::single(name, span), Namespace::Value));
                        }
                    }
                }
                _ => {}
            }
        }
    }

    /// Records each `crate` keyword that a macro passes to `stringify!`, except in a message.
    fn stringify(&mut self, tokens: TokenStream) {
        for tree in tokens {
            match tree {
                TokenTree::Group(group) => self.stringify(group.stream()),
                TokenTree::Ident(word)
                    if word == "crate" && !self.cx.is_written() && !self.cx.is_in_message =>
                {
                    self.index.stringified.extend(
                        self.index.layout.of_span(word.span()).map(|site| (self.cx.node, site)),
                    );
                }
                _ => {}
            }
        }
    }
}
