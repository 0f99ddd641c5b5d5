//! Polls for changes on file systems that send no events, such as `/mnt/c` under WSL.
//!
//! The poller of the `notify` crate compares times in whole seconds, so it would miss the second of
//! two quick saves.

use crate::session::lock;
use notify::event::{CreateKind, ModifyKind};
use notify::{Event, EventKind, RecursiveMode};
use oj_bundler::Version;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;
use walkdir::WalkDir;

const PAUSE: Duration = Duration::from_millis(200);

/// A thread that scans folders and sends an event for each change. It stops when this is dropped.
pub struct Poller(Arc<Mutex<BTreeMap<WatchedFolder, Versions>>>);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct WatchedFolder {
    folder: PathBuf,
    mode: RecursiveMode,
}

type Versions = BTreeMap<PathBuf, Version>;

impl Poller {
    pub fn start(sender: Sender<notify::Result<Event>>) -> Self {
        let poller = Self(Arc::default());
        let folders = Arc::downgrade(&poller.0);
        thread::spawn(move || {
            while let Some(folders) = folders.upgrade() {
                for (watched, old) in lock(&folders).iter_mut() {
                    let new = watched.scan();
                    changes(old, &new).for_each(|event| drop(sender.send(Ok(event))));
                    *old = new;
                }
                thread::sleep(PAUSE);
            }
        });
        poller
    }

    pub fn watch(&self, folder: &Path, mode: RecursiveMode) {
        lock(&self.0)
            .entry(WatchedFolder { folder: folder.into(), mode })
            .or_insert_with_key(WatchedFolder::scan);
    }
}

impl WatchedFolder {
    fn scan(&self) -> Versions {
        let depth = if self.mode == RecursiveMode::Recursive { usize::MAX } else { 1 };
        let entries = WalkDir::new(&self.folder).min_depth(1).max_depth(depth).into_iter();
        // Skip build output and Git's data: they have many files, and these file systems are slow.
        let entries = entries
            .filter_entry(|it| !["target", ".git"].iter().any(|name| it.file_name() == *name));
        let versions = entries.flatten().map(|it| (it.path().into(), Version::unread(it.path())));
        versions.filter(|(_, version)| version.exists()).collect()
    }
}

fn changes<'a>(old: &'a Versions, new: &'a Versions) -> impl Iterator<Item = Event> + 'a {
    let created = new.keys().filter(|path| !old.contains_key(*path));
    let changed = old.keys().filter(|path| old.get(*path) != new.get(*path));
    let event = |kind| move |path: &PathBuf| Event::new(kind).add_path(path.clone());
    created
        .map(event(EventKind::Create(CreateKind::Any)))
        .chain(changed.map(event(EventKind::Modify(ModifyKind::Any))))
}

/// Returns whether the folder is on a shared file system, where another machine or operating system
/// can write without Linux sending an event.
#[cfg(target_os = "linux")]
pub fn is_shared(folder: &Path) -> bool {
    const SHARED: [u32; 7] = [
        0x0102_1997, // 9P: Windows' drives under WSL 2
        0x5346_4846, // the same under WSL 1
        0x6573_5546, // FUSE: virtiofs and sshfs
        0x786f_4256, // VirtualBox
        0x0000_6969, // NFS
        0xff53_4d42, // CIFS
        0xfe53_4d42, // SMB 2
    ];
    nix::sys::statfs::statfs(folder)
        .is_ok_and(|it| SHARED.contains(&(it.filesystem_type().0 as u32)))
}

#[cfg(not(target_os = "linux"))]
pub fn is_shared(_: &Path) -> bool {
    false
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs::{self, File};
    use std::time::SystemTime;

    #[test]
    fn every_save_is_seen_even_within_one_second() {
        let folder = tempfile::tempdir().unwrap();
        let (file, draft) = (folder.path().join("a.rs"), folder.path().join("target"));
        let save = |milliseconds| {
            let time = SystemTime::UNIX_EPOCH + Duration::from_millis(milliseconds);
            File::create(&draft).unwrap().set_modified(time).unwrap();
            fs::rename(&draft, &file).unwrap();
        };
        let (sender, events) = std::sync::mpsc::channel();
        let poller = Poller::start(sender);
        poller.watch(folder.path(), RecursiveMode::Recursive);
        let next = || events.recv_timeout(Duration::from_secs(60)).unwrap().unwrap();
        save(1000);
        assert!(next().kind.is_create());
        save(1100);
        // Watching the folder again must not lose the pending change.
        poller.watch(folder.path(), RecursiveMode::Recursive);
        assert!(next().kind.is_modify());
        fs::remove_file(&file).unwrap();
        assert_eq!(next().paths, [file]);
    }
}
