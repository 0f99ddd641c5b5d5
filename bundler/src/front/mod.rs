//! The front end. It takes the crates that Cargo lists for one binary, and returns a `Program`: one
//! source text for each crate, and an index of what the names in those texts mean.
//!
//! A bundle is one file in one edition, and the judge compiles it without Cargo, other files or
//! procedural macros. So the front end removes the code's dependence on all of these:
//!
//! - `load/` reads each crate that the code mentions, and inlines its modules and included files.
//! - `edition/` rewrites each library to mean the same in the bundle's edition.
//! - `expand/` replaces the macro calls that the judge could not expand by their output. We call
//!   this "writing out" a call.
//! - `lower/` rewrites syntax that is too new for the judge's rustc.
//!
//! These steps repeat until nothing changes, because a macro's output can mention a new crate or
//! include a new file. One repetition is called a round.
//!
//! `host.rs` is the front end's access to files and tools, and `third_party.rs` caches expanded
//! third-party crates. `items.rs` writes out more calls for shaking by types. `stand_in_catalog/`
//! holds replacements for the items that an older std lacks.

mod edition;
mod expand;
mod host;
mod items;
mod load;
pub mod lower;
pub mod stand_in_catalog;
mod third_party;

use std::collections::BTreeSet;

use cargo_metadata::semver::Version;

use self::edition::{Migration, Stage};
use self::expand::Expander;
use self::load::Loader;
use self::lower::Target;
use self::third_party::ExpansionCache;
use crate::base::edition::Edition;
use crate::base::error::{Error, Result};
use crate::base::log;
use crate::names::index::{self, Index, NodeId, Site};
use crate::project::crates::{CrateId, Crates, Role, SOLUTION};
use crate::syntax::functions::FunctionId;

pub use self::edition::{borrows, imports_for_2015, plain_fragments};
pub use self::host::Host;
pub use self::load::{apply_build_script, Libraries};

/// The most rounds of expansion. It equals rustc's default limit on nested macro calls.
const ROUND_LIMIT: usize = 128;

/// The crates of one binary, with nothing left to load or expand, and the index of their names.
pub struct Program {
    pub crates: Crates,
    pub index: Index,
    /// The edition of the bundle.
    pub edition: Edition,
    /// The version of the judge's rustc, if it is known.
    rustc: Option<Version>,
    /// The crates in which a procedural macro was run to make this program.
    pub callers_of_proc_macros: BTreeSet<CrateId>,
}

impl Program {
    /// Returns the edition and compiler version that the bundle must suit.
    pub fn target(&self) -> Target {
        Target { edition: self.edition, rustc: self.rustc.clone() }
    }

    /// Returns an identifier for a function that still holds after the text is edited. `node` must
    /// be a function or a method.
    pub fn function_id(&self, node: NodeId) -> FunctionId {
        let node = &self.index.nodes[node];
        let name = self.index.layout.of_span(node.span);
        name.and_then(|it| FunctionId::named_at(&self.crates[it.krate].source, it.range.start))
            .filter(|it| it.name() == node.name)
            .unwrap_or_else(|| FunctionId::made_by_macro(&node.name))
    }
}

/// Loads and expands the solution and its libraries for a bundle in `edition`. A crate whose
/// `is_read` is already set is not loaded again.
pub fn read(
    crates: Crates,
    edition: Edition,
    libraries: Libraries,
    host: &dyn Host,
) -> Result<Program> {
    let load = || {
        let mut front = Front::new(crates.clone(), edition, host);
        front.pending_migrations = Some(BTreeSet::new());
        front.load_named()?;
        if libraries == Libraries::AllOwn {
            let unnamed = front.loader.load_unnamed(&mut front.crates);
            front.prepare(unnamed)?;
        }
        Result::<_>::Ok(front)
    };
    let mut front = load()?;
    let is_all_new = crates.iter().all(|krate| !krate.is_read);
    let setup = host.setup().ok().filter(|_| is_all_new);
    let index = match setup.and_then(|setup| ExpansionCache::new(&front.crates, setup)) {
        None => front.expand(&mut |_| {})?,
        Some(cache) => match front.expand_with_cache(cache)? {
            Some(index) => index,
            None => {
                front = load()?;
                front.expand(&mut |_| {})?
            }
        },
    };
    edition::migrate(SOLUTION, &mut front.crates, edition, Stage::Expanded, host)?;
    for krate in front.crates.iter_mut().filter(|krate| krate.is_library() && !krate.is_read) {
        krate.role = Role::Unnamed;
    }
    Ok(front.into_program(index))
}

/// Indexes and expands the crates of an earlier `Program` again, after the caller has deleted some
/// of their code or narrowed the platforms that they are compiled for.
pub fn read_again(
    crates: Crates,
    edition: Edition,
    goal: Goal,
    host: &dyn Host,
) -> Result<Program> {
    let mut front = Front::new(crates, edition, host);
    // With fewer platforms, more `cfg` predicates may have a known value.
    for (id, krate) in front.crates.iter_mut_enumerated().filter(|(_, it)| it.is_library()) {
        front.loader.flatten(id, krate)?;
    }
    if goal == Goal::PlainItems {
        front.write_out_items()?;
    }
    let index = front.expand(&mut |_| {})?;
    Ok(front.into_program(index))
}

/// Which macro calls `read_again` writes out.
#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// Only the calls that the judge could not expand.
    Bundle,
    /// Also the calls in item position in libraries, so that each function that a macro generates
    /// has its own source text.
    PlainItems,
}

