//! Unpacks a zip file into a temporary folder. No entry can be written outside that folder.

use super::listing::{is_hidden, MOST_TESTS};
use super::pairing::{last_part, read_name, Side};
use crate::text::printable;
use anyhow::{ensure, Context, Result};
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Component, Path, PathBuf};
use zip::ZipArchive;

/// The limit on the unpacked size of all the zip files of one run together.
const MOST_BYTES: u64 = 8 << 30;

/// A test seldom has more files than an input, an answer and a description.
const MOST_FILES: usize = 4 * MOST_TESTS;

/// The totals that have been unpacked so far, to check against the limits.
#[derive(Default)]
pub struct Unpacked {
    bytes: u64,
    files: usize,
}

/// A symbolic link in a zip file. Both paths are relative to the zip file's root.
struct Link {
    path: PathBuf,
    /// `None` if the link points outside the zip file.
    target: Option<PathBuf>,
}

/// The links in a zip file that do not lead to a file, by their paths from its root.
#[derive(Default)]
pub struct UnresolvedLinks {
    pub to_folders: Vec<PathBuf>,
    /// The broken links. An empty file is written for each, since not every system has links.
    pub to_nothing: Vec<PathBuf>,
}

impl Unpacked {
    pub fn add(&mut self, file: &Path, folder: &Path) -> Result<UnresolvedLinks> {
        let mut archive = ZipArchive::new(BufReader::new(File::open(file)?))?;
        let paths = self.admit(&mut archive)?;
        let mut links = Vec::new();
        for (number, path) in paths {
            let mut unpack = || {
                let mut entry = archive.by_index(number)?;
                if entry.is_symlink() {
                    let target = io::read_to_string(entry.take(4096))?;
                    let target = inside(&path.with_file_name(target));
                    links.push(Link { path: path.clone(), target });
                    return Ok(());
                }
                let (size, mode) = (entry.size(), entry.unix_mode());
                let mut file = create(&folder.join(&path))?;
                let written = io::copy(&mut entry.by_ref().take(size + 1), &mut file)?;
                ensure!(written == size, "its size is not the one that the zip file states");
                anyhow::Ok(keep_runnable(&file, mode)?)
            };
            unpack().with_context(|| format!("at {}", printable(&path.to_string_lossy())))?;
        }
        follow(links, folder)
    }

    /// Checks the limits and the paths, and returns the index and the path of each file to unpack.
    /// Nothing is decompressed, so a refusal is quick.
    fn admit(
        &mut self,
        archive: &mut ZipArchive<BufReader<File>>,
    ) -> Result<Vec<(usize, PathBuf)>> {
        self.files += archive.len();
        ensure!(self.files <= MOST_FILES, "it is over the limit of {MOST_FILES} files");
        let (mut paths, mut inputs) = (Vec::new(), 0);
        for number in 0..archive.len() {
            let entry = archive.by_index_raw(number)?;
            // Some tools on Windows write backslashes.
            let name = entry.name()?.replace('\\', "/");
            let path = inside(name.as_ref());
            let path = path.with_context(|| format!("{} leads out of it", printable(&name)))?;
            if name.ends_with('/') || path.iter().any(|it| is_hidden(it) && it != ".timelimit") {
                continue;
            }
            self.bytes = self.bytes.saturating_add(entry.size());
            ensure!(
                self.bytes <= MOST_BYTES,
                "unpacked, it is over the limit of {} GiB",
                MOST_BYTES >> 30
            );
            inputs += usize::from(read_name(last_part(&name)).0 == Some(Side::Input));
            ensure!(inputs <= MOST_TESTS, "it is over the limit of {MOST_TESTS} tests");
            paths.push((number, path));
        }
        Ok(paths)
    }
}

/// Removes `.` and `..` from a relative path. Returns `None` if the path leaves the folder that it
/// starts in.
pub fn inside(path: &Path) -> Option<PathBuf> {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            // On Windows, a colon names a drive or a hidden stream.
            Component::Normal(name) if cfg!(windows) && name.to_string_lossy().contains(':') => {
                return None
            }
            Component::Normal(name) => plain.push(name),
            Component::CurDir => {}
            Component::ParentDir if plain.pop() => {}
            _ => return None,
        }
    }
    Some(plain)
}

/// Creates a hard link for each symbolic link to a file, and returns the other links. Packages use
/// links to share a test between groups.
fn follow(mut links: Vec<Link>, folder: &Path) -> Result<UnresolvedLinks> {
    // A link may lead to another link, so repeat until no more can be resolved.
    loop {
        let is_ready =
            |link: &Link| link.target.as_ref().is_some_and(|it| folder.join(it).is_file());
        let (ready, waiting): (Vec<_>, Vec<_>) = links.into_iter().partition(is_ready);
        if ready.is_empty() {
            return set_aside(waiting, folder);
        }
        for Link { path, target } in ready {
            let path = folder.join(path);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::hard_link(folder.join(target.unwrap_or_default()), path)?;
        }
        links = waiting;
    }
}

fn set_aside(links: Vec<Link>, folder: &Path) -> Result<UnresolvedLinks> {
    let mut unresolved = UnresolvedLinks::default();
    for Link { path, target } in links {
        if target.is_some_and(|it| folder.join(it).is_dir()) {
            unresolved.to_folders.push(path);
        } else {
            create(&folder.join(&path))
                .with_context(|| format!("at {}", printable(&path.to_string_lossy())))?;
            unresolved.to_nothing.push(path);
        }
    }
    Ok(unresolved)
}

fn create(path: &Path) -> io::Result<File> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    File::create_new(path)
}

/// Keeps a file executable if the zip file marks it so, since a validator may be a script.
#[cfg(unix)]
fn keep_runnable(file: &File, mode: Option<u32>) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    match mode {
        Some(mode) if mode & 0o100 != 0 => file.set_permissions(PermissionsExt::from_mode(0o700)),
        _ => Ok(()),
    }
}

#[cfg(not(unix))]
fn keep_runnable(_: &File, _: Option<u32>) -> io::Result<()> {
    Ok(())
}
