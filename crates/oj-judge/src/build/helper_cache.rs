//! Caches compiled helpers, each with a list of the files that its compiler read.

use super::cached_executable::CachedExecutable;
use super::temporary_program;
use crate::process::Program;
use crate::progress;
use crate::project::{Settings, Solution};
use anyhow::Result;
use oj_bundler::{contents_of, Cache, Inputs, Note};
use serde::{Deserialize, Serialize};
use std::hash::Hash;
use std::path::{Path, PathBuf};

/// The size limit of the cache, which all workspaces with the same target folder share.
const MOST_BYTES: u64 = 256 << 20;

/// A file that the compiler read to build a cached executable.
#[derive(Deserialize, Serialize)]
struct Dependency {
    /// The path is relative to the main source's folder where possible, since a zip file is
    /// unpacked to a new folder each time.
    path: PathBuf,
    /// A hash of the file's contents.
    contents: Option<u64>,
}

/// Returns the cached program for `source` and `key`, if the files that it was built from are
/// unchanged. Otherwise calls `compile`, which must write the executable and note what it reads.
///
/// Either way, those files are added to the solution's record of inputs.
pub fn get_or_compile(
    source: &Path,
    key: impl Hash,
    solution: &Solution,
    settings: &Settings,
    compile: impl FnOnce(&Path, &Inputs) -> Result<()>,
) -> Result<Program> {
    let workspace = &solution.target.workspace;
    let cache_dir = workspace.metadata().target_directory.join("oj-judge/.helpers");
    let cache = Cache::new(cache_dir).limited_to(MOST_BYTES);
    let (folder, read) = (source.with_file_name(""), Inputs::default());
    read.note(source);
    let key = (workspace.root(), source.file_name(), contents_of(source), key);
    if let Some(program) = load(&cache, &key, &folder, solution, settings) {
        return Ok(program);
    }

    progress::show(&Note::status("Compiling", source.file_name().unwrap_or_default().display()));
    let program = temporary_program(settings)?;
    let compiled = compile(&program.path, &read);
    solution.inputs().extend(&read);
    compiled?;
    let dependencies = read.paths().into_iter().map(|path| Dependency {
        contents: contents_of(&path),
        path: path.strip_prefix(&folder).unwrap_or(&path).into(),
    });
    let dependencies = Vec::from_iter(dependencies);
    // If a file changed during the build, the hashes may not describe this executable.
    if read.changed().is_empty() {
        CachedExecutable::store(&cache, "helper", &key, &dependencies, &program);
    }
    Ok(program)
}

/// Returns the cached program if all its dependencies are unchanged. `folder` is the folder of the
/// main source.
fn load(
    cache: &Cache,
    key: impl Hash,
    folder: &Path,
    solution: &Solution,
    settings: &Settings,
) -> Option<Program> {
    let (dependencies, executable) =
        CachedExecutable::load::<Vec<Dependency>>(cache, "helper", key)?;
    let read = Inputs::default();
    for dependency in dependencies {
        let path = folder.join(dependency.path);
        read.note(&path);
        if contents_of(&path) != dependency.contents {
            return None;
        }
    }
    solution.inputs().extend(&read);
    executable.to_program(settings)
}
