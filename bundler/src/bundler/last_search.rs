//! Caches the result of a binary's last search, and starts the next run from it.
//!
//! `reuse/` decides whether a result is still valid. This file adds what concerns several editions:
//! a result may be for the judge's second edition, because a library was refused in the first.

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

/// The name under which these entries are cached.
const KIND: &str = "search";

/// What the cache holds for one binary.
#[derive(Deserialize, Serialize)]
struct Entry {
    /// The index of the pipeline that made the bundle.
    pipeline: usize,
    /// A hash of the checking compilers of that pipeline's edition and of the editions before it.
    compilers: u64,
    /// The note that says why the first edition was refused, if it was.
    switch: Option<Note>,
    result: KeptResult,
}

/// What a `Bundler` has done with the cached result so far.
pub enum ReuseState {
    NotLookedUp,
    /// The current pipeline has loaded the cached libraries. The note is the entry's `switch`.
    Started(Option<Note>),
    /// The cache has an entry, but it is no longer valid.
    Outdated,
    /// The cache has no entry.
    Missing,
}

impl Bundler<'_> {
    /// Loads the last search's result and moves to its edition, if the result seems to be valid.
    /// Only the first call does anything.
    pub(super) fn look_up_last_search(&mut self) {
        if !matches!(self.reuse, ReuseState::NotLookedUp) {
            return;
        }
        self.reuse = ReuseState::Missing;
        let cache = &self.pipelines[0].setup.library_cache;
        let Some(entry) = self.search_key().and_then(|key| cache.get::<Entry>(KIND, key)) else {
            return;
        };
        self.reuse = ReuseState::Outdated;
        if self.compilers_up_to(entry.pipeline).ok() != Some(entry.compilers) {
            return;
        }
        match self.pipelines[entry.pipeline].start_from(entry.result) {
            Ok(()) => {
                self.move_to(entry.pipeline);
                self.reuse = ReuseState::Started(entry.switch);
            }
            Err(why) => log::debug(format_args!("the last result is not reused: {why}")),
        }
    }

    /// Checks the draft that was made from the cached result, and returns it if it passes. Returns
    /// `None` if a new search is needed, and leaves the `Bundler` ready to start that search.
    pub(super) fn confirm_last_search(&mut self) -> Result<Option<Found>> {
        self.look_up_last_search();
        let ReuseState::Started(switch) = &self.reuse else { return Ok(None) };
        let pipeline = &mut self.pipelines[self.current];
        match pipeline.confirm_kept() {
            Ok(found) => {
                log::debug("the last result is reused");
                pipeline.notes.extend(switch.clone());
                return Ok(Some(found));
            }
            Err(why) => log::debug(format_args!("the last result is not reused: {why}")),
        }
        // If the project does not build, a search would end with the same error, much later.
        pipeline.setup.cargo.check()?.succeeded()?;
        pipeline.reset();
        self.move_to(0);
        self.reuse = ReuseState::Outdated;
        Ok(None)
    }

    /// Replaces the cached result with the result of a search that has just succeeded.
    pub(super) fn keep_search(&self, result: Option<KeptResult>) {
        let Some(key) = self.search_key() else { return };
        let pipeline = &self.pipelines[self.current];
        // A change of edition is cached only if a library caused it. An error in the solution, or
        // an error with no place, may be gone after the next edit.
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
            // Erase the old entry. The next run would try it again, and get another fingerprint.
            None if matches!(self.reuse, ReuseState::Outdated) => cache.set_bytes(KIND, key, b""),
            None => {}
        }
    }

    /// Returns a hash of the checking compilers of the pipelines up to and including `last`.
    pub(super) fn compilers_up_to(&self, last: usize) -> Result<u64> {
        let mut identities = Vec::new();
        for setup in self.pipelines.iter().take(last + 1).map(|it| it.setup) {
            let compilers = &setup.workspace.compilers;
            let compiler = compilers.nearest(setup.judge.as_ref())?;
            identities.push(compilers.rustc(&compiler).identity()?);
        }
        Ok(hash(identities))
    }

    /// Returns the cache key: a hash of all that is known before any code is read. Returns `None`
    /// if the options rule out reuse, or if the binary has no third-party crate.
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
