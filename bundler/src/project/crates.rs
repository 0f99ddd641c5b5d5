//! The crates of one build: the value that passes from stage to stage.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use cargo_metadata::Package;

use crate::base::edition::Edition;
use crate::syntax::cfg::Flags;
use crate::syntax::source::Source;

pub use crate::base::ids::{CrateId, PerCrate, SOLUTION};

pub type Crates = PerCrate<Crate>;

#[derive(Clone)]
pub struct Crate {
    /// The name that it has for itself, with underscores.
    pub name: String,
    pub package: Rc<Package>,
    pub role: Role,
    pub edition: Edition,
    pub root_file: PathBuf,
    pub flags: Flags,
    /// What Cargo and the build script give to `env!`.
    pub env: BTreeMap<String, String>,
    pub dependencies: Vec<Dependency>,
    /// The whole crate with its modules inlined. It is empty until the crate is read.
    pub source: Source,
    pub is_read: bool,
    /// The procedural macros that it defines, once it is loaded.
    pub macros: Vec<ProcMacro>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Solution,
    /// A library that the user has on disk.
    Own,
    /// A library from a registry or from git.
    ThirdParty,
    /// Runs while bundling, and never enters the bundle.
    ProcMacro,
    /// The judge has it, so it stays out.
    Provided,
    /// No code names it, so it stays out. Only a finished `Program` has such crates.
    Unnamed,
}

#[derive(Clone)]
pub struct Dependency {
    /// The name that the dependent's code uses.
    pub name: String,
    pub target: CrateId,
    /// A `cfg` predicate, if only some platforms have it.
    pub platform: Option<String>,
}

#[derive(Clone)]
pub struct ProcMacro {
    /// What users call it.
    pub name: String,
    pub function: String,
    pub is_attribute: bool,
    /// The `cfg` attributes that the function is under.
    pub conditions: String,
    /// The attributes that a derive lets its input have.
    pub helpers: Vec<String>,
}

/// Whether a package comes from a registry, and not from git or a path.
pub fn is_published(package: &Package) -> bool {
    package.source.as_ref().is_some_and(|source| !source.repr.starts_with("git+"))
}

impl Crate {
    pub fn is_library(&self) -> bool {
        matches!(self.role, Role::Own | Role::ThirdParty)
    }

    pub fn is_bundled(&self) -> bool {
        self.is_read && (self.is_library() || self.role == Role::Solution)
    }

    pub fn dependency(&self, name: &str) -> Option<&Dependency> {
        self.dependencies.iter().find(|dependency| dependency.name == name)
    }
}
