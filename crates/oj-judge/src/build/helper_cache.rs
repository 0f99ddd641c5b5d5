//! Keeps compiled helpers, each with the list of the files that its compiler read.

use super::cache::program_from;
use super::unbuilt;
use crate::process::Program;
use crate::progress;
use crate::project::{Settings, Solution};
use anyhow::Result;
use oj_bundler::{Cache, Inputs, Note};
use serde::{Deserialize, Serialize};
use std::fs;
use std::hash::Hash;
use std::path::{Path, PathBuf};

/// A file that went into a kept executable.
#[derive(Deserialize, Serialize)]
struct Ingredient {
    /// Relative to the main source's folder where possible, since a zip file is unpacked in
    /// another folder each time.
    path: PathBuf,
    contents: Option<u64>,
}

/// Returns the kept program for `source` and `key`, if the files that it was made from are
/// unchanged. Otherwise calls `compile`, which writes the executable and notes what it reads.
///
/// Either way, those files are noted in the solution's record.
pub fn get_or_compile(
    source: &Path,
    key: impl Hash,
    solution: &Solution,
    settings: &Settings,
    compile: impl FnOnce(&Path, &Inputs) -> Result<()>,
) -> Result<Program> {
    let workspace = &solution.target.workspace;
    let cache = Cache::new(workspace.metadata().target_directory.join("oj-judge/.helpers"));
    let (folder, read) = (source.with_file_name(""), Inputs::default());
    read.note(source);
    let key = (workspace.root(), source.file_name(), contents_of(source), key);
    let entry = cache.get_bytes("helper", &key);
    if let Some(program) = entry.and_then(|entry| load(&entry, &folder, solution, settings)) {
        return Ok(program);
    }

    progress::show(&Note::status("Compiling", source.file_name().unwrap_or_default().display()));
    let program = unbuilt(settings)?;
    let compiled = compile(&program.path, &read);
    solution.inputs().extend(&read);
    compiled?;
    let ingredients = read.paths().into_iter().map(|path| Ingredient {
        contents: contents_of(&path),
        path: path.strip_prefix(&folder).unwrap_or(&path).into(),
    });
    let list = serde_json::to_vec(&Vec::from_iter(ingredients));
    // If a file was saved meanwhile, the program may not be the one that the list stands for.
    if let (Ok(list), true) = (list, read.changed().is_empty()) {
        cache.set_bytes("helper", &key, &[list, fs::read(&program.path)?].join(&b'\n'));
    }
    Ok(program)
}

/// An entry is a line of JSON with the ingredients, and then the executable.
fn load(entry: &[u8], folder: &Path, solution: &Solution, settings: &Settings) -> Option<Program> {
    let mut parts = entry.splitn(2, |&byte| byte == b'\n');
    let read = Inputs::default();
    for ingredient in serde_json::from_slice::<Vec<Ingredient>>(parts.next()?).ok()? {
        let path = folder.join(ingredient.path);
        read.note(&path);
        if contents_of(&path) != ingredient.contents {
            return None;
        }
    }
    solution.inputs().extend(&read);
    program_from(parts.next()?, settings)
}

/// A hash of a file, or `None` if it cannot be read.
pub fn contents_of(path: &Path) -> Option<u64> {
    fs::read(path).ok().map(oj_bundler::hash)
}
