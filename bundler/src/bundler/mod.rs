//! One binary, opened for bundling: the public face of the layers below.
//!
//! A judge may offer several editions. `pipeline.rs` makes the bundle for one of them. The `Bundler`
//! starts with the solution's own edition, and moves on to the next only if `fallback.rs` allows it.

mod fallback;
mod joint_check;
mod last_search;
mod pipeline;
mod unchanged;

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use self::fallback::Refusal;
use self::last_search::Reuse;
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

/// Parsing recurses as deep as the code nests. More would not fit under a usual `ulimit -v`.
pub const STACK_SIZE: usize = 256 << 20;

/// Bundles one binary. It reads the program when that is first needed, and prints nothing.
pub struct Bundler<'a> {
    options: &'a Options,
    /// One for each edition that may be tried, in order.
    pipelines: Vec<Pipeline<'a>>,
    /// The index of the pipeline in use.
    current: usize,
    /// Why the editions before the current one gave no bundle.
    refusals: Vec<Refusal<'a>>,
    /// Whether `current` has ever changed. The caller may then hold another edition's `Builder`.
    has_moved: bool,
    reuse: Reuse,
}

/// A checked bundle with its notes, to store for as long as nothing changes.
#[derive(Deserialize, Serialize)]
pub struct Record {
    /// The index of the bundle's edition, among those that may be tried.
    pipeline: usize,
    fingerprint: u64,
    /// The part of the fingerprint that is not the code.
    settings: u64,
    source: String,
    check: Check,
    notes: Vec<Note>,
}

impl Workspace {
    /// Opens the binary that `options` choose, and does `work` with it on a thread with a large stack.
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
                reuse: Reuse::NotLookedUp,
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
    /// Makes the bundle. Unless told not to, it compiles that and compares it with Cargo's build.
    ///
    /// If no right bundle can be made in the solution's edition, the judge's other editions are tried.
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

    /// The text before any check, to start compiling. The bundle is nearly always the same.
    pub fn draft(&mut self) -> Result<Bundle> {
        let source = self.in_some_edition(Pipeline::draft)?;
        self.finished(source, Check::default())
    }

    /// What there is to tell the user so far, also after a failure.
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

    /// The files that have been read or looked for so far, also after a failure.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let paths = self.pipelines.iter().flat_map(|it| it.setup.inputs.paths());
        BTreeSet::from_iter(paths).into_iter().collect()
    }

    /// Adds to `inputs` the user's files that have been read so far, also by build scripts.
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

    /// Builds this binary's bundles, on any thread.
    pub fn builder(&mut self) -> Result<Builder<'a>> {
        self.in_some_edition(Pipeline::builder)
    }

    /// A hash of all that can change the bundle, its check or what it compiles to.
    ///
    /// It covers the editions that have been tried so far, so it changes if [`Bundler::bundle`] has
    /// to move on to another edition.
    pub fn fingerprint(&mut self) -> Result<u64> {
        self.in_some_edition(Pipeline::fingerprint)?;
        self.fingerprint_of(self.current)
    }

    /// The record of what [`Bundler::bundle`] made. `None` if a file was saved again meanwhile.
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

    /// The bundle in a record, with its notes. `None` unless its fingerprint is still the same.
    pub fn restore(&mut self, record: Record) -> Option<Bundle> {
        self.look_up_last_search();
        let is_elsewhere =
            matches!(self.reuse, Reuse::Started(_)) && record.pipeline != self.current;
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

    /// Does `work` in the current edition, and in the later ones while it is refused.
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

    /// The earlier editions have the same files, so only their compilers add to the fingerprint.
    fn fingerprint_of(&mut self, pipeline: usize) -> Result<u64> {
        Ok(hash((self.pipelines[pipeline].fingerprint()?, self.compilers_up_to(pipeline)?)))
    }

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
