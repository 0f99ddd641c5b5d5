//! What a command is busy with. A terminal shows that on a passing line, once it takes a while.

use crate::session::lock;
use crate::terminal::{note, overwrite};
use oj_bundler::Note;
use std::fmt::Display;
use std::io::{stderr, IsTerminal};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, Once};
use std::thread;
use std::time::{Duration, Instant};

/// Quicker work would only make the line flicker.
const PATIENCE: Duration = Duration::from_millis(300);
/// A status line does not say when it has ceased to be true.
const STATUS_TIME: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);

/// The steps that are under way, with the newest last.
static STEPS: Mutex<Vec<Entry>> = Mutex::new(Vec::new());
static DO_STATUSES_STAY: AtomicBool = AtomicBool::new(true);

/// A piece of work, which lasts until this is dropped.
pub struct Step(u64);

struct Entry {
    id: u64,
    text: String,
    started: Instant,
    /// The last status line, and when it came.
    status: Option<(String, Instant)>,
}

/// Makes status lines passing progress from now on. Away from a terminal they are dropped.
pub fn let_statuses_pass() {
    DO_STATUSES_STAY.store(false, Ordering::SeqCst);
}

/// Prints what the bundler has to say, or a line in its style.
pub fn show(line: &Note) {
    match line {
        // A new toolchain is still there afterwards, so the user is always told of it.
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
    /// `text` is such as "Building a".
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
            // Without the thread there is only less to see.
            TICKER.call_once(|| drop(thread::Builder::new().spawn(tick)));
        }
        Self(id)
    }

    /// Says how far it has come.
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

fn tick() {
    loop {
        thread::sleep(TICK);
        let steps = lock(&STEPS);
        let is_due = steps.first().is_some_and(|oldest| oldest.started.elapsed() > PATIENCE);
        if let (Some(newest), true) = (steps.last(), is_due) {
            newest.draw();
        }
    }
}
