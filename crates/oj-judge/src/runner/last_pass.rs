//! Remembers a solution's last pass, so that `test --all` need not repeat it.
//!
//! A pass stays valid while the bundle and the [`Conditions`] are the same. It is deleted before
//! any test of the solution runs, and stored only after `gate` has found the inputs unchanged. So
//! no pass is left after a failure, an interruption, or an edit during the run.

use crate::archived;
use crate::build::{Helpers, Identity};
use crate::caveats::Caveats;
use crate::project::{Settings, Solution};
use crate::session;
use crate::suite::{Suite, Test};
use anyhow::Result;
use oj_bundler::{contents_of, hash, Cache, Inputs};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::{fs, mem};

#[derive(Deserialize, Serialize)]
pub struct LastPass {
    pub conditions: Conditions,
    pub bundle: Identity,
    /// The words that described the pass, such as "passed 3 samples".
    pub success: String,
    pub points: Option<f64>,
    /// The caveats from running the tests. The caveats from the bundle's check are not stored.
    pub caveats: Caveats,
}

/// Everything that a verdict depends on, apart from the bundle.
#[derive(Deserialize, Serialize)]
pub struct Conditions {
    /// The files of the tests, settings and helpers, as they were before the run.
    files: Inputs,
    /// A hash of everything else: the limits, the list of tests, and the built helpers.
    others: u64,
}

impl LastPass {
    pub fn load(solution: &Solution) -> Option<Self> {
        serde_json::from_slice(&cache(solution).get_bytes("pass", ())?).ok()
    }

    pub fn store(&self, solution: &Solution) {
        if let Ok(json) = serde_json::to_vec(self) {
            cache(solution).set_bytes("pass", (), &json);
        }
    }

    pub fn forget(solution: &Solution) {
        let _ = fs::remove_dir_all(cache(solution).folder());
    }
}

fn cache(solution: &Solution) -> Cache {
    Cache::new(solution.work_dir.join("pass"))
}

impl Conditions {
    /// `noted` must be a copy of the solution's inputs from before any helper was built or run.
    pub fn of(
        noted: &Inputs,
        suite: &Suite,
        settings: &Settings,
        helpers: &Helpers,
    ) -> Result<Self> {
        // A file from a zip has a different path in each run, so only its contents count.
        let unpacked = noted.paths().into_iter().filter(|path| is_temporary(path));
        let mut unpacked = Vec::from_iter(unpacked.map(|path| contents_of(&path)));
        unpacked.sort();
        let files = Inputs::default();
        files.extend(noted);
        files.forget(|path, _| is_temporary(path));

        let Suite { tests, programs, solution, leftovers, .. } = suite;
        let programs = programs.as_ref().map(|it| archived::identity(tests, it, solution));
        let others = hash((
            (unpacked, Vec::from_iter(tests.iter().map(identity_of))),
            (&leftovers.skipped, &leftovers.broken_links),
            (format!("{settings:?}"), helpers.identity(), programs.transpose()?),
        ));
        Ok(Self { files, others })
    }

    /// Returns whether these stored conditions match the conditions of the present run.
    pub fn still_hold(&self, now: &Conditions) -> bool {
        self.others == now.others
            && self.files.paths() == now.files.paths()
            && self.files.edited().is_empty()
    }
}

/// Returns a hash of how a test is judged, and of where its files are.
fn identity_of(test: &Test) -> u64 {
    let Test { name, input, answer, ends, origin, is_temporary, may_score_zero } = test;
    let paths = (!is_temporary).then_some((input, answer));
    let kinds = (mem::discriminant(ends), mem::discriminant(origin));
    hash((name, paths, answer.is_some(), kinds, may_score_zero))
}

fn is_temporary(path: &Path) -> bool {
    path.ancestors().any(session::is_folder)
}
