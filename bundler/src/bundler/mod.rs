//! The `Bundler`: the public API that bundles one binary by running all the stages below it.
//!
//! A `Workspace` and `Options` go in, and a `Bundle` comes out. Notes and errors are returned as
//! data, so that each command can print them in its own way.
//!
//! A judge may offer several editions, each with its own compiler. The `Bundler` starts with the
//! solution's own edition, and moves to the next only if the first gives no bundle.
//!
//! - `pipeline.rs` makes the bundle for one edition.
//! - `fallback.rs` decides whether a failure is a reason to try another edition.
//! - `last_search.rs` caches the result of a search, and starts the next run from it.
//! - `unchanged.rs` tells whether an edit has left the bundle as it was.
//! - `joint_check.rs` checks many binaries in one run of Cargo.

mod fallback;
mod joint_check;
mod last_search;
mod pipeline;
mod unchanged;

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use self::fallback::Refusal;
use self::last_search::ReuseState;
use self::pipeline::{Found, Pipeline};
use crate::base::error::{Error, Result};
use crate::base::inputs::Inputs;
use crate::base::notes::Note;
use crate::base::options::Options;
use crate::output::{Builder, Bundle, Sources};
use crate::project::setup::Setup;
use crate::project::workspace::Workspace;
use crate::reuse::EditionChoice;
use crate::tools::cache::hash;
use crate::verify::Check;

pub use self::joint_check::JointCheck;

/// The stack size of the bundling thread. Parsing recurses as deeply as the code nests, so it needs
/// a large stack. A larger one would not fit under a usual `ulimit -v`.
pub const STACK_SIZE: usize = 256 << 20;

/// Bundles one binary. It reads the program when that is first needed, and prints nothing.
pub struct Bundler<'a> {
    options: &'a Options,
    /// A pipeline for each edition that may be tried, in the order of trying.
    pipelines: Vec<Pipeline<'a>>,
    /// The index of the pipeline in use.
    current: usize,
    /// Why the editions before the current one gave no bundle.
    refusals: Vec<Refusal<'a>>,
    /// Whether `current` has ever changed. The caller may then hold another edition's `Builder`.
    has_moved: bool,
    reuse: ReuseState,
}

/// A checked bundle with its notes. A caller can store it, and restore it while nothing has
/// changed.
#[derive(Deserialize, Serialize)]
pub struct Record {
    /// The index of the bundle's edition, among those that may be tried.
    pipeline: usize,
    fingerprint: u64,
    /// A hash of the settings and the compiler, without the code.
    settings: u64,
    source: String,
    check: Check,
    notes: Vec<Note>,
}

impl Workspace {
    /// Opens the binary that `options` select, and calls `work` with its `Bundler` on a thread that
    /// has a large stack.
    pub fn open<T: Send>(
        &self,
        options: &Options,
        work: impl FnOnce(&mut Bundler) -> T + Send,
    ) -> Result<T> {
        let open = || {
            let setups = Setup::for_each_edition(self, options)?;
            let pipelines = setups.iter().map(|setup| Pipeline::new(setup, options)).collect();
            let mut bundler = Bundler {
                options,
                pipelines,
                current: 0,
                refusals: Vec::new(),
                has_moved: false,
                reuse: ReuseState::NotLookedUp,
            };
            Ok(work(&mut bundler))
        };
        std::thread::scope(|scope| {
            let thread =
                std::thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, open);
            let thread =
                thread.map_err(|cause| Error::new(format!("cannot start a thread: {cause}")))?;
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}

impl<'a> Bundler<'a> {
    /// Makes the bundle. Unless the options turn the check off, it also compiles the bundle and
    /// compares it with Cargo's build.
    ///
    /// If no correct bundle can be made in the solution's edition, the judge's others are tried.
    pub fn bundle(&mut self) -> Result<Bundle> {
        if let Some(Found { source, check, .. }) = self.confirm_last_search()? {
            return self.finished(source, check);
        }
        let first = self.pipelines[0].setup.edition;
        let found = self.in_some_edition(|pipeline| match pipeline.setup.edition == first {
            true => pipeline.bundle(EditionChoice::First),
            false => pipeline.bundle(EditionChoice::AfterRefusal),
        })?;
        self.keep_search(found.to_keep);
        let pipeline = &mut self.pipelines[self.current];
        pipeline.notes.extend(self.refusals.first().map(|it| it.note(pipeline.setup)));
        self.finished(found.source, found.check)
    }

    /// Returns the first draft, unchecked, so that a caller can start compiling early. The checked
    /// bundle nearly always has the same text.
    pub fn draft(&mut self) -> Result<Bundle> {
        let source = self.in_some_edition(Pipeline::draft)?;
        self.finished(source, Check::default())
    }

    /// Returns the status lines and warnings so far. It may be called after a failure too.
    pub fn notes(&self) -> Vec<Note> {
        let mut notes = Vec::new();
        for warning in self.pipelines.iter().flat_map(|it| it.setup.warnings()) {
            if !notes.contains(&warning) {
                notes.push(warning);
            }
        }
        notes.extend(self.pipelines[self.current].notes.iter().cloned());
        notes.retain(|note| !self.options.quiet || !matches!(note, Note::Status { .. }));
        notes
    }

    /// Returns the files that have been read or looked for so far, even after a failure.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let paths = self.pipelines.iter().flat_map(|it| it.setup.inputs.paths());
        BTreeSet::from_iter(paths).into_iter().collect()
    }

    /// Adds to `inputs` the user's files that the bundler or a build script has read so far.
    #[doc(hidden)]
    pub fn note_inputs(&self, inputs: &Inputs) {
        for Pipeline { setup, .. } in &self.pipelines {
            let read = Inputs::default();
            read.extend(&setup.inputs);
            if let Some(build) = setup.cargo.finished_check() {
                read.forget(|path, _| build.has_generated(path));
                read.extend(&build.inputs_of_tools);
            }
            // A published crate does not change.
            let packages = setup.workspace.metadata().packages.iter();
            let published = packages.filter(|it| it.source.is_some());
            let folders = Vec::from_iter(published.filter_map(|it| it.manifest_path.parent()));
            read.forget(|path, _| folders.iter().any(|folder| path.starts_with(folder)));
            inputs.extend(&read);
        }
    }

    /// Returns a `Builder`, which compiles this binary's bundles and can be used on any thread.
    pub fn builder(&mut self) -> Result<Builder<'a>> {
        self.in_some_edition(Pipeline::builder)
    }

