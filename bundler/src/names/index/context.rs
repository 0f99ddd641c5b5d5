//! Where the walk is. A macro call keeps a copy until it can be expanded.

use std::rc::Rc;

use super::model::{LinkId, NodeId, Part, ScopeId};
use super::pending::SourceCall;
use crate::project::crates::{CrateId, SOLUTION};

#[derive(Clone)]
pub struct Context {
    pub krate: CrateId,
    pub scope: ScopeId,
    /// The node whose code this is.
    pub node: NodeId,
    pub textual: Option<LinkId>,
    pub type_parameters: Names,
    pub locals: Names,
    pub in_impl: Option<NodeId>,
    /// All the `cfg`s around that are left to the judge, as one predicate.
    pub condition: Option<Rc<str>>,
    /// Whether one of them is inside the current scope.
    pub is_conditional: bool,
    pub expansion: Option<Expansion>,
    /// The outermost call around, even if it passes this code on as written.
    pub outer_call: Option<Rc<SourceCall>>,
    /// In the solution's root file.
    pub is_fixed: bool,
    /// In an item with parameters other than lifetimes.
    pub is_generic: bool,
    pub part: Part,
    /// In docs or a panic message.
    pub is_in_message: bool,
    /// In the argument of `include!` or its kin, which has to be a plain string before the bundle is made.
    pub is_read_early: bool,
}

#[derive(Clone)]
pub struct Expansion {
    pub call: Rc<SourceCall>,
    pub depth: usize,
}

impl Context {
    /// At the top of a module.
    pub fn new(krate: CrateId, scope: ScopeId, node: NodeId) -> Context {
        Context {
            krate,
            scope,
            node,
            textual: None,
            type_parameters: Names::default(),
            locals: Names::default(),
            in_impl: None,
            condition: None,
            is_conditional: false,
            expansion: None,
            outer_call: None,
            is_fixed: krate == SOLUTION,
            is_generic: false,
            part: Part::Header,
            is_in_message: false,
            is_read_early: false,
        }
    }

    /// Whether this code stands in the crate's text just as it is compiled.
    pub fn is_written(&self) -> bool {
        self.expansion.is_none()
    }

    pub fn require(&mut self, predicate: &str) {
        let both = self.condition.as_ref().map(|outer| format!("all({outer}, {predicate})"));
        self.condition = Some(both.as_deref().unwrap_or(predicate).into());
        self.is_conditional = true;
    }
}

/// A list that is cheap to copy and to extend.
#[derive(Clone, Default)]
pub struct Names(Option<Rc<(String, Names)>>);

impl Names {
    pub fn push(&mut self, name: String) {
        *self = Names(Some(Rc::new((name, self.clone()))));
    }

    pub fn contains(&self, name: &str) -> bool {
        std::iter::successors(self.0.as_deref(), |(_, rest)| rest.0.as_deref())
            .any(|(it, _)| it == name)
    }
}
