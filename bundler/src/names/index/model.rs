//! The data types of the index: nodes, scopes, imports, macros and uses.
//!
//! Two terms recur here. A `cfg` is *open* if Cargo does not decide it, as with `cfg(windows)`: it
//! stays in the bundle, and only the judge's compiler knows whether it holds. To *unfold* a
//! `macro_rules` call is to replace it in the crate's text by one step of its expansion.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use index_vec::IndexVec;
use proc_macro2::{Span, TokenStream};
use rustc_hash::{FxHashMap, FxHashSet};

use super::call_sites::{MacroFlag, ProcCall, SourceCall};
use super::layout::{Layout, Site};
use crate::base::ids::id_type;
use crate::names::resolve::{GlobTables, ImportState};
use crate::names::std_names::Cue;
use crate::project::crates::{CrateId, PerCrate};
use crate::syntax::macro_rules::Rules;

id_type! { pub struct NodeId }
id_type! { pub struct ScopeId }
id_type! { pub struct ImportId }
id_type! { pub struct MacroId }
id_type! { pub struct MacroScopeId }

/// Everything that is known about the names in a program. `names::resolve` adds the methods that
/// resolve paths.
#[derive(Default)]
pub struct Index {
    pub layout: Layout,
    pub crates: PerCrate<CrateNames>,
    pub nodes: IndexVec<NodeId, Node>,
    pub scopes: IndexVec<ScopeId, Scope>,
    pub imports: IndexVec<ImportId, Import>,
    pub macros: IndexVec<MacroId, Macro>,
    /// The entries of all the chains that make up the textual scope of `macro_rules` macros.
    pub macro_scopes: IndexVec<MacroScopeId, MacroScope>,
    pub uses: Vec<Use>,
    /// The details of every node that is a function or a method.
    pub signatures: FxHashMap<NodeId, Function>,
    /// The items whose code may differ at the judge, because it has an open `cfg`, an open `cfg!`,
    /// a conditional `derive`, or an `option_env!` of a variable that Cargo does not set.
    pub undecided: Vec<NodeId>,
    /// Each trait that is named in a `dyn Trait` type, with the item in which that type appears.
    pub objects: Vec<(NodeId, NamedType)>,
    /// The macro calls in libraries that are not in an expression, statement or pattern, and that
    /// can be unfolded. Shaking by types unfolds them, to give each function its own text.
    pub item_calls: Vec<Rc<SourceCall>>,
    /// Every name that any scope binds, and every macro's name. Most lookups are of other names,
    /// and this set ends them early.
    pub bound: FxHashSet<String>,
    /// The names that, in a pattern, may mean a constant or a variant instead of a new variable.
    pub constants: FxHashSet<String>,
    /// The number of free functions that have each name.
    pub functions: FxHashMap<String, usize>,
    /// Text that can be deleted: code whose `cfg` is false, and `cfg` attributes that always hold.
    pub switched_off: Vec<Site>,
    /// The calls that must be unfolded, because they would not work as written in a bundle.
    pub to_unfold: Vec<Rc<SourceCall>>,
    /// The uses of procedural macros, which `front/expand/` has to run.
    pub proc_calls: Vec<ProcCall>,
    /// The `cfg` flags that are tested inside macro expansions.
    pub macro_flags: Vec<MacroFlag>,
    /// Each `crate` keyword that a macro passes to `stringify!`, with the node that made the call.
    /// Linking respells the keyword, which would change the string.
    pub stringified: Vec<(NodeId, Site)>,
    /// The output of each `macro_rules` call in the user's own crates, including nested calls.
    pub own_expansions: Vec<(Rc<SourceCall>, TokenStream)>,
    /// The braces of each `match` that has a pattern such as `60..` and no catch-all last arm. An
    /// older rustc may not see that such a `match` is exhaustive.
    pub open_ended_matches: Vec<(NodeId, Site)>,
    /// The `..` of each pattern such as `0..60`, which an older rustc does not accept.
    pub exclusive_ranges: Vec<(NodeId, Site)>,
    /// Each call such as `include!` or `env!` that `front/load/` could not replace by its value.
    pub unread: Vec<(NodeId, Site)>,
    /// Each macro that a node may call without our having expanded the call. Any part of such a
    /// macro's body may be needed.
    pub unexpanded: Vec<(NodeId, MacroId)>,
    /// Whether the program depends on a crate that the judge provides, whose source is not read.
    pub has_provided_crates: bool,
    /// The number of the current pass over the imports; see `resolve/imports.rs`.
    pub pass: Cell<usize>,
    /// Whether a binding or an import's meaning has changed, so that another pass is needed.
    pub is_changed: Cell<bool>,
    /// A cache that speeds up lookups in scopes with many glob imports.
    pub glob_tables: RefCell<GlobTables>,
}