    /// Returns a hash of everything that can change the bundle, its check or what it compiles to.
    ///
    /// It covers the editions that have been tried so far, so it changes if [`Bundler::bundle`] has
    /// to move on to another edition.
    pub fn fingerprint(&mut self) -> Result<u64> {
        self.in_some_edition(Pipeline::fingerprint)?;
        self.fingerprint_of(self.current)
    }

    /// Returns a record of a bundle that [`Bundler::bundle`] made, for [`Bundler::restore`].
    /// Returns `None` if one of its files has been saved again since it was read.
    pub fn record(&mut self, bundle: &Bundle) -> Option<Record> {
        let fingerprint = self.fingerprint_of(self.current).ok()?;
        let settings = self.settings_fingerprint()?;
        bundle.is_current().then(|| Record {
            pipeline: self.current,
            fingerprint,
            settings,
            source: bundle.source().into(),
            check: bundle.check().clone(),
            notes: self.pipelines[self.current].notes.clone(),
        })
    }

    /// Returns the bundle in a record, and restores its notes. Returns `None` if the fingerprint
    /// has changed since the record was made.
    pub fn restore(&mut self, record: Record) -> Option<Bundle> {
        self.look_up_last_search();
        let is_elsewhere =
            matches!(self.reuse, ReuseState::Started(_)) && record.pipeline != self.current;
        if is_elsewhere
            || record.pipeline >= self.pipelines.len()
            || self.fingerprint_of(record.pipeline).ok()? != record.fingerprint
        {
            return None;
        }
        self.move_to(record.pipeline);
        self.pipelines[record.pipeline].notes = record.notes;
        self.finished(record.source, record.check).ok()
    }

    /// Calls `work` on the current pipeline. If that fails, it moves to each later edition that is
    /// worth a try. If all fail, it moves back to the first edition and returns the combined error.
    fn in_some_edition<T>(&mut self, work: impl Fn(&mut Pipeline<'a>) -> Result<T>) -> Result<T> {
        self.look_up_last_search();
        loop {
            let pipeline = &mut self.pipelines[self.current];
            let refusal = match work(pipeline) {
                Ok(result) => return Ok(result),
                Err(error) => Refusal { setup: pipeline.setup, error },
            };
            self.refusals.push(refusal);
            let is_worth_a_try = |&next: &usize| {
                self.refusals.iter().all(|it| it.may_be_avoided_in(self.pipelines[next].setup))
            };
            match (self.current + 1..self.pipelines.len()).find(is_worth_a_try) {
                Some(next) => self.move_to(next),
                None => {
                    self.move_to(0);
                    return Err(fallback::explain(std::mem::take(&mut self.refusals)));
                }
            }
        }
    }

    fn move_to(&mut self, pipeline: usize) {
        self.has_moved |= pipeline != self.current;
        self.current = pipeline;
    }

    /// Returns the fingerprint for a pipeline. The editions before it read the same files, so only
    /// their compilers are added to the hash.
    fn fingerprint_of(&mut self, pipeline: usize) -> Result<u64> {
        Ok(hash((self.pipelines[pipeline].fingerprint()?, self.compilers_up_to(pipeline)?)))
    }

    /// Makes the public `Bundle` from a source text of the current pipeline.
    fn finished(&mut self, source: String, check: Check) -> Result<Bundle> {
        let mut read = self.inputs();
        read.retain(|path| path.exists());
        let seen = self.pipelines.iter().map(|it| it.setup.inputs.clone()).collect();
        let pipeline = &mut self.pipelines[self.current];
        let Setup { workspace, edition, judge, .. } = pipeline.setup;
        let sources = Sources { read, others: workspace.own_files() };
        let tools = if self.has_moved { Some(pipeline.builder()?.tools) } else { None };
        Ok(Bundle { source, check, edition: *edition, judge: judge.clone(), tools, sources, seen })
    }
}
