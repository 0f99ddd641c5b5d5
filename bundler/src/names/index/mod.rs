//! Lists what each crate defines, and what each definition refers to.

mod attributes;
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
mod pending;
mod std_macros;
mod unfolding;

use proc_macro2::Span;
use rustc_hash::FxHashSet;

use self::attributes::AttributeUse;
use self::calls::Pending;
use self::context::Context;
use self::unfolding::MadeName;
use crate::base::error::Result;
use crate::project::crates::{Crate, CrateId, Crates, Role, SOLUTION};
use crate::syntax::trees;

pub use self::attributes::ROOTS;
pub use self::layout::{Layout, Site};
pub use self::model::*;
pub use self::pending::{MacroFlag, Output, Position, ProcCall, ProcSite, SourceCall};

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
    builder.find_late_hiders();
    builder.find_templates();
    Ok(builder.index)
}

struct Builder<'a> {
    crates: &'a Crates,
    index: Index,
    cx: Context,
    pending: Vec<Pending>,
    attribute_uses: Vec<AttributeUse>,
    made_private: Vec<MadeName>,
    /// The calls of procedural macros that have been found.
    proc_sites: FxHashSet<Site>,
    has_proc_macros: bool,
}

impl Builder<'_> {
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

    fn add_facet(&mut self, parent: NodeId) -> NodeId {
        let facet = self.add_node(String::new(), Span::call_site(), NodeKind::Facet, None);
        self.index.nodes[facet].parent = Some(parent);
        facet
    }

    /// A scope inside the current one. It is a module unless `module` names the one that it is in.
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

    fn bind(&mut self, scope: ScopeId, name: &str, target: Referent, visibility: Visibility) {
        if let (Visibility::Within(_), Some(expansion)) = (visibility, &self.cx.expansion) {
            self.made_private.push(MadeName {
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

    fn add_use(&mut self, what: Used) {
        if let Used::Path(path, _) | Used::Macro(path, _) = &what {
            self.check_root(path);
        }
        let Context { node, scope, part, .. } = self.cx;
        self.index.uses.push(Use { node, scope, part, condition: self.cx.condition.clone(), what });
    }

    fn module(&self) -> ScopeId {
        self.index.scopes[self.cx.scope].module
    }

    /// Runs `walk`, then goes back to the present context.
    fn nested(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = self.cx.clone();
        walk(self);
        self.cx = outer;
    }
}
