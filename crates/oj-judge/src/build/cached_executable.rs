//! A cache entry that holds an executable and a description of it.
//!
//! The entry is a line of JSON followed by the executable's bytes. Storing both in one entry means
//! that a description is never paired with the executable from another build.

use super::temporary_program;
use crate::process::Program;
use crate::project::Settings;
use oj_bundler::Cache;
use serde::de::DeserializeOwned;
use serde::Serialize;
use std::fs;
use std::hash::Hash;

/// The bytes of an executable that was found in a cache.
pub struct CachedExecutable(Vec<u8>);

impl CachedExecutable {
    /// Reads an entry's description and executable. Returns `None` if it is missing or damaged.
    pub fn load<T: DeserializeOwned>(
        cache: &Cache,
        kind: &str,
        key: impl Hash,
    ) -> Option<(T, Self)> {
        let mut entry = cache.get_bytes(kind, key)?;
        let executable = entry.split_off(entry.iter().position(|&byte| byte == b'\n')? + 1);
        Some((serde_json::from_slice(&entry).ok()?, Self(executable)))
    }

    /// Writes or replaces an entry. Failures are ignored, since they only cost time later.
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

    /// Writes the executable to a temporary file, which no other command can replace.
    pub fn to_program(&self, settings: &Settings) -> Option<Program> {
        let program = temporary_program(settings).ok()?;
        fs::write(&program.path, &self.0).ok()?;
        #[cfg(unix)]
        fs::set_permissions(&program.path, std::os::unix::fs::PermissionsExt::from_mode(0o755))
            .ok()?;
        Some(program)
    }
}
