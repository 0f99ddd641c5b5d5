//! A model of just enough of Rust's name rules to generate only programs that compile.
//!
//! Names come from small pools, so that they clash. Each item has its own number, so a bundle that
//! resolves a name to the wrong item prints something else.

use std::collections::{BTreeMap, BTreeSet};

pub type DefId = usize;

/// The kind of an item.
#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Function,
    Constant,
    Struct,
    Trait,
}

impl Sort {
    pub const ALL: [Sort; 4] = [Sort::Constant, Sort::Trait, Sort::Struct, Sort::Function];

    pub fn names(self) -> &'static [&'static str] {
        match self {
            Sort::Function => &["f", "g", "h", "size"],
            Sort::Constant => &["K", "L", "M"],
            Sort::Struct => &["A", "B", "C"],
            Sort::Trait => &["Ta", "Tb", "Tc"],
        }
    }
}

pub const METHODS: [&str; 3] = ["one", "two", "size"];

/// An item's visibility.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub enum Reach {
    Module,
    Crate,
    Everywhere,
}

impl Reach {
    pub fn keyword(self) -> &'static str {
        ["", "pub(crate) ", "pub "][self as usize]
    }
}

/// An item that has been generated.
#[derive(Clone)]
pub struct Def {
    pub sort: Sort,
    pub krate: usize,
    /// A trait's methods, or a struct's inherent ones.
    pub methods: BTreeMap<&'static str, Reach>,
    /// The methods of a trait that have no default.
    pub required: Vec<&'static str>,
    /// For a trait, the structs that implement it. `None` stands for `u64`.
    pub implementors: BTreeSet<Option<DefId>>,
    /// For a struct, expressions that use its impls of std's traits, with `@` for a value of it.
    pub uses: Vec<&'static str>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Binding {
    /// The item that the name means. It is `None` if two globs disagree, or if the item is not
    /// written yet.
    pub def: Option<DefId>,
    pub reach: Reach,
}

#[derive(Clone, Default)]
pub struct Module {
    pub krate: usize,
    pub path: Vec<String>,
    pub names: BTreeMap<&'static str, Binding>,
    /// The traits that are in scope without a name.
    pub unnamed: BTreeSet<DefId>,
    /// The traits that a glob may bring into scope.
    pub maybe_in_scope: BTreeSet<DefId>,
    /// The macros that an expression here can call with no path.
    pub macros: BTreeSet<&'static str>,
}

impl Module {
    /// Returns the least visibility that an item of `other` needs to be visible from this module.
    pub fn distance(&self, other: &Module) -> Reach {
        match self.krate == other.krate {
            true if self.path.starts_with(&other.path) => Reach::Module,
            true => Reach::Crate,
            false => Reach::Everywhere,
        }
    }

    pub fn sees(&self, other: &Module) -> Vec<(&'static str, Binding)> {
        let visible = other.names.iter().filter(|(_, it)| it.reach >= self.distance(other));
        visible.map(|(name, binding)| (*name, *binding)).collect()
    }

    pub fn has_in_scope(&self, def: DefId) -> bool {
        self.unnamed.contains(&def) || self.names.values().any(|it| it.def == Some(def))
    }
}
