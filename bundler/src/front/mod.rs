//! The front end: reads the crates that code names, fits them to the bundle's edition, and writes
//! out the macros that the judge's compiler could not expand.
//!
//! The three go round in a loop, since a macro can name a new crate or include a new file.

mod edition;
mod expand;
mod host;
mod load;

use std::collections::BTreeSet;
use std::path::PathBuf;

use self::edition::{Migration, Stage};
use self::expand::Expander;
use self::load::Loader;
use crate::base::edition::Edition;
use crate::base::error::{Error, Result};
use crate::names::index::{self, Index};
use crate::project::crates::{CrateId, Crates, Role, SOLUTION};

pub use self::edition::{borrows, imports_for_2015, plain_fragments};
pub use self::host::Host;
pub use self::load::Libraries;

/// rustc's own default for how deep macros may call macros.
const ROUND_LIMIT: usize = 128;

/// A macro that calls itself for each token would take too long to write out whole.
const ITEM_ROUNDS: usize = 20;

/// Crates with nothing left to load or to expand, and what their names mean.
pub struct Program {
    pub crates: Crates,
    pub index: Index,
    /// The bundle's.
    pub edition: Edition,
    pub files_read: Vec<PathBuf>,
}

pub fn read(
    crates: Crates,
    edition: Edition,
    libraries: Libraries,
    host: &dyn Host,
) -> Result<Program> {
    let mut front = Front {
        crates,
        edition,
        host,
        loader: Loader::new(host, edition),
        unchecked: Some(BTreeSet::new()),
        goal: Goal::Bundle,
    };
    front.load_named()?;
    if libraries == Libraries::AllOwn {
        let unnamed = front.loader.load_unnamed(&mut front.crates);
        front.prepare(unnamed)?;
    }
    let index = front.expand()?;
    let Front { mut crates, loader, .. } = front;
    edition::migrate(SOLUTION, &mut crates, edition, Stage::Expanded, host)?;
    for krate in crates.iter_mut().filter(|krate| krate.is_library() && !krate.is_read) {
        krate.role = Role::Unnamed;
    }
    Ok(Program { crates, index, edition, files_read: loader.into_files_read() })
}

/// Reads the crates of a `Program` again, after some of their code or their platforms have gone.
pub fn read_again(
    crates: Crates,
    edition: Edition,
    goal: Goal,
    host: &dyn Host,
) -> Result<Program> {
    let loader = Loader::new(host, edition);
    let mut front = Front { crates, edition, host, loader, unchecked: None, goal };
    // Their flags may settle more now.
    for (id, krate) in front.crates.iter_mut_enumerated().filter(|(_, it)| it.is_library()) {
        front.loader.flatten(id, krate)?;
    }
    let index = front.expand()?;
    Ok(Program { crates: front.crates, index, edition, files_read: Vec::new() })
}

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Bundle,
    /// Also writes out the calls among libraries' items, so that each function has a text of its own.
    PlainItems,
}

struct Front<'a> {
    goal: Goal,
    crates: Crates,
    edition: Edition,
    host: &'a dyn Host,
    loader: Loader<'a>,
    /// Libraries that the edition lints have to see again once their macros are expanded.
    /// `None` if every crate is in the bundle's edition already.
    unchecked: Option<BTreeSet<CrateId>>,
}

impl Front<'_> {
    fn load_named(&mut self) -> Result<()> {
        let new = self.loader.load_named(&mut self.crates)?;
        self.prepare(new)
    }

    fn prepare(&mut self, new: Vec<CrateId>) -> Result<()> {
        for id in new {
            if self.crates[id].role == Role::ProcMacro {
                self.crates[id].macros = expand::declared_macros(&self.crates[id])?;
            } else if id != SOLUTION && self.migrate(id, Stage::Loaded)? == Migration::Postponed {
                self.check_later(id);
            }
        }
        Ok(())
    }

    fn check_later(&mut self, id: CrateId) {
        if let Some(unchecked) = &mut self.unchecked {
            unchecked.insert(id);
        }
    }

    fn migrate(&mut self, id: CrateId, stage: Stage) -> Result<Migration> {
        edition::migrate(id, &mut self.crates, self.edition, stage, self.host)
    }

    /// Returns the index of the first round that changes nothing.
    fn expand(&mut self) -> Result<Index> {
        let mut expander = Expander::new(self.host, self.edition);
        let mut last_call = None;
        for round in 0..ROUND_LIMIT {
            let mut index = index::build(&self.crates)?;
            if expand::settle_flags(&mut index, &mut self.crates)? {
                continue;
            }
            if self.goal == Goal::PlainItems && round < ITEM_ROUNDS {
                index.to_unfold.append(&mut index.item_calls);
            }
            let calls = expand::outermost_calls(&index);
            if let Some(first) = calls.first() {
                last_call = first.place(&self.crates);
            } else if self.unchecked.as_ref().is_none_or(BTreeSet::is_empty) {
                return Ok(index);
            } else {
                while let Some(id) = self.unchecked.as_mut().and_then(BTreeSet::pop_first) {
                    self.migrate(id, Stage::Expanded)?;
                }
            }
            for calls in calls.chunk_by(|a, b| a.krate == b.krate) {
                let id = calls[0].krate;
                expander.write_out(&index, calls, &mut self.crates)?;
                self.loader.flatten(id, &mut self.crates[id])?;
                if self.crates[id].is_library() {
                    self.check_later(id);
                }
            }
            self.load_named()?;
        }
        Err(Error::new(format!("macros nest deeper than the limit of {ROUND_LIMIT}")).at(last_call))
    }
}
