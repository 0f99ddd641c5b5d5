//! File-system helpers: reading text, writing atomically, and skipping folders in a directory walk.

use std::io::Write;
use std::path::Path;

use crate::base::error::{Error, Result};

/// Returns whether a walk over the user's own files should skip this entry, because it is hidden or
/// holds build output. Cargo puts a `CACHEDIR.TAG` in its target folder, whatever its name.
pub fn is_hidden_or_built(entry: &walkdir::DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_built = || name == "target" || entry.path().join("CACHEDIR.TAG").exists();
    entry.depth() > 0 && (name.starts_with('.') || entry.file_type().is_dir() && is_built())
}

pub fn read_text(path: &Path) -> Result<String> {
    std::fs::read_to_string(path).map_err(|cause| Error::io("read", path, cause))
}

/// Writes a file whole or not at all, by renaming a temporary file over it. Creates the folder if
/// it is missing. A file that is replaced keeps its permissions.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let existing = path.metadata().ok();
        // A device or a pipe must be written to, and not replaced.
        if existing.as_ref().is_some_and(|it| !it.is_file()) {
            return std::fs::write(path, bytes);
        }
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        std::fs::create_dir_all(folder)?;
        // tempfile's default permissions are for the owner only. `create_new` gives the usual ones.
        let mut file =
            tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        file.write_all(bytes)?;
        if let Some(existing) = existing {
            file.as_file().set_permissions(existing.permissions())?;
        }
        file.persist(&path).map(drop).map_err(|fault| fault.error)
    };
    write().map_err(|cause| Error::io("write", path, cause))
}
