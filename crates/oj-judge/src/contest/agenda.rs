//! Decides which solutions are judged after a save, and whether one may be copied.

use super::changes::{Changes, Renamed};
use crate::project::Repository;
use crate::terminal::say;
use crate::watch::Turn;
use std::collections::{BTreeSet, VecDeque};
use std::time::{Duration, Instant};

/// Saves that follow each other more closely are one burst. `cargo fmt` takes a moment for each file.
const BURST_GAP: Duration = Duration::from_millis(400);

/// After a change of branch, nobody waits for a whole archive.
const MOST_TURNS: usize = 16;

#[derive(Default)]
pub struct Agenda {
    turns: VecDeque<Turn>,
    /// The solution that the user was last seen to work on, before the burst.
    focus: Option<String>,
    burst: Burst,
}

#[derive(Default)]
struct Burst {
    /// Those whose code, samples or settings it has changed.
    solutions: BTreeSet<String>,
    has_code: bool,
    last_save: Option<Instant>,
}

impl Agenda {
    pub fn focus(&self) -> Option<&str> {
        match Vec::from_iter(&self.burst.solutions)[..] {
            // A new sample may come from `stress`, while the user works on another problem.
            [only] if self.burst.has_code || self.focus.is_none() => Some(only),
            _ => self.focus.as_deref(),
        }
    }

    pub fn is_quiet(&self) -> bool {
        self.burst.last_save.is_none_or(|it| it.elapsed() > BURST_GAP)
    }

    pub fn end_burst_if_quiet(&mut self) {
        if self.is_quiet() {
            self.focus = self.focus().map(String::from);
            self.burst = Burst::default();
        }
    }

    /// Plans anew if the changes call for that, and returns whether there is a new round to run.
    pub fn follow(
        &mut self,
        changes: &Changes,
        running: Option<&Turn>,
        repository: &Repository,
    ) -> bool {
        let was_several = self.burst.solutions.len() > 1;
        let was_too_many = self.burst.solutions.len() > MOST_TURNS;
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
        if names.len() > MOST_TURNS && !was_too_many {
            say(format_args!(
                "more than {MOST_TURNS} solutions changed, so they are not all judged"
            ));
        }
        if names.is_empty() || names.len() > MOST_TURNS {
            names = Vec::from_iter(focus.clone());
        }
        // Another problem's new sample only puts off the verdict that the user is waiting for.
        let mut awaited = running.into_iter().chain(&self.turns).map(|it| &it.name);
        names.extend(
            focus.clone().filter(|it| !names.contains(it) && awaited.any(|name| name == it)),
        );
        names.retain(|name| {
            repository.targets.iter().any(|it| it.label == *name && it.source.exists())
        });
        // The verdict that matters most is left on the screen.
        names.sort_by_key(|name| Some(name) == focus.as_ref());
        let turn = |name: String| Turn {
            may_copy: !is_several && Some(&name) == focus.as_ref(),
            labels: vec![name.clone()],
            name,
        };
        self.turns = names.into_iter().map(turn).collect();
        !self.turns.is_empty()
    }

    /// The user goes on working on a solution under its new name.
    pub fn rename(&mut self, Renamed { from, to }: &Renamed) {
        if self.focus() == Some(from) {
            (self.focus, self.burst) = (Some(to.clone()), Burst::default());
        }
    }

    pub fn repeat(&mut self, turn: Turn) {
        self.turns.push_front(turn);
    }

    pub fn next(&mut self) -> Option<Turn> {
        self.turns.pop_front()
    }
}
