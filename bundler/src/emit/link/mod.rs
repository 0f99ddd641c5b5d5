//! Links the crates into one crate, in which each library is a module.
//!
//! The input is the program and the edits that delete its dead code. The output is a `Linked`,
//! which is not yet formatted. The solution stays at the root, so it needs almost no change:
//!
//! ```text
//! fn main() { kit::hello() }
//! use crate::libs::kit;                  // added, so that `kit` still resolves
//! mod libs {
//!     pub mod kit { pub fn hello() { … } }
//! }
//! ```
//!
//! Whatever relied on a library being a crate has to be rewritten:
//!
//! - `crate_paths.rs` chooses the module's name for each crate.
//! - `externs.rs` keeps the names of dependencies working.
//! - `roots.rs` rewrites `crate::`, `$crate` and `pub(crate)`.
//! - `exports.rs` renames `#[macro_export]` macros.
//! - `attributes.rs` removes crate-level attributes and lint levels.
//! - `solution.rs` adapts the solution, and `refusals.rs` rejects code that cannot be linked.

mod attributes;
mod crate_paths;
mod exports;
mod externs;
mod refusals;
mod roots;
mod solution;

use std::collections::BTreeSet;

use self::crate_paths::CratePaths;
use crate::base::edition::Edition;
use crate::base::error::Result;
use crate::base::text::Text;
use crate::front::{self, Program};
use crate::names::index::{Index, Referent, Scope, ScopeId, Site, Start};
use crate::project::crates::{CrateId, Crates, PerCrate, SOLUTION};
use crate::shake::mark::Liveness;
use crate::syntax::edits::Edits;
use crate::syntax::platforms::{Platform, Platforms};
use crate::syntax::source::Source;

pub use self::attributes::{drop_lint_levels, soften_lints};
pub use self::solution::SolutionParts;

/// The bundle, before it is formatted.
#[derive(Clone)]
pub struct Linked {
    pub solution: SolutionParts,
    /// The name of the module that holds the libraries, usually `libs`.
    pub module: String,
    /// The text that opens that module, with its attributes and any `extern crate` items.
    pub opening: String,
    pub libraries: Vec<Library>,
    /// The code of the stand-ins, which ends the bundle. It is empty in most bundles.
    pub stand_ins: Source,
}

/// A library as a module of the bundle.
#[derive(Clone)]
pub struct Library {
    pub krate: CrateId,
    pub name: String,
    /// The text that opens the module: `pub mod name {`, after a `cfg` if it needs one.
    pub opening: String,
    pub body: Source,
}

/// The read-only data that linking works from.
#[derive(Clone, Copy)]
struct Input<'a> {
    crates: &'a Crates,
    index: &'a Index,
    liveness: &'a Liveness,
    edition: Edition,
}

/// Collects the edits that link the crates. The other files of this folder add methods to it.
struct Linker<'a> {
    input: Input<'a>,
    /// The libraries that have any live code, and so appear in the bundle.
    kept: Vec<CrateId>,
    crate_paths: CratePaths,
    edits: PerCrate<Edits>,
    additions: BTreeSet<Addition>,
    /// The crates that ship with rustc and that libraries refer to, such as `alloc`.
    sysroot: BTreeSet<String>,
    /// The lints that the libraries' module has to allow by name.
    lints: BTreeSet<String>,
}

/// An item, usually an import, to append to a module.
#[derive(Eq, Ord, PartialEq, PartialOrd)]
struct Addition {
    krate: CrateId,
    /// The offset at which the module ends.
    at: usize,
    item: String,
}

/// Applies `deletions` and links the crates. `allowed_lints` are the deny-by-default lints to allow
/// on the libraries' module, since Cargo silences them in dependencies.
pub fn link(
    program: &Program,
    liveness: &Liveness,
    deletions: PerCrate<Edits>,
    allowed_lints: &BTreeSet<String>,
) -> Result<Linked> {
    refusals::check(program, liveness)?;
    let Program { crates, index, edition, .. } = program;
    let is_kept = |&id: &CrateId| {
        crates[id].is_library() && index.root_node(id).is_some_and(|root| liveness.has(root))
    };
    let kept: Vec<CrateId> = crates.indices().filter(is_kept).collect();
    let mut linker = Linker {
        input: Input { crates, index, liveness, edition: *edition },
        crate_paths: CratePaths::new(crates, &kept),
        kept,
        edits: deletions,
        additions: BTreeSet::new(),
        sysroot: BTreeSet::new(),
        lints: allowed_lints.clone(),
    };
    linker.externs();
    linker.exports();
    for id in linker.kept.clone() {
        linker.fit_library(id);
    }
    linker.fit_solution();
    linker.finish()
}

