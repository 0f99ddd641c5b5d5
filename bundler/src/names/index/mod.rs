//! Builds the [`Index`]: what each crate defines, and what each definition refers to.
//!
//! [`build`] parses the text of every bundled crate and walks the syntax trees. It records three
//! main things, all declared in `model.rs`: nodes (whatever can be kept or deleted), scopes (the
//! names that a module, block or enum binds) and uses (the names that a node's code mentions).
//!
//! ```text
//! library `kit`:  pub mod text { pub fn hello() {} }
//!                 pub use text::hello;
//! solution:       fn main() { kit::hello() }
//!
//! nodes:   each crate's root module, `text`, `fn hello`, the `use`, its import `hello`, `main`
//! scopes:  the root of `kit` binds `text` to the module, and `hello` to the import
//!          `text` binds `hello` to the function
//!          the solution's root binds `main` to the function
//! uses:    the solution's root uses the path `main`, and `main` uses the path `kit::hello`
//! ```
//!
//! A use is stored as it is spelled. `resolve/` can later tell that `kit::hello` is the function,
//! reached through the import.
//!
//! Macro calls are queued during the walk, because a call's macro may be defined or imported
//! further on. Afterwards each `macro_rules` call is expanded in memory, and its output is walked
//! like any other code. The crates' text is never changed here: calls that must be replaced in the
//! text are only listed, for `front/expand/`.
//!
//! - `model.rs` and `call_sites.rs` declare the results. `layout.rs` maps spans to crate text.
//! - `context.rs` holds the state of the walk, and `extents.rs` finds each node's text.
//! - `items.rs`, `members.rs`, `headers.rs`, `imports.rs` and `attributes.rs` walk declarations.
//! - `code.rs` walks expressions, patterns and types. `opaque.rs` handles unparsable tokens.
//! - `calls.rs` expands macros, with `cfg_if.rs` and `std_macros.rs` for well-known macros.
//! - `unfolding.rs` finds the calls that cannot stay as written in a bundle.

mod attributes;
mod call_sites;
mod calls;
mod cfg_if;
mod code;
mod context;
mod extents;
mod headers;
mod imports;
mod items;
mod layout;
mod members;
mod model;
mod opaque;
mod std_macros;
mod unfolding;

use proc_macro2::Span;
use rustc_hash::FxHashSet;

use self::attributes::AttributeUse;
use self::calls::PendingCall;
use self::context::Context;
use self::unfolding::MacroMadeName;
use crate::base::error::Result;
use crate::project::crates::{Crate, CrateId, Crates, Role, SOLUTION};
use crate::syntax::trees;

pub use self::attributes::ROOT_ATTRIBUTES;
pub use self::call_sites::{MacroFlag, Output, Position, ProcCall, ProcSite, SourceCall};
pub use self::layout::{Layout, Site};
pub use self::model::*;

/// Indexes all the bundled crates. Fails if one of them has a syntax error.
pub fn build(crates: &Crates) -> Result<Index> {
    let (layout, tokens) = Layout::lex(crates)?;
    let mut builder = Builder {
        crates,
        index: Index {
            layout,
            has_provided_crates: crates.iter().any(|it| it.role == Role::Provided),
            ..Index::default()
        },
        cx: Context::new(SOLUTION, ScopeId::new(0), NodeId::new(0)),
        pending: Vec::new(),
        attribute_uses: Vec::new(),
        made_private: Vec::new(),
        proc_sites: FxHashSet::default(),
        has_proc_macros: crates.iter().any(|krate| !krate.macros.is_empty()),
    };
    for (id, krate) in crates.iter_enumerated() {
        builder.add_root(id, krate);
    }
    for (id, tokens) in tokens.into_iter_enumerated() {
        if crates[id].is_bundled() {
            let (text, start) = (crates[id].source.text(), builder.index.layout.start(id));
            builder
                .file(id, &syn::parse2(tokens).map_err(|fault| trees::error(text, start, &fault))?);
        }
    }
    builder.expand_calls();
    builder.find_proc_attributes();
    builder.unfold_late_shadowing();
    builder.find_templates();
    Ok(builder.index)
}

/// Walks the syntax trees and fills in the index. Its methods are spread over this folder's files.
struct Builder<'a> {
    crates: &'a Crates,
    index: Index,
    cx: Context,
    /// The macro calls that have been seen but not yet expanded.
    pending: Vec<PendingCall>,
    /// The attributes and derives that may turn out to be procedural macros.
    attribute_uses: Vec<AttributeUse>,
    /// The names that macro expansions have bound with a visibility other than `pub`.
    made_private: Vec<MacroMadeName>,
    /// The sites of the function-like procedural macro calls found so far.
    proc_sites: FxHashSet<Site>,
    has_proc_macros: bool,
}

