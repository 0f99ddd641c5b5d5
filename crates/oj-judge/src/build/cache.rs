//! Keeps a solution's last executable, under a hash of all that went into it and its check.
//!
//! Contents are hashed, and not times, so an edit within one tick of the clock is seen too.

use super::compiler::Compiler;
use crate::project::Solution;
use oj_bundler::{Bundle, Style};
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs, io};

/// The place of one build. If its file exists, that bundle has passed the check.
#[derive(PartialEq)]
pub struct Entry {
    folder: PathBuf,
    path: PathBuf,
}

/// Tells one release of a program from another.
#[derive(Clone, Hash)]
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
        let folder = solution.work_dir.join("build");
        Self { path: folder.join(format!("{:016x}", hasher.finish())), folder }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Replaces the solution's last entry. A cache that cannot be written only costs time.
    pub fn store(&self, executable: &Path) {
        let store = || -> io::Result<()> {
            let _ = fs::remove_dir_all(&self.folder);
            fs::create_dir_all(&self.folder)?;
            let file = tempfile::NamedTempFile::new_in(&self.folder)?.into_temp_path();
            fs::copy(executable, &file)?;
            Ok(file.persist(&self.path)?)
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
