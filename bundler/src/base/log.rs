//! The debug log, which `OJ_LOG=debug` turns on. It is meant for bug reports.

use std::fmt::Display;
use std::io::Write;
use std::sync::LazyLock;
use std::time::Instant;

/// The time at which the log was first used, or `None` if logging is off.
static START: LazyLock<Option<Instant>> = LazyLock::new(|| {
    let level = std::env::var("OJ_LOG").ok()?;
    level.trim().eq_ignore_ascii_case("debug").then(Instant::now)
});

pub(crate) fn is_on() -> bool {
    START.is_some()
}

/// Writes `message` to stderr with the elapsed time, if logging is on.
pub fn debug(message: impl Display) {
    if let Some(start) = *START {
        let line = format!("[debug {:6.2}s] {message}\n", start.elapsed().as_secs_f64());
        let _ = std::io::stderr().write_all(line.as_bytes());
    }
}