/// A crate's root scope, and the names that are available in all of its modules.
#[derive(Default)]
pub struct CrateNames {
    /// The scope of the root module. It is `None` for a crate that is not indexed.
    pub root: Option<ScopeId>,
    /// The extern prelude: the crates that a path can start with, by the names that this crate
    /// uses.
    pub externs: FxHashMap<String, Extern>,
    /// The crate's `#[macro_use] extern crate` items, in source order.
    pub macro_use: Vec<MacroUse>,
    pub is_proc_macro: bool,
}

/// The crate that a name in the extern prelude or an `extern crate` refers to.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub enum Extern {
    Crate(CrateId),
    /// A crate that comes with the compiler, such as `std` or `alloc`.
    Sysroot(String),
}

/// A `#[macro_use] extern crate`, which makes the macros of `krate` available in every module.
pub struct MacroUse {
    pub krate: CrateId,
    /// The names in `#[macro_use(a, b)]`, or `None` if all macros are imported.
    pub only: Option<Vec<String>>,
}

/// A piece of the program that tree shaking finds live (needed) or dead: an item, a member of an
/// impl or trait, an import or a macro call. Nodes form one tree for each crate.
pub struct Node {
    pub krate: CrateId,
    /// The node that contains this node. It is `None` for a crate's root module.
    pub parent: Option<NodeId>,
    pub name: String,
    /// The token that messages point at, which is usually the name.
    pub span: Span,
    pub kind: NodeKind,
    pub extent: Extent,
    /// The open `cfg`s on this node and on all that encloses it, joined into one predicate.
    pub condition: Option<Rc<str>>,
    /// Whether the node is in the solution's root file, whose code is kept even if it is unused.
    pub is_fixed: bool,
    /// Whether the node can have an effect though no code names it, as a `#[no_mangle]` function
    /// can. Tree shaking starts from such nodes.
    pub is_root: bool,
}

/// The text to delete if a node is dead.
#[derive(Clone)]
pub enum Extent {
    /// The node is written at this byte range of its crate's text.
    Written(Range<usize>),
    /// The node was made from a *template*: an item written in the body of a `macro_rules` macro.
    /// All calls share that text, so it can be deleted only if it is dead in every expansion.
    Template(Site),
    /// The node has no text that can be deleted separately. Unless it is a facet, it is live
    /// whenever its parent is.
    Tied,
}

impl Node {
    /// Returns where the node is written, or `None` unless its extent is [`Extent::Written`].
    pub fn site(&self) -> Option<Site> {
        match &self.extent {
            Extent::Written(range) => Some(Site { krate: self.krate, range: range.clone() }),
            _ => None,
        }
    }
}

pub enum NodeKind {
    Module(ScopeId),
    /// A struct or a union.
    Type,
    Enum(ScopeId),
    /// A type alias, with the types named on its right-hand side.
    Alias(Vec<NamedType>),
    Trait,
    Function,
    /// A `const` or a `static`.
    Value,
    Impl(Impl),
    Member(Member),
    /// A predicate `Type: Traits` in the `where` clause of an impl.
    Bound(Bound),
    /// A `macro_rules` definition.
    Macro(MacroId),
    ProcMacro,
    /// A macro call among items, or one entry of its argument list. A statement macro inside an
    /// expansion and an item that syn cannot parse have this kind too.
    Call,
    /// One name or glob that a `use` imports.
    Import(ImportId),
    ExternCrate(ExternCrate),
    /// An `extern` block, with the library that it always links, if there is one.
    Foreign(Option<String>),
    /// A whole `use` item, or one braced list inside it.
    UseTree,
    /// A *facet* is one way to reach its parent node, and has no text of its own. An import has a
    /// facet for each namespace, so that using it as a type does not keep a function of the same
    /// name. A macro has a facet for calls by textual scope, and one for calls by path if exported.
    Facet,
}

/// The header of an impl: the `Trait for Type` part.
pub struct Impl {
    pub of_trait: Option<NamedType>,
    /// The types named in the self type: two for `(A, B)`, and none for a type parameter.
    pub self_type: Vec<NamedType>,
}

/// A predicate `Type: Traits` in the `where` clause of an impl.
pub struct Bound {
    /// The types named before the colon.
    pub subject: Vec<NamedType>,
    pub traits: Vec<NamedType>,
}

