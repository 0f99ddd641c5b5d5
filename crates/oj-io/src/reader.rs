//! Splits a source into words. `lines.rs` adds lines, and the test for the end of the input.

use crate::output::buffer;
use std::io::{Error, ErrorKind, Read, Result, Write};
use std::sync::{Mutex, MutexGuard, OnceLock};

/// The bytes that have arrived from one source, and how far they have been read.
///
/// `bytes[start..end]` is the last word, if its line is not finished, and then any spaces that
/// `at_end` has passed. Reading a line goes back for those spaces.
#[derive(Default)]
pub struct Reader {
    pub bytes: Vec<u8>,
    pub start: usize,
    pub end: usize,
    /// Whether std's `stdin` is known to hold a whole line, so that `Numbers` will not have to wait.
    pub ready: bool,
}

/// Locks the one reader of standard input.
#[inline(always)]
pub fn stdin_reader() -> MutexGuard<'static, Reader> {
    static READER: OnceLock<Mutex<Reader>> = OnceLock::new();
    READER.get_or_init(Mutex::default).lock().unwrap()
}

impl Reader {
    /// Reads the next word. It is empty at the end of the input, and is cut short once it has more
    /// than `limit` bytes.
    pub fn word(&mut self, from: &mut dyn Read, limit: usize) -> Result<&[u8]> {
        while let length @ 1.. = self.space(from)? {
            self.end += length;
        }
        self.start = self.end;
        while self.end - self.start <= limit && self.space(from)? == 0 {
            let Some([_, rest @ ..]) = self.bytes.get(self.end..) else { break };
            self.end += 1 + rest.iter().take_while(|b| b.is_ascii_graphic()).count();
        }
        Ok(&self.bytes[self.start..self.end])
    }

    /// Returns how many bytes of spaces start at `end`: 0 at a word, or at the end of the input.
    /// If the next character has not arrived, it sends the output and then waits for more input.
    pub fn space(&mut self, from: &mut dyn Read) -> Result<usize> {
        let rest = &self.bytes[self.end..];
        if let [byte @ 0..=0x7f, ..] = *rest {
            return Ok(is_space(byte.into()).into());
        }
        let text = String::from_utf8_lossy(&rest[..rest.len().min(4)]);
        // U+FFFD alone may be the first bytes of a character whose other bytes are yet to come.
        if !matches!(&*text, "" | "\u{fffd}") {
            return Ok(text.len() - text.trim_start_matches(is_space).len());
        }
        buffer().flush()?;
        self.bytes.drain(..self.start);
        (self.start, self.end, self.ready) = (0, self.end - self.start, false);
        let mut block = vec![0; 1 << 16];
        let count = from.read(&mut block)?;
        self.bytes.extend(&block[..count]);
        Ok(if count > 0 { self.space(from)? } else { 0 })
    }
}

pub fn is_space(c: char) -> bool {
    // U+FEFF is the byte-order mark.
    c.is_whitespace() || c == '\u{feff}'
}

pub fn unexpected(what: &str, word: &[u8]) -> Error {
    let word = if word.is_empty() { b"nothing" } else { word };
    let text = String::from_utf8_lossy(word).escape_debug().to_string();
    Error::new(ErrorKind::InvalidInput, format!("expected {what}, found {text:.50}"))
}
