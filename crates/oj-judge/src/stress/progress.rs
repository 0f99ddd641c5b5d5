//! Shows how far a stress test has come.

use crate::progress::Step;
use crate::terminal::note;
use std::io::{stderr, IsTerminal};
use std::time::Instant;

/// On a terminal, this updates the progress line. Elsewhere it prints a line for each tenth of the
/// runs.
pub struct Progress {
    done: u32,
    total: u32,
    started: Instant,
    /// `None` if standard error is not a terminal.
    step: Option<Step>,
}

impl Progress {
    pub fn new(total: u32) -> Self {
        let step = stderr().is_terminal().then(|| Step::start(format_args!("0 of {total} runs")));
        Self { done: 0, total, started: Instant::now(), step }
    }

    pub fn advance(&mut self) {
        // A seed may run twice, so cap the count.
        self.done = self.total.min(self.done + 1);
        let rate = f64::from(self.done) / self.started.elapsed().as_secs_f64();
        let line = format!("{} of {} runs, {rate:.0} a second", self.done, self.total);
        match &self.step {
            Some(step) => step.update(line),
            None if self.done.is_multiple_of(self.total.div_ceil(10)) => note(format!("  {line}")),
            None => {}
        }
    }
}
