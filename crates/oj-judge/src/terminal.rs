//! All printing goes through here, so that no failed write is missed and the progress line is
//! erased before any other output.

use crate::session::lock;
use anstyle::{AnsiColor, Style};
use anyhow::{bail, Result};
use oj_bundler::Note;
use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};

/// The style of good news.
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
/// The style of bad news.
pub const BAD: Style = AnsiColor::Red.on_default().bold();

static TOOL: OnceLock<&str> = OnceLock::new();
static FAILED_WRITE: OnceLock<io::Error> = OnceLock::new();
static IS_MUTED: AtomicBool = AtomicBool::new(false);
static IS_STDOUT_RESERVED: AtomicBool = AtomicBool::new(false);
/// Whether another process may have left a progress line on the terminal.
static IS_SHARED: AtomicBool = AtomicBool::new(false);
/// The progress line that [`overwrite`] last drew. This lock is held during all printing.
static PROGRESS_LINE: Mutex<String> = Mutex::new(String::new());

/// The width of the progress line. It is short, since a line that wrapped could not be erased.
const PROGRESS_WIDTH: usize = 60;

/// Sets what [`tool`] returns.
pub fn set_tool(name: &'static str) {
    TOOL.get_or_init(|| name);
}

/// Returns what the user types to run this program, such as "cargo oj-judge".
pub fn tool() -> &'static str {
    TOOL.get().unwrap_or(&"cargo oj-judge")
}

/// Reserves standard output for [`say_exactly`]. From now on, [`say`] prints on standard error.
pub fn reserve_stdout() {
    IS_STDOUT_RESERVED.store(true, Ordering::SeqCst);
}

/// Prints a line on standard output.
pub fn say(line: impl Display) {
    if IS_STDOUT_RESERVED.load(Ordering::SeqCst) {
        return note(line);
    }
    write(anstream::stdout(), format_args!("{line}\n"));
}

/// Prints text on standard output byte for byte.
pub fn say_exactly(text: &str) {
    write(io::stdout(), text);
}

/// Prints a line on standard error.
pub fn note(line: impl Display) {
    write(anstream::stderr(), format_args!("{line}\n"));
}

/// Draws the progress line on standard error, and leaves the cursor at its start. Whatever is
/// printed next erases it.
pub fn overwrite(line: &str) {
    replace_progress(&mut lock(&PROGRESS_LINE), line);
}

/// From now on, erases the progress line before all output, in case another copy of the tool drew
/// one on the same terminal.
pub fn share() {
    IS_SHARED.store(io::stderr().is_terminal(), Ordering::SeqCst);
}

/// Prints a warning on standard error.
pub fn warn(message: impl Display) {
    note(Note::Warning(message.to_string()));
}

/// Prints an error and its causes on standard error.
pub fn report(error: &anyhow::Error) {
    note(format_args!("{BAD}error{BAD:#}: {error:#}"));
}

/// Discards everything that is printed from now on.
pub fn mute() {
    overwrite("");
    IS_MUTED.store(true, Ordering::SeqCst);
}

/// Remembers a failed write for [`check`]. A closed pipe, as with `| head`, is not a failure.
pub fn record(written: io::Result<()>) {
    match written {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            FAILED_WRITE.get_or_init(|| error);
        }
        _ => {}
    }
}

/// Fails if any earlier write has failed.
pub fn check() -> Result<()> {
    match FAILED_WRITE.get() {
        Some(error) => bail!("cannot write the output: {error}"),
        None => Ok(()),
    }
}

fn write(stream: impl Write, text: impl Display) {
    let mut current = lock(&PROGRESS_LINE);
    if IS_SHARED.load(Ordering::SeqCst) {
        // Pretend that a progress line is showing, so that it is erased.
        current.push('?');
    }
    replace_progress(&mut current, "");
    send(stream, text);
}

fn replace_progress(current: &mut String, line: &str) {
    if current != line {
        let first = line.lines().next().unwrap_or_default();
        send(anstream::stderr(), format_args!("{first:PROGRESS_WIDTH$.PROGRESS_WIDTH$}\r"));
        line.clone_into(current);
    }
}

fn send(mut stream: impl Write, text: impl Display) {
    if !IS_MUTED.load(Ordering::SeqCst) {
        record(write!(stream, "{text}").and_then(|()| stream.flush()));
    }
}
