//! Status lines and warnings for the user. The library returns them as data, and the commands print
//! them.

use std::fmt::{self, Display};
use std::io::Write;
use std::sync::mpsc;
use std::time::Duration;

use anstyle::AnsiColor;
use serde::{Deserialize, Serialize};

/// A message for the user. It is displayed in Cargo's style, with colours.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[non_exhaustive]
pub enum Note {
    /// A line that reports a step that is running or has finished.
    Status {
        /// The highlighted first word, such as "Checked".
        verb: String,
        /// The rest of the line.
        text: String,
    },
    /// A warning that affects how the bundle behaves, so `--quiet` does not hide it.
    Warning(String),
    /// The answer to [`Style::why`](crate::Style::why).
    Why(String),
}

impl Note {
    /// Makes a status line.
    pub fn status(verb: &str, text: impl Display) -> Note {
        Note::Status { verb: verb.into(), text: text.to_string() }
    }

    /// Writes the note to stderr.
    pub fn print(&self) {
        // A write error is ignored, so that a closed stderr does not stop the bundling.
        let _ = writeln!(anstream::stderr(), "{self}");
    }
}

impl Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [green, yellow] =
            [AnsiColor::Green, AnsiColor::Yellow].map(|it| it.on_default().bold());
        match self {
            Note::Status { verb, text } => write!(f, "{green}{verb:>12}{green:#} {text}"),
            Note::Warning(text) => write!(f, "{yellow}warning{yellow:#}: {text}"),
            Note::Why(text) => f.write_str(text),
        }
    }
}

/// Whether and how to report a slow step while it is still running.
#[derive(Clone, Copy, Debug)]
pub enum Progress {
    /// Slow steps are not reported.
    Hidden,
    /// Slow steps are reported to this function, which may be called from another thread.
    Shown(fn(&Note)),
}

impl Progress {
    /// Runs `work` and returns its result. Shows a status line if it is still running after 0.7 s.
    pub(crate) fn if_slow<T>(self, verb: &str, what: &str, work: impl FnOnce() -> T) -> T {
        const PATIENCE: Duration = Duration::from_millis(700);
        let Progress::Shown(show) = self else { return work() };
        let (finished, wait) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                if wait.recv_timeout(PATIENCE) == Err(mpsc::RecvTimeoutError::Timeout) {
                    show(&Note::status(verb, what));
                }
            });
            let result = work();
            drop(finished);
            result
        })
    }
}