/// A type or trait that a declaration names by a path, such as `Grid<Cell>`.
pub struct NamedType {
    /// The scope in which to resolve the path.
    pub scope: ScopeId,
    pub path: Path,
    /// The types named in its generic arguments.
    pub arguments: Vec<NamedType>,
}

/// An item in an impl or a trait.
pub struct Member {
    /// The impl or trait that contains the member.
    pub of: NodeId,
    pub shape: Shape,
}

/// The kind of a member, which limits the ways in which code can refer to it.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// A function that takes `self`, with the number of its other parameters. The number is `None`
    /// if a `cfg` may remove a parameter.
    Method(Option<usize>),
    /// A constant, or a function with no `self`.
    Static,
    /// An associated type. With an empty name, it stands for whatever an unexpanded macro defines.
    Type,
}

/// The details of an `extern crate` item that linking needs in order to rewrite it.
pub struct ExternCrate {
    pub target: Extern,
    /// The text `extern crate name`, without attributes, visibility or `as`.
    pub words: Option<Site>,
    pub is_renamed: bool,
    /// The item's `#[macro_use]` attribute, if it has one.
    pub macro_use: Option<Site>,
}

/// A region that binds names: a module, an enum, or a block that has items or macro calls.
pub struct Scope {
    pub krate: CrateId,
    pub parent: Option<ScopeId>,
    /// The innermost enclosing module, or the scope itself if it is a module.
    pub module: ScopeId,
    /// The module or enum itself, or the item that contains the block.
    pub node: NodeId,
    /// The closing brace, if the scope is a module other than a crate's root.
    pub end: Option<Span>,
    /// The names that are defined or imported here. A name can have several bindings, in different
    /// namespaces or under different `cfg`s.
    pub bindings: FxHashMap<String, Vec<Binding>>,
    pub globs: Vec<ImportId>,
    /// Whether the scope has a macro call that could not be expanded, and so may bind more names.
    pub is_incomplete: bool,
}

/// One meaning that a scope gives to a name.
#[derive(Clone)]
pub struct Binding {
    pub target: Referent,
    pub visibility: Visibility,
    /// Whether the binding may be absent at the judge, as under an open `cfg`. If so, it cannot be
    /// relied on to shadow other bindings.
    pub is_conditional: bool,
}

/// What a binding refers to directly, before any import is followed.
#[derive(Clone)]
pub enum Referent {
    Def(Namespace, Def),
    /// A `#[macro_export]` macro, which is bound in the root module of its crate.
    Export(MacroId),
    Import(ImportId),
}

/// A definition that a path can resolve to.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub enum Def {
    Node(NodeId),
    /// A variant of the given enum. Variants have no nodes of their own.
    Variant(NodeId),
    /// An item of a crate that is not indexed, such as std. The string is the item's original name,
    /// whatever it was renamed to on import.
    Outside(String),
}

impl Def {
    /// Returns the node that must be kept for this definition to exist, if it is in a bundled
    /// crate.
    pub fn node(&self) -> Option<NodeId> {
        match self {
            Def::Node(node) | Def::Variant(node) => Some(*node),
            Def::Outside(_) => None,
        }
    }
}

/// Rust's namespaces. One name can mean a different item in each.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Namespace {
    Type,
    Value,
    Macro,
}

impl Namespace {
    pub const ALL: [Namespace; 3] = [Namespace::Type, Namespace::Value, Namespace::Macro];
}

#[derive(Clone, Copy, PartialEq)]
pub enum Visibility {
    Public,
    /// Visible only in this module and the scopes inside it.
    Within(ScopeId),
}

/// A path as it is spelled, without its generic arguments.
#[derive(Clone)]
pub struct Path {
    pub start: Start,
    pub segments: Vec<String>,
    /// The span of the first segment.
    pub span: Span,
}

/// Where the first segment of a path is looked up.
#[derive(Clone)]
pub enum Start {
    /// In the scope where the path is written.
    Here,
    /// Among the crates, since the path has a leading `::`. The span is that of the first colon.
    Global(Span),
    /// The path is the name in an `extern crate`. It means the given crate, and needs no lookup.
    Extern(Extern),
}

/// One name or glob that a `use` or an `extern crate` brings into a scope.
pub struct Import {
    pub scope: ScopeId,
    pub node: NodeId,
    pub path: Path,
    pub form: Form,
    pub visibility: Visibility,
    /// The `macro_rules` macros that are in textual scope at the import.
    pub textual: Option<MacroScopeId>,
    /// What the path resolves to, as far as that has been worked out.
    pub state: RefCell<ImportState>,
}

