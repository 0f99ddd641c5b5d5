//! Owns the temporary folder and the child processes of one command, and cleans them up when the
//! command ends or is interrupted.
//!
//! A "helper" here is a child process of the tool, such as a supervisor, and not a checker or a
//! generator. If a command is killed before it can clean up, a later command removes its folder.

use crate::terminal;
use anyhow::{Context, Result};
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{self, Child, Command};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;
use tempfile::TempDir;

/// The exit code that shells report for a command that was ended by Ctrl-C.
const INTERRUPTED: i32 = 130;

const PREFIX: &str = "oj-judge-session-";

/// A file in the session's folder, which stays locked for as long as the command runs.
const OWNER: &str = "owner.lock";

static SESSION: Mutex<Session> =
    Mutex::new(Session { folder: None, owner: None, helpers: Vec::new() });

struct Session {
    folder: Option<PathBuf>,
    owner: Option<File>,
    helpers: Vec<Arc<Mutex<Child>>>,
}

/// Returns the session's folder. The first call creates it, makes it the place for all temporary
/// files (the bundler's too), installs the Ctrl-C handler, and removes abandoned folders.
pub fn begin() -> Result<PathBuf> {
    let mut session = lock(&SESSION);
    if let Some(folder) = &session.folder {
        return Ok(folder.clone());
    }
    watch_for_signals().context("cannot watch for Ctrl-C")?;
    remove_abandoned(&tempfile::env::temp_dir());
    let folder = TempDir::with_prefix(PREFIX);
    let folder = folder.context("cannot create a temporary folder")?.keep();
    // If locking is not supported, the folder gets no lock file, and no other command removes it.
    session.owner = claim(&folder).ok();
    // This fails only if the program that uses this library has already chosen a folder.
    let _ = tempfile::env::override_temp_dir(&folder);
    Ok(session.folder.insert(folder).clone())
}

/// Creates a folder that is removed when it is dropped, or at the latest when the session ends.
pub fn temporary_folder() -> Result<TempDir> {
    TempDir::new_in(begin()?).context("cannot create a temporary folder")
}

/// Returns whether `path` is named like a session's folder, and so is safe to remove.
pub fn is_folder(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(PREFIX))
}

/// Starts a child process that the session waits for when it ends. The process must exit once its
/// standard input closes.
pub fn start_child(command: &mut Command) -> Result<Arc<Mutex<Child>>> {
    let mut session = lock(&SESSION);
    let helper = Arc::new(Mutex::new(command.spawn()?));
    session.helpers.push(helper.clone());
    Ok(helper)
}

/// Waits for one helper to exit, and removes it from the session.
pub fn wait_for_child(helper: &Arc<Mutex<Child>>) {
    let _ = lock(helper).wait();
    lock(&SESSION).helpers.retain(|other| !Arc::ptr_eq(other, helper));
}

/// Waits for all helpers to exit, and removes the session's folder.
pub fn end() {
    lock(&SESSION).clear();
}

/// Locks a mutex even if it is poisoned, since cleaning up must continue after a panic.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Creates and locks the [`OWNER`] file, which tells other commands that the folder is in use.
fn claim(folder: &Path) -> io::Result<File> {
    // Rename the file only once it is locked, so that no other command finds it unlocked.
    let unnamed = folder.join("claim");
    let file = File::create_new(&unnamed)?;
    file.lock()?;
    fs::rename(unnamed, folder.join(OWNER))?;
    Ok(file)
}

/// Removes the folders of commands that were killed, which are those whose lock is free.
fn remove_abandoned(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let (folder, owner) = (entry.path(), entry.path().join(OWNER));
        let is_ours =
            is_folder(&folder) && entry.file_type().is_ok_and(|it| it.is_dir()) && owner.is_file();
        if is_ours && File::open(owner).is_ok_and(|file| file.try_lock().is_ok()) {
            let _ = fs::remove_dir_all(folder);
        }
    }
}

/// Makes Ctrl-C, SIGTERM and SIGHUP call [`interrupt`]. Under `nohup`, SIGHUP stays ignored.
#[cfg(unix)]
fn watch_for_signals() -> Result<()> {
    use nix::sys::signal::{signal, SigHandler, Signal};
    // SAFETY: no handler is installed, and the earlier one is not called.
    let ignore_hangup = || unsafe { signal(Signal::SIGHUP, SigHandler::SigIgn) };
    let was_ignored = matches!(ignore_hangup()?, SigHandler::SigIgn);
    ctrlc::set_handler(interrupt)?;
    if was_ignored {
        ignore_hangup()?;
    }
    Ok(())
}

#[cfg(not(unix))]
fn watch_for_signals() -> Result<()> {
    Ok(ctrlc::set_handler(interrupt)?)
}

/// Cleans up and exits the process, as after Ctrl-C.
pub fn interrupt() {
    // The other threads will now see their programs die, and must not report that.
    terminal::mute();
    // The lock is held until the exit, so that those threads cannot start anything new.
    let mut session = lock(&SESSION);
    session.clear();
    process::exit(INTERRUPTED);
}

impl Session {
    fn clear(&mut self) {
        for helper in self.helpers.drain(..) {
            // `wait` closes the helper's standard input first, which tells it to exit.
            let _ = lock(&helper).wait();
        }
        // Windows cannot remove a folder that contains an open file.
        self.owner = None;
        let Some(folder) = &self.folder else { return };
        // Retry, since after Ctrl-C a compiler may keep writing in the folder for a moment.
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
