//! The log that `OJ_LOG=debug` turns on, for a report of a fault.

use std::fmt::Display;
use std::io::Write;
use std::sync::LazyLock;
use std::time::Instant;

/// When the log began. `None` if it is off.
static START: LazyLock<Option<Instant>> = LazyLock::new(|| {
    let level = std::env::var("OJ_LOG").ok()?;
    level.trim().eq_ignore_ascii_case("debug").then(Instant::now)
});

pub(crate) fn is_on() -> bool {
    START.is_some()
}

/// Writes a line of the log on stderr.
pub fn debug(message: impl Display) {
    if let Some(start) = *START {
        let line = format!("[debug {:6.2}s] {message}\n", start.elapsed().as_secs_f64());
        let _ = std::io::stderr().write_all(line.as_bytes());
    }
}
