//! Guards the file that `-o` names. The file is overwritten only if it holds an earlier bundle or
//! nothing, and after a failure an earlier bundle is moved away so that it is not submitted.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::{sources, Bundle};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::files::write_atomically;
use crate::base::notes::Note;
use crate::base::paths::{check_new_path, spelled};
use crate::emit::HEADER;

/// The file to which the user asked for the bundle to be written.
pub struct OutputFile {
    path: PathBuf,
    /// The root folder of the workspace.
    root: PathBuf,
}

/// What is at the output path now.
enum Holds {
    /// The file is missing or empty, or is a device.
    Nothing,
    EarlierBundle,
    /// The file is one of the project's sources.
    Source,
    SomethingElse,
}

impl OutputFile {
    /// Wraps `path` without touching the file. `place` is any file or folder of the project that is
    /// being bundled, and is used to find the workspace.
    pub fn new(path: &Path, place: &Path) -> OutputFile {
        OutputFile { path: path.into(), root: sources::enclosing_workspace_root(place) }
    }

    /// Fails unless the file is missing, empty, a device or an earlier bundle. A name that Windows
    /// reserves for a device, such as `nul`, is refused too.
    pub fn check(&self) -> Result<()> {
        check_new_path(&self.path)?;
        let why = match self.holds() {
            Holds::Nothing | Holds::EarlierBundle => return Ok(()),
            Holds::Source => "it is one of the project's sources",
            Holds::SomethingElse => "it is not an earlier bundle",
        };
        let message = format!("will not overwrite {}: {why}", spelled(&self.path));
        Err(Error::new(message).help("choose another file, or remove that one first"))
    }

    /// Writes the bundle if [`check`](Self::check) allows it, and creates the folder if it is
    /// missing. If writing fails, an earlier bundle is [withdrawn](Self::withdraw).
    pub fn write(&self, bundle: &Bundle) -> Result<()> {
        check_new_path(&self.path)?;
        // Create the folder first: until `new` exists, a path such as `new/../notes.txt` cannot be
        // resolved, and would look like a missing file.
        let folder = self.path.parent().unwrap_or(&self.path);
        fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, cause))?;
        self.check()?;
        bundle.save(&self.path).map_err(|error| {
            let is_stale = error.kind() == ErrorKind::Io;
            match is_stale.then(|| self.withdraw()).flatten() {
                Some(Note::Warning(moved)) => error.and(Error::new(moved)),
                _ => error,
            }
        })
    }

    /// Moves an earlier bundle to `target/earlier-bundles`, so that it is not pasted by mistake
    /// after bundling has failed. It is not deleted, since the user may have edited it.
    ///
    /// Returns a warning that says what happened, or `None` if the file holds no earlier bundle.
    pub fn withdraw(&self) -> Option<Note> {
        if !matches!(self.holds(), Holds::EarlierBundle) {
            return None;
        }
        let path = spelled(&self.path);
        Some(Note::Warning(match self.move_away() {
            Ok(new) => format!("{path} held an earlier bundle, which is now {}", spelled(&new)),
            Err(cause) => format!("do not paste {path}: it holds an earlier bundle; {cause}"),
        }))
    }

    /// Moves the file to an unused name in `target/earlier-bundles`, and returns the new path.
    fn move_away(&self) -> Result<PathBuf> {
        let old = self.path.canonicalize().map_err(|cause| Error::io("find", &self.path, cause))?;
        let folder = self.root.join("target").join("earlier-bundles");
        let name = old.file_name().unwrap_or_default().to_string_lossy();
        let mut numbered = (1..).map(|number| folder.join(format!("{number}-{name}")));
        let new = numbered.find(|it| it.symlink_metadata().is_err()).expect("some number is free");
        let _ = fs::create_dir_all(&folder);
        if fs::rename(&old, &new).is_err() {
            // A rename cannot cross file systems, so copy the file and then remove it.
            write_atomically(
                &new,
                &fs::read(&old).map_err(|cause| Error::io("read", &old, cause))?,
            )?;
            fs::remove_file(&old).map_err(|cause| Error::io("remove", &old, cause))?;
        }
        Ok(new)
    }

    fn holds(&self) -> Holds {
        let Ok(file) = self.path.metadata() else { return Holds::Nothing };
        if file.is_dir() {
            Holds::SomethingElse
        } else if !file.is_file() {
            Holds::Nothing
        } else if sources::is_source(&self.path, &self.root) {
            Holds::Source
        } else if file.len() == 0 {
            Holds::Nothing
        } else if starts_as_a_bundle(&self.path) {
            Holds::EarlierBundle
        } else {
            Holds::SomethingElse
        }
    }
}

/// Returns whether the file's first line is the header that the bundler writes.
fn starts_as_a_bundle(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = fs::File::open(path).and_then(|file| file.take(64).read_to_end(&mut start));
    let start = String::from_utf8_lossy(&start);
    let line = start.trim_start_matches('\u{feff}').lines().next().unwrap_or_default();
    let edition = line.strip_prefix(HEADER).and_then(|rest| rest.strip_suffix('.'));
    read.is_ok() && edition.is_some_and(|year| year.parse::<u16>().is_ok())
}
