//! Formats counts, sizes, paths and untrusted text for messages.

use oj_bundler::paths::spelled;
use std::env;
use std::path::Path;

/// Formats a number with its noun, as in "1 sample" or "2 samples".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Formats a size, as in "12 bytes", "3.4 KB" or "1.2 MB".
pub fn size(bytes: u64) -> String {
    match bytes {
        ..1024 => count(bytes as usize, "byte"),
        1024..1_048_576 => format!("{:.1} KB", bytes as f64 / 1024.0),
        _ => format!("{:.1} MB", bytes as f64 / 1_048_576.0),
    }
}

/// Escapes control characters and invisible characters, so that a terminal shows them.
pub fn printable(text: &str) -> String {
    let escape = |character: char| match character {
        '\\' | '\'' | '"' => character.to_string(),
        _ => character.escape_debug().to_string(),
    };
    text.chars().map(escape).collect()
}

/// Formats `path` relative to the current folder if it is inside that folder, and in full
/// otherwise.
pub fn shown(path: &Path) -> String {
    let (path, here) = (spelled(path), env::current_dir().unwrap_or_default());
    spelled(Path::new(&path).strip_prefix(spelled(&here)).unwrap_or(path.as_ref()))
}

/// Indents every line by four spaces.
pub fn indented(text: &str) -> String {
    Vec::from_iter(text.lines().map(|line| format!("    {line}"))).join("\n")
}
