//! Everything that the commands print goes through here, so that no failed write is missed.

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
/// Whether another process may have left a passing line.
static IS_SHARED: AtomicBool = AtomicBool::new(false);
/// The line that [`overwrite`] has left. Whoever prints holds this lock.
static PASSING_LINE: Mutex<String> = Mutex::new(String::new());

/// A passing line that wrapped could not be wiped out.
const PASSING_WIDTH: usize = 60;

/// Sets what [`tool`] returns.
pub fn set_tool(name: &'static str) {
    TOOL.get_or_init(|| name);
}

/// What the user types to run this program.
pub fn tool() -> &'static str {
    TOOL.get().unwrap_or(&"cargo oj-judge")
}

/// Keeps standard output for [`say_exactly`]. From now on, [`say`] prints on standard error.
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

/// Replaces the last line of a terminal's standard error, and leaves the cursor at its start.
/// Whatever is printed next wipes it out.
pub fn overwrite(line: &str) {
    replace_passing(&mut lock(&PASSING_LINE), line);
}

/// Has each line from now on wipe out any passing line of another copy of the tool.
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

/// Drops all that is printed from now on.
pub fn mute() {
    overwrite("");
    IS_MUTED.store(true, Ordering::SeqCst);
}

/// Remembers a failed write. A reader that has seen enough, as `| head` has, is no failure.
pub fn record(written: io::Result<()>) {
    match written {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            FAILED_WRITE.get_or_init(|| error);
        }
        _ => {}
    }
}

/// Fails if something could not be printed.
pub fn check() -> Result<()> {
    match FAILED_WRITE.get() {
        Some(error) => bail!("cannot write the output: {error}"),
        None => Ok(()),
    }
}

fn write(stream: impl Write, text: impl Display) {
    let mut passing = lock(&PASSING_LINE);
    if IS_SHARED.load(Ordering::SeqCst) {
        passing.push('?');
    }
    replace_passing(&mut passing, "");
    send(stream, text);
}

fn replace_passing(passing: &mut String, line: &str) {
    if passing != line {
        let first = line.lines().next().unwrap_or_default();
        send(anstream::stderr(), format_args!("{first:PASSING_WIDTH$.PASSING_WIDTH$}\r"));
        line.clone_into(passing);
    }
}

fn send(mut stream: impl Write, text: impl Display) {
    if !IS_MUTED.load(Ordering::SeqCst) {
        record(write!(stream, "{text}").and_then(|()| stream.flush()));
    }
}
