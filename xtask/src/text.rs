//! What the commands print.

use anstyle::{AnsiColor, Style};
use std::fmt::Display;
use std::io::Write;

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

/// Prints a line. If nobody reads it (`| head`), the command still ends with its true status.
pub fn say(line: impl Display) {
    let _ = writeln!(anstream::stdout(), "{line}");
}

/// Prints a line on standard error.
pub fn note(line: impl Display) {
    let _ = writeln!(anstream::stderr(), "{line}");
}

pub fn report(error: &anyhow::Error) {
    note(format_args!("{BAD}error{BAD:#}: {error:#}"));
}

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
