//! Keeps a solution's last checked bundle and its executable, under a hash of all that went into them.
//!
//! Contents are hashed, and not times, so an edit within one tick of the clock is seen too.

use super::compiler::Compiler;
use super::copy_of;
use crate::process::Program;
use crate::project::{Settings, Solution};
use oj_bundler::{Bundle, Style};
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs, io};

const SOURCE: &str = "main.rs";
const EXECUTABLE: &str = "program";

/// The folder of one build. If it exists, its bundle has passed the check.
#[derive(PartialEq)]
pub struct Entry {
    /// Holds this entry alone.
    parent: PathBuf,
    folder: PathBuf,
    /// These show an edit that was undone again, while the check may have read it.
    input_stamps: Vec<Option<Stamp>>,
}

pub struct Kept {
    pub source: String,
    pub program: Program,
}

/// Tells one version of a file from another.
#[derive(Hash, PartialEq)]
pub struct Stamp {
    bytes: u64,
    modified: SystemTime,
}

impl Entry {
    pub fn new(solution: &Solution, style: &Style, draft: &Bundle, compiler: &Compiler) -> Self {
        let mut hasher = DefaultHasher::new();
        (draft.source(), compiler).hash(&mut hasher);
        format!("{style:?} {:?}", solution.judge).hash(&mut hasher);
        // The check also reads code that the bundle leaves out.
        for path in draft.inputs() {
            (path, fs::read(path).ok()).hash(&mut hasher);
        }
        // The bundler leaves this macro to the compiler, which reads the environment for it.
        if draft.source().contains("option_env") {
            BTreeMap::from_iter(env::vars_os()).hash(&mut hasher);
        }
        env::current_exe().ok().and_then(|tool| Stamp::of(&tool)).hash(&mut hasher);
        let parent = solution.work_dir.join("build");
        let folder = parent.join(format!("{:016x}", hasher.finish()));
        Self { parent, folder, input_stamps: draft.inputs().map(Stamp::of).collect() }
    }

    pub fn load(&self, settings: &Settings) -> Option<Kept> {
        let source = fs::read_to_string(self.folder.join(SOURCE)).ok()?;
        Some(Kept { source, program: copy_of(&self.folder.join(EXECUTABLE), settings).ok()? })
    }

    /// Replaces the solution's last entry. A cache that cannot be written only costs time.
    pub fn store(&self, source: &str, executable: &Path) {
        let store = || -> io::Result<()> {
            let _ = fs::remove_dir_all(&self.parent);
            fs::create_dir_all(&self.parent)?;
            // The entry appears whole or not at all.
            let staging = tempfile::tempdir_in(&self.parent)?;
            fs::write(staging.path().join(SOURCE), source)?;
            fs::copy(executable, staging.path().join(EXECUTABLE))?;
            fs::rename(staging.path(), &self.folder)
        };
        let _ = store();
    }
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let file = fs::metadata(path).ok()?;
        Some(Self { bytes: file.len(), modified: file.modified().ok()? })
    }
}
