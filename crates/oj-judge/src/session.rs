//! The temporary folder and the helper processes of one command, which must not outlive it.

use crate::terminal;
use anyhow::{Context, Result};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{self, Child, Command};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{fs, thread};
use tempfile::TempDir;

/// What a shell reports for a command that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

const PREFIX: &str = "oj-judge-session-";

static SESSION: Mutex<Session> = Mutex::new(Session { folder: None, helpers: Vec::new() });

struct Session {
    folder: Option<PathBuf>,
    helpers: Vec<Arc<Mutex<Child>>>,
}

/// The folder that holds every temporary file from now on, the bundler's too.
pub fn begin() -> Result<PathBuf> {
    let mut session = lock(&SESSION);
    if let Some(folder) = &session.folder {
        return Ok(folder.clone());
    }
    ctrlc::set_handler(interrupt).context("cannot watch for Ctrl-C")?;
    let folder = TempDir::with_prefix(PREFIX);
    let folder = folder.context("cannot create a temporary folder")?.keep();
    // It fails only if the program that uses this library has chosen a folder itself.
    let _ = tempfile::env::override_temp_dir(&folder);
    Ok(session.folder.insert(folder).clone())
}

/// A folder that goes when it is dropped, or else with the session.
pub fn temporary_folder() -> Result<TempDir> {
    TempDir::new_in(begin()?).context("cannot create a temporary folder")
}

/// Whether a folder is named as a session's is, and so may be removed.
pub fn is_folder(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(PREFIX))
}

/// Starts a process that ends by itself once its standard input closes.
pub fn start_helper(command: &mut Command) -> Result<Arc<Mutex<Child>>> {
    let mut session = lock(&SESSION);
    let helper = Arc::new(Mutex::new(command.spawn()?));
    session.helpers.push(helper.clone());
    Ok(helper)
}

/// Waits for the helpers, and removes the folder.
pub fn end() {
    lock(&SESSION).clear();
}

/// Takes a lock even if a thread has panicked with it, since clearing up must go on.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn interrupt() {
    // The other threads now see their programs die, which is nothing to report.
    terminal::mute();
    // The lock is held to the end, so that they start nothing new.
    let mut session = lock(&SESSION);
    session.clear();
    process::exit(INTERRUPTED);
}

impl Session {
    fn clear(&mut self) {
        for helper in self.helpers.drain(..) {
            // `wait` closes its input first.
            let _ = lock(&helper).wait();
        }
        let Some(folder) = &self.folder else { return };
        // After Ctrl-C, a compiler may write in it for a moment longer.
        for _ in 0..20 {
            match fs::remove_dir_all(folder) {
                Err(error) if error.kind() != ErrorKind::NotFound => {
                    thread::sleep(Duration::from_millis(50));
                }
                _ => break,
            }
        }
    }
}
