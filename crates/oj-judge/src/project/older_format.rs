//! Reads a `problem.toml` that release 0.2 or an earlier one created.
//!
//! Today `new` writes the default limits as comments, so a limit that is set is the user's choice.
//! Earlier releases wrote the defaults as real keys:
//!
//! ```text
//! time-limit-seconds = 2
//! memory-limit-mb = 256
//! # tolerance = 1e-6
//! ```
//!
//! In such a file they are only placeholders, and give way to the limits of a problem package or
//! of the problem's page.

use super::settings::{Settings, Stored, FILE, HINTS_HEADING};
use std::fs;
use std::path::Path;

/// The comment with which earlier releases ended a new file.
const LAST_LINE: &str = "# tolerance = 1e-6";

/// Returns whether `dir` has a `problem.toml` whose default limits may be placeholders.
pub fn is_in(dir: &Path) -> bool {
    text_in(dir).is_some()
}

/// Removes the placeholder limits from the settings that were read from `dir`.
pub(super) fn remove_placeholders(stored: &mut Stored, dir: &Path) {
    // A file with a title was filled in from the problem's page, so its limits are the real ones.
    if stored.title.is_none() && text_in(dir).is_some_and(|text| text.contains(LAST_LINE)) {
        stored.time_limit_seconds.take_if(|it| *it == Settings::DEFAULT_SECONDS);
        stored.memory_limit_mb.take_if(|it| *it == Settings::DEFAULT_MEGABYTES);
    }
}

/// Returns the text of the `problem.toml` in `dir`, unless it is missing or in today's format.
fn text_in(dir: &Path) -> Option<String> {
    fs::read_to_string(dir.join(FILE)).ok().filter(|text| !text.contains(HINTS_HEADING))
}
