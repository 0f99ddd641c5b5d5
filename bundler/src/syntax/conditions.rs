//! Parses the syntax that makes code conditional: attributes, `cfg_if!` and `cfg_select!`.
//!
//! The loader has our lexer's tokens, and the index of names has proc-macro2's tokens from macro
//! expansions. The parser is generic over `Tree` so that both can share it.

use proc_macro2::{Delimiter, TokenTree};

use super::tokens::{Token, TokenKind};

/// A token tree from either our lexer or proc-macro2.
pub trait Tree: Clone {
    fn is(&self, word: &str) -> bool;
    /// Returns the tokens inside a group, or `None` if this is not a group.
    fn contents(&self) -> Option<Vec<Self>>;
    /// Returns whether this is a group in braces.
    fn is_block(&self) -> bool;
}

/// The contents of an attribute `#[…]`, as far as they matter for conditional compilation.
pub enum Meta<T> {
    Cfg {
        predicate: Vec<T>,
    },
    CfgAttr {
        predicate: Vec<T>,
        attributes: Vec<Vec<T>>,
    },
    /// An attribute wrapped in `unsafe`, as in `#[unsafe(no_mangle)]`.
    Unsafe {
        attribute: Vec<T>,
    },
    /// `#[test]` or `#[bench]`. A normal build leaves such a function out.
    Test,
    Other,
}

/// One branch of a `cfg_if!` or a `cfg_select!`. It is taken if all its predicates hold and no
/// earlier branch is taken.
pub struct Branch<T> {
    pub predicates: Vec<Vec<T>>,
    /// The code of the branch, without its braces.
    pub body: Vec<T>,
}

impl<T: Tree> Meta<T> {
    pub fn read(meta: impl IntoIterator<Item = T>) -> Meta<T> {
        let meta: Vec<T> = meta.into_iter().collect();
        let (name, group) = match &meta[..] {
            [name] if name.is("test") || name.is("bench") => return Meta::Test,
            [name, group] => (name, group),
            _ => return Meta::Other,
        };
        let mut parts = parts(&group.contents().unwrap_or_default()).into_iter();
        match parts.next() {
            Some(predicate) if name.is("cfg") => Meta::Cfg { predicate },
            Some(predicate) if name.is("cfg_attr") => {
                Meta::CfgAttr { predicate, attributes: parts.collect() }
            }
            Some(attribute) if name.is("unsafe") => Meta::Unsafe { attribute },
            _ => Meta::Other,
        }
    }
}

/// Parses the arguments of a `cfg_if!` into branches. Returns `None` if they are malformed.
pub fn cfg_if<T: Tree>(arguments: impl IntoIterator<Item = T>) -> Option<Vec<Branch<T>>> {
    let arguments: Vec<T> = arguments.into_iter().collect();
    let mut branches = Vec::new();
    for branch in arguments.split_inclusive(T::is_block) {
        let (body, head) = branch.split_last().filter(|(body, _)| body.is_block())?;
        let predicates = match head {
            [word] if word.is("else") => Vec::new(),
            // Some versions of cfg-if accept several predicates in one `cfg`.
            [.., word, hash, attribute] if word.is("if") && hash.is("#") => {
                parts(&attribute.contents()?.last()?.contents()?)
            }
            _ => return None,
        };
        branches.push(Branch { predicates, body: body.contents()? });
    }
    Some(branches)
}

/// Parses the arguments of a `cfg_select!` into branches. Returns `None` if they are malformed.
pub fn cfg_select<T: Tree>(arguments: impl IntoIterator<Item = T>) -> Option<Vec<Branch<T>>> {
    let arguments: Vec<T> = arguments.into_iter().collect();
    let mut rest = &arguments[..];
    let mut branches = Vec::new();
    while !rest.is_empty() {
        let arrow = arrow_in(rest)?;
        let predicates = match &rest[..arrow.start] {
            [only] if only.is("_") => Vec::new(),
            predicate => vec![predicate.to_vec()],
        };
        rest = &rest[arrow.end..];
        let (body, length) = if rest.first()?.is_block() {
            (rest[0].contents()?, 1)
        } else {
            // An expression may contain commas and a predicate cannot, so the branch ends at the
            // last comma before the next `=>`.
            let next =
                arrow_in(rest).and_then(|it| rest[..it.start].iter().rposition(|it| it.is(",")));
            let length = next.unwrap_or(rest.len() - usize::from(rest.last()?.is(",")));
            (rest[..length].to_vec(), length)
        };
        branches.push(Branch { predicates, body });
        rest = &rest[length + usize::from(rest.get(length).is_some_and(|it| it.is(",")))..];
    }
    Some(branches)
}

/// Returns the indices of the first `=>`, which is one token to our lexer and two to proc-macro2.
fn arrow_in<T: Tree>(trees: &[T]) -> Option<std::ops::Range<usize>> {
    let whole = trees.iter().position(|it| it.is("=>")).map(|at| at..at + 1);
    whole.or_else(|| {
        trees.windows(2).position(|it| it[0].is("=") && it[1].is(">")).map(|at| at..at + 2)
    })
}

/// Splits a comma-separated list into its entries.
pub fn parts<T: Tree>(list: &[T]) -> Vec<Vec<T>> {
    list.split(|tree| tree.is(",")).filter(|part| !part.is_empty()).map(<[T]>::to_vec).collect()
}

impl Tree for &Token<'_> {
    fn is(&self, word: &str) -> bool {
        self.text == word
    }

    fn contents(&self) -> Option<Vec<Self>> {
        self.is_group().then(|| self.inner.iter().collect())
    }

    fn is_block(&self) -> bool {
        self.kind == TokenKind::Braces
    }
}

impl Tree for TokenTree {
    fn is(&self, word: &str) -> bool {
        match self {
            TokenTree::Ident(ident) => ident == word,
            TokenTree::Punct(sign) => word.chars().eq([sign.as_char()]),
            _ => false,
        }
    }

    fn contents(&self) -> Option<Vec<Self>> {
        match self {
            TokenTree::Group(group) => Some(group.stream().into_iter().collect()),
            _ => None,
        }
    }

    fn is_block(&self) -> bool {
        matches!(self, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
    }
}
