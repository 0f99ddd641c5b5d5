//! Macro calls that the index hands to the `expand` stage.

use std::cell::RefCell;
use std::rc::Rc;

use proc_macro2::TokenStream;

use super::layout::Site;
use super::model::NodeId;

/// What a macro call stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    Item,
    /// In this impl or trait.
    Member(NodeId),
    ForeignItem,
    Statement,
    Expression,
    Type,
    Pattern,
}

/// A call that is written in a crate, and not made by another macro.
pub struct SourceCall {
    pub site: Site,
    pub position: Position,
    /// One step of expansion, by each definition that it may reach.
    pub outputs: RefCell<Vec<Output>>,
    /// How many more tokens its expansion may make.
    pub budget: RefCell<usize>,
}

pub enum Output {
    Tokens(TokenStream),
    /// The arguments of a `cfg_if!`, which is expanded only if it has to be.
    CfgIf(TokenStream),
}

/// A `cfg` flag in an expansion, where it means what it does in the caller's crate.
pub struct MacroFlag {
    /// `None` if the macro put it together from pieces.
    pub site: Option<Site>,
    pub is_on: bool,
    pub call: Rc<SourceCall>,
}

pub struct ProcCall {
    /// A node of kind `ProcMacro`.
    pub target: NodeId,
    pub site: ProcSite,
}

#[derive(Clone)]
pub enum ProcSite {
    Call { call: Site, position: Position },
    Attribute { item: Site, attribute: Site },
    Derive { item: Site, path: Site },
}

impl ProcSite {
    /// The text that the macro's output replaces or follows.
    pub fn whole(&self) -> &Site {
        match self {
            ProcSite::Call { call, .. } => call,
            ProcSite::Attribute { item, .. } | ProcSite::Derive { item, .. } => item,
        }
    }
}
