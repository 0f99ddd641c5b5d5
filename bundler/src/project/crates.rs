//! Defines `Crates`, the list of the crates in one build, which is passed from stage to stage.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};
use std::path::PathBuf;
use std::rc::Rc;

use cargo_metadata::Package;
use serde::{Deserialize, Serialize};

use crate::base::edition::Edition;
use crate::base::error::{Error, Result};
use crate::base::text::Text;
use crate::syntax::cfg::Flags;
use crate::syntax::source::Source;

pub use crate::base::ids::{CrateId, PerCrate, SOLUTION};

pub type Crates = PerCrate<Crate>;

/// One crate of the program: what Cargo says about it and, once it is read, its source.
#[derive(Clone)]
pub struct Crate {
    /// The crate's own name, with underscores. A dependent may use another name for it.
    pub name: String,
    pub package: Rc<Package>,
    pub role: Role,
    pub edition: Edition,
    pub root_file: PathBuf,
    /// The `cfg` flags that are known for the crate, such as its features.
    pub flags: Flags,
    /// The variables that Cargo and the build script set, which `env!` can read.
    pub env: BTreeMap<String, String>,
    pub dependencies: Vec<Dependency>,
    /// The text of the whole crate, with its modules inlined. It is empty until the crate is read.
    pub source: Source,
    pub is_read: bool,
    /// The procedural macros that the crate defines. The list is empty until the crate is loaded.
    pub macros: Vec<ProcMacro>,
}

/// The part that a crate plays, which decides whether its code goes into the bundle.
#[derive(Clone, Copy, Debug, Hash, PartialEq)]
pub enum Role {
    /// The binary or example that is being bundled.
    Solution,
    /// A library on the user's disk: a workspace member or a path dependency.
    Own,
    /// A library from a registry or from git.
    ThirdParty,
    /// A procedural macro crate. It runs while bundling, and never enters the bundle.
    ProcMacro,
    /// A library that the judge has, so it is left out of the bundle.
    Provided,
    /// A dependency that no code refers to, so it is left out of the bundle. Crates get this role
    /// only in a finished `Program`.
    Unnamed,
}

/// An edge from a crate to a crate that it can use.
#[derive(Clone, Deserialize, Hash, Serialize)]
pub struct Dependency {
    /// The name that the dependent's code uses.
    pub name: String,
    pub target: CrateId,
    /// The `cfg` predicate under which the dependency exists, or `None` if every platform has it.
    pub platform: Option<String>,
}

/// One macro that a procedural macro crate exports.
#[derive(Clone)]
pub struct ProcMacro {
    /// The name by which code calls the macro.
    pub name: String,
    /// The name of the function that implements the macro.
    pub function: String,
    pub is_attribute: bool,
    /// The `cfg` attributes that apply to that function.
    pub conditions: String,
    /// The helper attributes that a derive macro allows on its input.
    pub helpers: Vec<String>,
}

/// The parts of a `Crate` that reading it fills in or changes, as the cache stores them.
#[derive(Deserialize, Serialize)]
pub struct StoredCrate {
    pub id: CrateId,
    text: Text,
    flags: Flags,
    dependencies: Vec<Dependency>,
}

impl StoredCrate {
    pub fn of(id: CrateId, krate: &Crate) -> StoredCrate {
        let (flags, dependencies) = (krate.flags.clone(), krate.dependencies.clone());
        StoredCrate { id, text: krate.source.text().clone(), flags, dependencies }
    }

    /// Puts the stored parts into the crate with the same id, and marks that crate as read.
    pub fn restore(self, crates: &mut Crates) -> Result<()> {
        let krate = &mut crates[self.id];
        krate.source = Source::new(self.text)?;
        (krate.flags, krate.dependencies, krate.is_read) = (self.flags, self.dependencies, true);
        Ok(())
    }
}

