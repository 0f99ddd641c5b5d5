//! Just enough of Rust's rules to write only programs that compile. Names come from small pools so
//! that they clash, and each item has its own number, so a wrong choice changes the output.

use std::collections::{BTreeMap, BTreeSet};

pub type DefId = usize;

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

#[derive(Clone)]
pub struct Def {
    pub sort: Sort,
    pub krate: usize,
    /// A trait's methods, or a struct's inherent ones.
    pub methods: BTreeMap<&'static str, Reach>,
    /// The methods of a trait that have no default.
    pub required: Vec<&'static str>,
    /// For a trait, the structs that have it; `None` stands for `u64`.
    pub implementors: BTreeSet<Option<DefId>>,
    /// For a struct, expressions that use its impls of std's traits, with `@` for a value of it.
    pub uses: Vec<&'static str>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Binding {
    /// `None` if two globs disagree, or the item is not written yet.
    pub def: Option<DefId>,
    pub reach: Reach,
}

#[derive(Clone, Default)]
pub struct Module {
    pub krate: usize,
    pub path: Vec<String>,
    pub names: BTreeMap<&'static str, Binding>,
    /// Traits that are in scope with no name.
    pub unnamed: BTreeSet<DefId>,
    /// Traits that a glob may bring.
    pub maybe_in_scope: BTreeSet<DefId>,
    /// The macros that an expression here can call with no path.
    pub macros: BTreeSet<&'static str>,
}

impl Module {
    /// How far a name of `other` must reach to be seen from here.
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
