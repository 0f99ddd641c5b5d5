//! One binary, opened for bundling: the public face of the layers below.
//!
//! A judge may offer several editions. `pipeline.rs` makes the bundle for one of them. The `Bundler`
//! starts with the solution's own edition, and moves on to the next only if `fallback.rs` allows it.

mod fallback;
mod joint_check;
mod pipeline;
mod unchanged;

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use self::fallback::Refusal;
use self::pipeline::Pipeline;
use crate::base::error::{Error, Result};
use crate::base::inputs::Inputs;
use crate::base::notes::Note;
use crate::base::options::Options;
use crate::output::{Builder, Bundle, Sources};
use crate::project::setup::Setup;
use crate::project::workspace::Workspace;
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
}

/// A checked bundle with its notes, to store for as long as nothing changes.
#[derive(Deserialize, Serialize)]
pub struct Record {
    /// One for each edition up to the bundle's. `None` if the program cannot be read in that edition.
    fingerprints: Vec<Option<u64>>,
    /// The part of the last fingerprint that is not the code.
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
            let mut bundler = Bundler { options, pipelines, current: 0, refusals: Vec::new() };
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
        let (source, check) = self.in_some_edition(Pipeline::bundle)?;
        let pipeline = &mut self.pipelines[self.current];
        pipeline.notes.extend(self.refusals.first().map(|it| it.note(pipeline.setup)));
        self.finished(source, check)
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
        Ok(hash(self.fingerprints()))
    }

    /// The record of what [`Bundler::bundle`] made. `None` if a file was saved again meanwhile.
    pub fn record(&mut self, bundle: &Bundle) -> Option<Record> {
        let fingerprints = self.fingerprints();
        fingerprints[self.current]?;
        let settings = self.settings_fingerprint()?;
        bundle.is_current().then(|| Record {
            fingerprints,
            settings,
            source: bundle.source().into(),
            check: bundle.check().clone(),
            notes: self.pipelines[self.current].notes.clone(),
        })
    }

    /// The bundle in a record, with its notes. `None` unless its fingerprint is still the same.
    pub fn restore(&mut self, record: Record) -> Option<Bundle> {
        let last = record.fingerprints.len().checked_sub(1)?;
        for (pipeline, then) in self.pipelines.get_mut(..=last)?.iter_mut().zip(record.fingerprints)
        {
            if pipeline.fingerprint().ok() != then {
                return None;
            }
        }
        self.current = last;
        self.pipelines[last].notes = record.notes;
        self.finished(record.source, record.check).ok()
    }

    /// Does `work` in the current edition, and in the later ones while it is refused.
    fn in_some_edition<T>(&mut self, work: fn(&mut Pipeline<'a>) -> Result<T>) -> Result<T> {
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
                Some(next) => self.current = next,
                None => {
                    self.current = 0;
                    return Err(fallback::explain(std::mem::take(&mut self.refusals)));
                }
            }
        }
    }

    fn fingerprints(&mut self) -> Vec<Option<u64>> {
        self.pipelines[..=self.current].iter_mut().map(|it| it.fingerprint().ok()).collect()
    }

    fn finished(&mut self, source: String, check: Check) -> Result<Bundle> {
        let mut read = self.inputs();
        read.retain(|path| path.exists());
        let seen = self.pipelines.iter().map(|it| it.setup.inputs.clone()).collect();
        let pipeline = &mut self.pipelines[self.current];
        let Setup { workspace, edition, judge, .. } = pipeline.setup;
        let sources = Sources { read, others: workspace.own_files() };
        // The caller may hold a `Builder` from before the change of edition.
        let tools = if self.current == 0 { None } else { Some(pipeline.builder()?.tools) };
        Ok(Bundle { source, check, edition: *edition, judge: judge.clone(), tools, sources, seen })
    }
}
