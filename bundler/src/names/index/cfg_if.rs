//! Indexes the branches of `cfg_if!` and `cfg_select!` without expanding the macro. The items in
//! the branches then count as written code, and can be deleted one by one.

use std::rc::Rc;

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::parse::Parser;

use super::calls::{all, CallKind, PendingCall};
use super::{Builder, MacroId, Output, Part, Position, SourceCall};
use crate::project::crates::SOLUTION;
use crate::syntax::cfg::Truth;
use crate::syntax::conditions;

struct Branch {
    /// The predicate under which the branch is taken: its own holds, and no earlier branch's does.
    condition: TokenStream,
    body: TokenStream,
}

impl Builder<'_> {
    /// Indexes the call if it is a `cfg_if!` among items. Returns false if it is any other call, or
    /// if its branches cannot be parsed.
    pub fn cfg_if(
        &mut self,
        call: &PendingCall,
        id: MacroId,
        source: Option<&Rc<SourceCall>>,
        call_kind: CallKind,
    ) -> bool {
        let is_cfg_if = self.index.nodes[self.index.macros[id].node].name == "cfg_if";
        if !is_cfg_if || call.position != Position::Item {
            return false;
        }
        let Some(branches) = conditions::cfg_if(call.syntax.tokens.clone()) else { return false };
        self.keep_macro_bodies(id);
        if let Some(source) = source.filter(|_| self.cx.is_written()) {
            source.outputs.borrow_mut().push(Output::CfgIf(call.syntax.tokens.clone()));
            self.index.item_calls.extend(
                (self.cx.krate != SOLUTION && call_kind == CallKind::WrittenAmongItems)
                    .then(|| source.clone()),
            );
        }
        self.walk_branches(exclusive_branches(branches), call.position).is_ok()
    }

    /// Indexes a call of std's `cfg_select!`. Older compilers lack that macro, so if it is known
    /// which branch is taken, this also asks for the call to be replaced by that branch.
    pub fn cfg_select(&mut self, call: &PendingCall) -> syn::Result<()> {
        let unknown = || syn::Error::new(call.syntax.bang_token.span, "not a list of branches");
        let branches = exclusive_branches(
            conditions::cfg_select(call.syntax.tokens.clone()).ok_or_else(unknown)?,
        );
        let taken = branches.iter().find(|it| self.predicate(&it.condition) == Truth::Yes);
        if let (Some(taken), Some(source), true) =
            (taken, self.source_call(call), self.cx.is_written())
        {
            source.outputs.borrow_mut().push(Output::Tokens(taken.body.clone()));
            self.index.to_unfold.push(source);
        }
        self.walk_branches(branches, call.position)
    }

    /// Walks each branch that may be taken, with its condition added to the context.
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
    /// Returns the tokens that replace the call. A `cfg_if!` becomes its items, each with a `cfg`.
    pub fn tokens(&self) -> TokenStream {
        let each = |Branch { condition, body }| {
            let items = all::<syn::Item>.parse2(body).unwrap_or_default();
            quote!(#(#[cfg(#condition)] #items)*)
        };
        match self {
            Output::Tokens(tokens) => tokens.clone(),
            Output::CfgIf(arguments) => {
                exclusive_branches(conditions::cfg_if(arguments.clone()).unwrap_or_default())
                    .into_iter()
                    .map(each)
                    .collect()
            }
        }
    }
}

/// Gives each branch a complete condition, which excludes all the branches before it.
fn exclusive_branches(written: Vec<conditions::Branch<TokenTree>>) -> Vec<Branch> {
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