/// Hashes everything that decides what the crate compiles to: its settings, and its text once read.
impl Hash for Crate {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.package.id, self.package.metadata.to_string(), &self.root_file).hash(hasher);
        (&self.name, self.role, self.edition, &self.dependencies).hash(hasher);
        (&self.flags, &self.env, self.source.as_str()).hash(hasher);
    }
}

/// Returns whether a third-party crate depends on a package on the user's disk, as `[patch]` can
/// arrange. The user's edits can then change how that crate is processed, so it is not cached.
pub fn has_patched_dependency(crates: &Crates) -> bool {
    let third_party = crates.iter().filter(|it| it.package.source.is_some());
    let mut dependencies = third_party.flat_map(|it| &it.dependencies);
    dependencies.any(|it| crates[it.target].package.source.is_none())
}

/// Returns whether a package comes from a registry, and not from git or a path.
pub fn is_published(package: &Package) -> bool {
    package.source.as_ref().is_some_and(|source| !source.repr.starts_with("git+"))
}

/// Adds a note to `error` for each third-party crate that it points into. The note names the
/// dependency in the user's own manifest that brings the crate in.
pub fn name_dependencies(mut error: Error, crates: &Crates) -> Error {
    let places = error.details().iter().chain([&error]).filter_map(Error::place);
    let home = |file: &PathBuf| {
        let is_home = |it: &Crate| file.starts_with(it.package.manifest_path.with_file_name(""));
        let homes = crates.iter_enumerated().filter(|(_, it)| is_home(it));
        // One package's folder may be inside another's, so take the innermost.
        homes.max_by_key(|(_, it)| it.package.manifest_path.as_str().len()).map(|(id, _)| id)
    };
    let blamed: BTreeSet<CrateId> = places.filter_map(|it| home(&it.file)).collect();
    let own = crates.iter().filter(|it| matches!(it.role, Role::Solution | Role::Own));
    let mut written: BTreeSet<CrateId> =
        own.flat_map(|it| &it.dependencies).map(|it| it.target).collect();
    written.retain(|&id| crates[id].role == Role::ThirdParty);
    for id in blamed.into_iter().filter(|&id| crates[id].role == Role::ThirdParty) {
        let (name, version) = (&crates[id].package.name, &crates[id].package.version);
        let users = written.iter().filter(|&&user| needs(crates, user, id));
        let users: Vec<&str> = users.map(|&user| crates[user].package.name.as_str()).collect();
        let text = match users[..] {
            _ if written.contains(&id) => format!("your dependency {name} {version}"),
            [] => format!("{name} {version}"),
            [user] => format!("{name} {version}, which your dependency {user} needs"),
            _ => format!("{name} {version}, which your dependencies {} need", users.join(" and ")),
        };
        error = error.and(Error::new(format!("note: that code is in {text}")));
    }
    error
}

/// Returns whether `user` depends on `needed`, directly or through other crates.
fn needs(crates: &Crates, user: CrateId, needed: CrateId) -> bool {
    let (mut seen, mut queue) = (BTreeSet::new(), vec![user]);
    while let Some(id) = queue.pop() {
        let targets = crates[id].dependencies.iter().map(|it| it.target);
        queue.extend(targets.filter(|&it| seen.insert(it)));
    }
    seen.contains(&needed)
}

impl Crate {
    /// Returns whether this is a library whose code can go into the bundle.
    pub fn is_library(&self) -> bool {
        matches!(self.role, Role::Own | Role::ThirdParty)
    }

    /// Returns whether the crate has been read and its code goes into the bundle.
    pub fn is_bundled(&self) -> bool {
        self.is_read && (self.is_library() || self.role == Role::Solution)
    }

    pub fn has_build_script(&self) -> bool {
        self.package.targets.iter().any(|target| target.is_custom_build())
    }

    pub fn dependency(&self, name: &str) -> Option<&Dependency> {
        self.dependencies.iter().find(|dependency| dependency.name == name)
    }
}
