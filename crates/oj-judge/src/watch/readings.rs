//! What the last round of each solution has read.

use super::saves::Paths;
use crate::project::Record;
use crate::runner::Run;
use crate::suite;
use oj_bundler::Writer;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// By the solution's name.
#[derive(Default)]
pub struct Readings(BTreeMap<String, Reading>);

#[derive(Default)]
struct Reading {
    record: Record,
    /// What earlier rounds read, if the last one failed before it had read everything.
    earlier: Paths,
}

impl Readings {
    pub fn learn(&mut self, runs: &[Run]) {
        if runs.is_empty() {
            // The round has read nothing, so a file that is put back as it was may mend it.
            for reading in self.0.values_mut() {
                reading.earlier.extend(std::mem::take(&mut reading.record).files.paths());
            }
        }
        for run in runs {
            let reading = self.0.entry(run.name.clone()).or_default();
            let last = std::mem::replace(&mut reading.record, run.record.clone());
            match run.is_complete {
                true => reading.earlier.clear(),
                false => reading.earlier.extend(last.files.paths()),
            }
        }
    }

    /// Forgets the solutions that a round of all of them has not come to, if it came to any.
    pub fn keep_only(&mut self, runs: &[Run]) {
        self.0.retain(|name, _| runs.is_empty() || runs.iter().any(|run| run.name == *name));
    }

    pub fn is_in_last_round(&self, file: &Path) -> bool {
        self.records().any(|record| record.files.writer_of(file).is_some())
    }

    pub fn knows(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// The solutions whose verdicts rest on a file.
    pub fn readers<'a>(&'a self, file: &'a Path) -> impl Iterator<Item = &'a str> {
        let readers = self.0.iter().filter(|(_, reading)| reading.rests_on(file));
        readers.map(|(name, _)| name.as_str())
    }

    pub fn is_read(&self, file: &Path) -> bool {
        self.readers(file).next().is_some()
    }

    /// Whether a helper or a build script may write this file in the course of a round.
    pub fn may_be_written_by_a_round(&self, file: &Path) -> bool {
        let mut writers = self.records().filter_map(|record| record.files.writer_of(file));
        writers.any(|writer| writer != Writer::Nobody)
    }

    /// Whether a file lies among tests, and nothing reads it.
    pub fn is_scratch(&self, file: &Path) -> bool {
        let mut folders = self.records().flat_map(|record| &record.test_folders);
        folders.any(|folder| file.starts_with(&folder.path)) && !self.is_read(file)
    }

    /// The files that hold something else than they did in the last rounds, and the new tests.
    pub fn edited(&self) -> impl Iterator<Item = PathBuf> + '_ {
        self.records().flat_map(|it| it.files.edited().into_iter().chain(suite::new_tests(it)))
    }

    fn records(&self) -> impl Iterator<Item = &Record> {
        self.0.values().map(|reading| &reading.record)
    }
}

impl Reading {
    fn rests_on(&self, file: &Path) -> bool {
        let Record { files, test_folders } = &self.record;
        let holds_tests = |folder| file.is_dir() || suite::would_be_read(folder, file);
        files.has_any_at(file)
            // A build script may read a whole folder.
            || file.parent().is_some_and(|folder| files.writer_of(folder).is_some())
            || test_folders.iter().any(|it| file.starts_with(&it.path) && holds_tests(it))
            || self.earlier.contains(file)
    }
}
