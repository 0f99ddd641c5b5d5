//! Keeps a solution's last checked bundle and its executable. The bundler tells if they still hold.

use super::bundle::Built;
use super::unbuilt;
use crate::process::Program;
use crate::project::{Settings, Solution};
use anyhow::{Context, Result};
use oj_bundler::{Bundler, Cache};
use std::fs;

/// The bundler's record, as a line of JSON, and then the executable. They are one entry of the
/// cache, so that a record is never paired with the executable of another run.
pub struct Kept {
    cache: Cache,
    /// What the compiler was given that the bundler does not know of.
    arguments: Vec<String>,
}

impl Kept {
    pub fn of(solution: &Solution, arguments: Vec<String>) -> Self {
        Self { cache: Cache::new(solution.work_dir.join("build")), arguments }
    }

    /// `None` if it is missing, out of date or damaged.
    pub fn load(&self, bundler: &mut Bundler, settings: &Settings) -> Option<Built> {
        let entry = self.cache.get_bytes("build", &self.arguments)?;
        let mut parts = entry.splitn(2, |&byte| byte == b'\n');
        let record = serde_json::from_slice(parts.next()?).ok()?;
        let program = program_from(parts.next()?, settings)?;
        Some(Built { bundle: bundler.restore(record)?, program })
    }

    /// Replaces the solution's kept build. A build that cannot be kept only costs time.
    pub fn store(&self, bundler: &mut Bundler, built: &Built) {
        let _ = fs::remove_dir_all(self.cache.folder());
        let mut entry = || -> Result<Vec<u8>> {
            let record = bundler.record(&built.bundle).context("a file was saved meanwhile")?;
            Ok([serde_json::to_vec(&record)?, fs::read(&built.program.path)?].join(&b'\n'))
        };
        match entry() {
            Ok(entry) => self.cache.set_bytes("build", &self.arguments, &entry),
            Err(error) => oj_bundler::log::debug(format_args!("the build is not kept: {error}")),
        }
    }
}

/// Writes a kept executable to a temporary file, which no other run can replace while it is in use.
pub fn program_from(executable: &[u8], settings: &Settings) -> Option<Program> {
    let program = unbuilt(settings).ok()?;
    fs::write(&program.path, executable).ok()?;
    #[cfg(unix)]
    fs::set_permissions(&program.path, std::os::unix::fs::PermissionsExt::from_mode(0o755)).ok()?;
    Some(program)
}
