//! Shows what a command is busy with, on a temporary line that later output overwrites. The line
//! appears only on a terminal, and only once the work has taken a while.

use crate::session::lock;
use crate::terminal::{note, overwrite};
use oj_bundler::Note;
use std::fmt::Display;
use std::io::{stderr, IsTerminal};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, Once};
use std::thread;
use std::time::{Duration, Instant};

/// How long work must last before it is shown. Quicker work would only make the line flicker.
const DELAY: Duration = Duration::from_millis(300);
/// How long a status such as "Compiling" is shown, since nothing tells us when it ends.
const STATUS_TIME: Duration = Duration::from_secs(1);
/// How often the line is redrawn.
const TICK: Duration = Duration::from_millis(100);

/// The steps that are in progress, with the newest last.
static STEPS: Mutex<Vec<Entry>> = Mutex::new(Vec::new());
/// Whether status lines are printed permanently, instead of on the progress line.
static DO_STATUSES_STAY: AtomicBool = AtomicBool::new(true);

/// A piece of work that is shown on the progress line until this value is dropped.
pub struct Step(u64);

struct Entry {
    id: u64,
    text: String,
    started: Instant,
    /// The latest status line, and when it arrived.
    status: Option<(String, Instant)>,
}

/// From now on, shows status lines only on the progress line. Without a terminal they are dropped.
pub fn make_statuses_temporary() {
    DO_STATUSES_STAY.store(false, Ordering::SeqCst);
}

/// Prints a note from the bundler, or one in its style. A status may go to the progress line.
pub fn show(line: &Note) {
    match line {
        // Installing a toolchain changes the user's machine, so that status is always printed.
        Note::Status { verb, text }
            if verb != "Installing" && !DO_STATUSES_STAY.load(Ordering::SeqCst) =>
        {
            let mut steps = lock(&STEPS);
            if let Some(newest) = steps.last_mut() {
                newest.status = Some((format!("{verb} {text}"), Instant::now()));
                newest.draw();
            }
        }
        _ => note(line),
    }
}

impl Step {
    /// Starts a step that is described by `text`, such as "Building a".
    pub fn start(text: impl Display) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        static TICKER: Once = Once::new();
        let id = NEXT_ID.fetch_add(1, Ordering::SeqCst);
        if stderr().is_terminal() {
            lock(&STEPS).push(Entry {
                id,
                text: text.to_string(),
                started: Instant::now(),
                status: None,
            });
            // If the thread cannot start, the user only sees less progress.
            TICKER.call_once(|| drop(thread::Builder::new().spawn(tick)));
        }
        Self(id)
    }

    /// Replaces the step's text, to show how far it has come.
    pub fn update(&self, text: impl Display) {
        if let Some(entry) = lock(&STEPS).iter_mut().find(|entry| entry.id == self.0) {
            entry.text = text.to_string();
        }
    }
}

impl Drop for Step {
    fn drop(&mut self) {
        let mut steps = lock(&STEPS);
        steps.retain(|entry| entry.id != self.0);
        if steps.is_empty() {
            overwrite("");
        }
    }
}

impl Entry {
    fn draw(&self) {
        let status = self.status.as_ref().filter(|(_, came)| came.elapsed() < STATUS_TIME);
        let text = status.map_or(&self.text, |(text, _)| text);
        match self.started.elapsed().as_secs() {
            0 => overwrite(&format!("  {text}")),
            seconds => overwrite(&format!("  {text:.48} ({seconds} s)")),
        }
    }
}

/// Redraws the newest step for as long as the process runs.
fn tick() {
    loop {
        thread::sleep(TICK);
        let steps = lock(&STEPS);
        let is_due = steps.first().is_some_and(|oldest| oldest.started.elapsed() > DELAY);
        if let (Some(newest), true) = (steps.last(), is_due) {
            newest.draw();
        }
    }
}
