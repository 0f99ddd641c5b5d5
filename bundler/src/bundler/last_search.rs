//! Stores the result of a binary's last search, and starts the next run from it.
//!
//! `reuse/` decides whether a result still holds. This file adds what concerns several editions: a
//! result may be for the judge's second edition, because a library was refused in the first.

use serde::{Deserialize, Serialize};

use super::fallback::Refusal;
use super::pipeline::{may_reuse, Found};
use super::Bundler;
use crate::base::error::{ErrorKind, Result};
use crate::base::log;
use crate::base::notes::Note;
use crate::base::version::Stamp;
use crate::project::crates::Role;
use crate::reuse::KeptResult;
use crate::tools::cache::hash;

const KIND: &str = "search";

#[derive(Deserialize, Serialize)]
struct Entry {
    /// The index of the pipeline that made the bundle.
    pipeline: usize,
    /// A hash of the judge's compilers, for that edition and the refused ones.
    compilers: u64,
    /// Says why the first edition was refused.
    switch: Option<Note>,
    result: KeptResult,
}

/// How far a `Bundler` is with the cached result.
pub enum Reuse {
    NotLookedUp,
    /// The current pipeline has its libraries. The note says why the first edition was refused.
    Started(Option<Note>),
    /// There was an entry, and it does not hold.
    Outdated,
    Missing,
}

impl Bundler<'_> {
    /// Starts from the last search's result, if there is one that seems to hold. Only the first call
    /// does anything.
    pub(super) fn look_up_last_search(&mut self) {
        if !matches!(self.reuse, Reuse::NotLookedUp) {
            return;
        }
        self.reuse = Reuse::Missing;
        let cache = &self.pipelines[0].setup.library_cache;
        let Some(entry) = self.search_key().and_then(|key| cache.get::<Entry>(KIND, key)) else {
            return;
        };
        self.reuse = Reuse::Outdated;
        if self.compilers_up_to(entry.pipeline).ok() != Some(entry.compilers) {
            return;
        }
        match self.pipelines[entry.pipeline].start_from(entry.result) {
            Ok(()) => {
                self.move_to(entry.pipeline);
                self.reuse = Reuse::Started(entry.switch);
            }
            Err(why) => log::debug(format_args!("the last result is not reused: {why}")),
        }
    }

    /// The bundle from the last search's result. `None` if a new search is needed.
    pub(super) fn confirm_last_search(&mut self) -> Result<Option<Found>> {
        self.look_up_last_search();
        let Reuse::Started(switch) = &self.reuse else { return Ok(None) };
        let pipeline = &mut self.pipelines[self.current];
        match pipeline.confirm_kept() {
            Ok(found) => {
                log::debug("the last result is reused");
                pipeline.notes.extend(switch.clone());
                return Ok(Some(found));
            }
            Err(why) => log::debug(format_args!("the last result is not reused: {why}")),
        }
        // A search would only end with the same error, much later.
        pipeline.setup.cargo.check()?.succeeded()?;
        pipeline.reset();
        self.move_to(0);
        self.reuse = Reuse::Outdated;
        Ok(None)
    }

    /// Replaces the cached result by that of a search that has just succeeded.
    pub(super) fn keep_search(&self, result: Option<KeptResult>) {
        let Some(key) = self.search_key() else { return };
        let pipeline = &self.pipelines[self.current];
        // A refusal that points into the solution, or at nothing, may be gone after the next edit.
        let own_files = pipeline.solution_files();
        let is_of_library = |it: &Refusal| {
            it.error.kind() != ErrorKind::TooLarge
                && it.error.place().is_some_and(|place| !own_files.contains(&*place.file))
        };
        let result = result.filter(|_| self.refusals.iter().all(is_of_library));
        let cache = &pipeline.setup.library_cache;
        match result.zip(self.compilers_up_to(self.current).ok()) {
            Some((result, compilers)) => {
                let switch = self.refusals.first().map(|it| it.note(pipeline.setup));
                cache.set(KIND, key, &Entry { pipeline: self.current, compilers, switch, result });
            }
            // The next run would try the old entry again, and give it another fingerprint.
            None if matches!(self.reuse, Reuse::Outdated) => cache.set_bytes(KIND, key, b""),
            None => {}
        }
    }

    /// A hash of the compilers that stand in for the judge's, in each edition up to this pipeline's.
    pub(super) fn compilers_up_to(&self, last: usize) -> Result<u64> {
        let mut identities = Vec::new();
        for setup in self.pipelines.iter().take(last + 1).map(|it| it.setup) {
            let compilers = &setup.workspace.compilers;
            let compiler = compilers.nearest(setup.judge.as_ref())?;
            identities.push(compilers.rustc(&compiler).identity()?);
        }
        Ok(hash(identities))
    }

    /// A hash of all that is known before any code is read. `None` if no result is ever kept.
    fn search_key(&self) -> Option<u64> {
        let setup = self.pipelines[0].setup;
        if !may_reuse(self.options) || setup.crates.iter().all(|it| it.role != Role::ThirdParty) {
            return None;
        }
        let judges = Vec::from_iter(self.pipelines.iter().map(|it| &it.setup.judge));
        let options = format!("{:?} {judges:?}", self.options.style);
        let tools = (Stamp::of_this_tool(), setup.cargo.rustc.identity().ok()?);
        Some(hash((&setup.crates, options, tools)))
    }
}
