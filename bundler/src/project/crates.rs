//! The crates of one build: the value that passes from stage to stage.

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

#[derive(Clone, Copy, Debug, Hash, PartialEq)]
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

#[derive(Clone, Deserialize, Hash, Serialize)]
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

/// Covers all that decides what the crate compiles to: its settings, and its text once it is read.
impl Hash for Crate {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.package.id, self.package.metadata.to_string(), &self.root_file).hash(hasher);
        (&self.name, self.role, self.edition, &self.dependencies).hash(hasher);
        (&self.flags, &self.env, self.source.as_str()).hash(hasher);
    }
}

/// Whether a third-party crate depends on a package on the user's disk, as `[patch]` can arrange.
/// What the bundler makes of such a crate can change with an edit, so it is not cached.
pub fn has_patched_dependency(crates: &Crates) -> bool {
    let third_party = crates.iter().filter(|it| it.package.source.is_some());
    let mut dependencies = third_party.flat_map(|it| &it.dependencies);
    dependencies.any(|it| crates[it.target].package.source.is_none())
}

/// Whether a package comes from a registry, and not from git or a path.
pub fn is_published(package: &Package) -> bool {
    package.source.as_ref().is_some_and(|source| !source.repr.starts_with("git+"))
}

/// Adds a line for each third-party crate that the error points into, which names the dependency
/// in the user's own manifest that brings the crate in.
pub fn name_dependencies(mut error: Error, crates: &Crates) -> Error {
    let places = error.details().iter().chain([&error]).filter_map(Error::place);
    let home = |file: &PathBuf| {
        let is_home = |it: &Crate| file.starts_with(it.package.manifest_path.with_file_name(""));
        let homes = crates.iter_enumerated().filter(|(_, it)| is_home(it));
        // One package's folder may be inside another's.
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

/// Whether `user` depends on `needed`, directly or through other crates.
fn needs(crates: &Crates, user: CrateId, needed: CrateId) -> bool {
    let (mut seen, mut queue) = (BTreeSet::new(), vec![user]);
    while let Some(id) = queue.pop() {
        let targets = crates[id].dependencies.iter().map(|it| it.target);
        queue.extend(targets.filter(|&it| seen.insert(it)));
    }
    seen.contains(&needed)
}

impl Crate {
    pub fn is_library(&self) -> bool {
        matches!(self.role, Role::Own | Role::ThirdParty)
    }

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
