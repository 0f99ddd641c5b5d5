//! Words, paths and programs' output, made fit to print.

use std::env;
use std::path::Path;

/// "1 sample", "2 samples".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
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
pub fn shown(path: &Path) -> std::path::Display<'_> {
    let here = env::current_dir().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).display()
}

/// The start of a program's output, indented and cut to fit on a screen.
pub fn excerpt(output: &[u8]) -> String {
    const LINES: usize = 40;
    const LINE_BYTES: usize = 240;
    if output.is_empty() {
        return "    (nothing)".into();
    }
    let output = output.strip_suffix(b"\n").unwrap_or(output);
    let mut lines = output.split(|&byte| byte == b'\n');
    let show = |line: &[u8]| {
        let (start, rest) = line.split_at(line.len().min(LINE_BYTES));
        let more = if rest.is_empty() { "" } else { "…" };
        format!("    {}{more}", printable(&String::from_utf8_lossy(start)))
    };
    let mut shown: Vec<_> = lines.by_ref().take(LINES).map(show).collect();
    match lines.count() {
        0 => {}
        rest => shown.push(format!("    … and {}", count(rest, "more line"))),
    }
    shown.join("\n")
}
