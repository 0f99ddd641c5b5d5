//! Copies through the platform's own command, which keeps the text after this process ends.
//!
//! Where there is only a terminal, as over SSH, the terminal is asked to copy.

use std::io::{self, IsTerminal, Write};
use std::process::{Command, Stdio};

use base64::prelude::{Engine, BASE64_STANDARD};

use crate::base::error::{Error, Result};

const COMMANDS: [&[&str]; 5] = [
    &["pbcopy"],
    &["wl-copy"],
    &["xclip", "-selection", "clipboard"],
    &["xsel", "--clipboard", "--input"],
    &["clip.exe"],
];

/// Puts the text on the clipboard, or says why there is none.
pub fn copy(text: &str) -> Result<()> {
    if COMMANDS.iter().any(|command| pipe(command, text).unwrap_or(false)) {
        return Ok(());
    }
    let asked = if io::stderr().is_terminal() {
        ask_terminal(io::stderr(), text)
    } else if io::stdout().is_terminal() {
        ask_terminal(io::stdout(), text)
    } else {
        return Err(Error::new(
            "there is no clipboard here: none of pbcopy, wl-copy, xclip, xsel and clip.exe works",
        ));
    };
    asked.map_err(|cause| Error::new(format!("cannot ask the terminal to copy: {cause}")))
}

fn pipe(command: &[&str], text: &str) -> io::Result<bool> {
    // Without a byte-order mark clip.exe guesses the encoding, at times wrongly.
    let bytes: Vec<u8> = match command[0] {
        "clip.exe" => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ => text.into(),
    };
    let mut child = Command::new(command[0])
        .args(&command[1..])
        .env("LC_CTYPE", "UTF-8")
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    let written = child.stdin.take().is_some_and(|mut stdin| stdin.write_all(&bytes).is_ok());
    Ok(child.wait()?.success() && written)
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