impl Builder<'_> {
    /// Records a crate's dependencies. If the crate is bundled or defines procedural macros, also
    /// adds its root module and binds those macros there.
    fn add_root(&mut self, id: CrateId, krate: &Crate) {
        let dependencies =
            krate.dependencies.iter().map(|it| (it.name.clone(), Extern::Crate(it.target)));
        let is_proc_macro = krate.role == Role::ProcMacro;
        self.index.crates.push(CrateNames {
            externs: dependencies.collect(),
            is_proc_macro,
            ..CrateNames::default()
        });
        if !krate.is_bundled() && krate.macros.is_empty() {
            return;
        }
        let (scope, node) = (self.index.scopes.next_idx(), self.index.nodes.next_idx());
        self.cx = Context::new(id, scope, node);
        self.add_node(krate.name.clone(), Span::call_site(), NodeKind::Module(scope), None);
        self.index.nodes[node].parent = None;
        self.add_scope(node, None);
        self.index.scopes[scope].parent = None;
        self.index.crates[id].root = Some(scope);
        for name in krate.macros.iter().map(|it| &it.name) {
            let node = self.add_node(name.clone(), Span::call_site(), NodeKind::ProcMacro, None);
            self.bind(
                scope,
                name,
                Referent::Def(Namespace::Macro, Def::Node(node)),
                Visibility::Public,
            );
        }
    }

    /// Walks the items of a crate. The solution's root module also gets a use of `main`.
    fn file(&mut self, krate: CrateId, file: &syn::File) {
        let Some(scope) = self.index.crates[krate].root else { return };
        self.cx = Context::new(krate, scope, self.index.scopes[scope].node);
        if self.enter_attributes(&file.attrs).is_some() {
            file.items.iter().for_each(|item| self.item(item));
        }
        if krate == SOLUTION {
            self.add_use(Used::Path(Path::single("main", Span::call_site()), Namespace::Value));
        }
    }

    /// Adds a child of the current node. The current node stays the same.
    fn add_node(
        &mut self,
        name: String,
        span: Span,
        kind: NodeKind,
        extent: impl Into<Extent>,
    ) -> NodeId {
        let (krate, parent) = (self.cx.krate, Some(self.cx.node));
        let extent = extent.into();
        let (condition, is_fixed) = (self.cx.condition.clone(), self.cx.is_fixed);
        self.index.nodes.push(Node {
            krate,
            parent,
            name,
            span,
            kind,
            extent,
            condition,
            is_fixed,
            is_root: false,
        })
    }

    /// Adds a [`NodeKind::Facet`] to `parent`, which is an import, an `extern crate` or a macro.
    fn add_facet(&mut self, parent: NodeId) -> NodeId {
        let facet = self.add_node(String::new(), Span::call_site(), NodeKind::Facet, None);
        self.index.nodes[facet].parent = Some(parent);
        facet
    }

    /// Adds a scope inside the current scope. For a block or an enum, `module` is the module that
    /// contains it. With `None`, the new scope is itself a module.
    fn add_scope(&mut self, node: NodeId, module: Option<ScopeId>) -> ScopeId {
        let id = self.index.scopes.next_idx();
        self.index.scopes.push(Scope {
            krate: self.cx.krate,
            parent: Some(self.cx.scope),
            module: module.unwrap_or(id),
            node,
            end: None,
            bindings: Default::default(),
            globs: Vec::new(),
            is_incomplete: false,
        });
        id
    }

    /// Makes `name` refer to `target` in `scope`, and marks the resolved imports as out of date.
    fn bind(&mut self, scope: ScopeId, name: &str, target: Referent, visibility: Visibility) {
        if let (Visibility::Within(_), Some(expansion)) = (visibility, &self.cx.expansion) {
            self.made_private.push(MacroMadeName {
                scope,
                name: name.to_owned(),
                call: expansion.call.clone(),
            });
        }
        let binding = Binding { target, visibility, is_conditional: self.cx.is_conditional };
        self.index.scopes[scope].bindings.entry(name.to_owned()).or_default().push(binding);
        self.index.bound.insert(name.to_owned());
        self.index.is_changed.set(true);
    }

    /// Records that the current node's code refers to `what`. A path that starts with `crate` may
    /// also cause the enclosing macro call to be unfolded.
    fn add_use(&mut self, what: Used) {
        if let Used::Path(path, _) | Used::Macro(path, _) = &what {
            self.unfold_if_crate_is_passed(path);
        }
        let Context { node, scope, part, .. } = self.cx;
        self.index.uses.push(Use { node, scope, part, condition: self.cx.condition.clone(), what });
    }

    /// Returns the innermost module that contains the current code.
    fn module(&self) -> ScopeId {
        self.index.scopes[self.cx.scope].module
    }

    /// Runs `walk`, then restores the context to what it was before.
    fn nested(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = self.cx.clone();
        walk(self);
        self.cx = outer;
    }
}
