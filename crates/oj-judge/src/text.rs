//! Words, paths and programs' output, made fit to print.

use oj_bundler::paths::spelled;
use std::env;
use std::path::Path;

/// "1 sample", "2 samples".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "12 bytes", "3.4 KB", "1.2 MB".
pub fn size(bytes: u64) -> String {
    match bytes {
        ..1024 => count(bytes as usize, "byte"),
        1024..1_048_576 => format!("{:.1} KB", bytes as f64 / 1024.0),
        _ => format!("{:.1} MB", bytes as f64 / 1_048_576.0),
    }
}

/// Escapes what a terminal would obey or hide.
pub fn printable(text: &str) -> String {
    let escape = |character: char| match character {
        '\\' | '\'' | '"' => character.to_string(),
        _ => character.escape_debug().to_string(),
    };
    text.chars().map(escape).collect()
}

/// `path` from the current folder if it lies below it, and in full otherwise.
pub fn shown(path: &Path) -> String {
    let (path, here) = (spelled(path), env::current_dir().unwrap_or_default());
    spelled(Path::new(&path).strip_prefix(spelled(&here)).unwrap_or(path.as_ref()))
}

/// Moves every line to the right, under the line that it explains.
pub fn indented(text: &str) -> String {
    Vec::from_iter(text.lines().map(|line| format!("    {line}"))).join("\n")
}
