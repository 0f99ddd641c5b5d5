//! Copies through the platform's own command, which keeps the text after this process ends.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::base::error::{Error, Result};

const COMMANDS: [&[&str]; 5] = [
    &["pbcopy"],
    &["wl-copy"],
    &["xclip", "-selection", "clipboard"],
    &["xsel", "--clipboard", "--input"],
    &["clip.exe"],
];

pub fn copy(text: &str) -> Result<()> {
    match COMMANDS.iter().any(|command| pipe(command, text).unwrap_or(false)) {
        true => Ok(()),
        false => Err(Error::new(
            "there is no clipboard here: none of pbcopy, wl-copy, xclip, xsel and clip.exe works",
        )),
    }
}

fn pipe(command: &[&str], text: &str) -> std::io::Result<bool> {
    // clip.exe reads bytes in the console's code page, which would garble Korean, unless they are UTF-16.
    let bytes: Vec<u8> = match command[0] {
        "clip.exe" => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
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
