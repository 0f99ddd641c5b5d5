//! Guesses which solution the user is working on, and what a short name such as `a` means.
//!
//! Both guesses use the modification times of source files. A file that `listen` or `contest`
//! creates does not count as saved until the user saves it.

use super::{work_dir, Repository, Runnable};
use crate::terminal::note;
use anyhow::{bail, Result};
use std::path::Path;
use std::time::SystemTime;
use std::{env, fs};
use walkdir::WalkDir;

/// A file in a solution's work folder. It holds the modification time that the source had when the
/// tool created it.
pub(super) const CREATED: &str = "arrived";
/// An empty file in a solution's work folder. It is rewritten whenever Competitive Companion sends
/// the problem, so its modification time is that of the last click.
pub(super) const CLICKED: &str = "clicked";

/// When a solution's code was last written, and by whom. In the derived order, any save by the user
/// ranks above any file that the tool created.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Written {
    OnArrival(SystemTime),
    ByUser(SystemTime),
}

impl Repository {
    /// Returns the solution that was saved last, and tells the user which it is. A command uses
    /// this when it is given no name and is run outside any solution's folder.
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

    /// Returns the contest that the user is working on. That is the contest of the current folder's
    /// solution, or else of the solution that was most recently saved or received.
    pub fn current_contest(&self) -> Option<&str> {
        let here = env::current_dir().ok().and_then(|here| self.at(&here)?.contest());
        here.or_else(|| {
            let (_, newest) = self.newest(Runnable::last_used);
            let contest = newest.first()?.contest();
            contest.filter(|_| newest.iter().all(|it| it.contest() == contest))
        })
    }

    /// Finds the solution that a short name such as `a` means in the current contest. If only other
    /// contests have a problem `a`, that is an error.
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

    /// Returns the latest `time` of any solution, and the solutions that have that time. If the
    /// current folder is in a member package with solutions, only that package is considered.
    fn newest<T: Copy + Ord>(
        &self,
        time: fn(&Runnable) -> Option<T>,
    ) -> (Option<T>, Vec<&Runnable>) {
        let mut problems = self.problems();
        let here = self.in_package_of(&env::current_dir().unwrap_or_default());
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
    /// Returns the contest part of the label: `abc400` for `abc400_a`, `abc400-a` or `abc400/a`.
    pub fn contest(&self) -> Option<&str> {
        Some(self.label.rsplit_once(['_', '-', '/'])?.0)
    }

    /// Returns whether `listen` or `contest` created the source and the user has not saved it
    /// since.
    pub fn is_unedited(&self) -> bool {
        matches!(self.written(), Some(Written::OnArrival(_)))
    }

    /// Returns whether a Rust file belongs to this program, and to no library or other program.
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

    /// Returns the folder of this program's modules. Returns `None` if its root is not a `main.rs`,
    /// or if the folder may hold a library's modules too.
    fn own_folder(&self) -> Option<&Path> {
        let folder = self.source.parent().filter(|_| self.source.ends_with("main.rs"))?;
        let mut libraries = self.package.targets.iter().filter(|it| it.is_lib());
        let is_shared = folder == self.dir() || libraries.any(|it| it.src_path.starts_with(folder));
        (!is_shared).then_some(folder)
    }

    fn has_short_name(&self, short: &str) -> bool {
        let index = self.label.rsplit_once(['_', '-']).map(|(_, index)| index);
        let alias = self.compete_entry().map(|it| it.alias);
        [index, alias].into_iter().flatten().any(|it| it.eq_ignore_ascii_case(short))
    }

    /// Returns when the user last saved this solution or, for a problem of a contest, when it was
    /// last received, whichever is later.
    fn last_used(&self) -> Option<SystemTime> {
        let (saved, created) = match self.written()? {
            Written::ByUser(time) => (Some(time), None),
            Written::OnArrival(time) => (None, Some(time)),
        };
        let clicked = modified(&work_dir(&self.workspace).join(&self.label).join(CLICKED));
        saved.max(created.max(clicked).filter(|_| self.contest().is_some()))
    }

    /// Returns the latest modification time of the program's own code, and who wrote it then.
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

/// Records in the work folder that a problem has just been received. If the tool has just created
/// its source file, pass that as `created`, so that it does not count as a save.
pub fn note_arrival(repository: &Repository, label: &str, created: Option<&Path>) {
    let dir = repository.work_dir.join(label);
    // Write errors are ignored. At worst a command with no name picks this solution, and it tells
    // the user which one it picked.
    let _ = oj_bundler::write_atomically(&dir.join(CLICKED), b"");
    if let Some(time) = created.and_then(modified) {
        let _ = oj_bundler::write_atomically(&dir.join(CREATED), format!("{time:?}").as_bytes());
    }
}

fn modified(file: &Path) -> Option<SystemTime> {
    file.metadata().and_then(|it| it.modified()).ok()
}

/// Joins the labels for a message. A long list is cut to its end, where the latest contests are.
fn listed(targets: &[&Runnable]) -> String {
    const SHOWN: usize = 12;
    let hidden = targets.len().saturating_sub(SHOWN);
    let labels = Vec::from_iter(targets[hidden..].iter().map(|it| it.label.as_str())).join(", ");
    match hidden {
        0 => labels,
        _ => format!("{labels} and {hidden} more"),
    }
}
