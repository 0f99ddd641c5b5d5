//! What the index holds.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use index_vec::IndexVec;
use proc_macro2::{Span, TokenStream};
use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::{Layout, Site};
use super::pending::{MacroFlag, ProcCall, SourceCall};
use crate::base::ids::id_type;
use crate::names::resolve::{GlobTables, ImportState};
use crate::names::std_names::Cue;
use crate::project::crates::{CrateId, PerCrate};
use crate::syntax::macro_rules::Rules;

id_type! { pub struct NodeId }
id_type! { pub struct ScopeId }
id_type! { pub struct ImportId }
id_type! { pub struct MacroId }
id_type! { pub struct LinkId }

#[derive(Default)]
pub struct Index {
    pub layout: Layout,
    pub crates: PerCrate<CrateNames>,
    pub nodes: IndexVec<NodeId, Node>,
    pub scopes: IndexVec<ScopeId, Scope>,
    pub imports: IndexVec<ImportId, Import>,
    pub macros: IndexVec<MacroId, Macro>,
    pub links: IndexVec<LinkId, Link>,
    pub uses: Vec<Use>,
    pub signatures: FxHashMap<NodeId, Function>,
    /// The items with a `cfg` in their code, a `cfg!` or an `option_env!` that is left to the judge.
    pub undecided: Vec<NodeId>,
    /// Each trait that follows a `dyn`, with the item that it is in.
    pub objects: Vec<(NodeId, Named)>,
    /// The calls among a library's items that could be written out.
    pub item_calls: Vec<Rc<SourceCall>>,
    /// Every name that any scope binds. Most lookups end here.
    pub bound: FxHashSet<String>,
    /// Names that may mean a constant, and not a new variable, in a pattern.
    pub constants: FxHashSet<String>,
    /// How many free functions have each name.
    pub functions: FxHashMap<String, usize>,
    /// Code whose `cfg` is false.
    pub switched_off: Vec<Site>,
    /// Calls whose expansion holds something that the bundle cannot leave to the judge's compiler.
    pub to_unfold: Vec<Rc<SourceCall>>,
    pub proc_calls: Vec<ProcCall>,
    pub macro_flags: Vec<MacroFlag>,
    /// Each `crate` that a macro passes to `stringify!`.
    pub stringified: Vec<(NodeId, Site)>,
    /// What each `macro_rules` call in your own crates expands to, at every depth.
    pub own_expansions: Vec<(Rc<SourceCall>, TokenStream)>,
    /// The braces of each `match` that has a pattern such as `60..`, and no arm for anything.
    pub open_ended_matches: Vec<(NodeId, Site)>,
    /// The `..` of each pattern such as `0..60`.
    pub exclusive_ranges: Vec<(NodeId, Site)>,
    /// Each `include!` or `env!` that loading could not replace.
    pub unread: Vec<(NodeId, Site)>,
    /// The macros that a node calls in a way that could not be expanded.
    pub unexpanded: Vec<(NodeId, MacroId)>,
    pub has_provided_crates: bool,
    /// Counts passes over the imports; see `resolve::imports`.
    pub round: Cell<usize>,
    pub is_changed: Cell<bool>,
    pub glob_tables: RefCell<GlobTables>,
}

/// The names that work in every module of a crate.
#[derive(Default)]
pub struct CrateNames {
    /// `None` for a crate that is not read.
    pub root: Option<ScopeId>,
    pub externs: FxHashMap<String, Extern>,
    pub macro_use: Vec<MacroUse>,
    pub is_proc_macro: bool,
}

#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub enum Extern {
    Crate(CrateId),
    /// `std`, `alloc` and the others that come with the compiler.
    Sysroot(String),
}

pub struct MacroUse {
    pub krate: CrateId,
    /// The list in `#[macro_use(a, b)]`.
    pub only: Option<Vec<String>>,
}

/// Something that is live or dead.
pub struct Node {
    pub krate: CrateId,
    pub parent: Option<NodeId>,
    pub name: String,
    pub span: Span,
    pub kind: NodeKind,
    pub extent: Extent,
    /// The `cfg`s around it that are left to the judge, as one predicate.
    pub condition: Option<Rc<str>>,
    /// It is in the solution's root file, which is not shaken.
    pub is_fixed: bool,
    /// It acts without being named.
    pub is_root: bool,
}

/// The text to delete if a node is dead.
#[derive(Clone)]
pub enum Extent {
    Written(Range<usize>),
    /// An item in a macro's body, which all the expansions share.
    Template(Site),
    /// None of its own: it stays as long as its parent does.
    Tied,
}

impl Node {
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
    Alias(Vec<Named>),
    Trait,
    Function,
    Value,
    Impl(Impl),
    Member(Member),
    /// A `Type: Traits` in the `where` of an impl.
    Bound(Bound),
    Macro(MacroId),
    ProcMacro,
    /// A macro call among items.
    Call,
    Import(ImportId),
    ExternCrate(ExternCrate),
    /// An `extern` block, with the library that it links.
    Foreign(Option<String>),
    /// A `use`, or a pair of braces in one.
    UseTree,
    /// One way to reach its parent, with no text of its own: an import in one namespace, or a macro
    /// by path or by textual scope.
    Facet,
}

pub struct Impl {
    pub of_trait: Option<Named>,
    pub self_type: Vec<Named>,
}

