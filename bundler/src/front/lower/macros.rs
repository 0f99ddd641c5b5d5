//! Finds the `macro_rules` calls that must be unfolded before the code can be fitted to an older
//! rustc.
//!
//! A rewrite edits source text. It cannot work if the code to change exists only in a macro's
//! expansion, assembled partly from the macro's body and partly from its arguments:
//!
//! ```text
//! call!(v, is_sorted)  =>  v.is_sorted()    (now the method call can be renamed)
//! ```

use std::rc::Rc;

use proc_macro2::{TokenStream, TokenTree};
use rustc_hash::{FxHashMap, FxHashSet};
use syn::visit::Visit;

use super::{may_have_chain, Feature, Target};
use crate::base::edition::Edition;
use crate::front::borrows::ChainExits;
use crate::front::stand_in_catalog::{is_call, StandIn};
use crate::names::index::{Index, NodeKind, Site, SourceCall};
use crate::project::crates::{Crate, Crates};
use crate::syntax::conditions::Tree;
use crate::syntax::cursor::Cursor;
use crate::syntax::{macro_code, trees};

/// Returns the calls that must be unfolded for `target`.
pub fn calls_to_unfold(crates: &Crates, index: &Index, target: &Target) -> Vec<Rc<SourceCall>> {
    let mut calls = with_contested_methods(crates, index, target);
    if target.lacks(Feature::LetChains) {
        calls.extend(with_jumps_out_of_chains(crates, index));
    }
    // A macro that has a definition for each platform cannot be unfolded.
    calls.retain(|it| it.outputs.borrow().len() == 1);
    calls
}

/// Returns the macro calls that hide a call of a stand-in's method, which may have to be renamed.
///
/// There are two cases. The method's name is passed as an argument, where it does not look like a
/// call. Or the call is in the macro's body and bundled code has a competing method of that name,
/// so that each expansion may need a different name.
fn with_contested_methods(crates: &Crates, index: &Index, target: &Target) -> Vec<Rc<SourceCall>> {
    let lacking = || target.rustc.iter().flat_map(StandIn::lacking_in);
    let names = |it: &'static StandIn| {
        it.names.iter().copied().filter(|name| !it.shared_names.contains(name))
    };
    let all: FxHashSet<&str> = lacking().flat_map(names).collect();
    let of_std_traits: FxHashSet<&str> =
        lacking().filter(|it| it.is_of_a_trait()).flat_map(names).collect();
    let members = index.nodes.iter().filter(|node| match &node.kind {
        NodeKind::Member(member) => {
            matches!(index.nodes[member.of].kind, NodeKind::Trait)
                || of_std_traits.contains(&*node.name)
        }
        _ => false,
    });
    let of_bundled: FxHashSet<&str> =
        members.filter_map(|it| all.get(&*it.name).copied()).collect();

    let is_contested = |call: &SourceCall, before: Option<&TokenTree>, word: &TokenTree| {
        let TokenTree::Ident(name) = word else { return false };
        let site = index
            .layout
            .of_span(name.span())
            .filter(|_| before.is_some_and(|it| it.is(".") || it.is(":")));
        let Some(site) = site else { return false };
        let name = name.to_string();
        let is_written_as_call = || {
            Cursor::at_byte(crates[site.krate].source.tokens(), site.range.start)
                .is_some_and(is_call)
        };
        if call.site.contains(&site) {
            all.contains(name.as_str()) && !is_written_as_call()
        } else {
            of_bundled.contains(name.as_str()) && is_written_as_call()
        }
    };
    let expansions = index.own_expansions.iter().filter(|(call, tokens)| {
        !all.is_empty() && has_token(tokens, &|before, word| is_contested(call, before, word))
    });
    expansions.map(|(call, _)| call.clone()).collect()
}

/// Returns the macro calls whose expansion may `break` or `continue` out of a let chain with an
/// `else`. Lowering the chain must add the loop's label to that jump.
fn with_jumps_out_of_chains(crates: &Crates, index: &Index) -> Vec<Rc<SourceCall>> {
    let is_jump = |_: Option<&TokenTree>, word: &TokenTree| word.is("break") || word.is("continue");
    let jumping = index.own_expansions.iter().filter(|(_, tokens)| has_token(tokens, &is_jump));
    let jumping: FxHashMap<&Site, _> = jumping.map(|(call, _)| (&call.site, call)).collect();
    if jumping.is_empty() {
        return Vec::new();
    }
    // Collect the macro calls inside let chains with an `else`, and the calls whose expansion has a
    // let chain with an `else`.
    let mut places = Vec::new();
    for (call, tokens) in &index.own_expansions {
        let mut exits = ChainExits::default();
        if jumping.contains_key(&call.site) {
            macro_code::code(tokens.clone(), &mut exits);
        }
        if exits.0.has_jump || !exits.0.calls.is_empty() {
            places.push(call.site.clone());
        }
    }
    let has_chains =
        |it: &Crate| it.is_bundled() && it.edition >= Edition::E2024 && may_have_chain(&it.source);
    for (id, krate) in crates.iter_enumerated().filter(|(_, it)| has_chains(it)) {
        let mut exits = ChainExits::default();
        trees::parse(krate.source.text()).iter().for_each(|file| exits.visit_file(file));
        places.extend(exits.0.calls.iter().map(|it| Site { krate: id, range: it.byte_range() }));
    }
    let calls = jumping.into_values();
    calls.filter(|call| places.iter().any(|it| call.site.contains(it))).cloned().collect()
}

/// Returns whether `accept` holds for any token, at any depth. `accept` receives the previous token
/// and the token itself.
fn has_token(
    tokens: &TokenStream,
    accept: &impl Fn(Option<&TokenTree>, &TokenTree) -> bool,
) -> bool {
    let trees: Vec<TokenTree> = tokens.clone().into_iter().collect();
    trees.iter().enumerate().any(|(at, tree)| match tree {
        TokenTree::Group(group) => has_token(&group.stream(), accept),
        _ => accept(trees[..at].last(), tree),
    })
}
