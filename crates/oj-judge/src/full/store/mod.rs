//! Writes in the user's project: new solutions, their settings and their samples.
//!
//! Code and samples are only ever created, never changed.

mod companion;
mod edit;
pub mod http;
mod last_click;
mod layout;
pub mod samples;
mod scaffold;
pub mod stress_helpers;
pub mod user_commands;

pub use companion::{Batch, Effect, Received};
pub use layout::Layout;
pub use scaffold::settings_of;

use anyhow::Result;
use std::fs::{self, File};
use std::path::Path;

/// Writes a file that does not exist yet, whole or not at all.
fn create_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    File::create_new(path)?;
    let written = oj_bundler::write_atomically(path, contents.as_ref());
    Ok(written.inspect_err(|_| drop(fs::remove_file(path)))?)
}
