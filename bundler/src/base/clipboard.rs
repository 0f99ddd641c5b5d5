//! Copies to the system's clipboard. Away from Windows that takes a command, which keeps the text
//! after this process ends.
//!
//! Where there is only a terminal, as over SSH, the terminal is asked to copy.

use std::io::{self, IsTerminal, Write};
use std::process::{Command, Stdio};

use base64::prelude::{Engine, BASE64_STANDARD};

use crate::base::error::{Error, Result};

/// Puts the text on the clipboard, or says why there is none.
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
    // Another program may have the clipboard open for a moment.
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
    // This is for WSL. clip.exe would read UTF-8 in the code page, and keep a byte-order mark.
    let wide = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    pipe(&mut Command::new("clip.exe"), &wide)
        .map_err(|_| io::Error::other("none of pbcopy, wl-copy, xclip, xsel and clip.exe works"))
}

fn pipe(command: &mut Command, bytes: &[u8]) -> io::Result<()> {
    command.env("LC_CTYPE", "UTF-8").stdin(Stdio::piped());
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    let written = child.stdin.take().expect("it is piped").write_all(bytes);
    match child.wait()? {
        status if status.success() => written,
        status => Err(io::Error::other(status.to_string())),
    }
}

/// Sends the escape sequence OSC 52. A terminal never says whether it obeyed, so the user is told.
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
