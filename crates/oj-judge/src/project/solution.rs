//! A program that has been opened with its judge and its settings, ready to be bundled.

use super::{older_format, saved};
use super::{Address, Record, Repository, Runnable, Settings, Stored, SETTINGS_FILE};
use crate::progress::{self, Step};
use crate::session;
use crate::text::shown;
use anyhow::{Context, Result};
use oj_bundler::{Bundler, Inputs, Judge, Judges, Options, Style};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

#[derive(Clone)]
pub struct Solution {
    /// The name that messages use, such as `boj2447`.
    pub name: String,
    pub target: Runnable,
    pub judge: Option<Judge>,
    pub judges: Judges,
    /// The settings from its `problem.toml`.
    pub stored: Stored,
    /// Where its bundle is saved.
    pub bundle_path: PathBuf,
    /// The folder that keeps its last build and the output of its last runs.
    pub work_dir: PathBuf,
    /// The workspace's root folder.
    pub root: PathBuf,
    /// The files that Cargo or the bundler has read so far. Clones of this value share the list.
    pub sources: Inputs,
    /// Everything else that has been read so far: the settings, the tests and the helpers' files.
    pub record: Arc<Mutex<Record>>,
}

impl Solution {
    /// Reads a program's settings and chooses its judge. `asked` is the value of `--judge`, which
    /// wins over the stored judge.
    pub fn open(repository: &Repository, target: &Runnable, asked: Option<&str>) -> Result<Self> {
        let dir = target.samples_dir();
        let (sources, record) = (Inputs::default(), Record::default());
        target.workspace.note_inputs(&target.package, &sources);
        sources.note(&target.source);
        record.files.note(&dir.join(SETTINGS_FILE));
        let mut stored = Stored::read(&dir)?;
        if !target.has_older_table() {
            older_format::remove_placeholders(&mut stored, &dir);
        }
        stored.url = stored.url.or(target.compete_entry().and_then(|it| it.url).map(String::from));
        if let Some(verification) = target.verification() {
            stored.tolerance = stored.tolerance.or(verification.tolerance(target)?);
            stored.url = stored.url.or(verification.url);
        }
        let judges = repository.judges(Some(target))?;
        let judge = match (asked, &stored.judge, &stored.url) {
            (Some(name), _, _) => judges.choose(Some(name))?,
            (None, Some(name), _) => judges.choose(Some(name)).with_context(|| {
                let path = target.samples_dir().join(SETTINGS_FILE);
                format!("cannot use the judge in {}", shown(&path))
            })?,
            (None, None, Some(url)) => judges.choose(Address::of_url(url, &judges)?.judge())?,
            (None, None, None) => judges.choose(target.looks_like_boj().then_some("boj"))?,
        };
        Ok(Self {
            name: target.label.clone(),
            target: target.clone(),
            judge,
            judges,
            stored,
            bundle_path: saved::path(&repository.root, &target.label),
            work_dir: repository.work_dir.join(&target.label),
            root: repository.root.clone(),
            sources,
            record: Arc::new(Mutex::new(record)),
        })
    }

    /// Returns the problem's address: the `url` setting, or else the URL that the solution's name
    /// stands for on its judge.
    pub fn address(&self) -> Result<Option<Address>> {
        match &self.stored.url {
            Some(url) => Address::of_url(url, &self.judges).map(Some),
            None => Address::of_name(&self.name, self.judge.as_slice(), &self.judges),
        }
    }

    /// Returns a shared handle to the files in `record`. A file noted in it is added to the record.
    pub fn inputs(&self) -> Inputs {
        session::lock(&self.record).files.clone()
    }

    /// Returns everything that has been read for this solution, except the files that the tool or
    /// Cargo itself writes during a run.
    pub fn record(&self) -> Record {
        let record = Record { files: Inputs::default(), ..session::lock(&self.record).clone() };
        record.files.extend(&self.sources);
        record.files.extend(&self.inputs());
        record.files.forget(|path, _| {
            path.ends_with("Cargo.lock") || path.ancestors().any(session::is_folder)
        });
        record
    }

    pub fn settings(&self) -> Result<Settings> {
        Ok(Settings::of(&self.stored.clone().over_older_table(&self.target)?, self.judge.as_ref()))
    }

    /// Calls `work` with a bundler for this solution. Afterwards it adds the files that the bundler
    /// read to `sources`, and prints the bundler's notes.
    pub fn with_bundler<T: Send>(
        &self,
        options: &Options,
        work: impl FnOnce(&mut Bundler) -> Result<T> + Send,
    ) -> Result<T> {
        // Begin the session first, so that the bundler's temporary files go in its folder.
        session::begin()?;
        let _step = Step::start(format_args!("Building {}", self.name));
        self.target.workspace.open(options, |bundler| {
            let result = work(bundler);
            bundler.note_inputs(&self.sources);
            bundler.notes().iter().for_each(progress::show);
            result
        })?
    }

    /// Returns the bundler's options for this solution and its judge.
    pub fn options(&self, style: &Style) -> Options {
        let mut options = Options::default();
        options.judge = self.judge.as_ref().map(|judge| judge.name.clone());
        options.style = style.clone();
        options.project = self.target.project.clone();
        options
    }
}
