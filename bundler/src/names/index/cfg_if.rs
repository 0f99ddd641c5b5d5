//! Reads `cfg_if!` as it is written, so that its items can go one by one.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::Token;

use super::calls::{all, Pending};
use super::{Builder, MacroId, Output, Position, SourceCall};
use crate::syntax::cfg::Truth;

struct Branch {
    /// Its own predicate, and that no earlier one holds.
    condition: TokenStream,
    items: Vec<syn::Item>,
}

impl Builder<'_> {
    /// Returns false for a call of any other macro.
    pub fn cfg_if(&mut self, call: &Pending, id: MacroId, source: Option<&SourceCall>) -> bool {
        let is_cfg_if = self.index.nodes[self.index.macros[id].node].name == "cfg_if";
        let parse = || branches.parse2(call.syntax.tokens.clone());
        let Some(Ok(branches)) = (is_cfg_if && call.position == Position::Item).then(parse) else {
            return false;
        };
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
                branches.parse2(arguments.clone()).into_iter().flatten().map(each).collect()
            }
        }
    }
}

fn branches(input: ParseStream) -> syn::Result<Vec<Branch>> {
    let mut branches = Vec::new();
    let mut earlier = Vec::new();
    while !input.is_empty() {
        input.parse::<Option<Token![else]>>()?;
        let mut predicate = quote!(all());
        if input.parse::<Option<Token![if]>>()?.is_some() {
            for attribute in input.call(syn::Attribute::parse_outer)? {
                let predicates = &attribute.meta.require_list()?.tokens;
                predicate = quote!(all(#predicates));
            }
        }
        let body;
        syn::braced!(body in input);
        let condition = quote!(all(#predicate, not(any(#(#earlier),*))));
        branches.push(Branch { condition, items: all(&body)? });
        earlier.push(predicate);
    }
    Ok(branches)
}
