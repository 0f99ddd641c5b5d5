//! An entry of a cache that holds an executable, together with what is known about it.
//!
//! The two are one entry, a line of JSON and then the executable, so that a description is never
//! paired with the executable of another run.

use super::unbuilt;
use crate::process::Program;
use crate::project::Settings;
use oj_bundler::Cache;
use serde::de::DeserializeOwned;
use serde::Serialize;
use std::fs;
use std::hash::Hash;

/// The bytes of an executable that was found in a cache.
pub struct KeptExecutable(Vec<u8>);

impl KeptExecutable {
    /// Reads an entry and its description. `None` if it is missing or damaged.
    pub fn load<T: DeserializeOwned>(
        cache: &Cache,
        kind: &str,
        key: impl Hash,
    ) -> Option<(T, Self)> {
        let mut entry = cache.get_bytes(kind, key)?;
        let executable = entry.split_off(entry.iter().position(|&byte| byte == b'\n')? + 1);
        Some((serde_json::from_slice(&entry).ok()?, Self(executable)))
    }

    /// Writes or replaces an entry. A failure only costs time later, so it is no error.
    pub fn store(
        cache: &Cache,
        kind: &str,
        key: impl Hash,
        description: &impl Serialize,
        program: &Program,
    ) {
        let parts = (serde_json::to_vec(description), fs::read(&program.path));
        if let (Ok(description), Ok(executable)) = parts {
            cache.set_bytes(kind, key, &[description, executable].join(&b'\n'));
        }
    }

    /// Writes it to a temporary file, which no other run can replace while it is in use.
    pub fn to_program(&self, settings: &Settings) -> Option<Program> {
        let program = unbuilt(settings).ok()?;
        fs::write(&program.path, &self.0).ok()?;
        #[cfg(unix)]
        fs::set_permissions(&program.path, std::os::unix::fs::PermissionsExt::from_mode(0o755))
            .ok()?;
        Some(program)
    }
}
