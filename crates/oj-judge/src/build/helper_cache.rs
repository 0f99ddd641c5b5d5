//! Keeps compiled helpers, each with the list of the files that its compiler read.

use super::kept_executable::KeptExecutable;
use super::unbuilt;
use crate::process::Program;
use crate::progress;
use crate::project::{Settings, Solution};
use anyhow::Result;
use oj_bundler::{contents_of, Cache, Inputs, Note};
use serde::{Deserialize, Serialize};
use std::hash::Hash;
use std::path::{Path, PathBuf};

/// The most disk space that the helpers of all workspaces in one target folder take.
const MOST_BYTES: u64 = 256 << 20;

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
    let kept_in = workspace.metadata().target_directory.join("oj-judge/.helpers");
    let cache = Cache::new(kept_in).limited_to(MOST_BYTES);
    let (folder, read) = (source.with_file_name(""), Inputs::default());
    read.note(source);
    let key = (workspace.root(), source.file_name(), contents_of(source), key);
    if let Some(program) = load(&cache, &key, &folder, solution, settings) {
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
    let ingredients = Vec::from_iter(ingredients);
    // If a file was saved meanwhile, the program may not be the one that the list stands for.
    if read.changed().is_empty() {
        KeptExecutable::store(&cache, "helper", &key, &ingredients, &program);
    }
    Ok(program)
}

/// `folder` is that of the main source.
fn load(
    cache: &Cache,
    key: impl Hash,
    folder: &Path,
    solution: &Solution,
    settings: &Settings,
) -> Option<Program> {
    let (ingredients, executable) = KeptExecutable::load::<Vec<Ingredient>>(cache, "helper", key)?;
    let read = Inputs::default();
    for ingredient in ingredients {
        let path = folder.join(ingredient.path);
        read.note(&path);
        if contents_of(&path) != ingredient.contents {
            return None;
        }
    }
    solution.inputs().extend(&read);
    executable.to_program(settings)
}
