//! Creates files in the user's project without replacing any.

use anyhow::Result;
use std::fs::{self, File};
use std::path::Path;

/// Creates a file and its parent folders. Fails if the file exists, and leaves no partial file.
pub fn create_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    File::create_new(path)?;
    let written = oj_bundler::write_atomically(path, contents.as_ref());
    Ok(written.inspect_err(|_| drop(fs::remove_file(path)))?)
}
