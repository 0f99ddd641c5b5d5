//! Shows how far a stress test has come.

use crate::terminal::{note, overwrite};
use std::io::{stderr, IsTerminal};
use std::time::{Duration, Instant};

/// One line that changes on a terminal. Elsewhere, a line for each tenth of the runs.
pub struct Progress {
    done: u32,
    total: u32,
    started: Instant,
    last_shown: Instant,
    is_terminal: bool,
}

impl Progress {
    pub fn new(total: u32) -> Self {
        let now = Instant::now();
        Self { done: 0, total, started: now, last_shown: now, is_terminal: stderr().is_terminal() }
    }

    pub fn advance(&mut self) {
        // A run may be repeated.
        self.done = self.total.min(self.done + 1);
        let is_due = match self.is_terminal {
            true => self.last_shown.elapsed() > Duration::from_millis(100),
            false => self.done.is_multiple_of(self.total.div_ceil(10)),
        };
        if !is_due {
            return;
        }
        self.last_shown = Instant::now();
        let rate = f64::from(self.done) / self.started.elapsed().as_secs_f64();
        let line = format!("  {} of {} runs, {rate:.0} a second", self.done, self.total);
        if self.is_terminal {
            overwrite(&line);
        } else {
            note(line);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.is_terminal {
            overwrite("");
        }
    }
}
