//! Subscribes to file-system events, and filters them down to the paths that may be saves.
//!
//! A round is one pass of judging (see `mod.rs`). `tracker.rs` works out which of the paths really
//! changed.

use super::poll::{is_shared, Poller};
use crate::helper::{is_c, is_script};
use crate::text::shown;
use anyhow::{Context, Result};
use notify::event::ModifyKind;
use notify::{Config, Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

/// Events that are closer together than this are handled as one. An editor saves in several steps,
/// and may save several files at once.
const SETTLING: Duration = Duration::from_millis(30);

/// The extensions of files whose saves count, in addition to scripts and C or C++ sources. Any
/// other file counts only if a round has read it, so that writing a log cannot start a round.
const EXTENSIONS: [&str; 6] = ["rs", "toml", "lock", "in", "out", "ans"];

pub type Paths = BTreeSet<PathBuf>;

type Message = notify::Result<Event>;

pub struct EventSource {
    /// The workspace's folder, and the folders of local packages outside it.
    roots: Paths,
    /// The files and folders that a round has read. They are watched whatever their name or place.
    inputs: Paths,
    /// Whether a path has been added that the current watcher does not cover.
    is_renewal_due: bool,
    sender: Sender<Message>,
    messages: Receiver<Message>,
    watcher: Option<RecommendedWatcher>,
    /// The poller is started when the first folder needs it.
    poller: OnceCell<Poller>,
}

impl EventSource {
    pub fn new() -> Self {
        let (sender, messages) = mpsc::channel();
        Self {
            roots: Paths::new(),
            inputs: Paths::new(),
            is_renewal_due: false,
            sender,
            messages,
            watcher: None,
            poller: OnceCell::new(),
        }
    }

    /// Adds a project folder, unless an existing root covers it. Returns whether it was added.
    pub fn add_root(&mut self, folder: &Path) -> bool {
        let is_new =
            !self.is_in_project(folder) && folder.is_dir() && self.roots.insert(folder.into());
        self.is_renewal_due |= is_new;
        is_new
    }

    /// Adds a file or a folder that a round has read. Returns whether it is new.
    pub fn add_input(&mut self, path: &Path) -> bool {
        let is_new = self.inputs.insert(path.into());
        self.is_renewal_due |= is_new && !self.is_in_project(path);
        is_new
    }

    /// Starts watching the paths that were added since the last renewal, if there are any.
    pub fn renew_if_due(&mut self) -> Result<()> {
        if self.is_renewal_due {
            self.renew()?;
        }
        Ok(())
    }

    /// Waits up to `patience` for an event, and returns the paths that may have been saved. It
    /// keeps collecting until no save has come for `SETTLING`. The result is empty if no event
    /// comes, or if the first event has no relevant path.
    pub fn next_within(&self, patience: Duration) -> Result<Paths> {
        let Ok(message) = self.messages.recv_timeout(patience) else { return Ok(Paths::new()) };
        let mut saved = self.saved_in(message.context("cannot watch for saves")?);
        if saved.is_empty() {
            return Ok(saved);
        }
        let mut last_save = Instant::now();
        while let Some(rest) = SETTLING.checked_sub(last_save.elapsed()) {
            let event = self.messages.recv_timeout(rest).into_iter().flatten();
            for path in event.flat_map(|event| self.saved_in(event)) {
                saved.insert(path);
                last_save = Instant::now();
            }
        }
        Ok(saved)
    }

    /// Replaces the watcher with one for the current folders. The old watcher is dropped only once
    /// the new one is ready, so that no event is lost.
    pub fn renew(&mut self) -> Result<()> {
        self.is_renewal_due = false;
        let config = Config::default().with_follow_symlinks(false);
        let mut watcher = RecommendedWatcher::new(self.sender.clone(), config)
            .context("cannot watch for saves")?;
        let mut add = |folder: &Path, mode| {
            if is_shared(folder) {
                self.poller.get_or_init(|| Poller::start(self.sender.clone())).watch(folder, mode);
                return Ok(());
            }
            watch_readable(&mut watcher, folder, mode)
        };
        // An editor may save by replacing a file, so watch the file's folder instead.
        let outside = self.inputs.iter().filter(|path| !self.is_in_project(path));
        for folder in BTreeSet::from_iter(outside.clone().filter_map(|path| path.parent())) {
            add(folder, RecursiveMode::NonRecursive)?;
        }
        for folder in outside.filter(|path| path.is_dir()) {
            add(folder, RecursiveMode::Recursive)?;
        }
        let is_outermost =
            |root: &&PathBuf| !root.parent().is_some_and(|it| self.is_in_project(it));
        for root in self.roots.iter().filter(is_outermost) {
            add(root, RecursiveMode::NonRecursive)?;
            for entry in fs::read_dir(root).into_iter().flatten().flatten() {
                if entry.file_type().is_ok_and(|it| it.is_dir())
                    && self.is_in_project(&entry.path())
                {
                    add(&entry.path(), RecursiveMode::Recursive)?;
                }
            }
        }
        self.watcher = Some(watcher);
        Ok(())
    }

    /// Returns the paths of an event that may be saves. These include a watched folder that was
    /// created or renamed, and a created or renamed path that no longer exists. If events were
    /// lost, returns all the roots.
    fn saved_in(&self, event: Event) -> Paths {
        if event.need_rescan() {
            return self.roots.clone();
        }
        let is_new =
            matches!(event.kind, EventKind::Create(_) | EventKind::Modify(ModifyKind::Name(_)));
        let counts = |path: &PathBuf| {
            self.is_watched(path)
                || is_new && self.covers(path) && (path.is_dir() || !path.exists())
        };
        event.paths.iter().filter(|it| !event.kind.is_access() && counts(it)).cloned().collect()
    }

    /// Returns whether a save of this file should be reported. A round need not have read the file
    /// yet: a project file with a known extension counts too, unless it is an editor's swap file,
    /// lock or backup.
    pub fn is_watched(&self, path: &Path) -> bool {
        let is_covered =
            || self.is_input(path) || self.is_in_project(path) && has_known_ending(path);
        self.inputs.contains(path) || !is_editor_file(path) && is_covered()
    }

    /// Returns whether a path is watched, or is a folder on the way to a watched input.
    pub fn covers(&self, path: &Path) -> bool {
        let next_input = self.inputs.range(path.to_owned()..).next();
        let leads_to_input = next_input.is_some_and(|input| input.starts_with(path));
        leads_to_input || self.is_input(path) || self.is_in_project(path)
    }

    fn is_input(&self, path: &Path) -> bool {
        path.ancestors().any(|it| self.inputs.contains(it))
    }

    /// Returns whether a path is under a root, and is neither hidden nor build output. `.cargo`
    /// does not count as hidden.
    fn is_in_project(&self, path: &Path) -> bool {
        for place in path.ancestors() {
            if self.roots.contains(place) {
                return true;
            }
            let name = place.file_name().unwrap_or_default().to_string_lossy();
            let is_hidden = name.starts_with('.') && name != ".cargo";
            let is_built = ["target", "__pycache__"].contains(&&*name);
            if is_hidden || is_built || is_cache(place) {
                return false;
            }
        }
        false
    }
}

/// Watches a folder, but skips any part that is missing or unreadable. A round that needs that part
/// reports the error.
fn watch_readable(watcher: &mut impl Watcher, folder: &Path, mode: RecursiveMode) -> Result<()> {
    let Err(error) = watcher.watch(folder, mode) else { return Ok(()) };
    let Ok(entries) = fs::read_dir(folder) else { return Ok(()) };
    let is_from_below = match &error.kind {
        notify::ErrorKind::Io(cause) => {
            matches!(cause.kind(), ErrorKind::PermissionDenied | ErrorKind::NotFound)
        }
        kind => matches!(kind, notify::ErrorKind::PathNotFound),
    };
    if !is_from_below || mode == RecursiveMode::NonRecursive {
        return Err(error).with_context(|| format!("cannot watch {}", shown(folder)));
    }
    watch_readable(watcher, folder, RecursiveMode::NonRecursive)?;
    let mut folders = entries.flatten().filter(|it| it.file_type().is_ok_and(|it| it.is_dir()));
    folders.try_for_each(|entry| watch_readable(watcher, &entry.path(), mode))
}

/// Returns whether a file is named like an editor's swap file, lock or backup.
fn is_editor_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(['.', '#']) || name.ends_with('~')
}

/// Returns whether a file's extension is that of code, settings or a test.
pub fn has_known_ending(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    EXTENSIONS.iter().any(|it| extension.eq_ignore_ascii_case(it)) || is_script(path) || is_c(path)
}

/// Returns whether a folder has the tag with which Cargo marks its target folder, whatever its
/// name.
fn is_cache(folder: &Path) -> bool {
    folder.join("CACHEDIR.TAG").exists()
}

/// Returns the canonical path, which is the form that events use. The file need not exist.
pub fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => real(folder).join(name),
        _ => path.into(),
    })
}
