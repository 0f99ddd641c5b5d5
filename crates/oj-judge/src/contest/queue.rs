//! Decides which solutions to judge after a save, in what order, and whether one may be copied.
//!
//! Saves that come close together form a burst, as from `cargo fmt` or a change of branch. If a
//! burst changes several solutions, none is copied, since it is unclear which the user wants.

use super::changes::{Changes, Renamed};
use crate::project::Repository;
use crate::terminal::say;
use crate::watch::Job;
use std::collections::{BTreeSet, VecDeque};
use std::time::{Duration, Instant};

/// Saves with a shorter gap than this belong to one burst. `cargo fmt` takes a moment for each
/// file.
const BURST_GAP: Duration = Duration::from_millis(400);

/// If a burst changes more solutions than this, only the one in focus is judged. After a change of
/// branch, nobody wants to wait for every solution.
const MOST_JOBS: usize = 16;

/// The jobs that wait to be judged, and what is known about the user's recent saves.
#[derive(Default)]
pub struct JobQueue {
    jobs: VecDeque<Job>,
    /// The solution that the user was working on before the current burst.
    focus: Option<String>,
    burst: Burst,
}

/// A series of saves with less than `BURST_GAP` between them.
#[derive(Default)]
struct Burst {
    /// The solutions whose code, samples or settings changed in this burst.
    solutions: BTreeSet<String>,
    has_code: bool,
    last_save: Option<Instant>,
}

impl JobQueue {
    /// Returns the solution that the user is working on.
    pub fn focus(&self) -> Option<&str> {
        match Vec::from_iter(&self.burst.solutions)[..] {
            // A new sample alone does not move the focus. It may come from `stress`, while the user
            // works on another problem.
            [only] if self.burst.has_code || self.focus.is_none() => Some(only),
            _ => self.focus.as_deref(),
        }
    }

    /// Returns whether the current burst is over, or there is none.
    pub fn is_quiet(&self) -> bool {
        self.burst.last_save.is_none_or(|it| it.elapsed() > BURST_GAP)
    }

    pub fn end_burst_if_quiet(&mut self) {
        if self.is_quiet() {
            self.focus = self.focus().map(String::from);
            self.burst = Burst::default();
        }
    }

    /// Replaces the queued jobs if the changes call for that. Returns whether there is a new round
    /// to run.
    pub fn on_saves(
        &mut self,
        changes: &Changes,
        running: Option<&Job>,
        repository: &Repository,
    ) -> bool {
        let was_several = self.burst.solutions.len() > 1;
        let was_too_many = self.burst.solutions.len() > MOST_JOBS;
        if changes.code.is_empty() && changes.data.is_empty() && !changes.has_library {
            return false;
        }
        self.burst.last_save = Some(Instant::now());
        self.burst.solutions.extend(changes.code.union(&changes.data).cloned());
        self.burst.has_code |= !changes.code.is_empty();
        let is_several = self.burst.solutions.len() > 1;
        if is_several && !was_several {
            say("\nseveral solutions changed at once, so none is copied");
        }

        let focus = self.focus().map(String::from);
        let mut names = Vec::from_iter(self.burst.solutions.iter().cloned());
        if names.len() > MOST_JOBS && !was_too_many {
            say(format_args!(
                "more than {MOST_JOBS} solutions changed, so they are not all judged"
            ));
        }
        if names.is_empty() || names.len() > MOST_JOBS {
            names = Vec::from_iter(focus.clone());
        }
        // If the solution in focus is running or queued, keep it. Another problem's new sample only
        // delays the verdict that the user is waiting for.
        let mut awaited = running.into_iter().chain(&self.jobs).map(|it| &it.name);
        names.extend(
            focus.clone().filter(|it| !names.contains(it) && awaited.any(|name| name == it)),
        );
        names.retain(|name| {
            repository.targets.iter().any(|it| it.label == *name && it.source.exists())
        });
        // Judge the solution in focus last, so that its verdict stays on the screen.
        names.sort_by_key(|name| Some(name) == focus.as_ref());
        let job = |name: String| Job {
            may_copy: !is_several && Some(&name) == focus.as_ref(),
            labels: vec![name.clone()],
            name,
        };
        self.jobs = names.into_iter().map(job).collect();
        !self.jobs.is_empty()
    }

    /// Keeps the focus on a solution that has been renamed.
    pub fn rename(&mut self, Renamed { from, to }: &Renamed) {
        if self.focus() == Some(from) {
            (self.focus, self.burst) = (Some(to.clone()), Burst::default());
        }
    }

    pub fn repeat(&mut self, job: Job) {
        self.jobs.push_front(job);
    }

    pub fn next(&mut self) -> Option<Job> {
        self.jobs.pop_front()
    }
}
