//! Puts a helper's files into a run's record, and takes out those that it uses for scratch.

use super::{is_c, is_rust, is_script, FoundHelper, Start};
use oj_bundler::{Inputs, Version, Writer};
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// The recorded files that a helper names, and that may be either its data or its scratch.
pub struct HelperFiles {
    paths: Vec<PathBuf>,
    inputs: Inputs,
}

impl FoundHelper {
    /// Notes its code, and the files that its command or its script names. The other files that a
    /// compiler reads are noted when it is built.
    pub fn note_files(&self, inputs: &Inputs) {
        let mut code = match &self.start {
            Start::Binary(_) => Vec::new(),
            Start::Command(path)
            | Start::LooseRust(path)
            | Start::Interpreted { script: path, .. } => vec![path.clone()],
            Start::Scripts(folder) => {
                let entries = WalkDir::new(folder).follow_links(true).into_iter().flatten();
                entries.map(walkdir::DirEntry::into_path).collect()
            }
            Start::Compiled(sources) => sources.with_headers(),
        };
        let dir = self.dir.clone().unwrap_or_default();
        let mut named = Vec::from_iter(self.arguments.iter().map(|word| dir.join(word)));
        let scripts = code.iter().chain(&named).filter(|it| is_script(it));
        named.extend(Vec::from_iter(scripts.flat_map(|script| named_beside(script))));
        for file in named.into_iter().filter(|it| it.is_file()) {
            if is_script(&file) || is_c(&file) || is_rust(&file) {
                code.push(file);
            } else {
                inputs.note_as(&file, Version::of(&file), Writer::Helper);
            }
        }
        code.iter().for_each(|file| inputs.note(file));
    }
}

impl HelperFiles {
    pub fn of(inputs: Inputs) -> Self {
        let mut paths = inputs.paths();
        paths.retain(|path| inputs.writer_of(path) == Some(Writer::Helper));
        Self { paths, inputs }
    }

    /// Calls `run`, which runs the helper. A file that is written meanwhile is its scratch.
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

/// The files beside a script whose names it has as words, and the modules that it imports.
fn named_beside(script: &Path) -> Vec<PathBuf> {
    let text = fs::read_to_string(script).unwrap_or_default();
    let words = text.split(|it: char| !it.is_alphanumeric() && !"._-".contains(it));
    let imports = text.lines().filter(|line| line.contains("import") || line.contains("require"));
    let modules =
        imports.flat_map(|line| line.split(|it: char| !it.is_alphanumeric() && it != '_'));
    let is_name = |word: &&str| word.starts_with(char::is_alphanumeric);
    let ending = script.extension().unwrap_or_default();
    let modules =
        modules.filter(is_name).map(|name| script.with_file_name(name).with_extension(ending));
    words.filter(is_name).map(|name| script.with_file_name(name)).chain(modules).collect()
}
