//! Copies text to the system's clipboard. On Windows it calls the system's API. Elsewhere it runs a
//! program such as `pbcopy` or `xclip`, which keeps the text available after this process ends.
//!
//! If there is no clipboard, as over SSH, the terminal is asked to copy the text.

use std::io::{self, IsTerminal, Write};
use std::process::{Command, Stdio};

use base64::prelude::{Engine, BASE64_STANDARD};

use crate::base::error::{Error, Result};

/// Puts `text` on the clipboard, or pipes it to the program that `OJ_CLIPBOARD` names if that is
/// set. The error says why it could not be copied.
pub fn copy(text: &str) -> Result<()> {
    if let Some(program) = std::env::var_os("OJ_CLIPBOARD").filter(|it| !it.is_empty()) {
        let failed = |cause| Error::new(format!("OJ_CLIPBOARD's program did not copy: {cause}"));
        return pipe(&mut Command::new(program), text.as_bytes()).map_err(failed);
    }
    let Err(cause) = copy_to_system(text) else { return Ok(()) };
    let asked = if io::stderr().is_terminal() {
        ask_terminal(io::stderr(), text)
    } else if io::stdout().is_terminal() {
        ask_terminal(io::stdout(), text)
    } else {
        return Err(Error::new(format!("there is no clipboard here: {cause}")));
    };
    asked.map_err(|cause| Error::new(format!("cannot ask the terminal to copy: {cause}")))
}

#[cfg(windows)]
fn copy_to_system(text: &str) -> io::Result<()> {
    // Another program may have the clipboard open for a moment, so a failure is retried.
    let mut copied = Ok(());
    for pause in [0, 10, 50, 250] {
        std::thread::sleep(std::time::Duration::from_millis(pause));
        copied = clipboard_win::set_clipboard_string(text);
        if copied.is_ok() {
            break;
        }
    }
    copied.map_err(|code| io::Error::from_raw_os_error(code.raw_code()))
}

#[cfg(not(windows))]
fn copy_to_system(text: &str) -> io::Result<()> {
    const COMMANDS: [&[&str]; 4] = [
        &["pbcopy"],
        &["wl-copy"],
        &["xclip", "-selection", "clipboard"],
        &["xsel", "--clipboard", "--input"],
    ];
    let takes = |words: &&[&str]| pipe(Command::new(words[0]).args(&words[1..]), text.as_bytes());
    if COMMANDS.iter().any(|words| takes(words).is_ok()) {
        return Ok(());
    }
    // Under WSL, clip.exe reaches the Windows clipboard. It gets UTF-16 with no byte-order mark,
    // because it would decode UTF-8 with the local code page, and would copy the mark too.
    let wide = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    pipe(&mut Command::new("clip.exe"), &wide)
        .map_err(|_| io::Error::other("none of pbcopy, wl-copy, xclip, xsel and clip.exe works"))
}

/// Runs `command` with `bytes` as its stdin, and waits for it to succeed.
fn pipe(command: &mut Command, bytes: &[u8]) -> io::Result<()> {
    command.env("LC_CTYPE", "UTF-8").stdin(Stdio::piped());
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    let written = child.stdin.take().expect("it is piped").write_all(bytes);
    match child.wait()? {
        status if status.success() => written,
        status => Err(io::Error::other(status.to_string())),
    }
}

/// Sends the escape sequence OSC 52, which asks a terminal to copy `text`. The terminal never
/// reports whether it did, so a line that tells the user this is printed too.
fn ask_terminal(mut terminal: impl Write, text: &str) -> io::Result<()> {
    write!(terminal, "\x1b]52;c;{}\x07", BASE64_STANDARD.encode(text))?;
    writeln!(terminal, "asked the terminal to copy (OSC 52), which not every terminal allows")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_terminal_gets_the_text_in_base64() {
        for (text, encoded) in [("", ""), ("*", "Kg=="), ("fn", "Zm4="), ("별?>>~", "67OEPz4+fg==")]
        {
            let mut sent = Vec::new();
            ask_terminal(&mut sent, text).unwrap();
            assert!(sent.starts_with(format!("\x1b]52;c;{encoded}\x07").as_bytes()), "{text}");
        }
    }
}