impl Linked {
    /// Returns the code of the solution and of each library, in the bundle's order.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        let libraries = self.libraries.iter().map(|library| &library.body);
        [&self.solution.before].into_iter().chain(libraries).chain([&self.solution.after])
    }

    /// Returns the whole bundle without formatting, so that each byte can still be traced to its
    /// file.
    pub fn plain(&self) -> Text {
        let mut text = self.solution.before.text().clone();
        text.push_str(&format!("\n{}", self.opening));
        for library in &self.libraries {
            text.push_str(&library.opening);
            text.push(library.body.text());
            text.push_str("\n}\n");
        }
        text.push_str("}\n");
        text.push(self.solution.after.text());
        text.push_str(&format!("\n{}", self.stand_ins.as_str()));
        text
    }
}

impl Linker<'_> {
    /// Adds the edits that a library's own text needs to work as a module.
    fn fit_library(&mut self, id: CrateId) {
        let Input { crates, edition, .. } = self.input;
        let root = roots::LibraryRoot {
            path: self.crate_paths.path(id),
            macros: self.renamed_exports(id),
        };
        let (tokens, edits) = (crates[id].source.tokens(), &mut self.edits[id]);
        roots::rewrite(tokens, &root, edits);
        roots::rewrite_crate_placeholders(tokens, &self.crate_paths, edits);
        attributes::of_library(tokens, edits);
        if edition < Edition::E2024 {
            front::plain_fragments(tokens, edits);
        } else if crates[id].edition < Edition::E2024 {
            // This lint is an error by default from 2024 on, but was not in the library's edition.
            self.lints.insert("static_mut_refs".into());
        }
    }

    /// Applies all the collected edits.
    fn finish(mut self) -> Result<Linked> {
        for Addition { krate, at, item } in &self.additions {
            self.edits[*krate].insert(*at, format!("\n{item}\n"));
        }
        let libraries = self.kept.iter().map(|&id| self.library(id)).collect::<Result<_>>()?;
        let module = self.crate_paths.module.clone();
        let (solution, stand_ins) = (self.solution()?, Source::default());
        Ok(Linked { solution, module, opening: self.opening(), libraries, stand_ins })
    }

    fn library(&self, krate: CrateId) -> Result<Library> {
        let opening = format!(
            "{}pub mod {} {{",
            self.crate_paths.cfg_attribute(krate),
            self.crate_paths.name(krate)
        );
        let mut body = self.input.crates[krate].source.edited(&self.edits[krate])?;
        if self.input.edition == Edition::E2015 {
            body = front::imports_for_2015(&body)?;
        }
        Ok(Library { krate, name: self.crate_paths.name(krate), opening, body })
    }

    /// Returns the text for `Linked::opening`. If a library's `cfg`s were resolved for a fixed list
    /// of platforms, it includes a `compile_error!` for any other platform.
    fn opening(&self) -> String {
        let lints: String = self.lints.iter().map(|lint| format!(", {lint}")).collect();
        let core = if self.input.edition == Edition::E2015 { "extern crate core;\n" } else { "" };
        let sysroot: String =
            self.sysroot.iter().map(|name| format!("pub extern crate {name};\n")).collect();
        let is_narrow =
            |&id: &CrateId| matches!(self.input.crates[id].flags.platforms, Platforms::Listed(_));
        let guard = if self.kept.iter().any(is_narrow) { Platform::guard() } else { String::new() };
        format!(
            "{core}{guard}{}#[allow(warnings{lints})]\nmod {} {{\n{sysroot}",
            self.provided_macros(),
            self.crate_paths.module
        )
    }

    /// Replaces the text at `site`. Does nothing if there is no site.
    fn replace(&mut self, site: Option<Site>, with: String) {
        if let Some(Site { krate, range }) = site {
            self.edits[krate].replace(range, with);
        }
    }

    /// Adds an item at the end of the module that `scope` is in.
    fn add_item(&mut self, scope: ScopeId, item: String) {
        let Input { crates, index, .. } = self.input;
        let module = &index.scopes[index.scopes[scope].module];
        let (krate, at) = match module.end.and_then(|end| index.layout.of_span(end)) {
            Some(site) => (site.krate, site.range.start),
            None => (module.krate, crates[module.krate].source.text().len()),
        };
        // The import is unused if a `cfg` switches off the code that needs it, or if a macro
        // discards that code. The solution should get no warning for that.
        let may_be_unused = module.krate == SOLUTION && !self.is_surely_used(module, &item);
        let allow = if may_be_unused { "#[allow(unused_imports)]\n" } else { "" };
        self.additions.insert(Addition { krate, at, item: format!("{allow}{item}") });
    }

    /// Returns whether the added import `item` is certainly used: the module has a live,
    /// unconditional import whose path starts with the name that `item` brings in.
    fn is_surely_used(&self, module: &Scope, item: &str) -> bool {
        let imports =
            module.bindings.values().flatten().filter_map(|binding| match binding.target {
                Referent::Import(id) if !binding.is_conditional => {
                    Some(&self.input.index.imports[id])
                }
                _ => None,
            });
        let mut paths = imports.filter(|it| self.input.liveness.has(it.node)).map(|it| &it.path);
        paths.any(|path| {
            matches!(path.start, Start::Here)
                && !module.bindings.contains_key(&path.segments[0])
                && item.ends_with(&format!("::{};", path.segments[0]))
        })
    }
}
