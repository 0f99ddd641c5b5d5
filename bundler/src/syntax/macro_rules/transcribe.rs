//! Produces a macro's expansion, by substituting the captured tokens into a rule's right-hand side.

use proc_macro2::{Group, TokenStream, TokenTree};

use super::matcher::{Binding, Bindings};
use super::pattern::{self, Pattern};
use crate::syntax::trees;

/// Returns the expansion, and subtracts its size from `budget`. Returns `None` if the budget runs
/// out, or if the repetitions in `patterns` do not fit the bindings.
pub fn transcribe(
    patterns: &[Pattern],
    bindings: &Bindings,
    budget: &mut usize,
) -> Option<TokenStream> {
    let visible: Vec<_> = bindings.iter().map(|(name, binding)| (name.as_str(), binding)).collect();
    let mut trees = Vec::new();
    write(patterns, &visible, &mut trees, budget)?;
    Some(trees.into_iter().collect())
}

/// Appends the expansion of `patterns` to `out`. `visible` has each variable's binding for the
/// current pass through the enclosing repetitions.
fn write(
    patterns: &[Pattern],
    visible: &[(&str, &Binding)],
    out: &mut Vec<TokenTree>,
    budget: &mut usize,
) -> Option<()> {
    let find = |name: &str| visible.iter().find(|(it, _)| *it == name).map(|(_, binding)| *binding);
    for pattern in patterns {
        *budget = budget.checked_sub(1)?;
        match pattern {
            Pattern::Token(token) => out.extend(token.0.iter().cloned()),
            Pattern::Group(original, inner) => {
                let mut trees = Vec::new();
                write(inner, visible, &mut trees, budget)?;
                let mut group = Group::new(original.delimiter(), trees.into_iter().collect());
                group.set_span(original.span());
                out.push(group.into());
            }
            Pattern::Variable(name, dollar) => match find(&trees::name(name)) {
                Some(Binding::One(trees)) => {
                    *budget = budget.checked_sub(trees.iter().map(size).sum())?;
                    out.extend(trees.iter().cloned());
                }
                Some(Binding::Many(_)) => return None,
                None => out.extend([dollar.clone().into(), TokenTree::from(name.clone())]),
            },
            Pattern::Repeat(repeat) => {
                let mut names = Vec::new();
                pattern::names(&repeat.body, &mut names);
                let length = |name: &String| {
                    if let Binding::Many(all) = find(name)? {
                        Some(all.len())
                    } else {
                        None
                    }
                };
                for index in 0..names.iter().find_map(length)? {
                    let separator = repeat.separator.iter().filter(|_| index > 0);
                    out.extend(separator.flat_map(|token| token.0.iter().cloned()));
                    let narrowed = visible.iter().map(|&(name, binding)| match binding {
                        Binding::Many(all) => (name, all.get(index).unwrap_or(binding)),
                        one => (name, one),
                    });
                    write(&repeat.body, &narrowed.collect::<Vec<_>>(), out, budget)?;
                }
            }
            Pattern::Capture(..) => return None,
        }
    }
    Some(())
}

/// Counts the tokens in `tree`, including those inside groups.
fn size(tree: &TokenTree) -> usize {
    match tree {
        TokenTree::Group(group) => {
            1 + group.stream().into_iter().map(|tree| size(&tree)).sum::<usize>()
        }
        _ => 1,
    }
}
