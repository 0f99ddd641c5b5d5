//! Indexes `macro_rules` definitions and macro calls. A call is queued when it is seen. Once its
//! macro is known, it is expanded in memory and the output is walked.

use std::rc::Rc;

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::parse::{Parse, ParseStream, Parser};
use syn::visit::Visit;

use super::attributes::Attributes;
use super::context::{Context, Expansion, NameList};
use super::unfolding::has_bare_crate;
use super::{
    Builder, Def, Export, Macro, MacroId, MacroScope, MacroScopeId, NodeKind, Output, Path,
    Position, ProcCall, ProcSite, Referent, SourceCall, Used, Visibility,
};
use crate::project::crates::{Role, SOLUTION};
use crate::syntax::macro_rules::{Entry, Rules, BUDGET};
use crate::syntax::trees::name;

/// The deepest nesting of macro calls that is expanded; a deeper call is treated as unparsed
/// tokens. This is far above rustc's default of 128, because a crate can raise that limit.
const DEPTH_LIMIT: usize = 1024;

/// A macro call that waits to be expanded, with the context in which it was found.
pub struct PendingCall {
    pub cx: Context,
    pub syntax: syn::Macro,
    pub path: Path,
    pub position: Position,
    /// The call's entry in textual macro scope, if it stands where it can define macros.
    macro_scope: Option<MacroScopeId>,
}

/// Tells whether a call can be taken apart or unfolded for finer shaking.
#[derive(Clone, Copy, PartialEq)]
pub enum CallKind {
    /// The call is written in the crate's text, makes items or a type, and has only one possible
    /// macro definition.
    WrittenAmongItems,
    Other,
}