pub struct Bound {
    pub subject: Vec<Named>,
    pub traits: Vec<Named>,
}

/// A type or trait that is written out in a header, with those in its arguments.
pub struct Named {
    pub scope: ScopeId,
    pub path: Path,
    pub arguments: Vec<Named>,
}

/// An item in an impl or a trait.
pub struct Member {
    pub of: NodeId,
    pub shape: Shape,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// Takes `self`, and this many more arguments if that is certain.
    Method(Option<usize>),
    /// A constant, or a function with no `self`.
    Static,
    Type,
}

pub struct ExternCrate {
    pub target: Extern,
    /// The words `extern crate name`.
    pub words: Option<Site>,
    pub is_renamed: bool,
    pub macro_use: Option<Site>,
}

pub struct Scope {
    pub krate: CrateId,
    pub parent: Option<ScopeId>,
    /// The module that it is, or is in.
    pub module: ScopeId,
    pub node: NodeId,
    /// A module's closing brace.
    pub end: Option<Span>,
    pub bindings: FxHashMap<String, Vec<Binding>>,
    pub globs: Vec<ImportId>,
    /// A call that could not be expanded may define more.
    pub is_incomplete: bool,
}

#[derive(Clone)]
pub struct Binding {
    pub target: Referent,
    pub visibility: Visibility,
    /// It is under a `cfg` that is left to the judge, so it may not hide other bindings.
    pub is_conditional: bool,
}

#[derive(Clone)]
pub enum Referent {
    Def(Namespace, Def),
    Export(MacroId),
    Import(ImportId),
}

#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub enum Def {
    Node(NodeId),
    /// A variant of this enum.
    Variant(NodeId),
    /// Something in a crate that is not read, such as std, by its own name.
    Outside(String),
}

impl Def {
    /// The node that has to stay for it.
    pub fn node(&self) -> Option<NodeId> {
        match self {
            Def::Node(node) | Def::Variant(node) => Some(*node),
            Def::Outside(_) => None,
        }
    }
}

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
    Within(ScopeId),
}

#[derive(Clone)]
pub struct Path {
    pub start: Start,
    pub segments: Vec<String>,
    /// The first segment.
    pub span: Span,
}

#[derive(Clone)]
pub enum Start {
    Here,
    /// A leading `::`.
    Global(Span),
    /// The path of an `extern crate`.
    Extern(Extern),
}

pub struct Import {
    pub scope: ScopeId,
    pub node: NodeId,
    pub path: Path,
    pub form: Form,
    pub visibility: Visibility,
    pub textual: Option<LinkId>,
    pub state: RefCell<ImportState>,
}

pub enum Form {
    Glob,
    /// The facet for each namespace that it may import from.
    Named {
        facets: Vec<(Namespace, NodeId)>,
        is_renamed: bool,
    },
}

pub struct Macro {
    pub node: NodeId,
    pub rules: Rc<Rules>,
    pub body: TokenStream,
    /// The facet for calls that find it by textual scope.
    pub textual: NodeId,
    pub export: Option<Export>,
    pub is_conditional: bool,
}

pub struct Export {
    /// The facet for calls and imports that find it by path.
    pub facet: NodeId,
    pub attribute: Option<Site>,
    /// The `cfg` predicate under which the macro exists.
    pub condition: Option<Rc<str>>,
}

/// Textual macro scope, as a chain from the latest definition back.
pub struct Link {
    pub parent: Option<LinkId>,
    /// `None` is the place of a call. Once that is expanded, `parent` leads through what it defined.
    pub definition: Option<MacroId>,
}

/// Something that the code of `node` refers to.
pub struct Use {
    pub node: NodeId,
    pub scope: ScopeId,
    pub part: Part,
    /// As for a node.
    pub condition: Option<Rc<str>>,
    pub what: Used,
}

/// A part of an item.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    /// All that is not a function's body.
    Header,
    Body,
}

/// A function or a method.
pub struct Function {
    /// `None` if it has none, or if a macro made it.
    pub body: Option<Site>,
    pub is_generic: bool,
    pub is_const: bool,
    /// Whether only its body may tell the type of its result.
    pub is_opaque: bool,
}

pub enum Used {
    Path(Path, Namespace),
    Macro(Path, Option<LinkId>),
    /// A lone name in a pattern.
    Pattern(Path),
    Member(String, Access),
    /// A statement, which could have been an item in another expansion of the same macro.
    Statement(NodeId),
    /// A word in tokens that may be put together into any path.
    Word(String),
    /// An operator, or a format such as `:x`.
    Cue(Cue<'static>),
}

/// How code reaches a member, which narrows down the members that it can be.
#[derive(Clone, Copy)]
pub enum Access {
    /// `.name(…)` with this many arguments.
    Method(usize),
    /// `Self::name` in this impl.
    OnSelf(NodeId),
    /// `T::name`, which only a trait can supply.
    OnParameter,
    Unknown,
}

impl Index {
    /// The node and those around it, innermost first.
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// The scope and those around it, up to the crate's root.
    pub fn enclosing(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> + '_ {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    pub fn parent_module(&self, scope: ScopeId) -> Option<ScopeId> {
        Some(self.scopes[self.scopes[self.scopes[scope].module].parent?].module)
    }

    pub fn root_node(&self, krate: CrateId) -> Option<NodeId> {
        Some(self.scopes[self.crates[krate].root?].node)
    }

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
