//! The temporary folder and the helper processes of one command, which must not outlive it.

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

/// What a shell reports for a command that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

const PREFIX: &str = "oj-judge-session-";

/// A file in the folder, which is locked for as long as the command runs.
const OWNER: &str = "owner.lock";

static SESSION: Mutex<Session> =
    Mutex::new(Session { folder: None, owner: None, helpers: Vec::new() });

struct Session {
    folder: Option<PathBuf>,
    owner: Option<File>,
    helpers: Vec<Arc<Mutex<Child>>>,
}

/// The folder that holds every temporary file from now on, the bundler's too.
pub fn begin() -> Result<PathBuf> {
    let mut session = lock(&SESSION);
    if let Some(folder) = &session.folder {
        return Ok(folder.clone());
    }
    watch_for_signals().context("cannot watch for Ctrl-C")?;
    remove_abandoned(&tempfile::env::temp_dir());
    let folder = TempDir::with_prefix(PREFIX);
    let folder = folder.context("cannot create a temporary folder")?.keep();
    // Where files cannot be locked, the folder has no such file, and no other run removes it.
    session.owner = claim(&folder).ok();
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

/// Waits for one helper, and forgets it.
pub fn end_helper(helper: &Arc<Mutex<Child>>) {
    let _ = lock(helper).wait();
    lock(&SESSION).helpers.retain(|other| !Arc::ptr_eq(other, helper));
}

/// Waits for the helpers, and removes the folder.
pub fn end() {
    lock(&SESSION).clear();
}

/// Takes a lock even if a thread has panicked with it, since clearing up must go on.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn claim(folder: &Path) -> io::Result<File> {
    // It gets its name once it is locked, so that no other run finds it free.
    let unnamed = folder.join("claim");
    let file = File::create_new(&unnamed)?;
    file.lock()?;
    fs::rename(unnamed, folder.join(OWNER))?;
    Ok(file)
}

/// Removes the folders of commands that were killed.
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

/// Ctrl-C, SIGTERM and SIGHUP all clear up. Under `nohup`, the last stays ignored.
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

/// Ends the command as Ctrl-C does.
pub fn interrupt() {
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
        // Windows removes no folder that has an open file.
        self.owner = None;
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
