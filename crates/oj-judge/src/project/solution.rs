//! One problem's program and judge, and the way from its sources to a bundle.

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
    /// What messages call it, such as `boj2447`.
    pub name: String,
    pub target: Runnable,
    pub judge: Option<Judge>,
    pub judges: Judges,
    /// Its `problem.toml`.
    pub stored: Stored,
    /// Where its bundle is saved.
    pub bundle_path: PathBuf,
    /// Where its last build and the output of its last runs are kept.
    pub work_dir: PathBuf,
    /// The workspace's.
    pub root: PathBuf,
    /// What has gone into Cargo or the bundler so far, for this or for a copy of it.
    pub sources: Inputs,
    /// All else that has been read so far: the settings, the tests and the helpers' files.
    pub record: Arc<Mutex<Record>>,
}

impl Solution {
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
        stored.url = stored.url.or(target.competed().and_then(|it| it.url).map(String::from));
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

    /// Its problem's address: its `url`, or else the one that its name stands for on its judge.
    pub fn address(&self) -> Result<Option<Address>> {
        match &self.stored.url {
            Some(url) => Address::of_url(url, &self.judges).map(Some),
            None => Address::of_name(&self.name, self.judge.as_slice(), &self.judges),
        }
    }

    /// The files of its record other than `sources`, to note more in.
    pub fn inputs(&self) -> Inputs {
        session::lock(&self.record).files.clone()
    }

    /// Its whole record, without the files that the tool or Cargo writes in the course of a run.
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

    /// Does `work` with the bundler, and then prints what that has to say.
    pub fn with_bundler<T: Send>(
        &self,
        options: &Options,
        work: impl FnOnce(&mut Bundler) -> Result<T> + Send,
    ) -> Result<T> {
        // The bundler's temporary files are then the session's.
        session::begin()?;
        let _step = Step::start(format_args!("Building {}", self.name));
        self.target.workspace.open(options, |bundler| {
            let result = work(bundler);
            bundler.note_inputs(&self.sources);
            bundler.notes().iter().for_each(progress::show);
            result
        })?
    }

    /// What to tell the bundler.
    pub fn options(&self, style: &Style) -> Options {
        let mut options = Options::default();
        options.judge = self.judge.as_ref().map(|judge| judge.name.clone());
        options.style = style.clone();
        options.project = self.target.project.clone();
        options
    }
}
