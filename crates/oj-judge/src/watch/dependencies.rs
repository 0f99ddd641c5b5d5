//! Remembers which files each solution's last result depends on.

use super::events::Paths;
use crate::project::Record;
use crate::runner::Run;
use crate::suite;
use oj_bundler::Writer;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The files that each solution's last round read, by the solution's name.
#[derive(Default)]
pub struct Dependencies(BTreeMap<String, SolutionInputs>);

#[derive(Default)]
struct SolutionInputs {
    record: Record,
    /// The files that earlier rounds read. They are kept if the last round failed before it had
    /// read everything.
    earlier: Paths,
}

impl Dependencies {
    /// Stores the records of a finished round.
    pub fn learn(&mut self, runs: &[Run]) {
        if runs.is_empty() {
            // The round failed before it read anything. Even restoring a file to its recorded
            // content may fix that, so keep the paths and drop the versions.
            for inputs in self.0.values_mut() {
                inputs.earlier.extend(std::mem::take(&mut inputs.record).files.paths());
            }
        }
        for run in runs {
            let inputs = self.0.entry(run.name.clone()).or_default();
            let last = std::mem::replace(&mut inputs.record, run.record.clone());
            match run.is_complete {
                true => inputs.earlier.clear(),
                false => inputs.earlier.extend(last.files.paths()),
            }
        }
    }

    /// Forgets the solutions that are not among `runs`. Does nothing if `runs` is empty.
    pub fn keep_only(&mut self, runs: &[Run]) {
        self.0.retain(|name, _| runs.is_empty() || runs.iter().any(|run| run.name == *name));
    }

    pub fn is_in_last_round(&self, file: &Path) -> bool {
        self.records().any(|record| record.files.writer_of(file).is_some())
    }

    pub fn knows(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// Returns the names of the solutions whose verdicts depend on a file.
    pub fn readers<'a>(&'a self, file: &'a Path) -> impl Iterator<Item = &'a str> {
        let readers = self.0.iter().filter(|(_, inputs)| inputs.depends_on(file));
        readers.map(|(name, _)| name.as_str())
    }

    pub fn is_read(&self, file: &Path) -> bool {
        self.readers(file).next().is_some()
    }

    /// Returns whether a helper or a build script may write this file during a round.
    pub fn may_be_written_by_a_round(&self, file: &Path) -> bool {
        let mut writers = self.records().filter_map(|record| record.files.writer_of(file));
        writers.any(|writer| writer != Writer::Nobody)
    }

    /// Returns whether a file is in a test folder although no solution depends on it.
    pub fn is_scratch(&self, file: &Path) -> bool {
        let mut folders = self.records().flat_map(|record| &record.test_folders);
        folders.any(|folder| file.starts_with(&folder.path)) && !self.is_read(file)
    }

    /// Returns the files whose content differs from what the last rounds read, and any new tests.
    pub fn edited(&self) -> impl Iterator<Item = PathBuf> + '_ {
        self.records().flat_map(|it| it.files.edited().into_iter().chain(suite::new_tests(it)))
    }

    fn records(&self) -> impl Iterator<Item = &Record> {
        self.0.values().map(|inputs| &inputs.record)
    }
}

impl SolutionInputs {
    fn depends_on(&self, file: &Path) -> bool {
        let Record { files, test_folders } = &self.record;
        let holds_tests = |folder| file.is_dir() || suite::would_be_read(folder, file);
        files.has_any_at(file)
            // A build script may read a whole folder.
            || file.parent().is_some_and(|folder| files.writer_of(folder).is_some())
            || test_folders.iter().any(|it| file.starts_with(&it.path) && holds_tests(it))
            || self.earlier.contains(file)
    }
}
