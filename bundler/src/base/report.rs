//! Status lines and warnings, on stderr and in Cargo's style.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::Write;
use std::sync::{mpsc, Mutex};
use std::time::Duration;

use anstyle::{AnsiColor, Style};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Report {
    Normal,
    Quiet,
}

impl Report {
    /// Does `work`, with a status line if that takes long.
    pub fn if_slow<T>(self, verb: &str, what: &str, work: impl FnOnce() -> T) -> T {
        const PATIENCE: Duration = Duration::from_millis(700);
        let (finished, wait) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                if wait.recv_timeout(PATIENCE) == Err(mpsc::RecvTimeoutError::Timeout) {
                    self.status(verb, what);
                }
            });
            let result = work();
            drop(finished);
            result
        })
    }

    pub fn status(self, verb: &str, message: impl Display) {
        if self == Report::Normal {
            let style = bold(AnsiColor::Green);
            say(format_args!("{style}{verb:>12}{style:#} {message}"));
        }
    }
}

/// A warning is about the bundle's meaning, so `--quiet` does not hide it. Each is printed once.
pub fn warn(message: impl Display) {
    static PRINTED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if PRINTED.lock().is_ok_and(|mut printed| printed.insert(message.to_string())) {
        let style = bold(AnsiColor::Yellow);
        say(format_args!("{style}warning{style:#}: {message}"));
    }
}

pub fn say(message: impl Display) {
    // A closed stderr is no reason to lose the bundle.
    let _ = writeln!(anstream::stderr(), "{message}");
}

fn bold(colour: AnsiColor) -> Style {
    colour.on_default().bold()
}
