//! The state of the walk over the syntax tree. A queued macro call keeps a copy, so that its
//! expansion can later be walked as if it stood in the call's place.

use std::rc::Rc;

use super::call_sites::SourceCall;
use super::model::{MacroScopeId, NodeId, Part, ScopeId};
use crate::project::crates::{CrateId, SOLUTION};

#[derive(Clone)]
pub struct Context {
    pub krate: CrateId,
    pub scope: ScopeId,
    /// The node to which uses and child nodes are added.
    pub node: NodeId,
    /// The `macro_rules` macros that are in textual scope.
    pub textual: Option<MacroScopeId>,
    pub type_parameters: NameList,
    /// The local variables that certainly shadow any item of the same name.
    pub locals: NameList,
    /// The impl that gives `Self` its meaning.
    pub in_impl: Option<NodeId>,
    /// The enclosing `cfg`s that only the judge's compiler can decide, joined into one predicate.
    pub condition: Option<Rc<str>>,
    /// Whether a name bound here may be absent from its scope at the judge, as when one of the
    /// `cfg`s in `condition` is inside the current scope.
    pub is_conditional: bool,
    /// The macro expansion that made this code, or `None` if the code is compiled as written.
    pub expansion: Option<Expansion>,
    /// The outermost enclosing macro call. Unlike `expansion`, it is also set inside a module whose
    /// body the macro passed on unchanged.
    pub outer_call: Option<Rc<SourceCall>>,
    /// Whether the code is in the solution's root file, which is not shaken.
    pub is_fixed: bool,
    /// Whether the code is in a trait, or in an item with generic parameters other than lifetimes.
    pub is_generic: bool,
    pub part: Part,
    /// Whether the code is in an attribute's value, such as docs, or in the arguments of a macro
    /// that panics.
    pub is_in_message: bool,
    /// Whether the code is an argument of a macro such as `include!` or `env!`. That argument must
    /// become a plain string before the bundler can read the file or variable.
    pub is_in_include_argument: bool,
}

/// Tells which macro call made the code that is being walked.
#[derive(Clone)]
pub struct Expansion {
    /// The call in the crate's text from which the expansion started.
    pub call: Rc<SourceCall>,
    /// The number of nested calls between `call` and this code. It is 0 in the direct output.
    pub depth: usize,
}

impl Context {
    /// Returns the context at the start of a module.
    pub fn new(krate: CrateId, scope: ScopeId, node: NodeId) -> Context {
        Context {
            krate,
            scope,
            node,
            textual: None,
            type_parameters: NameList::default(),
            locals: NameList::default(),
            in_impl: None,
            condition: None,
            is_conditional: false,
            expansion: None,
            outer_call: None,
            is_fixed: krate == SOLUTION,
            is_generic: false,
            part: Part::Header,
            is_in_message: false,
            is_in_include_argument: false,
        }
    }

    /// Returns whether this code is compiled just as it is written, and was not made by a macro.
    pub fn is_written(&self) -> bool {
        self.expansion.is_none()
    }

    /// Adds a `cfg` predicate to the condition under which the current code is compiled.
    pub fn require(&mut self, predicate: &str) {
        let both = self.condition.as_ref().map(|outer| format!("all({outer}, {predicate})"));
        self.condition = Some(both.as_deref().unwrap_or(predicate).into());
        self.is_conditional = true;
    }
}

/// A list of names. It is a shared linked list, so that copying a context is cheap.
#[derive(Clone, Default)]
pub struct NameList(Option<Rc<(String, NameList)>>);

impl NameList {
    pub fn push(&mut self, name: String) {
        *self = NameList(Some(Rc::new((name, self.clone()))));
    }

    pub fn contains(&self, name: &str) -> bool {
        std::iter::successors(self.0.as_deref(), |(_, rest)| rest.0.as_deref())
            .any(|(it, _)| it == name)
    }
}