impl Builder<'_> {
    /// Indexes a `macro_rules` definition and puts it in textual scope. An exported macro is also
    /// bound in the crate's root module.
    pub fn macro_definition(
        &mut self,
        ident: &Ident,
        item: &syn::ItemMacro,
        attributes: &Attributes,
    ) {
        let (id, krate, name) = (self.index.macros.next_idx(), self.cx.krate, name(ident));
        let node =
            self.add_node(name.clone(), ident.span(), NodeKind::Macro(id), self.extent(item));
        self.nested(|this| {
            this.cx.node = node;
            this.use_attributes(attributes, item);
        });
        let export = attributes.get("macro_export").map(|meta| Export {
            facet: self.add_facet(node),
            attribute: self.index.layout.of_node(meta),
            condition: self.cx.condition.clone(),
        });
        if let Some(root) = export.as_ref().and(self.index.crates[krate].root) {
            let was_conditional =
                std::mem::replace(&mut self.cx.is_conditional, self.cx.condition.is_some());
            self.bind(root, &name, Referent::Export(id), Visibility::Public);
            self.cx.is_conditional = was_conditional;
            // rustc rejects a path to a macro-made exported macro from within the same crate. A
            // bundle is one crate, so the call that made this definition must be unfolded.
            self.index.to_unfold.extend(self.cx.outer_call.clone().filter(|_| krate != SOLUTION));
        }
        let body = item.mac.tokens.clone();
        let rules = Rc::new(Rules::parse(body.clone(), krate, self.crates[krate].edition));
        let (textual, is_conditional) =
            (self.add_facet(node), self.cx.is_conditional || self.cx.condition.is_some());
        self.index.macros.push(Macro { node, rules, body, textual, export, is_conditional });
        self.index.bound.insert(name);
        self.add_macro_scope(Some(id));
    }

    /// Appends an entry to the current textual macro scope. `None` marks the place of a call.
    fn add_macro_scope(&mut self, definition: Option<MacroId>) -> MacroScopeId {
        let macro_scope =
            self.index.macro_scopes.push(MacroScope { parent: self.cx.textual, definition });
        self.cx.textual = Some(macro_scope);
        macro_scope
    }

    /// Adds a node for a call that makes items or members, and queues the call.
    pub fn call_among_items(
        &mut self,
        call: &syn::Macro,
        attributes: &Attributes,
        whole: &impl ToTokens,
        position: Position,
    ) {
        let path = Path::from(&call.path);
        let label = format!("{}!", path.segments.join("::"));
        let node = self.add_node(label, call.bang_token.span, NodeKind::Call, self.extent(whole));
        let outer = std::mem::replace(&mut self.cx.node, node);
        self.use_attributes(attributes, whole);
        self.call(call, position);
        self.cx.node = outer;
    }

    /// Queues a call that is a statement. Inside an expansion the call also gets a node; see
    /// [`Used::Statement`].
    pub fn call_among_statements(
        &mut self,
        attributes: &[syn::Attribute],
        call: &syn::Macro,
        whole: &syn::Stmt,
    ) {
        self.attributed(attributes, whole, |this, _| {
            if !this.cx.is_written() {
                let node = this.add_node(
                    String::new(),
                    call.bang_token.span,
                    NodeKind::Call,
                    this.extent(whole),
                );
                this.add_use(Used::Statement(node));
            }
            this.call(call, Position::Statement);
        });
    }

    /// Records a use of the call's macro, and queues the call for `expand_calls`.
    pub fn call(&mut self, call: &syn::Macro, position: Position) {
        let (cx, path) = (self.cx.clone(), Path::from(&call.path));
        self.add_use(Used::Macro(path.clone(), cx.textual));
        let macro_scope = matches!(position, Position::Item | Position::Statement)
            .then(|| self.add_macro_scope(None));
        self.pending.push(PendingCall { cx, syntax: call.clone(), path, position, macro_scope });
    }

    /// Expands all queued calls, and the calls in their output, until none is left.
    ///
    /// A call whose macro is not found waits, since another call may yet define or import that
    /// macro. When no call makes progress, the waiting calls are treated as calls of outside
    /// macros.
    pub fn expand_calls(&mut self) {
        let mut waiting = Vec::new();
        loop {
            self.index.settle_imports();
            let mut queue: Vec<_> = std::mem::take(&mut self.pending)
                .into_iter()
                .chain(waiting.drain(..))
                .rev()
                .collect();
            if queue.is_empty() {
                return;
            }
            let mut is_stuck = true;
            while let Some(call) = queue.pop() {
                let defs =
                    self.index.resolve_macro(call.cx.scope, &call.path, call.cx.textual).defs;
                if defs.iter().any(|def| matches!(def, Def::Node(_))) {
                    is_stuck = false;
                    self.expand(&call, &defs);
                    queue.extend(self.pending.drain(..).rev());
                } else {
                    waiting.push(call);
                }
            }
            if is_stuck {
                for call in waiting.drain(..) {
                    let defs =
                        self.index.resolve_macro(call.cx.scope, &call.path, call.cx.textual).defs;
                    self.expand(&call, &defs);
                }
            }
        }
    }

    /// Indexes what a call produces under each of `defs`, the macros that its path may mean.
    fn expand(&mut self, call: &PendingCall, defs: &[Def]) {
        self.cx = call.cx.clone();
        if let Some(target) = self.proc_macro(defs) {
            return self.proc_call(call, target);
        }
        let macros: Vec<MacroId> = defs.iter().filter_map(|def| self.index.macro_of(def)).collect();
        let source = self.source_call(call);
        // If a crate defines its own `println` only under a `cfg`, std's may be called instead.
        let may_be_std = macros.iter().all(|&id| self.index.macros[id].is_conditional);
        if macros.is_empty() || may_be_std && super::std_macros::is_std(&call.path) {
            self.nested(|this| this.outside_call(call, defs));
        }
        for &id in &macros {
            let textual = self.cx.textual;
            let outer_call = call.cx.outer_call.clone().or(source.clone());
            self.cx = Context { textual, outer_call, ..call.cx.clone() };
            self.cx.is_conditional |= macros.len() > 1;
            let is_alone = macros.len() == 1
                && self.cx.is_written()
                && !matches!(
                    call.position,
                    Position::Statement | Position::Expression | Position::Pattern
                );
            let call_kind = if is_alone { CallKind::WrittenAmongItems } else { CallKind::Other };
            if self.cfg_if(call, id, source.as_ref(), call_kind)
                || source.as_ref().is_some_and(|source| self.expand_by(call, id, source, call_kind))
            {
                continue;
            }
            self.keep_unknown(call.position);
            self.opaque_call(call.syntax.tokens.clone(), id);
        }
        if let Some(macro_scope) = call.macro_scope {
            self.index.macro_scopes[macro_scope].parent = self.cx.textual;
        }
    }

    /// Expands a call by one step with the macro `id`, and walks the output. Requests unfolding if
    /// the call cannot stay as written. Returns false if the call cannot be expanded or parsed.
    fn expand_by(
        &mut self,
        call: &PendingCall,
        id: MacroId,
        source: &Rc<SourceCall>,
        call_kind: CallKind,
    ) -> bool {
        let depth = call.cx.expansion.as_ref().map_or(0, |outer| outer.depth + 1);
        let definition = &self.index.macros[id];
        let step = (depth < DEPTH_LIMIT)
            .then(|| definition.rules.expand(&call.syntax.tokens, &mut source.budget.borrow_mut()));
        let Some(step) = step.flatten() else { return false };
        // A bare `crate` in an exported macro means the caller's crate, so linking cannot give it
        // one spelling that suits every call.
        let is_from_library = definition.export.is_some() && self.cx.krate != SOLUTION;
        let names_caller = is_from_library
            && has_bare_crate(step.tokens.clone())
            && has_bare_crate(definition.body.clone());
        let needs_own_edition = self.index.nodes[definition.node].krate != SOLUTION
            && definition.rules.needs_2024(&call.syntax.tokens, &step);
        let mut entries = None;
        if call_kind == CallKind::WrittenAmongItems {
            entries = definition
                .rules
                .entries(&call.syntax.tokens, &step)
                .filter(|all| all.iter().all(|it| is_whole(&it.tokens, call.position)));
            self.index.item_calls.extend((self.cx.krate != SOLUTION).then(|| source.clone()));
        }
        if depth == 0 {
            source.outputs.borrow_mut().push(Output::Tokens(step.tokens.clone()));
        }
        if self.crates[self.cx.krate].role != Role::ThirdParty {
            self.index.own_expansions.push((source.clone(), step.tokens.clone()));
        }
        self.cx.expansion = Some(Expansion { call: source.clone(), depth });
        self.cx.locals = NameList::default();
        if names_caller || needs_own_edition || self.cx.is_in_include_argument {
            self.request_unfolding();
        }
        match entries {
            Some(entries) => entries.into_iter().all(|entry| self.entry(entry, call.position)),
            None => self.walk(step.tokens, call.position).is_ok(),
        }
    }

    /// Walks the output for one entry of a call's argument list. The entry gets its own node, so
    /// that it can be deleted from the call separately. Returns whether the output could be parsed.
    fn entry(&mut self, entry: Entry, position: Position) -> bool {
        let call = self.cx.node;
        let name = self.index.nodes[call].name.clone();
        self.cx.node =
            self.add_node(name, entry.span, NodeKind::Call, self.index.layout.of_span(entry.span));
        let is_walked = self.walk(entry.tokens, position).is_ok();
        self.cx.node = call;
        is_walked
    }

    /// Parses a macro's output as the syntax that `position` calls for, and indexes it.
    pub fn walk(&mut self, tokens: TokenStream, position: Position) -> syn::Result<()> {
        match position {
            Position::Item => all::<syn::Item>.parse2(tokens)?.iter().for_each(|it| self.item(it)),
            Position::Member(of) if matches!(self.index.nodes[of].kind, NodeKind::Trait) => {
                all::<syn::TraitItem>
                    .parse2(tokens)?
                    .iter()
                    .for_each(|it| self.trait_member(it, of));
            }
            Position::Member(of) => {
                all::<syn::ImplItem>.parse2(tokens)?.iter().for_each(|it| self.impl_member(it, of))
            }
            Position::ForeignItem => {
                all::<syn::ForeignItem>.parse2(tokens)?.iter().for_each(|it| self.foreign_item(it))
            }
            Position::Statement | Position::Expression => {
                let statements = syn::Block::parse_within.parse2(tokens.clone());
                let statements = statements
                    .or_else(|_| syn::parse2(tokens).map(|it| vec![syn::Stmt::Expr(it, None)]))?;
                statements.iter().for_each(|it| self.visit_stmt(it));
            }
            Position::Type => self.visit_type(&syn::parse2(tokens)?),
            Position::Pattern => {
                self.visit_pat(&syn::Pat::parse_multi_with_leading_vert.parse2(tokens)?)
            }
        }
        Ok(())
    }

    /// Returns the written call that `call` came from. If `call` is itself written in the text,
    /// makes a new record for it.
    pub fn source_call(&self, call: &PendingCall) -> Option<Rc<SourceCall>> {
        if let Some(outer) = &call.cx.expansion {
            return Some(outer.call.clone());
        }
        let site = self.index.layout.of_node(&call.syntax)?;
        Some(Rc::new(SourceCall {
            site,
            position: call.position,
            outputs: Default::default(),
            budget: BUDGET.into(),
        }))
    }

    /// Records a call of the procedural macro `target`. If the call has no text of its own that can
    /// be replaced, requests unfolding of the `macro_rules` call that made it.
    fn proc_call(&mut self, call: &PendingCall, target: super::NodeId) {
        let layout = &self.index.layout;
        let site = layout.of_node(&call.syntax);
        // A call that an outer macro only passes along as an expression or a type can be replaced
        // where it is written.
        let is_passed_along = |expansion: &Expansion| {
            let is_expression = matches!(call.position, Position::Expression | Position::Type);
            let bang = layout.of_span(call.syntax.bang_token.span);
            is_expression
                && [&site, &bang]
                    .iter()
                    .all(|it| it.as_ref().is_some_and(|it| expansion.call.site.contains(it)))
        };
        let site = site.clone().filter(|_| self.cx.expansion.as_ref().is_none_or(is_passed_along));
        // If an outer macro repeats the call, each copy may give a different output.
        match site.filter(|site| self.proc_sites.insert(site.clone())) {
            Some(site) => self.index.proc_calls.push(ProcCall {
                target,
                site: ProcSite::Call { call: site, position: call.position },
            }),
            None => self.request_unfolding(),
        }
    }

    /// Makes sure that the current call is kept, since it could not be expanded and may define
    /// anything. In an impl or a trait, a member with no name stands for what it defines.
    pub fn keep_unknown(&mut self, position: Position) {
        match position {
            Position::Item | Position::ForeignItem => {
                self.index.nodes[self.cx.node].is_root = true;
                self.index.scopes[self.cx.scope].is_incomplete = true;
            }
            Position::Member(of) => {
                let member = super::Member { of, shape: super::Shape::Type };
                self.add_node(
                    String::new(),
                    proc_macro2::Span::call_site(),
                    NodeKind::Member(member),
                    None,
                );
            }
            _ => {}
        }
    }
}

/// Returns whether the tokens parse as complete items, and not just as a part of an item.
fn is_whole(tokens: &TokenStream, position: Position) -> bool {
    match position {
        Position::Item => all::<syn::Item>.parse2(tokens.clone()).is_ok(),
        Position::Member(_) => all::<syn::ImplItem>.parse2(tokens.clone()).is_ok(),
        Position::ForeignItem => all::<syn::ForeignItem>.parse2(tokens.clone()).is_ok(),
        _ => false,
    }
}

/// Parses one `T` after another until the input ends.
pub fn all<T: Parse>(input: ParseStream) -> syn::Result<Vec<T>> {
    let mut items = Vec::new();
    while !input.is_empty() {
        items.push(input.parse()?);
    }
    Ok(items)
}
