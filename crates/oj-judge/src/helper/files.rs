//! Tracks the files that a helper depends on, so that a change to one invalidates a result.
//!
//! A file that a helper names may be data that it reads, or a scratch file that it writes. Each
//! starts out as an input of the run, and is dropped once the helper is seen to write it.

use super::named::{files_named_in, is_source};
use super::{FoundHelper, Start};
use crate::environment::{self, Variables};
use oj_bundler::{Inputs, Version, Writer};
use std::fs;
use std::path::PathBuf;
use walkdir::WalkDir;

/// The recorded files that helpers name, each of which may be data or a scratch file.
pub struct HelperFiles {
    paths: Vec<PathBuf>,
    inputs: Inputs,
}

impl FoundHelper {
    /// Adds the helper's code to `inputs`, with the files that its command or its code names. Any
    /// other files that a compiler reads are added when the helper is built.
    pub fn note_files(&self, inputs: &Inputs) {
        self.code().iter().for_each(|file| inputs.note(file));
        for file in self.named_files() {
            let writer = if is_source(&file) { Writer::Nobody } else { Writer::Helper };
            inputs.note_as(&file, Version::of(&file), writer);
        }
    }

    /// Returns the environment variables that the helper may read.
    pub fn variables(&self) -> Variables {
        let files = self.code().into_iter().chain(self.named_files());
        let texts = files.filter(|it| is_source(it)).filter_map(|it| fs::read(it).ok());
        let texts = texts.map(|text| String::from_utf8_lossy(&text).into_owned());
        let texts = Vec::from_iter(texts.chain(self.arguments.iter().cloned()));
        let mut variables = environment::named_in(&texts.join(" "));
        variables.extend(environment::of_interpreters());
        variables
    }

    /// Returns the helper's own source files, or its executable.
    fn code(&self) -> Vec<PathBuf> {
        match &self.start {
            Start::Binary(target) => vec![target.source.clone()],
            Start::Command(path)
            | Start::LooseRust(path)
            | Start::Interpreted { script: path, .. } => vec![path.clone()],
            Start::Scripts(folder) => {
                let entries = WalkDir::new(folder).follow_links(true).into_iter().flatten();
                entries.map(walkdir::DirEntry::into_path).collect()
            }
            Start::Compiled(sources) => sources.with_headers(),
        }
    }

    /// Returns the existing files that the helper's arguments or code name.
    fn named_files(&self) -> Vec<PathBuf> {
        let dir = self.dir.clone().unwrap_or_default();
        let mut named = Vec::from_iter(self.arguments.iter().map(|word| dir.join(word)));
        named.retain(|it| it.is_file());
        let sources = [self.code(), named.clone()].concat();
        named.extend(files_named_in(&sources, self.dir.as_deref()));
        named
    }
}

impl HelperFiles {
    pub fn of(inputs: Inputs) -> Self {
        let mut paths = inputs.paths();
        paths.retain(|path| inputs.writer_of(path) == Some(Writer::Helper));
        Self { paths, inputs }
    }

    /// Calls `run`, which runs the helper. A file that changes meanwhile is taken to be a scratch
    /// file, and is removed from the run's inputs.
    pub fn while_running<T>(&self, run: impl FnOnce() -> T) -> T {
        let before = Vec::from_iter(self.paths.iter().map(|path| Version::unread(path)));
        let result = run();
        for (path, before) in self.paths.iter().zip(before) {
            if !before.is_current(path) && self.inputs.writer_of(path).is_some() {
                self.inputs.forget(|it, writer| it == path && writer == Writer::Helper);
            }
        }
        result
    }
}
