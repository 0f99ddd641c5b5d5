//! Describes the macro calls that the index reports to `front/expand/`, which replaces them in the
//! crates' text.

use std::cell::RefCell;
use std::rc::Rc;

use proc_macro2::TokenStream;

use super::layout::Site;
use super::model::NodeId;

/// The kind of syntax that a macro call must expand to.
#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    Item,
    /// Members of the given impl or trait.
    Member(NodeId),
    ForeignItem,
    Statement,
    Expression,
    Type,
    Pattern,
}

/// A macro call that is written in a crate's text, as opposed to one that another macro made.
pub struct SourceCall {
    pub site: Site,
    pub position: Position,
    /// The result of one step of expansion. There are several if `cfg`s that only the judge decides
    /// choose among several definitions of the macro.
    pub outputs: RefCell<Vec<Output>>,
    /// How many more tokens the call may produce, nested calls included.
    pub budget: RefCell<usize>,
}

/// The result of expanding a call by one step.
pub enum Output {
    Tokens(TokenStream),
    /// The arguments of a `cfg_if!`. They are turned into items only if `Output::tokens` is called.
    CfgIf(TokenStream),
}

/// A `cfg` flag, such as `feature = "x"`, that is tested in a macro's output. Its value is that of
/// the calling crate, so it can differ from call to call.
pub struct MacroFlag {
    /// Where the flag is written, or `None` if the macro put it together from pieces.
    pub site: Option<Site>,
    pub is_on: bool,
    pub call: Rc<SourceCall>,
}

/// One use of a procedural macro.
pub struct ProcCall {
    /// The macro, which is a node of kind `ProcMacro`.
    pub target: NodeId,
    pub site: ProcSite,
}

/// Where a procedural macro is used: in a function-like call, as an attribute, or in a `derive`.
#[derive(Clone)]
pub enum ProcSite {
    Call { call: Site, position: Position },
    Attribute { item: Site, attribute: Site },
    Derive { item: Site, path: Site },
}

impl ProcSite {
    /// Returns the text that the macro's output replaces or, for a derive, follows.
    pub fn whole(&self) -> &Site {
        match self {
            ProcSite::Call { call, .. } => call,
            ProcSite::Attribute { item, .. } | ProcSite::Derive { item, .. } => item,
        }
    }
}
