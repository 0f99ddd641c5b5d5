//! Which solution the user is working on, and what a short name means in its contest.

use super::{work_dir, Repository, Runnable};
use crate::terminal::note;
use anyhow::{bail, Result};
use std::path::Path;
use std::time::SystemTime;
use std::{env, fs};
use walkdir::WalkDir;

/// In a solution's work folder: the time at which the tool wrote its source.
pub(super) const CREATED: &str = "arrived";
/// In a solution's work folder: an empty file that each click on its problem writes again.
pub(super) const CLICKED: &str = "clicked";

/// When a solution's code was last written. Any save ranks above any arrival.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Written {
    OnArrival(SystemTime),
    ByUser(SystemTime),
}

impl Repository {
    /// What a command with no name means outside any solution's folder.
    pub(super) fn saved_last(&self) -> Result<&Runnable> {
        match self.newest(Runnable::written) {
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

    /// The contest that the user is working on: that of the current folder's solution, or else that
    /// of the last save or arrival, whichever came later.
    pub fn current_contest(&self) -> Option<&str> {
        let here = env::current_dir().ok().and_then(|here| self.at(&here)?.contest());
        here.or_else(|| {
            let (_, newest) = self.newest(Runnable::last_used);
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

    /// The latest `time` of any solution, and those that have it. Within a package, only its own count.
    fn newest<T: Copy + Ord>(
        &self,
        time: fn(&Runnable) -> Option<T>,
    ) -> (Option<T>, Vec<&Runnable>) {
        let mut problems = self.problems();
        let here = self.packaged_with(&env::current_dir().unwrap_or_default());
        let package = here.first().filter(|it| it.dir() != self.root).map(|it| &it.package.id);
        let is_here = |it: &&Runnable| Some(&it.package.id) == package;
        if problems.iter().any(is_here) {
            problems.retain(is_here);
        }
        let times = Vec::from_iter(problems.iter().map(|it| time(it)));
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

    /// When the user last saved it, or when it last arrived as a problem of a contest.
    fn last_used(&self) -> Option<SystemTime> {
        let (saved, created) = match self.written()? {
            Written::ByUser(time) => (Some(time), None),
            Written::OnArrival(time) => (None, Some(time)),
        };
        let clicked = modified(&work_dir(&self.workspace).join(&self.label).join(CLICKED));
        saved.max(created.max(clicked).filter(|_| self.contest().is_some()))
    }

    fn written(&self) -> Option<Written> {
        let files = self.own_folder().into_iter().flat_map(WalkDir::new).flatten();
        let files = files.map(walkdir::DirEntry::into_path).filter(|it| self.has_code_in(it));
        let time = files.chain([self.source.clone()]).filter_map(|it| modified(&it)).max()?;
        let arrival = fs::read_to_string(work_dir(&self.workspace).join(&self.label).join(CREATED));
        Some(match arrival.is_ok_and(|it| it == format!("{time:?}")) {
            true => Written::OnArrival(time),
            false => Written::ByUser(time),
        })
    }
}

/// Remembers that a problem has just arrived. `created` is its source file, if the tool has just
/// written that, which then does not count as a save.
pub fn note_arrival(repository: &Repository, label: &str, created: Option<&Path>) {
    let dir = repository.work_dir.join(label);
    // Without these notes, a command with no name may take this solution, and says so.
    let _ = oj_bundler::write_atomically(&dir.join(CLICKED), b"");
    if let Some(time) = created.and_then(modified) {
        let _ = oj_bundler::write_atomically(&dir.join(CREATED), format!("{time:?}").as_bytes());
    }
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
