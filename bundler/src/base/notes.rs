//! What the bundler has to tell the user, as data. The commands print it.

use std::fmt::{self, Display};
use std::io::Write;
use std::sync::mpsc;
use std::time::Duration;

use anstyle::AnsiColor;
use serde::{Deserialize, Serialize};

/// One thing to tell the user. It is displayed in Cargo's style, with colours.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[non_exhaustive]
pub enum Note {
    /// What was done, or is being done.
    Status {
        /// Such as "Checked".
        verb: String,
        /// The rest of the line.
        text: String,
    },
    /// It is about the bundle's meaning, so `--quiet` does not hide it.
    Warning(String),
    /// The answer to [`Style::why`](crate::Style::why).
    Why(String),
}

impl Note {
    /// A status line.
    pub fn status(verb: &str, text: impl Display) -> Note {
        Note::Status { verb: verb.into(), text: text.to_string() }
    }

    /// Writes it on stderr.
    pub fn print(&self) {
        // A closed stderr is no reason to lose the bundle.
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

/// Who is told of a step while it is taking long.
#[derive(Clone, Copy, Debug)]
pub enum Progress {
    /// No one.
    Hidden,
    /// This function, which is called from another thread.
    Shown(fn(&Note)),
}

impl Progress {
    /// Does `work`, with a status line if that takes long.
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
