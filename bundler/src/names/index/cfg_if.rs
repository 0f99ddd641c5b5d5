//! Reads `cfg_if!` as it is written, so that its items can go one by one.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::Parser;

use super::calls::{all, Pending};
use super::{Builder, MacroId, Output, Position, SourceCall};
use crate::syntax::cfg::Truth;
use crate::syntax::conditions::{self, Tree};

struct Branch {
    /// Its own predicate, and that no earlier one holds.
    condition: TokenStream,
    items: Vec<syn::Item>,
}

impl Builder<'_> {
    /// Returns false for a call of any other macro.
    pub fn cfg_if(&mut self, call: &Pending, id: MacroId, source: Option<&SourceCall>) -> bool {
        let is_cfg_if = self.index.nodes[self.index.macros[id].node].name == "cfg_if";
        if !is_cfg_if || call.position != Position::Item {
            return false;
        }
        let Some(branches) = branches(&call.syntax.tokens) else { return false };
        self.inner_macros(id);
        if let Some(source) = source.filter(|_| self.cx.is_written()) {
            source.outputs.borrow_mut().push(Output::CfgIf(call.syntax.tokens.clone()));
        }
        for Branch { condition, items } in branches {
            let outer = (self.cx.condition.clone(), self.cx.is_conditional);
            match self.predicate(&condition) {
                Truth::No => continue,
                Truth::Open => self.cx.require(&condition.to_string()),
                Truth::Yes => {}
            }
            items.iter().for_each(|item| self.item(item));
            (self.cx.condition, self.cx.is_conditional) = outer;
        }
        true
    }
}

impl Output {
    pub fn tokens(&self) -> TokenStream {
        let each = |Branch { condition, items }| quote!(#(#[cfg(#condition)] #items)*);
        match self {
            Output::Tokens(tokens) => tokens.clone(),
            Output::CfgIf(arguments) => {
                branches(arguments).into_iter().flatten().map(each).collect()
            }
        }
    }
}

fn branches(arguments: &TokenStream) -> Option<Vec<Branch>> {
    let mut branches = Vec::new();
    let mut earlier = Vec::new();
    for branch in conditions::cfg_if(arguments.clone())? {
        let predicates = branch.predicates.into_iter().map(TokenStream::from_iter);
        let own = quote!(all(#(#predicates),*));
        let items = all.parse2(branch.body.contents()?.into_iter().collect()).ok()?;
        branches.push(Branch { condition: quote!(all(#own, not(any(#(#earlier),*)))), items });
        earlier.push(own);
    }
    Some(branches)
}
