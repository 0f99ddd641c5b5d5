//! Which solution the user is working on, and what a short name means in its contest.

use super::{Repository, Runnable};
use crate::terminal::note;
use anyhow::{bail, Result};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};
use walkdir::WalkDir;

/// When a solution's code was last written. Any save ranks above any arrival.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Written {
    OnArrival(SystemTime),
    ByUser(SystemTime),
}

impl Repository {
    /// What a command with no name means outside any solution's folder.
    pub(super) fn saved_last(&self) -> Result<&Runnable> {
        match self.newest() {
            (Some(Written::ByUser(_)), newest) => match newest[..] {
                [only] => {
                    note(format_args!("taking {}, which was saved last", only.label));
                    Ok(only)
                }
                _ => bail!("name a problem, since these were saved together: {}", listed(&newest)),
            },
            _ => bail!("name a problem\n{}", self.known()),
        }
    }

    /// The contest of the solution that the user is working on, if that has one.
    pub fn current_contest(&self) -> Option<&str> {
        let here = env::current_dir().ok().and_then(|here| self.at(&here)?.contest());
        here.or_else(|| {
            let (_, newest) = self.newest();
            let contest = newest.first()?.contest();
            contest.filter(|_| newest.iter().all(|it| it.contest() == contest))
        })
    }

    /// The solution that is `a` in the current contest. Another contest's is never taken for it.
    pub(super) fn by_short_name(&self, short: &str) -> Result<Option<&Runnable>> {
        let mut all = self.problems();
        all.retain(|it| it.has_short_name(short));
        if all.is_empty() {
            return Ok(None);
        }
        let contest = self.current_contest();
        let mut own = all.clone();
        own.retain(|it| contest.is_none() || it.contest() == contest);
        match (&own[..], contest) {
            ([only], _) => Ok(Some(only)),
            ([], Some(contest)) => {
                bail!("{contest} has no problem {short}; give the full name: {}", listed(&all))
            }
            _ => bail!("{short} may be any of {}; give the full name", listed(&own)),
        }
    }

    /// The solutions that were written last. Within a package, only its own count.
    fn newest(&self) -> (Option<Written>, Vec<&Runnable>) {
        let mut problems = self.problems();
        let here = self.packaged_with(&env::current_dir().unwrap_or_default());
        let package = here.first().filter(|it| it.dir() != self.root).map(|it| &it.package.id);
        let is_here = |it: &&Runnable| Some(&it.package.id) == package;
        if problems.iter().any(is_here) {
            problems.retain(is_here);
        }
        let times = Vec::from_iter(problems.iter().map(|it| it.written()));
        let last = times.iter().copied().max().flatten();
        let newest = problems.into_iter().zip(times).filter(|(_, time)| *time == last);
        (last, newest.map(|(it, _)| it).collect())
    }
}

impl Runnable {
    /// `abc400` for `abc400_a`, for `abc400-a` and for `abc400/a`.
    pub fn contest(&self) -> Option<&str> {
        Some(self.label.rsplit_once(['_', '-', '/'])?.0)
    }

    /// Whether `listen` or `contest` has made it, and the user has not saved it since.
    pub fn is_as_it_arrived(&self) -> bool {
        matches!(self.written(), Some(Written::OnArrival(_)))
    }

    /// Whether a Rust file is part of this program, and of no library or other program.
    pub fn has_code_in(&self, file: &Path) -> bool {
        let is_anothers = |folder: &Path| {
            file.starts_with(folder.join("bin"))
                || self.package.targets.iter().any(|it| it.src_path == file)
        };
        let is_module = |folder: &Path| {
            file.starts_with(folder)
                && file.extension().is_some_and(|it| it == "rs")
                && !is_anothers(folder)
        };
        file == self.source || self.own_folder().is_some_and(is_module)
    }

    /// The folder of its modules, unless a library's may be there too.
    fn own_folder(&self) -> Option<&Path> {
        let folder = self.source.parent().filter(|_| self.source.ends_with("main.rs"))?;
        let mut libraries = self.package.targets.iter().filter(|it| it.is_lib());
        let is_shared = folder == self.dir() || libraries.any(|it| it.src_path.starts_with(folder));
        (!is_shared).then_some(folder)
    }

    fn has_short_name(&self, short: &str) -> bool {
        let index = self.label.rsplit_once(['_', '-']).map(|(_, index)| index);
        let alias = self.competed().map(|it| it.alias);
        [index, alias].into_iter().flatten().any(|it| it.eq_ignore_ascii_case(short))
    }

    fn written(&self) -> Option<Written> {
        let files = self.own_folder().into_iter().flat_map(WalkDir::new).flatten();
        let files = files.map(walkdir::DirEntry::into_path).filter(|it| self.has_code_in(it));
        let time = files.chain([self.source.clone()]).filter_map(|it| modified(&it)).max()?;
        let arrival = fs::read_to_string(arrival_file(self.workspace.root(), &self.label));
        Some(match arrival.is_ok_and(|it| it == format!("{time:?}")) {
            true => Written::OnArrival(time),
            false => Written::ByUser(time),
        })
    }
}

/// Remembers that the tool has just written a solution's source, which is then no save.
pub fn note_arrival(root: &Path, label: &str, source: &Path) {
    if let Some(time) = modified(source) {
        // Without the note, a command with no name may take this solution, and says so.
        let text = format!("{time:?}");
        let _ = oj_bundler::write_atomically(&arrival_file(root, label), text.as_bytes());
    }
}

fn arrival_file(root: &Path, label: &str) -> PathBuf {
    root.join("target").join("oj-judge").join(label).join("arrived")
}

fn modified(file: &Path) -> Option<SystemTime> {
    file.metadata().and_then(|it| it.modified()).ok()
}

/// The last few, where the latest contests are.
fn listed(targets: &[&Runnable]) -> String {
    const SHOWN: usize = 12;
    let hidden = targets.len().saturating_sub(SHOWN);
    let labels = Vec::from_iter(targets[hidden..].iter().map(|it| it.label.as_str())).join(", ");
    match hidden {
        0 => labels,
        _ => format!("{labels} and {hidden} more"),
    }
}