/// The state of the front end while it reads one program.
struct Front<'a> {
    crates: Crates,
    edition: Edition,
    host: &'a dyn Host,
    loader: Loader<'a>,
    expander: Expander<'a>,
    /// The libraries on which the edition lints must run once their macros are expanded. It is
    /// `None` in `read_again`, where the crates have already been migrated and lowered.
    pending_migrations: Option<BTreeSet<CrateId>>,
}

impl<'a> Front<'a> {
    fn new(crates: Crates, edition: Edition, host: &'a dyn Host) -> Self {
        let (loader, expander) = (Loader::new(host, edition), Expander::new(host, edition));
        Front { crates, edition, host, loader, expander, pending_migrations: None }
    }

    fn into_program(self, index: Index) -> Program {
        let Front { crates, edition, host, expander, .. } = self;
        let callers_of_proc_macros = expander.callers_of_proc_macros();
        Program { crates, index, edition, rustc: host.judges_rustc(), callers_of_proc_macros }
    }

    /// Loads and prepares the crates that the code mentions and that are not loaded yet.
    fn load_named(&mut self) -> Result<()> {
        let new = self.loader.load_named(&mut self.crates)?;
        self.prepare(new)
    }

    /// Processes newly loaded crates: lists the macros of each procedural macro crate, and migrates
    /// each library to the bundle's edition, now or after expansion.
    fn prepare(&mut self, new: Vec<CrateId>) -> Result<()> {
        for id in new {
            if self.crates[id].role == Role::ProcMacro {
                self.crates[id].macros = expand::declared_macros(&self.crates[id])?;
            } else if id != SOLUTION && self.migrate(id, Stage::Loaded)? == Migration::Postponed {
                self.migrate_later(id);
            }
        }
        Ok(())
    }

    fn migrate_later(&mut self, id: CrateId) {
        if let Some(pending_migrations) = &mut self.pending_migrations {
            pending_migrations.insert(id);
        }
    }

    fn migrate(&mut self, id: CrateId, stage: Stage) -> Result<Migration> {
        edition::migrate(id, &mut self.crates, self.edition, stage, self.host)
    }

    /// Expands the crates, starting from the cached third-party crates or else caching them.
    /// Returns `None` if the cached crates turn out not to suit this program, which must then be
    /// loaded again.
    fn expand_with_cache(&mut self, mut cache: ExpansionCache) -> Result<Option<Index>> {
        let is_restored = cache.restore(&mut self.crates)?;
        if is_restored {
            log::debug("the third-party crates are expanded already");
            self.pending_migrations
                .iter_mut()
                .for_each(|ids| ids.retain(|id| !cache.crates.contains(id)));
        }
        let loaded = self.crates.clone();
        let index = self.expand(&mut |index| cache.observe(index));
        if !cache.is_independent() {
            return if is_restored { Ok(None) } else { index.map(Some) };
        }
        let index = index?;
        let has_changed = |&id: &CrateId| !self.crates[id].source.is(&loaded[id].source);
        if !is_restored && cache.crates.iter().any(has_changed) {
            cache.store(&self.crates);
        }
        Ok(Some(index))
    }

    /// Runs rounds of indexing and expansion until a round changes nothing, and returns that
    /// round's index. Calls `observe` with the index of every round.
    fn expand(&mut self, observe: &mut dyn FnMut(&Index)) -> Result<Index> {
        let mut last_call = None;
        for _ in 0..ROUND_LIMIT {
            let indexed = self.crates.clone();
            let mut index = index::build(&indexed)?;
            log::debug(format_args!("indexed {} items", index.nodes.len()));
            observe(&index);
            let is_as_indexed =
                |crates: &Crates, id: CrateId| crates[id].source.is(&indexed[id].source);
            let is_outdated = expand::settle_flags(&mut index, &mut self.crates)?;
            let target = Target { edition: self.edition, rustc: self.host.judges_rustc() };
            if self.pending_migrations.is_some() {
                index.to_unfold.extend(lower::calls_to_unfold(&indexed, &index, &target));
            }
            // A procedural macro must see its input with `cfg`s resolved, so it waits for a round
            // in which `settle_flags` changes nothing.
            let mut calls = match is_outdated {
                true => expand::next_calls_by_rules(&index),
                false => expand::next_calls(&index),
            };
            // In a crate that was just edited, the index's byte ranges are stale. Its calls wait
            // for the next round.
            calls.retain(|it| is_as_indexed(&self.crates, it.krate));
            if !is_outdated && calls.is_empty() {
                if self.pending_migrations.is_some() {
                    lower::before_shaking(&mut self.crates, &index, &target)?;
                }
                while let Some(id) = self.pending_migrations.as_mut().and_then(BTreeSet::pop_first)
                {
                    self.migrate(id, Stage::Expanded)?;
                }
                if self.crates.indices().all(|id| is_as_indexed(&self.crates, id)) {
                    return Ok(index);
                }
            }
            last_call = calls.first().and_then(|it| it.place(&self.crates)).or(last_call);
            self.write_out(&index, &calls)?;
        }
        Err(Error::new(format!("macros nest deeper than the limit of {ROUND_LIMIT}")).at(last_call))
    }

    /// Replaces each call by one step of its expansion, then loads the files and crates that the
    /// output mentions. `calls` must be sorted by crate.
    fn write_out(&mut self, index: &Index, calls: &[&Site]) -> Result<()> {
        for calls in calls.chunk_by(|a, b| a.krate == b.krate) {
            let id = calls[0].krate;
            self.expander.write_out(index, calls, &mut self.crates)?;
            self.loader.flatten(id, &mut self.crates[id])?;
            if self.crates[id].is_library() {
                self.migrate_later(id);
            }
        }
        self.load_named()
    }
}