/// Whether an import is a glob, as in `use a::*`, or imports a single name.
pub enum Form {
    Glob,
    Named {
        /// The import's facet for each namespace from which it may import.
        facets: Vec<(Namespace, NodeId)>,
        /// False only for a plain `use name;`, where the whole path is also the name that is bound.
        is_renamed: bool,
    },
}

/// A `macro_rules` definition.
pub struct Macro {
    pub node: NodeId,
    pub rules: Rc<Rules>,
    pub body: TokenStream,
    /// The facet that a call passes through if it finds the macro by textual scope, that is, by
    /// coming after the definition.
    pub textual: NodeId,
    pub export: Option<Export>,
    /// Whether the macro may be absent at the judge, and so may not shadow an earlier macro.
    pub is_conditional: bool,
}

/// The details of a macro that has `#[macro_export]`.
pub struct Export {
    /// The facet that calls and imports pass through if they find the macro by its path.
    pub facet: NodeId,
    /// The text `macro_export` inside the attribute.
    pub attribute: Option<Site>,
    /// The `cfg` predicate under which the macro exists.
    pub condition: Option<Rc<str>>,
}

/// One entry in the textual scope of `macro_rules` macros. Following `parent` from an entry visits
/// every macro that is visible at that point, the latest definition first.
pub struct MacroScope {
    pub parent: Option<MacroScopeId>,
    /// The macro that is defined here, or `None` if the entry marks a macro call. Once the call is
    /// expanded, `parent` is changed to lead through the macros that the call defined.
    pub definition: Option<MacroId>,
}

/// Something that the code of `node` refers to.
pub struct Use {
    pub node: NodeId,
    /// The scope in which the name is to be resolved.
    pub scope: ScopeId,
    pub part: Part,
    /// The open `cfg`s around the use, joined into one predicate.
    pub condition: Option<Rc<str>>,
    pub what: Used,
}

/// The part of an item in which a use appears. Shaking by types may remove a body and keep the
/// rest.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    /// Anywhere but in a function's body.
    Header,
    Body,
}

/// The facts about a function or method that shaking by types needs.
pub struct Function {
    /// The body with its braces. It is `None` if there is no body, or if a macro made the function.
    pub body: Option<Site>,
    /// Whether it has type or const parameters, counting `impl Trait`, those of its impl, and the
    /// `Self` of its trait.
    pub is_generic: bool,
    pub is_const: bool,
    /// Whether the return type may depend on the body: the function is `async`, or its return type
    /// has `impl` or a `!`, which may be a macro call.
    pub is_opaque: bool,
}

/// The kinds of thing that code can refer to.
pub enum Used {
    Path(Path, Namespace),
    /// The path of a macro call, and the macros that are in textual scope there.
    Macro(Path, Option<MacroScopeId>),
    /// A name in a pattern or a path in a generic argument. Either may mean a constant.
    Pattern(Path),
    /// The name of a method or another associated item.
    Member(String, Access),
    /// A macro call that is a statement inside an expansion. It has a node because the same text
    /// could be an item in another expansion of the enclosing macro.
    Statement(NodeId),
    /// An identifier in unparsed tokens, which a macro may join with others into any path.
    Word(String),
    /// Something through which std may call a trait, such as an operator or the format `{:x}`.
    Cue(Cue<'static>),
}

/// How code reaches a member, which narrows down the members that it can be.
#[derive(Clone, Copy)]
pub enum Access {
    /// A method call `.name(…)` with this many arguments.
    Method(usize),
    /// `Self::name`, written in the given impl.
    OnSelf(NodeId),
    /// `T::name` for a type parameter, or `<T as Trait>::name`. Only a trait can supply the member.
    OnParameter,
    /// Any member of that name may be meant.
    Unknown,
}

impl Index {
    /// Returns `node` and the nodes that contain it, innermost first.
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// Returns `scope` and the scopes that contain it, up to the crate's root module.
    pub fn enclosing(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> + '_ {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    /// Returns the module that `super` means in `scope`.
    pub fn parent_module(&self, scope: ScopeId) -> Option<ScopeId> {
        Some(self.scopes[self.scopes[self.scopes[scope].module].parent?].module)
    }

    pub fn root_node(&self, krate: CrateId) -> Option<NodeId> {
        Some(self.scopes[self.crates[krate].root?].node)
    }

    /// Returns the `macro_rules` macro that `def` is, or `None` for any other definition.
    pub fn macro_of(&self, def: &Def) -> Option<MacroId> {
        match def {
            Def::Node(node) => match self.nodes[*node].kind {
                NodeKind::Macro(id) => Some(id),
                _ => None,
            },
            _ => None,
        }
    }
}
