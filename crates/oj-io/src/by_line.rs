//! Reads numbers no further than a line's end, so that std's `stdin` can go on with the next line.

use crate::output::buffer;
use crate::reader::{is_space, stdin_reader, unexpected, Reader};
use crate::Input;
use std::io::{stdin, BufRead, Read, Result, Write};
use std::mem::take;
use std::ops::RangeInclusive;

/// Reads a line with one number, which `accept` converts or refuses. An error says that it should
/// have been `what`. It sends the output first, so for many numbers [`Numbers`] is faster.
pub fn read_number<T>(what: &str, accept: impl Fn(usize) -> Option<T>) -> Result<T> {
    buffer().flush()?;
    let line = next_filled_line(&mut stdin_reader())?;
    let number = line.parse().ok().and_then(accept);
    number.ok_or_else(|| unexpected(what, line.as_bytes()))
}

/// Reads the rest of the first line that is not blank, and trims it. It is empty at the end.
fn next_filled_line(reader: &mut Reader) -> Result<String> {
    loop {
        let (mut arrived, mut line) = (&reader.bytes[reader.end..], Vec::new());
        let mut source = (&mut arrived).chain(stdin().lock()).take(1 << 20);
        if source.read_until(b'\n', &mut line)? == 1 << 20 {
            return Err(unexpected("a line under 1 MiB", b"more"));
        }
        reader.end = reader.bytes.len() - arrived.len();
        (reader.start, reader.ready) = (reader.end, false);
        match String::from_utf8_lossy(&line).trim_matches(is_space) {
            "" if !line.is_empty() => {}
            text => return Ok(text.into()),
        }
    }
}

/// The numbers on standard input, on any number of lines.
///
/// A line is read only when it is needed, so each value can be answered as it is typed.
#[derive(Debug, Default)]
pub struct Numbers(());

impl Numbers {
    /// Whether the input has ended.
    pub fn at_end(&mut self) -> Result<bool> {
        let mut reader = stdin_reader();
        while reader.end < reader.bytes.len() || reader.fetch_line()? > 0 {
            match reader.space(&mut stdin())? {
                0 => return Ok(false),
                length => reader.end += length,
            }
        }
        Ok(true)
    }

    /// Reads the next number, which must be in `range`. An error calls it `name`.
    pub fn next_in(&mut self, name: &str, range: RangeInclusive<usize>) -> Result<usize> {
        let expected = format!("{name} from {} to {}", range.start(), range.end());
        self.next_if(&expected, |number| range.contains(&number).then_some(number))
    }

    /// Reads the next number, which `accept` converts or refuses.
    pub fn next_if<T>(&mut self, expected: &str, accept: impl Fn(usize) -> Option<T>) -> Result<T> {
        if self.at_end()? {
            return Err(unexpected(expected, b""));
        }
        Input::stdin().read_if(expected, accept)
    }
}

impl Reader {
    /// Moves one line from std's `stdin` into this reader, and returns its length.
    fn fetch_line(&mut self) -> Result<usize> {
        if !self.ready {
            buffer().flush()?;
        }
        self.end -= self.bytes.drain(..take(&mut self.start)).len();
        let mut source = stdin().lock().take(1 << 20);
        let ahead = source.fill_buf()?;
        // The first newline ends this line, and a second one the next.
        self.ready = ahead.split(|&byte| byte == b'\n').nth(2).is_some();
        // A terminal reports the end once, so it must not be read again.
        if ahead.is_empty() {
            return Ok(0);
        }
        source.read_until(b'\n', &mut self.bytes)
    }
}
