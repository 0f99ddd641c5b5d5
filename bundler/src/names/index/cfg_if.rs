//! Reads `cfg_if!` and `cfg_select!` as they are written, so that their items can go one by one.

use std::rc::Rc;

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::parse::Parser;

use super::calls::{all, Pending, Standing};
use super::{Builder, MacroId, Output, Part, Position, SourceCall};
use crate::project::crates::SOLUTION;
use crate::syntax::cfg::Truth;
use crate::syntax::conditions;

struct Branch {
    /// Its own predicate, and that no earlier one holds.
    condition: TokenStream,
    body: TokenStream,
}

impl Builder<'_> {
    /// Returns false for a call of any other macro.
    pub fn cfg_if(
        &mut self,
        call: &Pending,
        id: MacroId,
        source: Option<&Rc<SourceCall>>,
        standing: Standing,
    ) -> bool {
        let is_cfg_if = self.index.nodes[self.index.macros[id].node].name == "cfg_if";
        if !is_cfg_if || call.position != Position::Item {
            return false;
        }
        let Some(branches) = conditions::cfg_if(call.syntax.tokens.clone()) else { return false };
        self.inner_macros(id);
        if let Some(source) = source.filter(|_| self.cx.is_written()) {
            source.outputs.borrow_mut().push(Output::CfgIf(call.syntax.tokens.clone()));
            self.index.item_calls.extend(
                (self.cx.krate != SOLUTION && standing == Standing::WrittenAmongItems)
                    .then(|| source.clone()),
            );
        }
        self.walk_branches(in_turn(branches), call.position).is_ok()
    }

    /// Older compilers lack `cfg_select!`, so a call whose branch is known is written out.
    pub fn cfg_select(&mut self, call: &Pending) -> syn::Result<()> {
        let unknown = || syn::Error::new(call.syntax.bang_token.span, "not a list of branches");
        let branches =
            in_turn(conditions::cfg_select(call.syntax.tokens.clone()).ok_or_else(unknown)?);
        let taken = branches.iter().find(|it| self.predicate(&it.condition) == Truth::Yes);
        if let (Some(taken), Some(source), true) =
            (taken, self.source_call(call), self.cx.is_written())
        {
            source.outputs.borrow_mut().push(Output::Tokens(taken.body.clone()));
            self.index.to_unfold.push(source);
        }
        self.walk_branches(branches, call.position)
    }

    fn walk_branches(&mut self, branches: Vec<Branch>, position: Position) -> syn::Result<()> {
        for Branch { condition, body } in branches {
            let outer = (self.cx.condition.clone(), self.cx.is_conditional);
            match self.predicate(&condition) {
                Truth::No => continue,
                Truth::Open => {
                    self.cx.require(&condition.to_string());
                    self.index
                        .undecided
                        .extend((self.cx.part == Part::Body).then_some(self.cx.node));
                }
                Truth::Yes => {}
            }
            let walked = self.walk(body, position);
            (self.cx.condition, self.cx.is_conditional) = outer;
            walked?;
        }
        Ok(())
    }
}

impl Output {
    pub fn tokens(&self) -> TokenStream {
        let each = |Branch { condition, body }| {
            let items = all::<syn::Item>.parse2(body).unwrap_or_default();
            quote!(#(#[cfg(#condition)] #items)*)
        };
        match self {
            Output::Tokens(tokens) => tokens.clone(),
            Output::CfgIf(arguments) => {
                in_turn(conditions::cfg_if(arguments.clone()).unwrap_or_default())
                    .into_iter()
                    .map(each)
                    .collect()
            }
        }
    }
}

fn in_turn(written: Vec<conditions::Branch<TokenTree>>) -> Vec<Branch> {
    let mut branches = Vec::new();
    let mut earlier = Vec::new();
    for branch in written {
        let predicates = branch.predicates.into_iter().map(TokenStream::from_iter);
        let own = quote!(all(#(#predicates),*));
        let condition = quote!(all(#own, not(any(#(#earlier),*))));
        branches.push(Branch { condition, body: branch.body.into_iter().collect() });
        earlier.push(own);
    }
    branches
}
