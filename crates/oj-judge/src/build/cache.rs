//! Keeps a solution's last checked bundle and its executable. The bundler tells if they still hold.

use super::bundle::Built;
use super::copy_of;
use crate::project::{Settings, Solution};
use anyhow::{Context, Result};
use oj_bundler::{hash, write_atomically, Bundler};
use std::fs;
use std::path::{Path, PathBuf};

const RECORD: &str = "bundle.json";
const EXECUTABLE: &str = "program";
const SUM: &str = "sum";

pub struct Kept {
    folder: PathBuf,
    /// What the compiler was given that the bundler does not know of.
    arguments: Vec<String>,
}

impl Kept {
    pub fn of(solution: &Solution, arguments: Vec<String>) -> Self {
        Self { folder: solution.work_dir.join("build"), arguments }
    }

    /// `None` if it is missing, out of date or damaged.
    pub fn load(&self, bundler: &mut Bundler, settings: &Settings) -> Option<Built> {
        let record = fs::read(self.folder.join(RECORD)).ok()?;
        let program = copy_of(&self.folder.join(EXECUTABLE), settings).ok()?;
        if fs::read_to_string(self.folder.join(SUM)).ok()?
            != self.sum(&record, &program.path).ok()?
        {
            return None;
        }
        Some(Built { bundle: bundler.restore(serde_json::from_slice(&record).ok()?)?, program })
    }

    /// A build that cannot be kept only costs time.
    pub fn store(&self, bundler: &mut Bundler, built: &Built) {
        let mut store = || -> Result<()> {
            let _ = fs::remove_dir_all(&self.folder);
            let record = bundler.record(&built.bundle).context("a file was saved meanwhile")?;
            let record = serde_json::to_vec(&record)?;
            write_atomically(&self.folder.join(RECORD), &record)?;
            fs::copy(&built.program.path, self.folder.join(EXECUTABLE))?;
            Ok(fs::write(self.folder.join(SUM), self.sum(&record, &built.program.path)?)?)
        };
        if let Err(error) = store() {
            oj_bundler::log::debug(format_args!("the build is not kept: {error}"));
        }
    }

    /// It ties the two files together, also when two runs write them at once.
    fn sum(&self, record: &[u8], executable: &Path) -> Result<String> {
        Ok(hash((record, fs::read(executable)?, &self.arguments)).to_string())
    }
}
