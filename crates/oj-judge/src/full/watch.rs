//! Repeats a piece of work whenever the user saves a file that it may depend on.

use crate::full::helper::is_script;
use crate::project::Repository;
use crate::terminal::{self, note, report};
use anyhow::{Context, Result};
use notify::event::ModifyKind;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use oj_bundler::Depth;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

/// An editor saves in several steps, and may save several files at once.
const SETTLING: Duration = Duration::from_millis(100);

/// Any other file counts only if it is known to be read, so that a log cannot start a round.
const EXTENSIONS: [&str; 4] = ["rs", "toml", "in", "out"];

/// The files that the work is known to read, whatever their names and places.
pub type Inputs = BTreeSet<PathBuf>;

type Message = notify::Result<Event>;

struct Watch {
    /// The workspace's folder, and those of the packages on the user's disk.
    roots: BTreeSet<PathBuf>,
    inputs: Inputs,
    sender: Sender<Message>,
    messages: Receiver<Message>,
    watcher: Option<RecommendedWatcher>,
}

/// Ends only with Ctrl-C, or if watching or printing fails.
pub fn repeat(root: &Path, mut round: impl FnMut(&mut Inputs) -> Result<()>) -> Result<()> {
    let (sender, messages) = mpsc::channel();
    let roots = BTreeSet::from([real(root)]);
    let mut watch = Watch { roots, inputs: Inputs::new(), sender, messages, watcher: None };
    loop {
        // While a manifest is broken, the packages that were last seen stay watched.
        watch.roots.extend(own_packages(root).iter().flatten().map(|folder| real(folder)));
        // It starts before the round, so that a save during the round leads to another.
        watch.renew()?;
        let mut inputs = Inputs::new();
        if let Err(error) = round(&mut inputs) {
            report(&error);
        }
        // What a build script writes would start a round of its own.
        let saved_by_hand = inputs.iter().filter(|path| !path.ancestors().any(is_cache));
        watch.inputs.extend(saved_by_hand.map(|path| real(path)));
        watch.renew()?;
        note("\nwaiting for a save; Ctrl-C stops");
        terminal::check()?;
        watch.wait()?;
    }
}

impl Watch {
    /// Watches the folders as they are now. The old watcher goes only once the new one is ready.
    fn renew(&mut self) -> Result<()> {
        let mut watcher =
            notify::recommended_watcher(self.sender.clone()).context("cannot watch for saves")?;
        let mut add = |folder: &Path, mode| match watcher.watch(folder, mode) {
            // A folder that has gone needs no watching.
            Err(_) if !folder.exists() => Ok(()),
            result => result.with_context(|| format!("cannot watch {}", folder.display())),
        };
        // An editor may replace a file, so it is the folder that is watched.
        let outside = self.inputs.iter().filter(|path| !self.is_in_project(path));
        for folder in BTreeSet::from_iter(outside.filter_map(|path| path.parent())) {
            add(folder, RecursiveMode::NonRecursive)?;
        }
        let is_outermost =
            |root: &&PathBuf| !root.parent().is_some_and(|it| self.is_in_project(it));
        for root in self.roots.iter().filter(is_outermost) {
            add(root, RecursiveMode::NonRecursive)?;
            for entry in fs::read_dir(root).into_iter().flatten().flatten() {
                if entry.path().is_dir() && self.is_in_project(&entry.path()) {
                    add(&entry.path(), RecursiveMode::Recursive)?;
                }
            }
        }
        self.watcher = Some(watcher);
        Ok(())
    }

    fn wait(&self) -> Result<()> {
        while !self.is_save(&self.messages.recv()?.context("cannot watch for saves")?) {}
        let mut last_save = Instant::now();
        while let Some(rest) = SETTLING.checked_sub(last_save.elapsed()) {
            if let Ok(Ok(event)) = self.messages.recv_timeout(rest) {
                if self.is_save(&event) {
                    last_save = Instant::now();
                }
            }
        }
        Ok(())
    }

    fn is_save(&self, event: &Event) -> bool {
        let is_new =
            matches!(event.kind, EventKind::Create(_) | EventKind::Modify(ModifyKind::Name(_)));
        let counts = |path: &PathBuf| {
            let extension = path.extension().unwrap_or_default();
            let is_read = EXTENSIONS.iter().any(|it| extension.eq_ignore_ascii_case(it));
            self.inputs.contains(path)
                || self.is_in_project(path)
                    && (is_read || is_script(path) || is_new && path.is_dir())
        };
        event.need_rescan() || !event.kind.is_access() && event.paths.iter().any(counts)
    }

    /// Whether a path is in a root, and is neither hidden nor made by a build.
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

/// The folders of the packages that are on the user's disk.
fn own_packages(root: &Path) -> Result<Vec<PathBuf>> {
    let repository = Repository::round(root, Depth::Dependencies)?;
    let packages =
        repository.targets.iter().take(1).flat_map(|it| &it.workspace.metadata().packages);
    let own = packages.filter(|package| package.source.is_none());
    Ok(own.filter_map(|package| Some(package.manifest_path.parent()?.into())).collect())
}

/// Cargo marks its target folder so, whatever its name.
fn is_cache(folder: &Path) -> bool {
    folder.join("CACHEDIR.TAG").exists()
}

/// The path as events spell it.
fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or(path.into())
}
